"""Keeps a spreadsheet from running a text cell of a CSV file, by an apostrophe before it.

A cell that has apostrophes there already gets one more, so that reading can always take one off.
"""

from __future__ import annotations

import re

from dmlrun_runtime.kernels.frames import arrow
from dmlrun_runtime.kernels.frames.arrow import Arrow, pc

FIRST_BYTES = b"=+-@' \t\r\n"  # of any cell that is escaped

_FORMULA = r"'*[ \t\r\n]*[-+=@]"
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_HARMLESS = rf"\A{_NUMBER}(?:·{_NUMBER})?\z"  # a pair is a bin or a code, in the metadata of a transform
_ESCAPED = re.compile(f"'{_FORMULA}")


def escaped(texts: Arrow) -> Arrow:
    is_formula = pc.and_not(
        pc.match_substring_regex(texts, rf"\A{_FORMULA}"), pc.match_substring_regex(texts, _HARMLESS)
    )
    if not pc.any(is_formula).as_py():
        return texts
    return pc.if_else(is_formula, arrow.glued("'", texts), texts)


def unescaped(text: str) -> str:
    return text[1:] if text[:1] == "'" and _ESCAPED.match(text) else text


def all_unescaped(texts: Arrow) -> Arrow:
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    return pc.replace_substring_regex(texts, rf"\A'({_FORMULA})", r"\1", max_replacements=1)
