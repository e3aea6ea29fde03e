"""Runs a program in several ways, and says how the answers differ."""

import contextlib
import io
import math
import re
from itertools import product, zip_longest
from unittest.mock import patch

import dmlrun
from dmlrun.execution.link import inlining
from dmlrun.execution.link.reusing import Reuse
from dmlrun_runtime.core import storage
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.layout import append, column_sweeps, headroom, indexing, sparse_updates
from tests.runtime.core.parallel.threads import sharing_small_work
from tests.support import assert_same

TOLERANCE = 1e-8  # answers agree to 1e-9, and a program feeds them into one another
NUMBER = re.compile(r"(-?\d+\.\d+(?:E-?\d+)?)")


@contextlib.contextmanager
def growing_small_matrices():
    """Appends leave spare room, and updates of sparse matrices wait, however small they are."""
    with (
        patch.object(append, "_SMALL", 0),
        patch.object(headroom, "_FEWEST_CELLS", 1),
        patch.object(headroom, "_SPARE_SHARE", 1),
        patch.object(sparse_updates, "_MOST_SINGLE_CELLS", 2),
        patch.object(sparse_updates, "_MOST_LINES", 2),
        patch.object(sparse_updates, "_FILLING", 1e-5),
    ):
        yield


@contextlib.contextmanager
def sweeping_small_matrices():
    """Loops over columns change the layout of any matrix, so a column that varies is never an inline view."""
    condition = inlining._condition

    def never_short(code, test, arguments):
        return condition(code, test._replace(test="False") if test is indexing._IS_NO_SWEEP else test, arguments)

    with (
        patch.multiple(column_sweeps, FEWEST_ROWS=2, _FEWEST_CELLS=1, _FEWEST_COLUMNS=1, _BAND=3),
        patch.object(inlining, "_condition", never_short),
    ):
        yield


# The sizes from which kernels look for structure.
LEAST_SIZES = {
    "layout.one_hot._LEAST_ROWS": 1,
    "layout.ranked_rows._LEAST_ROWS": 1,
    "layout.triangles._SMALL": 1,
    "linalg.structured.LEAST_ROWS": 1,
    "matmul.partial_products._LEAST_CELLS": 1,
    "matmul.structured_products._LEAST_SIDE": 2,
    "matmul.structured_products._LEAST_MULTIPLICATIONS": 1,
}


@contextlib.contextmanager
def structure_at_any_size():
    with contextlib.ExitStack() as patches:
        for name, size in LEAST_SIZES.items():
            patches.enter_context(patch(f"dmlrun_runtime.kernels.{name}", size))
        yield


def outcome(script, outputs=(), optimise=True, native="auto", sparse=False):
    """What it prints, with a last line of FAILED after an error, and its variables.

    With `sparse`, a matrix of mostly zeros is stored sparse however small it is. Native code that is forced
    also shares small work among threads and finds structure in it.
    Results of any size are reused, and with `sparse` eagerly.
    """
    variables = {}
    with (
        contextlib.redirect_stdout(io.StringIO()) as printed,
        patch.object(JitPolicy, "mode", native),
        patch("dmlrun.api.executable.DEFAULT_REUSE", Reuse(0, is_eager=sparse)),
        sharing_small_work() if native == "always" else contextlib.nullcontext(),
        patch("dmlrun.passes.idioms.LEAST_CELLS", 0),
        structure_at_any_size() if native == "always" else contextlib.nullcontext(),
        patch.object(storage, "SPARSE_FROM", 1 if sparse else storage.SPARSE_FROM),
        growing_small_matrices() if optimise else contextlib.nullcontext(),
        sweeping_small_matrices() if optimise and sparse else contextlib.nullcontext(),
    ):
        try:
            variables = dmlrun.run(script, outputs=outputs, optimise=optimise)
        except dmlrun.DMLError as error:
            print("FAILED", error.message)
    return printed.getvalue(), variables


def printed_difference(got, want):
    """Doubles must be close, and all other text equal."""
    for number, lines in enumerate(zip_longest(got.splitlines(), want.splitlines(), fillvalue=""), 1):
        a, b = map(NUMBER.split, lines)
        pairs = zip(map(float, a[1::2]), map(float, b[1::2]), strict=False)
        if a[::2] != b[::2] or not all(math.isclose(*pair, rel_tol=TOLERANCE, abs_tol=TOLERANCE) for pair in pairs):
            return f"line {number} is {lines[0][:200]!r}, not {lines[1][:200]!r}"
    return None


def optimisation_difference(script, outputs):
    """Against the script as it is written: with the compiler's optimisations, with machine code, and stored sparse."""
    want_text, want = outcome(script, outputs, optimise=False, native="never")
    for native, sparse in product(("never", "always"), (False, True)):
        way = f"with {native=} and {sparse=}"
        text, got = outcome(script, outputs, native=native, sparse=sparse)
        if difference := printed_difference(text, want_text):
            return f"{way}, {difference}"
        for name in want:
            try:
                assert_same(got[name], want[name], TOLERANCE)
            except AssertionError as error:
                return f"{way}, {name} differs. {error}"
    return None
