"""The methods and constants that a lambda may use. Nothing else can be reached from one."""

from __future__ import annotations

import math
import operator
import sys
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dmlrun_runtime import memory
from dmlrun_runtime.errors import BoundsError, KindError, UndefinedError, did_you_mean
from dmlrun_runtime.frames import java, regex
from dmlrun_runtime.frames.lambdas import dates, helpers, operators, types
from dmlrun_runtime.frames.lambdas.types import Term, applied, constant, converted
from dmlrun_runtime.java_format import formatted

_VARIADIC = {("String", "format"): "Object", ("String", "join"): "String"}
_NOT_WHITESPACE = "\x85\xa0\u2007\u202f"  # spaces to Python, and not to Java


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
    memory.require(len(text) * len(new), "the result of replace")
    return text.replace(old, new)


def _rounded(value: float, java_type: str = "long") -> int:
    floor = float(np.floor(value))
    return types.truncated(floor + (value - floor >= 0.5), java_type)


def _on_doubles(function: Callable[..., Any]) -> Callable[..., float]:
    return lambda *values: float(function(*values))


def _on_char(test: Callable[[str], bool]) -> Callable[[int], bool]:
    return lambda code: 0 <= code <= sys.maxunicode and test(chr(code))


def _recased(change: Callable[[str], str]) -> Callable[[int], int]:
    return lambda code: ord(new) if len(new := change(chr(code))) == 1 else code


def _same(value: Any) -> Any:
    return value


def _order(left: float, right: float) -> int:
    return (left > right) - (left < right) if left == left and right == right else (left != left) - (right != right)


