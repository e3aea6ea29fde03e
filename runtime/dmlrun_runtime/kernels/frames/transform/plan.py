"""What a transform spec asks for, column by column."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dmlrun_runtime.core.errors import ArgumentError, BoundsError, did_you_mean
from dmlrun_runtime.kernels.frames import specs
from dmlrun_runtime.kernels.frames.transform import encoders
from dmlrun_runtime.kernels.frames.transform.encoders import Encoder, PassThrough

_KEYS = ("ids", "K", "recode", "dummycode", "bin", "hash", "omit", "impute", "udf", "word_embedding", "bag_of_words")
_BIN_METHODS = ("equi-width", "equi-height", "equi-height-approx")
_IMPUTE_METHODS = ("global_mean", "global_mode", "constant")


@dataclass
class ColumnPlan:
    encoder: Encoder = field(default_factory=PassThrough)
    dummycode: bool = False
    omit: bool = False
    impute: str = ""  # the method
    replacement: str | None = None
    function: str = ""  # a DML function, applied last

    @property
    def width(self) -> int:
        """The number of columns of the matrix that it fills, once the encoder is fitted or loaded."""
        return max(self.encoder.size, 1) if self.dummycode else self.encoder.width


class _Columns:
    """Finds the columns that a spec names or numbers."""

    def __init__(self, spec: specs.Section, names: Sequence[str]) -> None:
        self._spec = spec
        self._names = names
        self._by_id = spec.flag("ids")

    def _position(self, key: str, word: object, by_id: bool) -> int | None:
        """Finds a column. As in SystemDS, a number past the last is skipped, unless it would change the width."""
        if by_id:
            position = specs.positive(word, f"a column of {key!r}")
            if position > len(self._names) and key in ("dummycode", "hash"):
                raise BoundsError(f"{key!r} in the spec has column {position}, and there are {len(self._names)}")
            return position - 1 if position <= len(self._names) else None
        if not isinstance(word, str) or word not in self._names:
            hint = "add ids: true to give columns by number" if str(word).isdigit() else ""
            hint = hint or did_you_mean(str(word), self._names) or f"there are {', '.join(self._names[:20])}"
            raise ArgumentError(f"{key!r} in the spec names the column {word!r}, which does not exist", hint)
        if self._names.count(word) > 1:
            raise ArgumentError(f"{key!r} in the spec has {word!r}, which names several columns", "use ids: true")
        return self._names.index(word)

    def listed(self, key: str, inner: str = "attributes") -> list[int]:
        nested = isinstance(self._spec.entries.get(key), dict)
        words = self._spec.section(key).items(inner) if nested else self._spec.items(key)
        positions = dict.fromkeys(self._position(key, word, nested or self._by_id) for word in words)
        return [at for at in positions if at is not None]

    def described(self, key: str) -> Iterator[tuple[int, specs.Section]]:
        for item in self._spec.items(key):
            entry = specs.Section(item, f"an entry of {key!r}")
            if (at := self._position(key, entry.text("id" if self._by_id else "name"), self._by_id)) is not None:
                yield at, entry


def read_plans(text: str, names: Sequence[str], dialect: str) -> list[ColumnPlan]:
    spec = specs.parse(text)
    spec.allow(_KEYS)
    columns, plans = _Columns(spec, names), [ColumnPlan() for _ in names]

    def assign(at: int, encoder: Encoder) -> None:
        if not isinstance(plans[at].encoder, PassThrough):
            hint = "recode, bin, hash, word_embedding and bag_of_words exclude each other"
            raise ArgumentError(f"the spec has two encoders for column {at + 1} ({names[at]})", hint)
        plans[at].encoder = encoder

    for key, kind in (
        ("recode", encoders.Recode),
        ("word_embedding", encoders.WordEmbedding),
        ("bag_of_words", encoders.BagOfWords),
    ):
        for at in columns.listed(key):
            assign(at, kind())
    for at in columns.listed("hash"):
        assign(at, encoders.Hash(spec.count("K"), dialect))
    for at, entry in columns.described("bin"):
        by_width = entry.choice("method", _BIN_METHODS, "equi-width") == "equi-width"
        assign(at, encoders.Bin(entry.count("numbins", 1), by_width, dialect))
    for at in columns.listed("dummycode"):
        plans[at].dummycode = True
        if type(plans[at].encoder) not in (encoders.Recode, encoders.Bin, encoders.Hash):
            assign(at, encoders.Recode())
    for at in columns.listed("omit"):
        plans[at].omit = True
    for at, entry in columns.described("impute"):
        if isinstance(plans[at].encoder, encoders.BagOfWords | encoders.WordEmbedding):
            raise ArgumentError(f"cannot impute column {at + 1} ({names[at]}), which is encoded as words")
        if plans[at].impute:
            raise ArgumentError(f"the spec has two entries of 'impute' for column {at + 1} ({names[at]})")
        plans[at].impute = entry.choice("method", _IMPUTE_METHODS)
        plans[at].replacement = entry.text("value") if plans[at].impute == "constant" else None
    for at in columns.listed("udf", "ids"):
        plans[at].function = spec.section("udf").text("name")
    return plans
