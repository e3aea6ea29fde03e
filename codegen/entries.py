"""YAML as entries that know their file and line, with families expanded."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

import yaml

from dmlrun_runtime.core.errors import did_you_mean

T = TypeVar("T")
_REQUIRED: Any = object()


class SpecError(Exception):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")


class Entry(dict[str, Any]):
    """A YAML mapping."""

    where = ""

    @property
    def area(self) -> str:
        """The area of the spec is the name of the entry's file."""
        return Path(self.where).stem

    def fail(self, problem: str) -> SpecError:
        return SpecError(self.where, problem)

    def allow(self, *keys: str) -> None:
        for key in self:
            if key not in keys:
                is_cut_off = self[key] is None  # as is the end of {formula: f(a, b)}
                hint = "text with a comma needs quotes" if is_cut_off else did_you_mean(str(key), keys)
                raise self.fail(f"unknown key {key!r}; {hint or 'the keys are ' + ', '.join(keys)}")

    def take(self, key: str, kind: type[T], default: T = _REQUIRED) -> T:
        if key not in self:
            if default is _REQUIRED:
                raise self.fail(f"{key!r} is missing")
            return default
        if not isinstance(self[key], kind) or self[key] == "":
            raise self.fail(f"{key!r} must be a {kind.__name__}, but is {self[key]!r}; does it need quotes?")
        return self[key]  # type: ignore[no-any-return]

    def one_of(self, key: str, choices: Collection[str], default: str = _REQUIRED) -> str:
        value = self.take(key, str, default)
        if key in self and value not in choices:
            raise self.fail(f"{key!r} must be one of {', '.join(choices)}, but is {value!r}")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """Reads a key that holds one string or a list of them, or is absent."""
        values = self.get(key, [])
        values = values if isinstance(values, list) else [values]
        if not all(isinstance(value, str) and value for value in values):
            raise self.fail(f"{key!r} must hold strings, but is {self[key]!r}; do they need quotes?")
        return tuple(values)

    def entries(self, key: str) -> list[Entry]:
        values = self.take(key, list, [])
        if not all(isinstance(value, Entry) for value in values):
            raise self.fail(f"{key!r} must be a list of mappings")
        return values

    def named_entries(self, key: str) -> Entry:
        values = self.take(key, Entry, Entry())
        if not all(isinstance(value, Entry) for value in values.values()):
            raise values.fail(f"each name under {key!r} must hold a mapping")
        return values

    def with_items(self, items: Iterable[tuple[str, Any]]) -> Entry:
        entry = Entry(items)
        entry.where = self.where
        return entry


def load(path: Path, shown_as: str) -> Entry:
    class Loader(yaml.CSafeLoader):
        pass

    def mapping(loader: Loader, node: yaml.MappingNode) -> Entry:
        entry = Entry()
        entry.where = f"{shown_as}:{node.start_mark.line + 1}"
        for key_node, value_node in node.value:
            key = loader.construct_object(key_node)
            if key in entry:
                raise SpecError(f"{shown_as}:{key_node.start_mark.line + 1}", f"the key {key!r} is repeated")
            entry[key] = loader.construct_object(value_node, deep=True)
        return entry

    Loader.add_constructor(yaml.resolver.BaseResolver.DEFAULT_MAPPING_TAG, mapping)
    try:
        document = yaml.load(path.read_text(encoding="utf-8"), Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SpecError(f"{shown_as}:{line}", str(error.problem)) from None
    if not isinstance(document, Entry):
        raise SpecError(f"{shown_as}:1", "a spec file must be a mapping")
    return document


def expand(entry: Entry, name_key: str, tagged: dict[str, list[str]]) -> Iterator[Entry]:
    """The members of a family.

    `each` gives, for each hole, a list, `tagged(TAG)`, or a mapping from the text that fills `{hole}` in the name
    to the value that fills it everywhere else. In other texts, `{hole.key}` is the former. Where the value is a
    mapping, `{hole.name}` is one of its items.
    """
    holes = {hole: _fillings(entry, choices, tagged) for hole, choices in entry.take("each", Entry, Entry()).items()}
    for chosen in product(*(fillings.items() for fillings in holes.values())):
        keys = {hole: key for hole, (key, _) in zip(holes, chosen, strict=True)}
        values: dict[str, Any] = {}
        for hole, (key, value) in zip(holes, chosen, strict=True):
            items = value if isinstance(value, Entry) else {}
            values |= {hole: value, f"{hole}.key": key} | {f"{hole}.{name}": item for name, item in items.items()}
        yield entry.with_items(
            (key, _filled(value, values | keys if key == name_key else values))
            for key, value in entry.items()
            if key != "each"
        )


def _fillings(entry: Entry, choices: object, tagged: dict[str, list[str]]) -> dict[str, Any]:
    if isinstance(choices, str) and (tag := re.fullmatch(r"tagged\((\w+)\)", choices)):
        if tag[1] not in tagged:
            raise entry.fail(f"no opcode has the tag {tag[1]!r}")
        choices = tagged[tag[1]]
    fillings = {choice: choice for choice in choices} if isinstance(choices, list) else choices
    if not isinstance(fillings, dict) or not all(isinstance(key, str) for key in fillings):
        raise entry.fail("each hole takes a list of quoted strings, a mapping or tagged(TAG)")
    return fillings


def _filled(value: Any, holes: dict[str, Any]) -> Any:
    if isinstance(value, Entry):
        return value.with_items((key, _filled(item, holes)) for key, item in value.items())
    if isinstance(value, list):
        return [_filled(item, holes) for item in value]
    if not isinstance(value, str):
        return value
    if value[:1] == "{" and value[-1:] == "}" and value[1:-1] in holes:
        return holes[value[1:-1]]
    return re.sub(r"\{([\w.]+)\}", lambda hole: str(holes.get(hole[1], hole[0])), value)
