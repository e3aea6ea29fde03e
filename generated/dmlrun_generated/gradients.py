# Generated from spec/ by `make generate`. Do not edit.
"""How autoDiff differentiates each opcode."""

from dmlrun_runtime.core.builtin import Gradient

GRADIENTS: dict[str, Gradient] = {
    "ba+*": Gradient(
        fields={
            "left": "if (transpose_right) g = d %*% right else g = d %*% t(right); if (transpose_left) g = t(g)",
            "right": "if (transpose_left) g = left %*% d else g = t(left) %*% d; if (transpose_right) g = t(g)",
        },
        gives={"dX": "left", "dW": "right"},
        has_weights=True,
    ),
    "tsmm": Gradient(
        fields={"x": "if (side == 'LEFT') g = x %*% (d + t(d)) else g = (d + t(d)) %*% x"},
        gives={"dX": "x"},
        has_weights=True,
    ),
    "+": Gradient(fields={"left": "g = d", "right": "g = d"}, gives={"dB": "g = colSums(d)"}, has_weights=False),
    "-": Gradient(fields={"left": "g = d", "right": "g = -d"}, gives={}, has_weights=False),
    "*": Gradient(fields={"left": "g = d * right", "right": "g = d * left"}, gives={}, has_weights=False),
    "/": Gradient(fields={"left": "g = d / right", "right": "g = -d * out / right"}, gives={}, has_weights=False),
    "^": Gradient(
        fields={"left": "g = d * right * left ^ (right - 1)", "right": "g = d * out * log(left)"},
        gives={},
        has_weights=False,
    ),
    "^2": Gradient(fields={"left": "g = 2 * d * left"}, gives={}, has_weights=False),
    "^0.5": Gradient(fields={"x": "g = d / (2 * out)"}, gives={}, has_weights=False),
    "1-*": Gradient(fields={"left": "g = -d * right", "right": "g = -d * left"}, gives={}, has_weights=False),
    "sprop": Gradient(fields={"x": "g = d * (1 - 2 * x)"}, gives={}, has_weights=False),
    "*2": Gradient(fields={"left": "g = 2 * d"}, gives={}, has_weights=False),
    "+*": Gradient(
        fields={"first": "g = d", "second": "g = d * third", "third": "g = d * second"}, gives={}, has_weights=False
    ),
    "-*": Gradient(
        fields={"first": "g = d", "second": "g = -d * third", "third": "g = -d * second"}, gives={}, has_weights=False
    ),
    "max": Gradient(
        fields={"left": "g = d * (out != right)", "right": "g = d * (out == right)"}, gives={}, has_weights=False
    ),
    "min": Gradient(
        fields={"left": "g = d * (out != right)", "right": "g = d * (out == right)"}, gives={}, has_weights=False
    ),
    "exp": Gradient(fields={"x": "g = d * out"}, gives={}, has_weights=False),
    "log": Gradient(fields={"x": "g = d / x", "left": "g = d / (left * log(right))"}, gives={}, has_weights=False),
    "sqrt": Gradient(fields={"x": "g = d / (2 * out)"}, gives={}, has_weights=False),
    "abs": Gradient(fields={"x": "g = d * sign(x)"}, gives={}, has_weights=False),
    "tanh": Gradient(fields={"x": "g = d * (1 - out ^ 2)"}, gives={}, has_weights=False),
    "sigmoid": Gradient(fields={"x": "g = d * out * (1 - out)"}, gives={}, has_weights=False),
    "r'": Gradient(fields={"x": "g = t(d)"}, gives={}, has_weights=False),
    "uak+": Gradient(fields={"x": "g = matrix(1, nrow(x), ncol(x)) * d"}, gives={}, has_weights=False),
    "uark+": Gradient(fields={"x": "g = matrix(1, nrow(x), ncol(x)) * d"}, gives={}, has_weights=False),
    "uack+": Gradient(fields={"x": "g = matrix(1, nrow(x), ncol(x)) * d"}, gives={}, has_weights=False),
    "uasqk+": Gradient(fields={"x": "g = 2 * x * d"}, gives={}, has_weights=False),
    "uarsqk+": Gradient(fields={"x": "g = 2 * x * d"}, gives={}, has_weights=False),
    "uacsqk+": Gradient(fields={"x": "g = 2 * x * d"}, gives={}, has_weights=False),
    "tak+*": Gradient(
        fields={
            "first": "g = matrix(1, nrow(first), ncol(first)) * second * third * d",
            "second": "g = first * matrix(1, nrow(second), ncol(second)) * third * d",
            "third": "g = first * second * matrix(1, nrow(third), ncol(third)) * d",
        },
        gives={},
        has_weights=False,
    ),
    "tack+*": Gradient(
        fields={
            "first": "g = matrix(1, nrow(first), ncol(first)) * second * third * d",
            "second": "g = first * matrix(1, nrow(second), ncol(second)) * third * d",
            "third": "g = first * second * matrix(1, nrow(third), ncol(third)) * d",
        },
        gives={},
        has_weights=False,
    ),
    "uamean": Gradient(fields={"x": "g = matrix(1 / length(x), nrow(x), ncol(x)) * d"}, gives={}, has_weights=False),
    "uarmax": Gradient(fields={"x": "tops = x == out; g = tops * (d / rowSums(tops))"}, gives={}, has_weights=False),
}
