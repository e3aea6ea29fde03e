"""Native code that finds the best cut in the histogram of one feature, and parts a node's rows by it.

A histogram has some cells for each bin, and `filled` lists the `count` bins that hold rows. A search gives the score to
beat from now on, and the place in `filled` of the last bin on the left, or -1 if no cut beats `best`. It tries `tried`
cuts, evenly spaced from the phase `credit`. Of cuts that tie, the first wins. Scores rank the cuts of one node only.
"""

from __future__ import annotations

from math import inf

from dmlrun_runtime.jit.primitives import Array
from dmlrun_runtime.kernels.trees.nodes import CATEGORY

TIE = 1e-12  # scores that are closer than this differ by rounding


def to_beat(best: float, floor: float) -> float:
    """Gives the score that the next feature must beat, so that the last of those that tie wins."""
    return max(floor, best * (1.0 - 2.0 * TIE))


def newton_floor(gradient: float, hessian: float, penalty: float) -> float:
    """The score of a cut that gains just what the penalty on one more leaf costs."""
    return gradient * gradient * penalty / (hessian + penalty)


def newton_step(gradient: float, hessian: float, penalty: float, longest: float) -> float:
    return max(min(gradient / (hessian + penalty), longest), -longest)


def _newton_score(
    left: float, weight: float, gradient: float, hessian: float, penalty: float, least: float, best: float
) -> float:
    """XGBoost's gain, but for terms that all cuts of a node share, in a form that does not cancel. 0 if it loses."""
    on_left, on_right = weight + penalty, hessian - weight + penalty
    contrast = left * on_right - (gradient - left) * on_left
    score = 0.0
    if contrast * contrast > best * (on_left * on_right) and min(weight, hessian - weight) >= least:
        score = contrast * contrast / (on_left * on_right)
    return score


def best_by_gradients(
    cells: Array, base: int, filled: Array, count: int, gradient: float, hessian: float, penalty: float, least: float,
    tried: int, credit: int, best: float, nominal: int, values: Array, start: int,
) -> tuple[float, int, int]:  # fmt: skip
    """A bin has the sums of gradients and of hessians. Gives the codes HIGH and NEXT in place of a position.

    A `nominal` feature, whose bins have `values` from `start`, may also send one category left.
    """
    high, following = -1, CATEGORY
    if nominal:
        for at in range(count):
            code = filled[at]
            left, weight = cells[base + 2 * code], cells[base + 2 * code + 1]
            score = _newton_score(left, weight, gradient, hessian, penalty, least, best)
            # In a model, the category 0 stands for 1.
            if score > 0.0 and values[start + code] != 0.0 and values[start + code] < inf:
                best, high = score * (1.0 + TIE), code
    left, weight = 0.0, 0.0
    for at in range(count - 1):
        code = filled[at]
        left += cells[base + 2 * code]
        weight += cells[base + 2 * code + 1]
        credit += tried
        if credit >= count - 1:
            credit -= count - 1
            score = _newton_score(left, weight, gradient, hessian, penalty, least, best)
            if score > 0.0:
                best, high, following = score * (1.0 + TIE), code, filled[at + 1]
    return best, high, following


def best_by_classes(
    cells: Array, filled: Array, count: int, classes: int, totals: Array, size: int, least: float, tried: int,
    credit: int, best: float, by_entropy: int, x_log_x: Array, left: Array,
) -> tuple[float, int, int]:  # fmt: skip
    """A bin has the number of rows of each class. `left` is space for as many numbers."""
    high, following, weight = -1, CATEGORY, 0.0
    before = x_log_x[size if by_entropy else 0]
    for each in range(classes):
        left[each] = 0.0
        if by_entropy:
            before -= x_log_x[int(totals[each])]
    for at in range(count - 1):
        code = filled[at]
        for each in range(classes):
            left[each] += cells[code * classes + each]
            weight += cells[code * classes + each]
        credit += tried
        if credit >= count - 1:
            credit -= count - 1
            if min(weight, size - weight) >= least:
                score, divisor = 0.0, 1.0
                if by_entropy:
                    score = before - (x_log_x[int(weight)] + x_log_x[size - int(weight)])
                    for each in range(classes):
                        score += x_log_x[int(left[each])] + x_log_x[int(totals[each] - left[each])]
                else:
                    divisor = weight * (size - weight)
                    for each in range(classes):
                        contrast = left[each] * size - totals[each] * weight
                        score += contrast * contrast
                if score > best * divisor:
                    best, high, following = score / divisor * (1.0 + TIE), code, filled[at + 1]
    return best, high, following


def partition(rows: Array, spare: Array, begin: int, end: int, codes: Array, column: int, low: int, high: int) -> int:
    """Moves the rows whose code is from `low` to `high` before the others, in order. Gives where those begin."""
    middle, others = begin, begin
    for at in range(begin, end):
        row = rows[at]
        code = codes[column + row]
        goes_left = int(code >= low) & int(code <= high)
        rows[middle] = spare[others] = row
        middle += goes_left
        others += 1 - goes_left
    for at in range(end - middle):
        rows[middle + at] = spare[begin + at]
    return middle


def on_grid(gradient: float, hessian: float, gradient_shift: float, hessian_shift: float) -> tuple[float, float]:
    """Rounds to multiples of the last bit of each shift, which exceeds every sum.

    Sums and differences are then exact, in any order and on any number of threads. A hessian stays above zero.
    """
    rounded = hessian + hessian_shift - hessian_shift
    return gradient + gradient_shift - gradient_shift, max(rounded, hessian_shift / 1.5 * 2.220446049250313e-16)
