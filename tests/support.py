"""What several test modules use."""

import contextlib
import io
import os
import shutil
import sys
import tempfile

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from codegen.spec import load_spec
from dmlrun.execution.exchange import from_python
from dmlrun.ir.dataflow import OUTPUT_FIELDS
from dmlrun.ir.encoding import InstructionEncoder
from dmlrun.ir.graph import Block
from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.instructions.operands import Operand

SPEC = load_spec()
ON_SPARK = pytest.mark.xdist_group("spark")

needs_dot = pytest.mark.skipif(not shutil.which("dot") and not os.environ.get("CI"), reason="needs Graphviz")


def printed(script, inputs=None, **options):
    """What a DML script prints, without the last line end."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        dmlrun.run(script, inputs, **options)
    return output.getvalue().removesuffix("\n")


def value_of(expression, **inputs):
    """The value of a DML expression of the inputs."""
    return dmlrun.run(f"result = {expression}", inputs, ["result"])["result"]


@contextlib.contextmanager
def ipython():
    """A shell that keeps no history, and leaves the process as it was."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main, config = sys.modules["__main__"], Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory() as folder:
        shell = InteractiveShell.instance(config=config, ipython_dir=folder)
        try:
            yield shell
        finally:
            shell.cleanup()
            InteractiveShell.clear_instance()
            sys.modules["__main__"] = main


def dense(x):
    return x.toarray() if scipy.sparse.issparse(x) else x


def apply(opcode, dialect="3.4", **given):
    """Runs one CP instruction on fields or keys of these names. Gives its result, or a tuple of several."""
    op, block, variables = OPCODES[opcode], Block(), {}

    def node(value):
        if isinstance(value, float | int | str):
            return block.const(value)
        name = f"in{len(variables)}"
        variables[name] = value
        return block.read(name, kind_of(from_python(name, value)))

    def variable(node):
        name = getattr(node, "name", f"in{len(variables)}")
        if name not in variables:
            variables[name] = node.value
        return name

    runs = {field.name for field in op.layout.fields if field.many}
    arguments = {f.name: block.const(f.default) for f in op.layout.fields if f.default is not None}
    arguments |= {name: [*map(node, value)] if name in runs else node(value) for name, value in given.items()}
    count = max(1, len(op.kernels[0].results)) if op.kernels else 1
    count = min(count, sum(field.kind in OUTPUT_FIELDS for field in op.layout.fields))
    outputs = [Operand(f"out{at}", "UNKNOWN", "UNKNOWN") for at in range(count)]
    text = str(InstructionEncoder(op, variable).instruction(arguments, outputs))
    results = dmlrun.execute([dmlrun.parse_instruction(text)], variables, dialect=dialect)
    return results["out0"] if count == 1 else tuple(results[output.name] for output in outputs)


def _with_arrow_text(frame):
    """The type "string" is stored as Python's objects in pandas 2, and by Arrow in pandas 3."""
    frame = frame.copy()
    for at, dtype in enumerate(frame.dtypes):
        if dtype == pd.StringDtype("python"):
            frame.isetitem(at, frame.iloc[:, at].astype("string[pyarrow]"))
    return frame


def assert_same(got, want, tolerance=1e-9):
    """Kinds and shapes must be equal, and numbers close. NaN equals NaN."""
    got, want = dense(got), dense(want)
    assert type(got) is type(want), f"{got!r} is not like {want!r}"
    if isinstance(want, np.ndarray | float):
        np.testing.assert_allclose(got, want, rtol=tolerance, atol=tolerance, strict=True)
    elif isinstance(want, pd.DataFrame):
        pd.testing.assert_frame_equal(_with_arrow_text(got), _with_arrow_text(want), rtol=tolerance, atol=tolerance)
    elif isinstance(want, list | tuple):
        for each, wanted in zip(got, want, strict=True):
            assert_same(each, wanted, tolerance)
    elif isinstance(want, dict):
        assert got.keys() == want.keys()
        assert_same([got[key] for key in want], list(want.values()), tolerance)
    else:
        assert got == want
