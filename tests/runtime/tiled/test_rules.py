"""Holds each `split` and `expands_to` of the spec to its kernel.

The methods here make a whole back end of the algebra, whose tiles are blocks of a matrix in memory.
"""

import sys
from functools import partial
from itertools import pairwise
from math import prod
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import dmlrun
from dmlrun.execution.link import placed
from dmlrun.execution.link.catalogue import SpecCatalogue
from dmlrun_generated.opcodes import OPCODES
from dmlrun_generated.twins import EXPANSIONS
from dmlrun_runtime.banded import bands
from dmlrun_runtime.kernels.aggregates import blocks, cumulative, partials
from dmlrun_runtime.kernels.frames import append as frame_append
from dmlrun_runtime.kernels.frames import indexing as frame_indexing
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.kernels.layout import append, indexing
from dmlrun_runtime.kernels.statistics import quantiles
from dmlrun_runtime.kernels.weighted.operators import PRODUCTS
from dmlrun_runtime.state.placement import SPARK, BackEnd, Call
from dmlrun_runtime.tiled import rules
from tests.support import SPEC, apply, assert_same, dense

SPLITS = SPEC.twins.splits
GRID = SimpleNamespace(cuts=((), ()), used=False)
ORDINARY = st.integers(-8, 8).map(lambda n: n / 4)
ANY_CELL = st.one_of(ORDINARY, ORDINARY, st.sampled_from([np.nan, np.inf, -np.inf]))


def spans(length, axis=0):
    GRID.used = True
    return [slice(*pair) for pair in pairwise(sorted({0, length, *(at for at in GRID.cuts[axis] if at < length)}))]


def cells(call, task, operands):
    def tile(x, *where):
        return (
            x if type(x) is float else x[*(at if n > 1 else slice(None) for at, n in zip(where, x.shape, strict=True))]
        )

    height, width = np.broadcast_shapes(*map(np.shape, operands))
    return np.block([[dense(task(*(tile(x, a, b) for x in operands))) for b in spans(width, 1)] for a in spans(height)])


def search(call, task, x):
    return any(task(x[a, b]) for a in spans(x.shape[0]) for b in spans(x.shape[1], 1))


def rows(function, operands, shared, cols):
    height = len(operands[0])
    parts = [dense(function(*(x[span] for x in operands), *shared)) for span in spans(height)]
    return np.vstack(parts).reshape(height, cols)


def fold(op, x, picks):
    if in_rows := op.direction == "col":
        parts = [partials.of_block(op, x[span]) for span in spans(len(x))]
    else:
        parts = [partials.of_block(op, x[:, span], span.start + 1) for span in spans(x.shape[1], 1)]
    result = partials.finish(op.fold, partials.merge(op.fold, parts, in_rows), in_rows)
    return result.item() if op.direction == "all" else result


def scan(op, x):
    done = []
    for span in spans(len(x)):
        start = done[-1][-1] if done else op.fold.initial
        done.append(
            cumulative.accumulate(op, x[span]) if op.direction == "row" else blocks.continued(op, x[span], start)
        )
    return np.vstack(done)


def contraction(call, left, right, flip_left, flip_right):
    left, right = left.T if flip_left else left, right.T if flip_right else right
    return sum(dense(call.kernel(left[:, span], right[span])) for span in spans(len(right)))


def chain(call, x, v, w):
    kind = call.arguments["kind"]
    return sum(call.kernel(x[span], v, kind, w if w is None else w[span]) for span in spans(len(x)))


def overlaps(x, rows):
    """Each band, where the range lies within it, and where that part lies within the range."""
    for span in spans(x.shape[0]):
        first, stop = max(span.start, rows.start), min(span.stop, rows.stop)
        yield (
            bands.taken(x, span),
            (first - span.start + 1, stop - span.start),
            slice(first - rows.start, stop - rows.start),
        )


def window(call, x, rows, cols):
    read = (frame_indexing if isinstance(x, Frame) else indexing).read
    met = overlaps(x, rows)
    return bands.stacked([read(band, *at, cols.start + 1, cols.stop) for band, at, _ in met if at[0] <= at[1]])


