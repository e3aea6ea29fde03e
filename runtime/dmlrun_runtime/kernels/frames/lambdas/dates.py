"""Dates in the patterns of Java's `SimpleDateFormat`, all in UTC."""

from __future__ import annotations

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

from dmlrun_runtime.core.errors import ArgumentError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")
_DIRECTIVES = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d", "HH": "%H",
    "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "m": "%M", "ss": "%S", "s": "%S", "a": "%p", "EEEE": "%A",
    "EEE": "%a", "E": "%a", "Z": "%z", "SSS": "%f", "%": "%%",
}  # fmt: skip
_DAYS = {
    r"\d{4}-\d\d?-\d\d?": "yyyy-MM-dd",
    r"\d\d?-\d\d?-\d{4}": "dd-MM-yyyy",
    r"\d{4}/\d\d?/\d\d?": "yyyy/MM/dd",
    r"\d\d?/\d\d?/\d{4}": "MM/dd/yyyy",
    r"\d\d? [A-Za-z]{3} \d{4}": "dd MMM yyyy",
    r"\d\d? [A-Za-z]{4,} \d{4}": "dd MMMM yyyy",
}
_TIMES = {"": "", r" \d\d?:\d\d": " HH:mm", r" \d\d?:\d\d:\d\d": " HH:mm:ss"}
_COMPACT_TIMES = {"": "", r"\d{4}": "HHmm", r" \d{4}": " HHmm", r"\d{6}": "HHmmss", r" \d{6}": " HHmmss"}
_KNOWN = {day + time: _DAYS[day] + _TIMES[time] for day in _DAYS for time in _TIMES}
_KNOWN |= {r"\d{8}" + time: "yyyyMMdd" + pattern for time, pattern in _COMPACT_TIMES.items()}


def _directive(field: re.Match[str]) -> str:
    if field[1] is not None:
        return field[1].replace("%", "%%") or "'"
    if field[0] not in _DIRECTIVES:
        raise ArgumentError(f"the field {field[0]} is not supported in a date pattern")
    return _DIRECTIVES[field[0]]


def _pattern_of(text: str) -> str:
    for shape, pattern in _KNOWN.items():
        if re.fullmatch(shape, text):
            return pattern
    raise ArgumentError(f"{text[:60]!r} is in no known date format")


def to_millis(text: str, pattern: str | None = None) -> int:
    moment = datetime.strptime(text, _FIELD.sub(_directive, pattern or _pattern_of(text)))
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MILLISECOND


def from_millis(millis: int, pattern: str) -> str:
    moment = _EPOCH + millis * _MILLISECOND

    def written(field: re.Match[str]) -> str:
        text = moment.strftime(_directive(field))
        return text[:3] if field[0] == "SSS" else str(int(text)) if field[0] in "MdHhms" else text

    return _FIELD.sub(written, pattern)


def _dates(words: list[str | None]) -> list[str | None]:
    return [None if not word or word.strip().lower() in ("", "null", "0") else word for word in words]


def timestamps(words: list[str | None]) -> list[str | None]:
    return [date and str(to_millis(date)) for date in _dates(words)]


def in_usual_format(words: list[str | None]) -> list[str | None]:
    dates = _dates(words)
    counts = Counter(_pattern_of(date) for date in dates if date)
    return [date and from_millis(to_millis(date), counts.most_common(1)[0][0]) for date in dates]