# "owner name parameters result". With a dot before the name, the owner is the type of the receiver.
# Of the entries for one name, the first that the arguments fit is taken.
_SIGNATURES: dict[str, Callable[..., Any]] = {
    "String .length int": len,
    "String .isEmpty boolean": lambda text: len(text) == 0,
    "String .isBlank boolean": lambda text: not text.strip(),
    "String .toString String": str.__str__,
    "String .toLowerCase String": str.lower,
    "String .toUpperCase String": str.upper,
    "String .trim String": lambda text: text.strip(types.BLANKS),
    "String .strip String": str.strip,
    "String .stripLeading String": str.lstrip,
    "String .stripTrailing String": str.rstrip,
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
    "String valueOf text String": _same,
    "String join String String[] String": lambda glue, parts: glue.join(map(types.writer("String"), parts)),
    "String format String Object[] String": formatted,
    "StringBuilder .append text StringBuilder": operator.add,
    "StringBuilder .reverse StringBuilder": lambda text: java.to_units(java.from_units(text)[::-1]),
    "StringBuilder .length int": len,
    "StringBuilder .toString String": _same,
    "Arrays toString String[] String": lambda parts: f"[{', '.join(map(types.writer('String'), parts))}]",
    "Integer toHexString int String": lambda value: f"{value % 2**32:x}",
    "Integer toBinaryString int String": lambda value: f"{value % 2**32:b}",
    "Integer signum int int": lambda value: _order(value, 0),
    "Double isNaN double boolean": math.isnan,
    "Double isInfinite double boolean": math.isinf,
    "Double isFinite double boolean": math.isfinite,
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
    "Character isWhitespace int boolean": _on_char(lambda char: char.isspace() and char not in _NOT_WHITESPACE),
    "Math round float int": lambda value: _rounded(value, "int"),
    "Math round double long": _rounded,
    "Math pow double double double": lambda base, power: (
        math.nan if abs(base) == 1 and not math.isfinite(power) else float(np.power(base, power))
    ),
    "Math atan2 double double double": math.atan2,
    "Math hypot double double double": _on_doubles(np.hypot),
    "PorterStemmer stem String String": helpers.stem,
    "UtilFunctions splitRecodeEntry String String[]": helpers.split_recode_entry,
    "UtilFunctions getAsciiAtIdx String int int": lambda text, at: ord(text[at - 1]) if 0 < at <= len(text) else 0,
    "UtilFunctions jaccardSim String String double": helpers.jaccard,
    "UtilFunctions getWordErrorRate String String double": helpers.word_error_rate,
    "UtilFunctions cleanAndTokenizeRow String[] String[]": helpers.words_of_row,
    "UtilFunctions copyAsStringToArray String[] text String[]": lambda parts, text: [text] * len(parts),
    "UtilFunctions getSplittedStringAsArray String String[]": lambda text: regex.split(text, "' *, *'"),
    "UtilFunctions toMillis String long": dates.to_millis,
    "UtilFunctions toMillis String String long": dates.to_millis,
    "UtilFunctions dateFormat long String String": dates.from_millis,
    "UtilFunctions dateFormat String String String": lambda text, new: dates.from_millis(dates.to_millis(text), new),
    "UtilFunctions dateFormat String String String String": lambda text, old, new: dates.from_millis(
        dates.to_millis(text, old), new
    ),
    "UtilFunctions getTimestamp String[] String[]": dates.timestamps,
    "UtilFunctions getDominantDateFormat String[] String[]": dates.in_usual_format,
}
_SAME_IN_NUMPY = "sqrt cbrt exp expm1 log log10 log1p floor ceil rint sin cos tan sinh cosh tanh"
_UFUNCS = {name: name for name in _SAME_IN_NUMPY.split()} | {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan")}
_UFUNCS |= {"signum": "sign", "toRadians": "radians", "toDegrees": "degrees"}
_SIGNATURES |= {f"Math {name} double double": _on_doubles(getattr(np, ufunc)) for name, ufunc in _UFUNCS.items()}

# Each class of boxed values: its primitive type, and the method that parses one.
_BOXES: dict[str, tuple[str, str, Callable[[str], Any] | None]] = {
    "Integer": ("int", "parseInt", lambda text: types.parse_integer(text, "int")),
    "Long": ("long", "parseLong", lambda text: types.parse_integer(text, "long")),
    "Float": ("float", "parseFloat", lambda text: types.single(types.parse_double(text))),
    "Double": ("double", "parseDouble", types.parse_double),
    "Boolean": ("boolean", "parseBoolean", lambda text: (text or "").lower() == "true"),
    "Character": ("char", "", None),
}


def _box_signatures(box: str, primitive: str, parser: str, parse: Callable[[str], Any] | None) -> dict[str, Any]:
    own: dict[str, Any] = {f"{box} valueOf {primitive} {primitive}": _same}
    own[f"{box} toString {primitive} String"] = own[f"{primitive} .toString String"] = types.writer(primitive)
    if parse:
        own[f"{box} {parser} String {primitive}"] = own[f"{box} valueOf String {primitive}"] = parse
    if primitive in types.NUMERIC[1:]:
        whole, twice = primitive in types.BITS, f"{primitive} {primitive}"
        own[f"{box} compare {twice} int"] = own[f"{primitive} .compareTo {primitive} int"] = _order
        own[f"Math abs {twice}"] = (lambda value: types.wrapped(abs(value), primitive)) if whole else abs
        for name, pick in (("min", np.minimum), ("max", np.maximum)):
            function = (min if name == "min" else max) if whole else _on_doubles(pick)
            own[f"Math {name} {twice} {primitive}"] = own[f"{box} {name} {twice} {primitive}"] = function
        if whole:
            own[f"Math floorMod {twice} {primitive}"] = operator.mod
            own[f"Math floorDiv {twice} {primitive}"] = lambda left, right: types.wrapped(left // right, primitive)
    return own


class _Method(NamedTuple):
    parameters: tuple[str, ...]  # after the receiver, if there is one
    result: str
    function: Callable[..., Any]


def _table() -> dict[tuple[str, str], list[_Method]]:
    signatures = dict(_SIGNATURES)
    for box, details in _BOXES.items():
        signatures |= _box_signatures(box, *details)
    table: dict[tuple[str, str], list[_Method]] = {}
    for signature, function in signatures.items():
        owner, name, *parameters, result = signature.split()
        table.setdefault((owner, name), []).append(_Method(tuple(parameters), result, function))
    return table


_METHODS = _table()
CLASSES = sorted({owner for owner, name in _METHODS if not name.startswith(".")})
PRIMITIVES = {box: primitive for box, (primitive, _, _) in _BOXES.items()}
CONSTANTS = {
    ("Math", "PI"): constant("double", math.pi),
    ("Math", "E"): constant("double", math.e),
    ("Double", "NaN"): constant("double", math.nan),
    ("Double", "POSITIVE_INFINITY"): constant("double", math.inf),
    ("Double", "NEGATIVE_INFINITY"): constant("double", -math.inf),
    ("Double", "MAX_VALUE"): constant("double", sys.float_info.max),
    ("Integer", "MAX_VALUE"): constant("int", 2**31 - 1),
    ("Integer", "MIN_VALUE"): constant("int", -(2**31)),
    ("Long", "MAX_VALUE"): constant("long", 2**63 - 1),
    ("Long", "MIN_VALUE"): constant("long", -(2**63)),
}


def static_call(owner: str, name: str, arguments: Sequence[Term]) -> Term:
    if (element := _VARIADIC.get((owner, name))) and not any("[" in each.type for each in arguments):
        arguments = [*arguments[:1], array_of(element, arguments[1:])]
    return _call(owner, name, [], arguments)


def method_call(receiver: Term, name: str, arguments: Sequence[Term]) -> Term:
    if receiver.type in types.NUMERIC and not arguments and name in (f"{each}Value" for each in types.NUMERIC):
        return converted(receiver, name.removesuffix("Value"))
    return _call(receiver.type, f".{name}", [receiver], arguments)


def array_of(element: str, items: Sequence[Term]) -> Term:
    return applied(f"{element}[]", lambda *values: list(values), *(converted(each, element) for each in items))


def _call(owner: str, name: str, receiver: list[Term], arguments: Sequence[Term]) -> Term:
    shown = f"{owner}.{name.lstrip('.')}"
    if (owner, name) not in _METHODS:
        known = [each.lstrip(".") for its_owner, each in _METHODS if its_owner == owner]
        raise UndefinedError(f"a lambda cannot call {shown}", did_you_mean(name.lstrip("."), known))
    given = [argument.type for argument in arguments]
    for method in _METHODS[owner, name]:
        if len(given) == len(method.parameters) and all(map(types.widens, given, method.parameters)):
            return applied(method.result, method.function, *receiver, *map(converted, arguments, method.parameters))
    forms = " or ".join(f"({', '.join(method.parameters)})" for method in _METHODS[owner, name])
    raise KindError(f"a lambda cannot call {shown}({', '.join(given)})", f"it takes {forms}")
