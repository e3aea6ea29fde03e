"""What is known about a file, from its .mtd and from the arguments of read or write."""

import json
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, get_type_hints

from dmlrun_runtime.core import lax_json
from dmlrun_runtime.core.errors import ArgumentError, DMLError, FileError, did_you_mean
from dmlrun_runtime.core.memory import MAX_DIMENSION
from dmlrun_runtime.core.sources import opened_text
from dmlrun_runtime.core.text import parse_boolean, parse_double
from dmlrun_runtime.kernels.frames.cells import TYPE_NAMES

FORMATS = ("text", "csv", "mm", "libsvm", "binary", "compressed", "hdf5", "parquet", "npy", "federated")
BLOCK_SIZE = 1000
EXACT_TEXT = 2  # the latest version of the format
DEFAULT_DATASET = "systemdsh5"

_WIDTHS = {"fp64": "double", "fp32": "double", "int64": "int", "int32": "int", "integer": "int"}
_COLUMN_TYPES = {spelling.lower(): name for spelling, name in TYPE_NAMES.items()}
_IGNORED = ("description", "author", "created", "iofilename")
# SystemDS refuses a key that it does not know, so the version of a frame's text goes by the author's name.
_AUTHOR = re.compile(r"dmlrun, format ([0-9]{1,9})")


def _one_of(*names: str, **aliases: str) -> Callable[[Any], str]:
    choices = {name: name for name in names} | aliases

    def choose(value: Any) -> str:
        if (word := _text(value).strip().lower()) not in choices:
            raise ValueError(f"one of {', '.join(dict.fromkeys(choices.values()))}")
        return choices[word]

    return choose


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("a string")
    return value


def _separator(value: Any) -> str:
    if not _text(value) or not set(value).isdisjoint('\r\n"\0'):
        raise ValueError("one or more characters, with no quote or line end")
    return "\t" if value == "\\t" else str(value)


def _number(value: Any) -> float:
    number = parse_double(str(value).strip()) if isinstance(value, str | int) else value
    if not isinstance(number, float):
        raise ValueError("a number")
    return number


def _count(value: Any, limit: float = 2**63) -> int | None:
    """Checks a count. SystemDS writes -1 for one that it does not know."""
    if not (number := _number(value)).is_integer() or not -1 <= number <= limit:
        raise ValueError(f"a whole number from 0 to {limit:,}")
    return int(number) if number >= 0 else None


def _size(value: Any) -> int | None:
    return _count(value, MAX_DIMENSION)


def _truth(value: Any) -> bool:
    if (truth := parse_boolean(str(value))) is None:
        raise ValueError("true or false")
    return truth


def _schema(value: Any) -> tuple[str, ...] | None:
    names = value if isinstance(value, list) else _text(value).strip(", ").split(",")
    return None if names in ([""], ["*"], ["NULL"]) else tuple(map(_one_of(**_COLUMN_TYPES), names))


def _strings(value: Any) -> tuple[str, ...] | None:
    items = value if isinstance(value, list | tuple) else filter(None, _text(value).split("·"))
    return tuple(sorted({str(item).strip() for item in items})) or None


_value_type = _one_of("double", "int", "boolean", "string", "unknown", **_WIDTHS)
# SystemDS 2 spells the levels None, Private and PrivateAggregation.
_privacy = _one_of("public", "private", "private-aggregate", none="public", privateaggregation="private-aggregate")


