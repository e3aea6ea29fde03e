"""One generator of arguments for any opcode, on which the properties of the spec's facts draw.

It varies the example in the spec, so a new opcode needs nothing here. Some of what it gives is invalid, on purpose.
"""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from dmlrun import DMLError
from dmlrun_generated import operators
from dmlrun_generated.opcodes import OPCODES
from tests.support import SPEC, apply, dense

# Operands that the examples lack, leave to a default, or have too small to tell the sizes apart.
_SQUARE, _COLUMN = [[1, 2], [3, 0.5]], [[1], [2]]
MORE = {
    "svd": {"x": [[3], [4]]},
    "ctable": {"rows": 3, "cols": 2},
    "ctableexpand": {"rows": 2, "cols": 3},
    "ba+*": {"transpose_left": False, "transpose_right": False},
    "uarimax": {"threads": 1, "picks": 2},
    "quantile": {"p": [[0.25], [0.5]]},
    "qpick": {"p": [[0.25], [0.5]]},
    "leftIndex": {"x": [[1, 2, 3], [4, 5, 6]], "value": [[9, 8]], "first_col": 2, "last_col": 3},
    "mmchain": {"w": [[3], [-1]], "kind": "XtwXv"},
    "rshape": {"by_row": True},
    "castdtm": {"x": _SQUARE},
    "compress": {"x": _SQUARE, "bins": [[2, 2]]},
    "cast_as_frame": {"x": _SQUARE, "names": {"a": ["p"], "b": ["q"]}},
    "frame": {"data": "a", "rows": 2, "cols": 3, "schema": "STRING"},
    "_map": {"x": {"a": ["p", "q"]}, "code": "s -> s", "margin": 1},
    "groupedagg": {"ngroups": 3},
    "zipmm": {"left": _SQUARE, "right": _COLUMN},
    "mapgroupedagg": {"target": _SQUARE, "groups": _COLUMN, "ngroups": 2},
    "binuaggchain": {"operator": operators.binary("/"), "aggregate": operators.aggregate_unary("uark+"), "x": _SQUARE},
}
_LSTM = {"x": (2, 6), "weights": (7, 20), "bias": (1, 20), "out0": (2, 5), "c0": (2, 5)}
_CACHES = {"dout": (2, 5), "dc": (2, 5), "cache_out": (3, 10), "cache_c": (3, 10), "cache_gates": (3, 40)}
for opcode, sizes in {"lstm": _LSTM, "lstm_backward": _LSTM | _CACHES}.items():
    MORE[opcode] = {name: np.ones(size).tolist() for name, size in sizes.items()}
for op in SPEC.opcodes.values():
    if {*op.exec_types} <= {"SPARK", "OOC"} and not op.same_as and op.opcode not in MORE:
        offsets = _COLUMN if op.aggregate and op.aggregate.direction == "row" else _SQUARE[:1]
        known = {"x": _SQUARE, "offsets": offsets, "initial": 1.0}
        MORE[op.opcode] = {each.name: known[each.name] for each in op.kernels[0].inputs}

WORDS = [["LEFT", "RIGHT"], ["XtwXv", "XtXvy"], ["rows", "cols"], ["uak+", "uark+", "uacvar", "uamean", "uarimax"]]
WORDS += [
    ["VALUEPICK", "RANGEPICK", "IQM"],
    ["DIV_LEFT", "MULT_RIGHT", "MULT_BASIC"],
    ["sum", "mean", "variance", "max"],
]
EDGES = [0.0, 0.0, 0.0, 1.0, -1.0, 0.5, 2.5, -2.5, np.inf, -np.inf, np.nan]
WITH_ARGUMENTS = [
    op for op in SPEC.opcodes.values() if not op.same_as and (op.opcode in MORE or "given" in (op.example or ()))
]


def example_of(opcode):
    def decoded(x):
        return np.array(x, float) if isinstance(x, list) else pd.DataFrame(dict(x)) if isinstance(x, dict) else x

    fields = (SPEC.opcodes[opcode].example or {}).get("given", {}) | MORE.get(opcode, {})
    return {name: [*map(decoded, x)] if name == "inputs" else decoded(x) for name, x in fields.items()}


@st.composite
def arguments(draw, opcode, resize=True, cells=()):
    """The example with other sizes, and with some of its cells replaced by these.

    Equal sizes mostly change together, so that many variants are valid.
    """
    random = draw(st.randoms(use_true_random=True))
    renamed, share = {}, random.choice([0, 0.3, 0.8]) if cells else 0

    def size(old):
        new = renamed.setdefault(old, random.choice([old, old, old + 1, 2 * old]))
        return random.choices([new, old, random.randint(0, 4)], [8, 1, 1])[0] if resize else old

    def varied(x):
        if isinstance(x, list):
            return [*map(varied, x)]
        if isinstance(x, np.ndarray):
            x = np.resize(x, [*map(size, x.shape)])
            return np.reshape([random.choice(cells) if random.random() < share else a for a in x.flat], x.shape)
        if isinstance(x, pd.DataFrame):
            rows, cols = (np.arange(size(old)) % old for old in x.shape)
            names = [*x.columns, *(f"more{at}" for at in cols.cumsum() + np.arange(len(cols)))]
            return x.iloc[rows, cols].reset_index(drop=True).set_axis(names[: len(cols)], axis=1)
        if isinstance(x, bool):
            return random.random() < 0.5
        if isinstance(x, str):
            return random.choice(next((words for words in WORDS if x in words), [x]))
        return size(x) if isinstance(x, int) else x

    return {name: varied(x) for name, x in example_of(opcode).items()}


def with_matrices(fields, change):
    def changed(x):
        return [*map(changed, x)] if isinstance(x, list) else change(x) if isinstance(x, np.ndarray) else x

    return {name: changed(x) for name, x in fields.items()}


def results_of(opcode, fields):
    """Gives a tuple, or None if the kernel refuses."""
    try:
        if "CP" in SPEC.opcodes[opcode].exec_types:
            results = apply(opcode, **fields)
        else:
            kernel = OPCODES[opcode].kernels[0]
            arrays = {each.name: dense(fields[each.name]) for each in kernel.inputs if each.types == ("Dense",)}
            with np.errstate(all="ignore"):
                results = kernel.load()(**kernel.constants, **fields | arrays)
    except DMLError:
        return None
    return results if isinstance(results, tuple) else (results,)
