"""Distribution functions of one number, and their inverses. Only chisq, t and f load SciPy."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from math import erfc, exp, expm1, inf, log1p, sqrt
from typing import Any, NamedTuple

from dmlrun_runtime.core.errors import ArgumentError, did_you_mean
from dmlrun_runtime.core.text import double_text, scalar_text


class _Functions(NamedTuple):
    lowest: float
    probability: Callable[[float], float]  # of a value above the lowest
    survival: Callable[[float], float]  # as `1 - probability` would lose a small tail
    quantile: Callable[[float], float]  # of a probability between 0 and 1


def evaluate(
    inverse: bool,
    target: float,
    dist: str = "normal",
    lower_tail: bool = True,
    mean: float = 0.0,
    sd: float = 1.0,
    rate: float = 1.0,
    df: float | None = None,
    df1: float | None = None,
    df2: float | None = None,
) -> float:
    match dist.lower():
        case "normal":
            distribution = _normal(mean, _positive("sd", sd))
        case "exp":
            distribution = _exponential(_positive("rate", rate))
        case "chisq":
            distribution = _chi_squared(_positive("df", df))
        case "t":
            distribution = _student(_positive("df", df))
        case "f":
            distribution = _fisher(_positive("df1", df1), _positive("df2", df2))
        case _:
            names = ("normal", "exp", "chisq", "t", "f")
            hint = did_you_mean(dist, names) or f"the distributions are {', '.join(names)}"
            raise ArgumentError(f"there is no distribution {dist!r}", hint)
    if target != target:
        return target
    if inverse:
        return _quantile(distribution, target)
    if target <= distribution.lowest or target == inf:
        return float(lower_tail == (target == inf))
    return float((distribution.probability if lower_tail else distribution.survival)(target))


def _quantile(distribution: _Functions, p: float) -> float:
    if not 0 <= p <= 1:
        raise ArgumentError(f"an inverse distribution function needs a probability from 0 to 1, found {double_text(p)}")
    return distribution.lowest if p == 0 else inf if p == 1 else float(distribution.quantile(p))


def _positive(name: str, value: float | None) -> float:
    if value is None:
        raise ArgumentError(f"this distribution needs its degrees of freedom, {name}")
    if value <= 0:
        raise ArgumentError(f"a distribution's {name} must be positive, found {scalar_text(value)}")
    return float(value)


def _normal(mean: float, sd: float) -> _Functions:
    return _Functions(
        -inf,
        lambda x: erfc((mean - x) / (sd * sqrt(2))) / 2,
        lambda x: erfc((x - mean) / (sd * sqrt(2))) / 2,
        lambda p: mean + sd * _standard_normal().inv_cdf(p),
    )


def _exponential(rate: float) -> _Functions:
    return _Functions(0.0, lambda x: -expm1(-rate * x), lambda x: exp(-rate * x), lambda p: -log1p(-p) / rate)


def _chi_squared(df: float) -> _Functions:
    special = _special()
    probability, survival = partial(special.chdtr, df), partial(special.chdtrc, df)
    return _Functions(0.0, probability, survival, lambda p: 2 * special.gammaincinv(df / 2, p))


def _student(df: float) -> _Functions:
    probability = partial(_special().stdtr, df)
    return _Functions(-inf, probability, lambda x: probability(-x), partial(_special().stdtrit, df))


def _fisher(df1: float, df2: float) -> _Functions:
    special = _special()
    return _Functions(0.0, *(partial(each, df1, df2) for each in (special.fdtr, special.fdtrc, special.fdtri)))


@cache
def _standard_normal() -> Any:
    from statistics import NormalDist

    return NormalDist()


@cache
def _special() -> Any:
    from scipy import special

    return special