def update(call, x, value, rows, cols):
    def written(band, at, share):
        write = (frame_indexing if isinstance(x, Frame) else indexing).write
        return write(band, value if type(value) is float else bands.taken(value, share), *at, cols.start + 1, cols.stop)

    return bands.stacked(
        [written(band, at, share) if at[0] <= at[1] else band for band, at, share in overlaps(x, rows)]
    )


def concatenation(parts, by_column):
    if not by_column:
        return bands.stacked([bands.taken(x, span) for x in parts for span in spans(x.shape[0])])
    bind = (frame_append if isinstance(parts[0], Frame) else append).bind
    return bands.stacked([bind([bands.taken(x, span) for x in parts], True) for span in spans(parts[0].shape[0])])


def moments(columns, weights, terms):
    weights = np.ones_like(columns[0]) if weights is None else weights

    def part(span, term):
        return (weights[span] * prod((columns[at][span] - centre) ** power for at, centre, power in term)).sum()

    return np.array([sum(part(span, term) for span in spans(len(weights))) for term in terms])


def ranks(call, x, weights, wanted):
    tables = np.vstack(
        [quantiles.sort(x[span], weights if weights is None else weights[span]) for span in spans(len(x))]
    )
    return quantiles._ranked("", tables[:, :1], tables[:, 1:])


def opcodes_with_a_split():
    for op in SPEC.opcodes.values():
        for kernel in op.kernels if "CP" in op.exec_types and not op.same_as else ():
            if kernel.name in SPLITS:
                yield pytest.param(op, kernel, id=f"{op}-{kernel.function}")


@st.composite
def arguments(draw, op, kernel):
    """Fields that fit. What the rule leaves open comes from the opcode's example."""
    split, height, width = SPLITS[kernel.name], draw(st.integers(2, 6)), draw(st.integers(2, 4))
    example = dict((op.example or {}).get("given", {}))
    fields = {name: np.array(value, float) if isinstance(value, list) else value for name, value in example.items()}
    first, *others = split.operands

    def matrix(*shape, cell=ANY_CELL):
        return draw(arrays(np.float64, shape, elements=cell, fill=st.nothing()))

    def block(*shape):
        return (
            pd.DataFrame(matrix(*shape, cell=ORDINARY)).add_prefix("c") if ".frames." in kernel.name else matrix(*shape)
        )

    def bounds(length):
        return sorted(draw(st.tuples(*[st.integers(1, length)] * 2)))

    match split.rule:
        case "chain":
            kind = draw(st.sampled_from(["XtXv", "XtwXv", "XtXvy"]))
            weights = {} if kind == "XtXv" else {"w": matrix(height, 1, cell=ORDINARY)}
            return {
                "x": matrix(height, width, cell=ORDINARY),
                "v": matrix(width, 1, cell=ORDINARY),
                "kind": kind,
            } | weights
        case "window" | "update":
            (top, bottom), (left, right) = bounds(height), bounds(width)
            if "row" in {each.name for each in kernel.inputs}:
                x = scipy.sparse.csr_array(matrix(height, width))  # the linker reads a dense cell with no kernel
                x = block(height, width) if ".frames." in kernel.name else x
                return {first: x, "row": top, "col": left} | dict.fromkeys(others, 0.5)
            place = {"first_row": top, "last_row": bottom, "first_col": left, "last_col": right}
            return {first: block(height, width), **place} | {
                name: block(bottom - top + 1, right - left + 1) for name in others
            }
        case "concatenation" if others:
            return {first: block(height, width), others[0]: block(height, width), "by_column": draw(st.booleans())}
        case "concatenation":
            parts = [block(height, width) for _ in range(3)]
            return {first: [parts[0], parts[1:]] if kernel.function == "bind_lists" else parts}
        case "cells" if "operator" in {each.name for each in kernel.inputs}:
            return {"operator": draw(st.sampled_from("+<")), first: matrix(height, 1), others[0]: matrix(1, width)}
        case "cells":
            shapes = st.sampled_from([(height, width), (height, 1), (1, width)])
            fixed = {each.name: fields[each.name] for each in kernel.inputs if each.name in fields}
            return fixed | {first: matrix(height, width)} | {name: matrix(*draw(shapes)) for name in others}
        case "search":
            return {first: matrix(height, width), "pattern": draw(ANY_CELL)}
        case "rows":
            count = {name: height for option, name in split.options if option == "count"}
            return (
                fields | count | {name: matrix(height, fields[name].shape[1], cell=ORDINARY) for name in split.operands}
            )
        case "fold":
            return {first: matrix(height, width)}
        case "scan":
            return {first: matrix(height, fields[first].shape[1])}
        case "contraction":
            return {first: matrix(width, height), others[0]: matrix(height, 3)}
    columns = {name: matrix(height, 1, cell=ORDINARY) for name in split.operands[:-1]}
    weights = {others[-1]: matrix(height, 1, cell=st.integers(1, 3))} if draw(st.booleans()) else {}
    p = {"p": draw(st.floats(0.05, 0.95))} if "p" in fields else {}
    p = {"p": np.array([[p["p"]], [0.5]])} if kernel.function == "quantiles" else p
    return {name: value for name, value in fields.items() if name not in split.operands} | columns | weights | p


