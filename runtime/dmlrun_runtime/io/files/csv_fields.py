"""Where the fields of a CSV row begin and end, under each way of quoting.

`doubled` is RFC 4180. `backslash` is Spark's, which writes a quote as \\" and a backslash as \\\\ between quotes.
`stray` takes a quote as text unless a pair encloses a field within one line, and `none` always does.
"""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import pc

# What may stand between a field's quotes, other than plain characters, and which characters are not plain.
_INSIDE = {"doubled": ('""', '"'), "backslash": (r"\\[\s\S]", r'"\\'), "stray": ('""', r'"\n')}
_ESCAPED = re.compile(r'\\(["\\])')


class FieldError(FileError):
    """Rows that do not divide into their fields, as they might under another quoting."""


class Quoted(str):
    """The text of a field that was between quotes."""

    __slots__ = ()


class FieldSplitter:
    def __init__(self, sep: str, quotes: str) -> None:
        self.sep, self.quotes = sep, quotes
        self.padding = "".join(blank for blank in " \t" if blank not in sep[0])
        escape, special = _INSIDE.get(quotes, _INSIDE["doubled"])
        pad, ending = f"[{self.padding}]*+", rf"(?:{re.escape(sep)}|\n)"
        self._inside = inside = rf"(?:[^{special}]++|{escape})*+"
        bare = ".*?" if quotes == "stray" else rf'(?!{pad}").*?'
        self._field = re.compile(rf'(?:{pad}"({inside})"{pad}|({bare}))({ending})')
        # For text without escapes: whole fields, and then one whose quote stays open.
        self._open_field = re.compile(rf'(?:(?:{pad}"[^"]*+"{pad}|{bare}){ending})*+{pad}"[^"]*+')

    def at(self, text: str, position: int) -> tuple[list[str], int | None]:
        """Splits the row at a position. Also gives where the next begins, or None if a quote spoils the rest."""
        end = text.index("\n", position)
        if text.find('"', position, end) < 0 or self.quotes == "none":
            return text[position:end].split(self.sep), end + 1
        fields: list[str] = []
        while match := self._field.match(text, position):
            quoted, bare, ending = match.groups()
            fields.append(bare if quoted is None else Quoted(self._unescaped(quoted)))
            position = match.end()
            if ending == "\n":
                return fields, position
        return fields, None

    def _unescaped(self, text: str) -> str:
        return _ESCAPED.sub(r"\1", text) if self.quotes == "backslash" else text.replace('""', '"')

    def ends_in_quotes(self, text: str) -> bool:
        """Whether lines that begin a row end within a quoted field. A quote in a bare field, as in 5", opens none."""
        if '"' not in text or self.quotes in ("stray", "none"):
            return False
        text = _ESCAPED.sub("x", text) if self.quotes == "backslash" else text.replace('""', "")
        before, quote, _ = text.rpartition('"')
        may_open = quote and ("\n" + before).rstrip(self.padding).endswith(("\n", self.sep.rstrip(self.padding)))
        return bool(may_open and self._open_field.fullmatch(text))

    def for_arrow(self, text: str, sep: str) -> str | None:
        """The text with its quotes as RFC 4180 has them, or None. PyArrow reads other quotes without complaint."""
        if '"' not in text:
            return text
        if self.quotes == "none":
            return None
        ending = rf"\x{ord(sep):02x}\n"
        escape, special = _INSIDE[self.quotes]
        field = rf'(?:"(?:[^{special}]|{escape})*"|[ \t]*[^" \t{ending}][^{ending}]*|[^"\S{ending}]*)'
        if not pc.match_substring_regex(arrow.from_words([text]), rf"\A(?:{field}[{ending}])*\z")[0].as_py():
            return None
        if self.quotes != "backslash" or "\\" not in text:
            return text
        quoted = rf'"(?<![^{ending}]")({self._inside})"'
        return re.sub(quoted, lambda match: '"' + self._unescaped(match[1]).replace('"', '""') + '"', text)


def quoted_cells(data: bytes, sep: str, width: int) -> Any:
    """Marks the quoted cells of some rows from `for_arrow`, in a table. Gives None if a bare field has a quote."""
    marks = np.frombuffer(b"\n" + data, np.uint8)
    is_end, quotes = (marks == ord(sep)) | (marks == ord("\n")), np.flatnonzero(marks == ord('"'))
    before_opening = quotes[::2] - 1
    if len(quotes) % 2 or not (is_end[before_opening] | (marks[before_opening] == ord('"'))).all():
        return None
    ends = np.flatnonzero(is_end[:-1])
    ends = ends[np.searchsorted(quotes, ends) % 2 == 0]
    if width > 1:  # a blank line is no row
        ends = ends[(marks[ends] != ord("\n")) | (marks[ends + 1] != ord("\n"))]
    return (marks[ends + 1] == ord('"')).reshape(-1, width)
