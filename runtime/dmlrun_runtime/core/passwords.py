"""Finds what may be a password or a signature in a URL or in a program's text, so that no message shows it."""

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
_STORE = r"(?:s3a?|gs|abfss?|hdfs|https?)://"
# A query, a login with a password, and a token for a login. Azure's container, before the `@`, is no secret.
_IN_FILE_URL = (
    rf"(?i){_STORE}[^\s?°·]*\?(?=[\w.-]+=)([^\s°·]*)|https?://[^\s?°·]*\?([^\s°·]*)",
    rf"(?i){_STORE}([^\s/:@°·]*:(?!\d+/)[^\s?@°·]*)@",
    r"(?i)https?://([^\s/?°·]*)@",
)
# A string or field with such a URL in it, or with the piece of one that goes before or after a secret.
_QUERY = r"""\?(?:[\w.-]+=|["'·])"""
_LOGS_IN_TO_STORE = rf"""(?i)["'°](?:{_STORE}[^\s"'°]*(?:@|{_QUERY})|@[\w.:-]*[/"'·]|{_QUERY})"""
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
    if ":" not in url:
        return []
    patterns = _IN_FILE_URL if re.match(f"(?i){_STORE}", url) else _IN_URL
    spans = [span for pattern in patterns for span in _spans(pattern, url)] if re.match(_URL, url) else []
    return [url[start:stop] for start, stop in spans if stop > start]


def masked_url(url: str) -> str:
    return masked_file_urls(url if re.match(f"(?i){_STORE}", url) else _masked(_IN_URL, url))


def masked_file_urls(text: str) -> str:
    """Masks the logins and queries of the URLs of files, wherever they are in a text."""
    return _masked(_IN_FILE_URL, text) if "://" in text else text


def _masked(patterns: Sequence[str], text: str) -> str:
    for pattern in patterns:
        for start, stop in reversed(_spans(pattern, text)):
            text = text[:start] + MASK + text[stop:]
    return text


def logs_in_to_store(program: str) -> bool:
    """Whether a program spells a file's URL with a login or a query, whole or in pieces."""
    if ("'?" in program or '"?' in program) and re.search(r"""["']\?[\w.-]+=""", program):  # the rest is an argument
        return True
    return "://" in program and all(re.search(each, program) for each in (f"(?i)[\"'°]{_STORE}", _LOGS_IN_TO_STORE))


def note_scripts(texts: Sequence[str]) -> None:
    """The files of one program. If one logs in to a database, any of them may hold the password."""
    if any(map(may_be_in, texts)):
        _confidential.update(map(hash, texts))


def may_be_in(program: str) -> bool:
    if logs_in_to_store(program):
        return True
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