@pytest.mark.parametrize(("op", "kernel"), [*opcodes_with_a_split()])
@settings(max_examples=8)
@given(data=st.data())
def test_tiles_give_what_the_kernel_does(op, kernel, data):
    fields, split = data.draw(arguments(op, kernel)), SPLITS[kernel.name]
    GRID.cuts, GRID.used = data.draw(st.tuples(*[st.sets(st.integers(1, 4), min_size=1)] * 2)), False
    whole = apply(op.opcode, **fields)
    twin = f"dmlrun_runtime.tiled.rules.{split.rule}", f"{__name__}.{split.rule}", split.operands, split.options
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(placed, "TWINS", {kernel.name: {SPARK: twin}})
        patch.setattr(rules, "placed_in", lambda value: [True])  # this back end holds plain matrices
        patch.setitem(sys.modules, "dmlrun_runtime.spark.back_end", SimpleNamespace(start=lambda places: BackEnd()))
        patch.setattr(dmlrun, "execute", partial(dmlrun.execute, exec="spark"))
        tiled = apply(op.opcode, **fields)
    assert GRID.used
    assert_same(dense(tiled), dense(whole))


def test_every_split_is_tested():
    assert {case.values[1].name for case in opcodes_with_a_split()} == SPLITS.keys()


class OnCP(SpecCatalogue):
    def redirect(self, call, kernel, /, **arguments):
        return super().redirect(call, kernel, **arguments)._replace(twin=lambda: NotImplemented)


KERNELS = {kernel.name: kernel for op in OPCODES.values() for kernel in op.kernels}
KINDS = [(name, kind) for name, terms in EXPANSIONS.items() for kind in terms if kind == "result" or not kind.islower()]


@pytest.mark.parametrize(("name", "kind"), KINDS)
@given(data=st.data())
def test_an_expansion_gives_what_its_kernel_does(name, kind, data):
    m, n, k = data.draw(st.tuples(*[st.integers(1, 4)] * 3))
    kernel = KERNELS[name]
    names = [each.name for each in kernel.inputs]
    shapes = {
        "x": (m, n),
        "u": (m, k),
        "v": (n, k),
        "w": (m, n if "u" in names else k),
        "left": (m, n),
        "right": (m, k),
    }
    positive = st.integers(1, 8).map(lambda n: n / 4)
    cells = {each: positive if each in "uv" else positive | st.just(0.0) for each in shapes}
    known = {
        each: data.draw(arrays(np.float64, shapes[each], elements=cells[each])) for each in names if each in shapes
    }
    operator = OPCODES[data.draw(st.sampled_from(["exp", "sqrt", "^2", "*2"]))].kernels[0].constants["op"]
    known |= {"kind": kind, "operator": operator} | ({"w": None} if kind == "XtXv" else {})
    fields = {each: known[each] for each in names if each in known}
    call = Call(None, kernel.load(), None, fields, False, OnCP(SPARK))
    assert_same(dense(call.catalogue.expand(call)), dense(call.kernel(**fields)))


def test_every_kind_of_wdivmm_has_an_expansion():
    assert PRODUCTS.keys() <= EXPANSIONS["dmlrun_runtime.kernels.weighted.operators.product"].keys()
