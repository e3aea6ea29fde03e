"""What a lambda may use of `Math` and of the classes of boxed values, such as `Integer`."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from dmlrun_runtime.kernels.frames.lambdas import types
from dmlrun_runtime.kernels.frames.lambdas.types import constant


def _rounded(value: float, java_type: str = "long") -> int:
    floor = float(np.floor(value))
    return types.truncated(floor + (value - floor >= 0.5), java_type)


def _on_doubles(function: Callable[..., Any]) -> Callable[..., float]:
    return lambda *values: float(function(*values))


def _rank(value: float) -> tuple[float, float]:
    """Sorts as Java does: -0.0 before 0.0, and NaN last."""
    return (value, math.copysign(1, value)) if value == value else (math.inf, 2)


def _order(left: float, right: float) -> int:
    return (_rank(left) > _rank(right)) - (_rank(left) < _rank(right))


def _least(left: float, right: float) -> float:
    return min(left, right, key=_rank) if left == left and right == right else math.nan


def _greatest(left: float, right: float) -> float:
    return max(left, right, key=_rank)


SIGNATURES: types.Signatures = {
    "Integer toHexString int String": lambda value: f"{value % 2**32:x}",
    "Integer toBinaryString int String": lambda value: f"{value % 2**32:b}",
    "Integer signum int int": lambda value: _order(value, 0),
    "Double isNaN double boolean": math.isnan,
    "Double isInfinite double boolean": math.isinf,
    "Double isFinite double boolean": math.isfinite,
    "Math round float int": lambda value: _rounded(value, "int"),
    "Math round double long": _rounded,
    "Math pow double double double": lambda base, power: (
        math.nan if abs(base) == 1 and not math.isfinite(power) else float(np.power(base, power))
    ),
    "Math atan2 double double double": math.atan2,
    "Math hypot double double double": _on_doubles(np.hypot),
}
_SAME_IN_NUMPY = "sqrt cbrt exp expm1 log log10 log1p floor ceil rint sin cos tan sinh cosh tanh"
_UFUNCS = {name: name for name in _SAME_IN_NUMPY.split()} | {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan")}
_UFUNCS |= {"signum": "sign", "toRadians": "radians", "toDegrees": "degrees"}
SIGNATURES |= {f"Math {name} double double": _on_doubles(getattr(np, ufunc)) for name, ufunc in _UFUNCS.items()}

# Each class of boxed values: its primitive type, and the method that parses one.
_BOXES: dict[str, tuple[str, str, Callable[[str], Any] | None]] = {
    "Integer": ("int", "parseInt", lambda text: types.parse_integer(text, "int")),
    "Long": ("long", "parseLong", lambda text: types.parse_integer(text, "long")),
    "Float": ("float", "parseFloat", lambda text: types.single(types.parse_double(text))),
    "Double": ("double", "parseDouble", types.parse_double),
    "Boolean": ("boolean", "parseBoolean", lambda text: (text or "").lower() == "true"),
    "Character": ("char", "", None),
}


def _box_signatures(box: str, primitive: str, parser: str, parse: Callable[[str], Any] | None) -> types.Signatures:
    own: types.Signatures = {f"{box} valueOf {primitive} {primitive}": types.same}
    own[f"{box} toString {primitive} String"] = own[f"{primitive} .toString String"] = types.writer(primitive)
    if parse:
        own[f"{box} {parser} String {primitive}"] = own[f"{box} valueOf String {primitive}"] = parse
    if primitive in types.NUMERIC[1:]:
        is_integer, twice = primitive in types.BITS, f"{primitive} {primitive}"
        own[f"{box} compare {twice} int"] = own[f"{primitive} .compareTo {primitive} int"] = _order
        own[f"Math abs {twice}"] = (lambda value: types.wrapped(abs(value), primitive)) if is_integer else abs
        for owner in ("Math", box):
            own[f"{owner} min {twice} {primitive}"] = min if is_integer else _least
            own[f"{owner} max {twice} {primitive}"] = max if is_integer else _greatest
        if is_integer:
            own[f"Math floorMod {twice} {primitive}"] = operator.mod
            own[f"Math floorDiv {twice} {primitive}"] = lambda left, right: types.wrapped(left // right, primitive)
    return own


for _box, _details in _BOXES.items():
    SIGNATURES |= _box_signatures(_box, *_details)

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
