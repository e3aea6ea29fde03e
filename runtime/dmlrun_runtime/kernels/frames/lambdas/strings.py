"""What a lambda may call of `String`, `StringBuilder`, `Arrays` and `Character`."""

from __future__ import annotations

import operator
import sys
import unicodedata
from collections.abc import Callable

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import BoundsError
from dmlrun_runtime.kernels.frames import java, regex
from dmlrun_runtime.kernels.frames.lambdas import columnar, operators, types
from dmlrun_runtime.numerics.java_format import formatted

# Python would also take the no-break spaces and U+0085.
_WHITESPACE = " \t\n\v\f\r\x1c\x1d\x1e\x1f\u1680\u2028\u2029\u205f\u3000"
_WHITESPACE += "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a"


def _substring(text: str, start: int, stop: int | None = None) -> str:
    stop = len(text) if stop is None else stop
    if not 0 <= start <= stop <= len(text):
        raise BoundsError(f"the range from {start} to {stop} is outside a length of {len(text)}")
    return text[start:stop]


def _difference(left: str, right: str) -> int:
    return next((ord(a) - ord(b) for a, b in zip(left, right, strict=False) if a != b), len(left) - len(right))


def _repeat(text: str, count: int) -> str:
    if count < 0:
        raise BoundsError(f"cannot repeat a string {count} times")
    memory.require(len(text) * count * 16, f"a string repeated {count} times")
    return text * count


def _replace(text: str, old: str, new: str) -> str:
    if len(new) > len(old):
        memory.require(len(text) * len(new), "the result of replace")
    return text.replace(old, new)


def _on_char(test: Callable[[str], bool]) -> Callable[[int], bool]:
    return lambda code: 0 <= code <= sys.maxunicode and test(chr(code))


def _recased(change: Callable[[str], str]) -> Callable[[int], int]:
    return lambda code: ord(new) if len(new := change(chr(code))) == 1 else code


SIGNATURES: types.Signatures = {
    "String .length int": len,
    "String .isEmpty boolean": lambda text: len(text) == 0,
    "String .isBlank boolean": lambda text: not text.strip(_WHITESPACE),
    "String .toString String": str.__str__,
    "String .toLowerCase String": str.lower,
    "String .toUpperCase String": str.upper,
    "String .trim String": lambda text: text.strip(columnar.BLANKS),
    "String .strip String": lambda text: text.strip(_WHITESPACE),
    "String .stripLeading String": lambda text: text.lstrip(_WHITESPACE),
    "String .stripTrailing String": lambda text: text.rstrip(_WHITESPACE),
    "String .charAt int char": lambda text, at: ord(operators.item(text, at)),
    "String .codePointAt int int": lambda text, at: ord(java.from_units(operators.item(text, at) + text[at + 1 :])[0]),
    "String .substring int String": _substring,
    "String .substring int int String": _substring,
    "String .concat String String": operator.add,
    "String .repeat int String": _repeat,
    "String .equals String boolean": lambda text, other: str.__str__(text) == other,
    "String .equals text boolean": lambda text, other: False,
    "String .contentEquals String boolean": operator.eq,
    "String .equalsIgnoreCase String boolean": lambda text, other: text.lower() == (other and other.lower()),
    "String .compareTo String int": _difference,
    "String .compareToIgnoreCase String int": lambda text, other: _difference(text.lower(), other.lower()),
    "String .contains String boolean": operator.contains,
    "String .startsWith String boolean": str.startswith,
    "String .startsWith String int boolean": lambda text, prefix, at: at >= 0 and text.startswith(prefix, at),
    "String .endsWith String boolean": str.endswith,
    "String .indexOf String int": str.find,
    "String .indexOf int int": lambda text, code: text.find(chr(code)),
    "String .indexOf String int int": lambda text, part, at: text.find(part, min(max(at, 0), len(text))),
    "String .indexOf int int int": lambda text, code, at: text.find(chr(code), max(at, 0)),
    "String .lastIndexOf String int": str.rfind,
    "String .lastIndexOf int int": lambda text, code: text.rfind(chr(code)),
    "String .lastIndexOf String int int": lambda text, part, at: text.rfind(part, 0, at + len(part)) if at >= 0 else -1,
    "String .lastIndexOf int int int": lambda text, code, at: text.rfind(chr(code), 0, max(at + 1, 0)),
    "String .replace String String String": _replace,
    "String .replace char char String": lambda text, old, new: text.replace(chr(old), chr(new)),
    "String .replaceAll String String String": regex.replace,
    "String .replaceFirst String String String": lambda text, old, new: regex.replace(text, old, new, 1),
    "String .matches String boolean": lambda text, pattern: bool(regex.compiled(pattern).fullmatch(text)),
    "String .split String String[]": regex.split,
    "String .split String int String[]": regex.split,
    "String .toCharArray char[]": lambda text: [*map(ord, text)],
    "String .hashCode int": lambda text: int(java.hash_codes([text])[0]),
    "String valueOf char[] String": lambda codes: "".join(map(chr, codes)),
    "String valueOf text String": types.same,
    "String join String String[] String": lambda glue, parts: glue.join(map(types.writer("String"), parts)),
    "String format String Object[] String": formatted,
    "StringBuilder .append text StringBuilder": operator.add,
    "StringBuilder .reverse StringBuilder": lambda text: java.to_units(java.from_units(text)[::-1]),
    "StringBuilder .length int": len,
    "StringBuilder .toString String": types.same,
    "Arrays toString String[] String": lambda parts: f"[{', '.join(map(types.writer('String'), parts))}]",
    "Character getNumericValue char int": lambda code: (
        int(chr(code), 36) if chr(code).isascii() and chr(code).isalnum() else unicodedata.digit(chr(code), -1)
    ),
    "Character toUpperCase char char": _recased(str.upper),
    "Character toLowerCase char char": _recased(str.lower),
    "Character isDigit int boolean": _on_char(str.isdecimal),
    "Character isLetter int boolean": _on_char(str.isalpha),
    "Character isAlphabetic int boolean": _on_char(str.isalpha),
    "Character isLetterOrDigit int boolean": _on_char(lambda char: char.isalpha() or char.isdecimal()),
    "Character isUpperCase int boolean": _on_char(str.isupper),
    "Character isLowerCase int boolean": _on_char(str.islower),
    "Character isWhitespace int boolean": _on_char(_WHITESPACE.__contains__),
}
