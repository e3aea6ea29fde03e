"""Layers and updates that work on cells or rows."""

from __future__ import annotations

from math import inf

from dmlrun_runtime.core import storage
from dmlrun_runtime.core.errors import ShapeError
from dmlrun_runtime.core.values import Dense, Matrix, array_module, size_text
from dmlrun_runtime.kernels.cells import sparse_cells


def relu_gradient(left: Matrix, right: Matrix) -> Matrix:
    _check_alike("relu_backward", left, right)
    result = sparse_cells.apply(_gated, (left, right), left.shape)
    return _gated(storage.dense(left), storage.dense(right)) if result is None else result


def softmax(x: Dense) -> Dense:
    out: Dense = array_module(x).exp(x - x.max(axis=1, keepdims=True, initial=-inf))
    out /= out.sum(axis=1, keepdims=True)
    return out


def nesterov_step(x: Dense, velocity: Dense, previous: Dense, momentum: float) -> Dense:
    _check_alike("update_nesterov_x", x, velocity, previous)
    return x - momentum * previous + (1 + momentum) * velocity


def _gated(x: Dense, dout: Dense) -> Dense:
    return (x > 0.0) * dout


def _check_alike(operation: str, *operands: Matrix) -> None:
    if len({operand.shape for operand in operands}) > 1:
        raise ShapeError(f"{operation} needs matrices of one size, found {', '.join(map(size_text, operands))}")
