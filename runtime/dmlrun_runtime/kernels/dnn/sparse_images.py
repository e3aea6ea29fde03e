"""Runs a layer on sparse images by making a few of them dense at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from dmlrun_runtime.core import memory, storage
from dmlrun_runtime.core.values import Dense, Matrix, array_module, is_sparse
from dmlrun_runtime.kernels.dnn.geometry import Geometry
from dmlrun_runtime.kernels.layout import append

BATCH_CELLS = 2**22


def stacked(layer: Callable[..., Dense], geometry: Geometry, *matrices: Matrix) -> Matrix:
    """Runs a layer that gives a row for each image. The rows of a batch stay sparse if they are mostly zero."""
    if _batch_size(geometry, matrices) >= geometry.images:
        return next(results(layer, geometry, *matrices))
    parts, size = [], 0
    for part in results(layer, geometry, *matrices):
        nonzeros = int(np.count_nonzero(part))
        parts.append(storage.sparse(part) if storage.prefers_sparse(len(part), part.shape[1], nonzeros) else part)
        size += 12 * nonzeros if is_sparse(parts[-1]) else part.nbytes
        memory.require(2 * size, f"the result of a layer for {geometry.images} images")
    return append.bind(parts, by_column=False)


def results(layer: Callable[..., Dense], geometry: Geometry, *matrices: Matrix) -> Iterator[Dense]:
    """`layer(geometry, *matrices)` for each batch. The matrices have a row for each image."""
    step = _batch_size(geometry, matrices)
    memory.require_dense(min(step, geometry.images), max(geometry.input_cells, geometry.output_cells))
    if step >= geometry.images:
        yield layer(geometry, *map(storage.dense, matrices))
        return
    for top in range(0, geometry.images, step):
        batch = [storage.dense(x[top : top + step]) for x in matrices]
        yield layer(geometry._replace(images=len(batch[0])), *batch)


def _batch_size(geometry: Geometry, matrices: tuple[Matrix, ...]) -> int:
    """Images that are dense, or smaller than their output, cost no more all at once."""
    if (
        geometry.input_cells < geometry.output_cells
        or not is_sparse(matrices[0])
        or array_module(matrices[0]) is not np
    ):
        return geometry.images
    return max(1, BATCH_CELLS // geometry.input_cells)
