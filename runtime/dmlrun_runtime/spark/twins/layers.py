"""Layers that treat each image, which is a row, by itself."""

from __future__ import annotations

from typing import Any

import numpy as np

from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.values import Dense, Matrix, Value, kind_of
from dmlrun_runtime.kernels.dnn import tensors
from dmlrun_runtime.spark.moving import by_rows, whole
from dmlrun_runtime.spark.operators import COSTLY, mapped
from dmlrun_runtime.state.placement import Call, local
from dmlrun_runtime.tiled.misfits import rejected


def by_image(call: Call) -> Value:
    """The kernel's first parameter has the images. A trial with one of them checks the rest, and gives the width."""
    (name, images), *others = call.arguments.items()
    if call.arguments.get("images", images.shape[0]) != images.shape[0]:
        return rejected(call)
    kernel, names = call.kernel, [each for each, value in others if kind_of(value) == kinds.BLOCK]
    settings = {each: value for each, value in others if each not in names}
    shared = [storage.dense(local(call.arguments[each])) for each in names]

    def band_of(band: Any, *matrices: Any) -> Any:
        count = {"images": band.shape[0]} if "images" in settings else {}
        return kernel(**{name: storage.dense(band)}, **dict(zip(names, matrices, strict=True)), **settings | count)

    cols = band_of(np.zeros((1, images.shape[1])), *shared).shape[1]
    return mapped(band_of, [by_rows(images), *map(whole, shared)], cols, work=COSTLY)


def batch_product(left: Matrix, right: Matrix, inner: int, transpose_left: bool, transpose_right: bool) -> Value:
    """Sizes that do not fit are left to the kernel, which names them."""
    if left.shape[0] != right.shape[0] or inner < 1 or left.shape[1] % inner or right.shape[1] % inner:
        return NotImplemented

    def band_of(ones: Matrix, others: Matrix) -> Dense:
        return tensors.batch_product(storage.dense(ones), storage.dense(others), inner, transpose_left, transpose_right)

    return mapped(band_of, [by_rows(left), by_rows(right)], left.shape[1] * right.shape[1] // inner**2, work=COSTLY)
