import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import spec_from_file_location
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

import dmlrun
from tests.support import assert_same, printed, value_of


def test_least_squares_from_numpy():
    random = np.random.default_rng(1)
    x, y = random.normal(size=(50, 3)), random.normal(size=50)
    w = dmlrun.run("w = solve(t(X) %*% X, t(X) %*% y)", {"X": x, "y": y}, outputs=["w"])["w"]
    assert_same(w, np.linalg.lstsq(x, y)[0][:, None])


@pytest.mark.parametrize(
    ("value", "want"),
    [
        (np.float32(2), 2.0),
        (np.int64(2), 2),
        (np.bool_(True), True),
        (np.arange(2), np.array([[0.0], [1.0]])),
        (np.ma.array([[1.0, 2.0]], mask=[[False, True]]), np.array([[1.0, np.nan]])),
        (scipy.sparse.coo_matrix(([1, 2], ([0, 0], [1, 1])), (1, 2)), np.array([[0.0, 3.0]])),
        ((1, {"a": "b"}), [1, {"a": "b"}]),
    ],
)
def test_values_cross_over_and_back(value, want):
    assert_same(value_of("x", x=value), want)


@pytest.mark.parametrize("value", [None, np.ones((2, 2, 2)), np.array([[1j]]), np.array([["a"]]), 2**64])
def test_an_input_that_has_no_kind_is_named(value):
    with pytest.raises(dmlrun.DMLError, match="the input x"):
        value_of("x", x=value)


def test_a_program_serves_any_kind_and_shape_from_any_thread(tmp_path):
    (tmp_path / "scale.dml").write_text("y = x * $k")
    program = dmlrun.compile(tmp_path / "scale.dml", inputs=["x"], outputs=["y"], args={"k": 2})
    values = [3, 1.5, *(np.ones((rows, 70)) for rows in range(1, 5000, 250))]
    with ThreadPoolExecutor(4) as pool:
        assert_same(list(pool.map(lambda x: program.run({"x": x})["y"], values)), [2 * x for x in values])
    with pytest.raises(dmlrun.DMLError, match="needs the input x"):
        program.run({"X": 1})


@pytest.mark.parametrize(
    "make",
    [np.asarray, np.asfortranarray, lambda x: x[::2, ::-1], lambda x: x[:, 0], lambda x: np.broadcast_to(x[0], (3, 4))],
    ids=["plain", "fortran", "strided", "one-dimensional", "read-only"],
)
def test_a_float64_matrix_is_not_copied_and_never_changed(make):
    x = make(np.arange(24.0).reshape(6, 4))
    before = x.copy()
    results = dmlrun.run("same = X; X[1, 1] = -1; for (i in 1:2) X[i, 1] = -i", {"X": x}, ["same", "X"])
    assert np.shares_memory(results["same"], x)
    assert results["X"][:2, 0].tolist() == [-1, -2]
    assert np.array_equal(x, before)


class Foreign:
    """A table of another library, such as Polars."""

    def __arrow_c_stream__(self, requested_schema=None):
        return pa.table({"a": [1.0, 2.0]}).__arrow_c_stream__(requested_schema)


@pytest.mark.parametrize(
    "table",
    [
        pd.Series([1, 2]),
        pa.table({"a": [1, 2]}),
        pa.record_batch({"a": [1, 2]}),
        pa.array([1, 2]),
        pa.chunked_array([[1], [2]]),
        pa.Tensor.from_numpy(np.array([1, 2])),
        Foreign(),
    ],
    ids=lambda table: type(table).__name__,
)
def test_columns_come_from_pandas_and_arrow(table):
    assert_same(value_of("as.matrix(x)", x=table), np.array([[1.0], [2.0]]))


def test_a_run_leaves_the_callers_settings_alone():
    before = sys.getrecursionlimit(), np.geterr()
    assert value_of("sum(x / 0)", x=np.ones(2)) == np.inf
    with pytest.raises(dmlrun.DMLError):
        value_of("x %*% x", x=np.ones(2))
    assert (sys.getrecursionlimit(), np.geterr()) == before


def test_later_calls_of_a_program_fail_as_the_first_does_and_leave_no_trace():
    program = dmlrun.compile("X[1, 1] = as.scalar(X[1, 1]) + 1\nr = X %*% w / 0", ["X", "w"], ["X", "r"])
    x = np.ones((2, 2))
    for _ in range(3):
        want = {"X": np.array([[2.0, 1.0], [1.0, 1.0]]), "r": np.full((2, 1), np.inf)}
        with np.errstate(all="raise"):
            assert_same(program.run({"X": x, "w": np.ones(2)}), want)
        with pytest.raises(dmlrun.DMLError, match="<script>:2:7: error: cannot multiply 2x2 by 3x1"):
            program.run({"X": x, "w": np.ones(3)})
    with pytest.raises(dmlrun.DMLError, match="exec must be one of"):
        program.run({"X": x, "w": np.ones(2)}, exec="cluster")


@pytest.mark.parametrize("script", ['print("a"); r = X %*% X', 'if (sum(X) > 0) print("a"); r = X %*% X'])
def test_a_call_that_fails_prints_once(script, capsys):
    program = dmlrun.compile(script, ["X"], ["r"])
    for _ in range(3):
        with pytest.raises(dmlrun.DMLError):
            program.run({"X": np.ones(2)})
        assert capsys.readouterr().out == "a\n"


