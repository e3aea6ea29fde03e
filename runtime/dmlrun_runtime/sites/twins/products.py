"""Matrix products. The larger federated side stays where it is, and each of its tiles meets a band of the other."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dmlrun_runtime.core.values import Value
from dmlrun_runtime.kernels.matmul import products
from dmlrun_runtime.sites.tiles import (
    AnyMatrix,
    Federated,
    Tile,
    broadcast_to,
    driving_operand,
    piece,
    records_of,
    summed,
)
from dmlrun_runtime.state.placement import Call


def contract(call: Call, left: AnyMatrix, right: AnyMatrix, flip_left: bool, flip_right: bool) -> AnyMatrix:
    return product(left, right, flip_left, flip_right, call.kernel)


def product(
    left: AnyMatrix,
    right: AnyMatrix,
    transpose_left: bool = False,
    transpose_right: bool = False,
    kernel: Callable[..., Value] = products.multiply,
) -> AnyMatrix:
    if not isinstance(left, Federated) and not isinstance(right, Federated):
        return products.multiply(left, right, transpose_left, transpose_right)
    sides, outer = (left, right), (int(transpose_left), int(not transpose_right))
    shape = left.shape[outer[0]], right.shape[outer[1]]
    if 0 in shape:
        return np.zeros(shape)
    driver = driving_operand(left, right)
    lead = int(driver is not left)
    other = 1 - lead
    tiles = []
    for tile in driver.tiles:
        inner, whole = tile.span(1 - outer[lead]), range(shape[other])
        rows, cols = (inner, whole) if outer[other] else (whole, inner)
        band = piece(sides[other], rows, cols, tile.link)
        part = tile.link.run(
            kernel, *((band, tile.part) if lead else (tile.part, band)), transpose_left, transpose_right
        )
        own = tile.span(outer[lead])
        tiles.append(Tile(whole, own, part) if lead else Tile(own, whole, part))
    return summed(tiles, shape, (records_of(left)[outer[0]], records_of(right)[outer[1]]))


def self_product(x: Federated, side: str) -> AnyMatrix:
    outer = int(side == "LEFT")
    if not x.is_whole_along(outer):
        return product(x, x, side == "LEFT", side != "LEFT")
    whole = range(x.shape[outer])
    tiles = [Tile(whole, whole, tile.link.run(products.self_product, tile.part, side)) for tile in x.tiles]
    return summed(tiles, (len(whole), len(whole)), (x.records[outer], x.records[outer]))


def chain(call: Call, x: AnyMatrix, v: AnyMatrix, w: AnyMatrix | None) -> Value:
    """With whole rows at each site, it takes one request, in which only `v` and the result travel."""
    if not (isinstance(x, Federated) and x.is_whole_along(1) and not x.records[1] and v.shape[1]):
        return NotImplemented
    rows, cols = map(range, v.shape)

    def term(tile: Tile) -> Tile:
        weights = None if w is None else broadcast_to(w, tile.over(1, cols))
        return Tile(
            rows, cols, tile.run(call.kernel, piece(v, rows, cols, tile.link), call.arguments["kind"], weights).part
        )

    return summed([*map(term, x.tiles)], v.shape, (False, records_of(v)[1]))
