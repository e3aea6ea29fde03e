"""Finds what may be a database's password in a URL or in a program's text, so that no message shows it."""

from __future__ import annotations

import re
from collections.abc import Sequence

MASK = "***"
_LONG_QUOTATION = 20

_confidential: set[int] = set()  # the hashes of texts

# Compiled on first use, by `re` itself.
_IN_URL = (
    r"(?is)(?:password|passwd|pwd)\w*=(\{(?:[^}]|\}\})*\}|.*?(?=[&;]\w+=|$))",
    r"(?s)://[^:/@]*:(.*)@",
    r"(?is)^jdbc:oracle:\w+:[^/@]*/(.*)@",
)
_URL = r"(?i)\s*(?:jdbc:|[\w+]+://)"
_USES_DATABASE = r"(?i)\bsql\s*\(|(?:°|CP )sql\b|jdbc:"
_INSTRUCTIONS = r"(?m)^\s*-*[A-Z_]+(?:°| [^\n]*\.SCALAR\.)"
_STRING = r"""(?s)\#[^\n]*|/\*.*?\*/|"((?:[^"\\]|\\.)*)"?|'((?:[^'\\]|\\.)*)'?"""
# All that follows the opcode of a query, however malformed, and in other instructions the texts.
_FIELD = (
    r"(?i)(?:°|CP )sql\b[° ]?([^\n‡]*)|°([^°‡]*)·SCALAR·STRING·(?:true|escaped)|°\w+=([^°\n‡]*)"
    r"| (\S+)\.SCALAR\.STRING\.true"
)


def _spans(pattern: str, text: str) -> list[tuple[int, int]]:
    return [found.span(found.lastindex) for found in re.finditer(pattern, text) if found.lastindex]


def in_url(url: str) -> list[str]:
    """The passwords in a text, if it is a URL."""
    spans = [span for pattern in _IN_URL for span in _spans(pattern, url)] if re.match(_URL, url) else []
    return [url[start:stop] for start, stop in spans if stop > start]


def masked_url(url: str) -> str:
    for pattern in _IN_URL:
        for start, stop in reversed(_spans(pattern, url)):
            url = url[:start] + MASK + url[stop:]
    return url


def note_scripts(texts: Sequence[str]) -> None:
    """The files of one program. If one logs in to a database, any of them may hold the password."""
    if any(map(may_be_in, texts)):
        _confidential.update(map(hash, texts))


def may_be_in(program: str) -> bool:
    if "sql" not in (lower := program.lower()) and "jdbc:" not in lower:
        return hash(program) in _confidential
    return hash(program) in _confidential or re.search(_USES_DATABASE, program) is not None


def masked_program(program: str) -> str:
    """Masks every string of a program, as any could end up in a password. Lines and columns stay."""
    cells = list(program)
    for start, stop in _spans(_FIELD if re.search(_INSTRUCTIONS, program) else _STRING, program):
        cells[start:stop] = re.sub(r"[^\n°]", "*", program[start:stop])
    return "".join(cells)


def without_quotations(message: str, program: str) -> str:
    """A message that quotes no string or field of the program, be it whole or cut short."""

    def checked(quoted: re.Match[str]) -> str:
        text = quoted[2].strip("\"'")
        end = "" if len(text) >= _LONG_QUOTATION else "(?:[\"'°·‡\n]|$)"
        is_quotation = text and re.search("[\"'°]" + re.escape(text.removesuffix("...")) + end, program)
        return f"{quoted[1]}{MASK}{quoted[1]}" if is_quotation else quoted[0]

    return re.sub(r"""(?<!\w)(["'])(.+?)\1(?!\w)""", checked, message)
