"""The lexer, and a cursor over its tokens."""

from __future__ import annotations

import re
from typing import NamedTuple

from dmlrun_runtime.core.errors import ParseError, Place, Source

_TOKEN = re.compile(
    r"""(?:\s|\#[^\n]*|/\*.*?\*/|(?<=\))\.(?=\r?\n))*+  # SystemDS skips a full stop after a call
    (?: (?P<name>[A-Za-z]\w*(?:\.[A-Za-z]\w*)*(?:::[A-Za-z]\w*)?)
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[Ll]?)
      | (?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
      | (?P<argument>\$\w+)
      | (?P<opcode>`[^`\n]+`)
      | (?P<symbol>%\*%|%/%|%%|<-|\+=|[<>=!]=|&&|\|\||/(?!\*)|[-+*^<>=!&|()\[\]{},;:])
      | (?P<end>\Z)
      | (?P<stray>.)
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_KEYWORDS = frozenset(("if", "else", "for", "parfor", "while", "function", "in", "TRUE", "FALSE"))
_STRAYS = {
    '"': ("this string never ends", 'close it with "'),
    "'": ("this string never ends", "close it with '"),
    "/": ("this comment never ends", "close it with */"),
    "%": ("unexpected %", "the operators are %*%, %% and %/%"),
    "_": ("a name must start with a letter", ""),
    "@": ("unexpected @", "the matrix product is %*%"),
    **dict.fromkeys("\u201c\u201d\u2018\u2019", ("a curly quote cannot start a string", 'use a straight "')),
    "\u00a0": ("unexpected no-break space", "use a plain space"),
}


class Token(NamedTuple):
    kind: str  # "name", "number", "string", "argument", "opcode", "end", or the symbol or keyword itself
    text: str
    offset: int


class Tokens:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.all = self._scan()
        self._position = 0
        self.next = self.all[0]

    def _scan(self) -> list[Token]:
        tokens = []
        for match in _TOKEN.finditer(self.source.text):
            kind = str(match.lastgroup)
            text, offset = match[kind], match.start(kind)
            if kind == "stray":
                problem, hint = _STRAYS.get(text, (f"unexpected character {text!r}", ""))
                raise ParseError(problem, hint, Place(self.source, offset))
            if kind == "end":
                break
            tokens.append(Token(text if kind == "symbol" or text in _KEYWORDS else kind, text, offset))
        end = Token("end", "", len(self.source.text.rstrip()))
        return [*tokens, end, end, end]

    def peek(self, ahead: int) -> Token:
        return self.all[self._position + ahead]

    def take(self) -> Token:
        token = self.next
        if token.kind != "end":
            self._position += 1
            self.next = self.all[self._position]
        return token

    def skip(self, *kinds: str) -> bool:
        found = self.next.kind in kinds
        if found:
            self.take()
        return found

    def expect(self, kind: str, wanted: str = "", hint: str = "") -> Token:
        if self.next.kind != kind:
            raise self.unexpected(wanted or repr(kind), hint)
        return self.take()

    def close(self, kind: str, opener: Token) -> None:
        if self.next.kind == "end":
            raise ParseError(f"this {opener.text} is never closed", f"a {kind} is missing", self.place(opener))
        self.expect(kind, hint=self.range_hint())

    def range_hint(self) -> str:
        return "a range a:b is only for loops and indexes: use seq(a, b)" if self.next.kind == ":" else ""

    def unexpected(self, wanted: str, hint: str = "") -> ParseError:
        found = "the end of the script" if self.next.kind == "end" else repr(self.next.text[:40])
        return ParseError(f"expected {wanted}, found {found}", hint, self.place(self.next))

    def place(self, token: Token) -> Place:
        return Place(self.source, token.offset, len(token.text))

    def place_from(self, offset: int) -> Place:
        """Returns the place from `offset` to the end of the last token taken."""
        last = self.all[self._position - 1]
        return Place(self.source, offset, last.offset + len(last.text) - offset)
