import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
from systemds.operator import Matrix
from systemds.operator.algorithm import kmeans, lm
from systemds.script_building import DMLScript

import dmlrun
from dmlrun.compat import SystemDSContext
from tests.support import assert_same

pytestmark = pytest.mark.usefixtures("in_empty_folder")

X = np.random.default_rng(1).normal(size=(30, 3))


@pytest.fixture
def sds(monkeypatch):
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("it started a process"))
    with SystemDSContext(capture_stdout=True) as context:
        yield context


def test_algorithms_and_their_several_results(sds):
    w = np.array([[1.0], [2.0], [3.0]])
    assert_same(lm(sds.from_py(X), sds.from_py(X @ w), reg=0).compute(), w)
    both = kmeans(sds.from_py(X), k=2, seed=1)
    centres, labels = both.compute()
    assert_same([(both[1] + 0).compute(), (both[0] + 0).compute()], [labels, centres])


def test_a_matrix_goes_in_without_a_copy(sds):
    large = np.ones((2000, 500))
    total = sds.from_py(large).max()
    total.compute()
    tracemalloc.start()
    try:
        assert total.compute() == 1.0
        assert tracemalloc.get_traced_memory()[1] < large.nbytes / 10
    finally:
        tracemalloc.stop()


def test_a_result_is_dense_and_the_callers_own(sds):
    assert not np.shares_memory(sds.from_py(X).t().compute(), X)
    assert (sds.from_py(X) + 1).rev().compute().flags.c_contiguous
    sparse = scipy.sparse.eye_array(300)
    result = (sds.from_py(sparse) * 2).compute()
    assert type(result) is np.ndarray
    assert_same(result, 2 * np.eye(300))


def test_a_graph_sees_its_input_as_it_is_now(sds):
    x = np.zeros(3)
    total = sds.from_py(x).sum()
    assert total.compute() == 0
    x += 1
    assert total.compute() == 3


def test_frames_come_back_with_numpy_types(sds):
    table = pd.DataFrame({"name": ["a", None], "n": [1, 2], "x": [0.5, np.nan], "on": [True, False]})
    for source in (table, pa.Table.from_pandas(table)):
        pd.testing.assert_frame_equal(sds.from_py(source)[0:2, :].compute(), table)
    codes, meta = sds.from_py(table[["n"]]).transform_encode(sds.scalar("{ids: true, recode: [1]}")).compute()
    assert (codes.tolist(), meta.shape) == ([[1], [2]], (2, 1))


def test_an_error_leaves_the_context_and_its_nodes_usable(sds):
    x = sds.from_py(X) + 1
    with pytest.raises(RuntimeError, match="cannot multiply 30x3 by 30x3") as caught:
        (x @ x).compute()
    assert isinstance(caught.value, dmlrun.DMLError)
    from_a_pool = pickle.loads(pickle.dumps(caught.value))
    assert (type(from_a_pool), str(from_a_pool)) == (type(caught.value), str(caught.value))
    assert_same((sds.full((30, 3), 1) + x).compute(), X + 2)


def test_printed_lines_are_captured_or_not(sds, capsys):
    sds.combine(sds.scalar(1).print(), sds.full((2, 1), 3).to_string().print()).compute()
    assert (sds.get_stdout(1), sds.get_stdout(), sds.get_stdout()) == (["1"], ["3.000", "3.000", ""], [])
    assert capsys.readouterr().out == ""
    SystemDSContext().scalar("aloud").print().compute()
    assert capsys.readouterr().out == "aloud\n"


def test_statistics_are_captured_while_asked_for(sds):
    node = sds.from_py(X).exp()
    with sds.capture_stats_context():
        node.compute()
    node.compute()
    (table,) = sds.take_stats().split("Heavy hitter instructions:\n")[1:]
    assert table.splitlines()[1].split()[1::2] == ["exp", "1"]
    assert sds.get_stats() == ""


def test_lineage_replays(sds):
    node = sds.rand(3, 3) * 2
    value, trace = node.compute(lineage=True)
    assert_same(dmlrun.replay(trace), value)
    assert node.get_lineage_trace() == trace
    assert_same(dmlrun.replay((sds.seq(1, 2) + 1).get_lineage_trace()), np.array([[2.0], [3.0]]))


def test_files_and_sources_are_read_afresh(sds):
    for k in (2, 3):
        Path("f.dml").write_text(f"f = function(Matrix[Double] X) return (Matrix[Double] Y) {{\nY = X * {k}\n}}\n")
        sds.source("f.dml", "own").f(sds.from_py(X)).write("y.bin").compute()
        assert_same(sds.read("y.bin").compute(), X * k)


def test_deep_and_much_shared_graphs_from_several_threads(sds):
    node = sds.from_py(np.ones(1))
    for _ in range(1200):
        node = (node + node) / 2
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda k: (node.sum() + k).compute(), range(2))) == [1, 2]


def test_a_seed_repeats_a_session():
    first, again = ([sds.rand(1, 1).compute().item() for _ in "ab"] for sds in (SystemDSContext(seed=1) for _ in "ab"))
    assert first == again
    assert first[0] != first[1]
    with pytest.raises(dmlrun.DMLError, match="seed must be an integer"):
        SystemDSContext(seed="1")


def test_an_arrow_tensor_is_a_matrix(sds):
    assert_same((sds.from_py(pa.Tensor.from_numpy(X)) + 1).compute(), X + 1)


def test_a_script_written_by_hand(sds):
    script = DMLScript(sds)
    script.add_code("print(1 + 1)")
    script.execute()
    assert sds.get_stdout() == ["2"]


def test_another_context_still_goes_to_its_jvm():
    def give_up(error, _limit):
        raise error

    with pytest.raises(AttributeError, match="java_gateway"):
        Matrix(SimpleNamespace(exception_and_close=give_up), "seq", [1, 2]).compute()


ON_NUMPY = """
import sys
import numpy as np
from dmlrun.compat import SystemDSContext
from systemds.operator.algorithm import lm

X = np.random.default_rng(1).normal(size=(200, 3))
sds = SystemDSContext()
assert np.allclose(lm(sds.from_py(X), sds.from_py(X.sum(axis=1))).compute(), 1)
"""
ON_THE_REST = """
assert sds.from_py(X).to_frame().compute().shape == X.shape
import pandas, scipy.sparse
assert sds.from_py(pandas.Series(["a"], name="n"))[0:1, :].compute().to_dict("list") == {"n": ["a"]}
assert sds.from_py(scipy.sparse.eye(3)).sum().compute() == 3
"""


def in_a_new_process(program):
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_pandas_and_scipy_load_only_once_they_are_needed():
    unloaded = 'assert not {"pandas", "pyarrow", "scipy"} & sys.modules.keys()'
    as_it_was = "assert sys.meta_path is finders and finders == before"
    first = "import sys; finders, before = sys.meta_path, [*sys.meta_path]"
    in_a_new_process("\n".join([first, ON_NUMPY, unloaded, as_it_was, ON_THE_REST]))


@pytest.mark.parametrize("first", ["systemds", "pandas"])
def test_it_works_after_other_imports(first):
    in_a_new_process(f"import {first}{ON_NUMPY}{ON_THE_REST}")


def test_the_modules_that_load_differently_leave_no_bytecode(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    loading = f"import sys, numpy; sys.pycache_prefix = {str(tmp_path)!r}; import dmlrun.compat"
    in_a_new_process(loading)
    written = {path.name.partition(".")[0] for path in tmp_path.glob("**/systemds/**/*.pyc")}
    assert "matrix" in written
    assert not written & {"systemds_context", "frame", "converters"}