def test_every_call_of_a_program_takes_its_seed_and_gives_python_values():
    drawing = dmlrun.compile("r = X + rand(rows=2, cols=1)", ["X"], ["r"])
    listing = dmlrun.compile("r = list(as.frame(X))", ["X"], ["r"])
    inputs = {"X": np.ones(2)}
    for program in (drawing, listing):
        first = program.run(inputs, seed=1)
        assert_same(program.run(inputs, seed=1), first)


def test_mistakes_show_at_compile_time():
    with pytest.raises(dmlrun.DMLError, match="did you mean rate"):
        dmlrun.compile("rate = 1; print(rtae)")
    with pytest.raises(dmlrun.DMLError, match="never sets the output w"):
        dmlrun.compile("W = 1", outputs=["w"])


HOLDS_ITSELF = []
HOLDS_ITSELF.append(HOLDS_ITSELF)


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ({"script": "models/my train.dml"}, r"pass Path\('models/my train.dml'\)"),
        ({"script": b"w = 1"}, "DML text or a Path, found bytes"),
        ({"inputs": np.ones((2, 2))}, "inputs must be a mapping, found ndarray"),
        ({"inputs": [np.ones(2)]}, "inputs must be a mapping, found list"),
        ({"inputs": {1: 2}}, "strings as names, found int"),
        ({"inputs": {"L": HOLDS_ITSELF}}, "the input L nests lists more than 200 deep, or holds itself"),
        ({"args": "n=3"}, "args is a mapping"),
        ({"seed": np.random.default_rng(1)}, "seed must be an integer, found Generator"),
    ],
)
def test_a_mistake_in_the_call_is_named(arguments, phrase):
    with pytest.raises(dmlrun.DMLError, match=phrase):
        dmlrun.run(**{"script": "w = 1"} | arguments)


def test_a_seed_may_be_numpys():
    draws = [dmlrun.run("w = sum(rand(rows=2, cols=2))", None, "w", args=None, seed=each) for each in (3, np.int64(3))]
    assert draws[0] == draws[1]


def test_a_program_and_named_results_can_go_to_another_process(tmp_path):
    (tmp_path / "f.dml").write_text(
        "f = function(Integer n) return (Integer a, Integer b) { a = n; b = -n }\ny = x * $k"
    )
    program = pickle.loads(pickle.dumps(dmlrun.compile(tmp_path / "f.dml", ["x"], ["y"], args={"k": 2})))
    assert program.run({"x": 2}) == {"y": 4}
    assert repr(program).endswith("f.dml: (x) -> (y)>")
    results = pickle.loads(pickle.dumps(dmlrun.source(tmp_path / "f.dml").f(1)))
    assert repr(results) == "Results(a=1, b=-1)"


def test_a_scripts_text_stays_text():
    text = "'); __import__('os') # {0} ° · ¶x¶ ‡ %0041"
    assert printed(f'import = "{text}"; for (i in 1:1) print(import + $a)', args={"a": text}) == text * 2


def test_execute_gives_the_variables_that_are_left():
    text = "CP°+°A·MATRIX·FP64°1·SCALAR·INT64·true°B·MATRIX·FP64‡CP°uak+°B·MATRIX·FP64°s·SCALAR·STRING°1‡CP°rmvar°B"
    a = np.ones((2, 2))
    assert_same(dmlrun.execute(dmlrun.parse_instructions(text), {"A": a}), {"A": a, "s": 8.0})


def test_every_call_of_a_program_offers_the_disk_what_is_too_large():
    program = dmlrun.compile("r = X %*% t(X)", ["X"], ["r"])
    assert program.run({"X": np.ones(2)})["r"].shape == (2, 2)
    with pytest.raises(dmlrun.DMLError, match="scratch disk"):
        program.run({"X": np.ones(3 * 10**6)})


@pytest.mark.parametrize("name", ["scipy.sparse", "pandas", "pyarrow", "cupy"])
def test_a_call_is_not_upset_by_an_import_in_another_thread(name, tmp_path, monkeypatch):
    started = threading.Event()
    monkeypatch.setattr(sys, "import_started", started, raising=False)
    (tmp_path / "slow.py").write_text(
        "import sys, time\nsys.import_started.set()\ntime.sleep(0.1)\n"
        "issparse = lambda x: False\nclass ndarray: ...\n"
        "DataFrame = Series = Index = Tensor = ExtensionArray = ndarray\napi = extensions = sys.modules[__name__]"
    )
    spec = spec_from_file_location(name, tmp_path / "slow.py")
    finder = SimpleNamespace(find_spec=lambda wanted, *_: spec if wanted == name else None)
    monkeypatch.setattr(sys, "meta_path", [finder, *sys.meta_path])
    monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(scipy, "sparse", scipy.sparse)  # the import replaces it
    del sys.modules[name]
    with ThreadPoolExecutor(1) as pool:
        pool.submit(import_module, name)
        started.wait(30)
        with pytest.raises(dmlrun.DMLError, match="no kind for"):
            dmlrun.run("", {"x": object()})