class Metadata(NamedTuple):
    """The keys of a .mtd, each with the function that checks and converts its value. None means "not stated"."""

    data_type: Annotated[str | None, _one_of("matrix", "frame", "scalar", "list")] = None
    value_type: Annotated[str | None, _value_type] = None
    schema: Annotated[tuple[str, ...] | None, _schema] = None
    rows: Annotated[int | None, _size] = None
    cols: Annotated[int | None, _size] = None
    rows_in_block: Annotated[int | None, lambda value: _size(value) or None] = None
    cols_in_block: Annotated[int | None, lambda value: _size(value) or None] = None
    nnz: Annotated[int | None, _count] = None
    format: Annotated[str | None, _one_of(*FORMATS)] = None
    header: Annotated[bool | None, _truth] = None
    sep: Annotated[str | None, _separator] = None
    fill: Annotated[bool | None, _truth] = None
    default: Annotated[float | None, _number] = None
    naStrings: Annotated[tuple[str, ...] | None, _strings] = None
    indSep: Annotated[str | None, _separator] = None
    dataset: Annotated[str | None, lambda value: _text(value) or None] = None
    sparse: Annotated[bool | None, _truth] = None
    description: Annotated[str | None, lambda value: _text(value) or None] = None
    quotes: Annotated[str | None, _one_of("doubled", "backslash", "none")] = None
    privacy: Annotated[str | None, _privacy] = None
    fine_grained_privacy: Annotated[bool | None, bool] = None
    version: int | None = None  # of the format, if dmlrun wrote the file

    @property
    def is_exact(self) -> bool:
        """Whether a frame's text has every cell as it is: with its blanks, and apart from a missing one."""
        return (self.version or 0) >= EXACT_TEXT

    def updated(self, other: Self) -> Self:
        """Gives a copy, overridden by all that `other` states."""
        return self._replace(**other.stated())

    def stated(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}

    def check_shape(self, path: Path, rows: int | None, cols: int | None) -> None:
        for word, found, declared in (("rows", rows, self.rows), ("columns", cols, self.cols)):
            if found is not None and declared is not None and found != declared:
                hint = f"correct the arguments of read, or {path.name}.mtd if the file has changed"
                raise FileError(f"{path} has {found} {word}, but is declared to have {declared}", hint)


_HINTS = get_type_hints(Metadata, include_extras=True)
_CHECKS = {key: hint.__metadata__[0] for key, hint in _HINTS.items() if key != "version"}


def _checked(given: Mapping[str, Any], fail: Callable[[str], DMLError]) -> Metadata:
    values = {}
    for key, value in given.items():
        try:
            values[key] = None if value is None else _CHECKS[key](value)
        except ValueError as wanted:
            raise fail(f"{key} must be {wanted}, and is {str(value)[:80]!r}") from None
    return Metadata(**values)


def from_arguments(**given: Any) -> Metadata:
    return _checked(given, ArgumentError)


def load(path: Path) -> Metadata:
    with opened_text(path) as stream:
        text = stream.read()
    try:
        given = lax_json.loads(text, keywords=["null"])
    except lax_json.RepeatedKey as error:
        raise FileError(f"{path}:{error.lineno}: {error.msg}") from None
    except json.JSONDecodeError as error:
        raise FileError(f"{path}:{error.lineno}: this is not valid JSON: {error.msg}") from None
    if not isinstance(given, dict):
        raise FileError(f"{path}:1: metadata must be one JSON object")

    def fail(message: str, hint: str = "") -> FileError:
        key = message.partition(" ")[0].strip("'")
        found = re.search(rf"""\b{re.escape(key)}["']?\s*:""", text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        return FileError(f"{path}:{line}: {message}", hint)

    for key in given:
        if key not in _CHECKS and key not in _IGNORED:
            raise fail(f"{key!r} is not a metadata key", did_you_mean(key, _CHECKS))
    stored = _checked({key: value for key, value in given.items() if key not in _IGNORED}, fail)
    return stored._replace(version=_version(given, path))


def _version(given: Mapping[str, Any], path: Path) -> int | None:
    """Finds the version of dmlrun's format. Version 1 has a time and no author, whom SystemDS always names."""
    if not (match := _AUTHOR.fullmatch(str(given.get("author")))):
        return 1 if "created" in given and "author" not in given else None
    if int(match[1]) > EXACT_TEXT:
        raise FileError(f"{path} describes a file from a later dmlrun, in version {match[1]} of the format", "upgrade")
    return int(match[1])


def combined(stored: Metadata, arguments: Metadata, path: Path) -> Metadata:
    if arguments.dataset and arguments.dataset.strip("/") != (stored.dataset or DEFAULT_DATASET).strip("/"):
        stored = stored._replace(rows=None, cols=None, nnz=None)  # they are those of another dataset in the file
    for key, given in arguments._replace(dataset=None).stated().items():
        # As text, so that NaN equals NaN.
        if (kept := getattr(stored, key)) is not None and repr(kept) != repr(given):
            raise FileError(f"read was given {key}={given!r}, but {path}.mtd says {kept!r}")
    return stored.updated(arguments)


def as_json(metadata: Metadata) -> str:
    entries = metadata.stated() | {"created": time.strftime("%Y-%m-%d %H:%M:%S %Z")}
    if version := entries.pop("version", None):
        entries["author"] = f"dmlrun, format {version}"
    if metadata.schema is not None:
        entries["schema"] = "".join(f"{name}," for name in metadata.schema)
    return json.dumps(entries, indent=4) + "\n"
