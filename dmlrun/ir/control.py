"""Structured control flow over blocks, before they are scheduled into a plan."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from dmlrun.ir import tree
from dmlrun.ir.graph import Block
from dmlrun.ir.plan import Parallel
from dmlrun_runtime.core.errors import Place


class Test(NamedTuple):
    block: Block  # its one out is the value
    place: Place


class If(NamedTuple):
    branches: list[tuple[Test, Regions]]
    otherwise: Regions


class While(NamedTuple):
    test: Test
    body: Regions


# Gives how a parfor runs, once it is known which variables are read after it.
Settle: TypeAlias = Callable[[Callable[[str], bool]], Parallel]


class For(NamedTuple):
    statement: tree.For
    bounds: Block
    body: Regions
    parallel: Settle | None = None


Region: TypeAlias = Block | If | While | For
Regions: TypeAlias = list[Region]


def walk(regions: Regions) -> Iterator[Region]:
    """Yields every region at any depth, with the blocks of tests and bounds."""
    for region in regions:
        yield region
        if isinstance(region, If):
            for test, body in region.branches:
                yield from walk([test.block, *body])
            yield from walk(region.otherwise)
        elif not isinstance(region, Block):
            yield from walk([region.test.block if isinstance(region, While) else region.bounds, *region.body])
