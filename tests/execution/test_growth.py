"""A loop that appends, removes or writes does work in proportion to its steps, and no other variable sees it."""

import pickle
import tracemalloc
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
import scipy.sparse as sp

import dmlrun
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.values import DMLList
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.control import lists
from dmlrun_runtime.kernels.layout import append, copies, headroom, indexing, sparse_moves, sparse_updates

RANDOM = np.random.default_rng(5)
ROWS = RANDOM.random((600, 100))
SPARSE = sp.random_array((700, 600), density=0.02, format="csr", rng=RANDOM)
GROW = """grow = function(Matrix[Double] M, Matrix[Double] x) return (Matrix[Double] R) {
  if (nrow(M) == 0) R = x else R = rbind(M, x) }
"""
ADD = "add = function(list[unknown] L, int x) return (list[unknown] L) { if (x > 0) L = append(L, x) }\n"


def run(script, **inputs):
    return dmlrun.run(script, inputs, ["r"])["r"]


@contextmanager
def counted(module, name):
    """A mock would keep the arguments alive."""
    function, calls = getattr(module, name), SimpleNamespace(call_count=0)

    def counting(*arguments):
        calls.call_count += 1
        return function(*arguments)

    with patch.object(module, name, counting):
        yield calls


@pytest.mark.parametrize(
    ("step", "want"),
    [
        ("r = rbind(r, X[i,])", ROWS),
        ("r = rbind(X[i,], r)", ROWS[::-1]),
        ("r = grow(r, X[i,])", ROWS),
        ("if (i %% 2 == 1) r = rbind(X[i,], r) else r = rbind(r, X[i,])", np.vstack([ROWS[-2::-2], ROWS[1::2]])),
        ("r = cbind(r, t(X[i,]))", ROWS.T),
        ("r = cbind(t(X[i,]), r, t(X[i,]))", np.vstack([ROWS[::-1], ROWS]).T),
        ("r = rbind(r, X[i,]); if (i > 200) r = r[2:nrow(r),]", ROWS[-200:]),
        ("r = rbind(r, X[i,]); r = rbind(r, X[1,]); r = r[1:i,]", ROWS),
        ("r = rbind(r, X[i,]); r[i, 1] = as.scalar(r[i, 2])", ROWS[:, [1, *range(1, 100)]]),
    ],
)
def test_a_growing_matrix_is_seldom_copied(step, want):
    script = f"{GROW} r = matrix(0, 0, 0); for (i in 1:nrow(X)) {{ {step} }}"
    with (
        counted(append, "_concatenated") as joins,
        counted(headroom, "_Room") as moves,
        counted(copies, "copy_of") as c,
    ):
        result = run(script, X=ROWS)
    assert np.array_equal(result, want)
    assert joins.call_count + moves.call_count + c.call_count < 50
    assert result.base is None or result.base.size <= 1.5 * result.size


def test_earlier_versions_of_a_growing_matrix_keep_their_cells():
    script = """r = X[1:300,]; for (i in 1:10) r = rbind(r, X[i,])
      a = rbind(r, X[1,] * 2); b = rbind(r, X[1,] * 3); while (FALSE) {}
      a[1, 1] = -1; c = rbind(r[1:309,], X[1,] * 4); r = list(r, a, b, c)"""
    grown, a, b, c = run(script, X=ROWS)
    want = np.vstack([ROWS[:300], ROWS[:10]])
    assert np.array_equal(grown, want)
    assert np.array_equal(b, np.vstack([want, 3 * ROWS[0]]))
    assert np.array_equal(c, np.vstack([want[:-1], 4 * ROWS[0]]))
    assert a[0, 0] == -1
    assert np.array_equal(a[-1], 2 * ROWS[0])


def test_a_row_that_was_popped_keeps_its_cells():
    script = """r = X[1:300,]; for (i in 1:10) r = rbind(r, X[i,])
      top = r[310,]; r = r[1:309,]; while (FALSE) {}; r = rbind(r, X[1,] * 2); r = list(top, r[310,])"""
    assert np.array_equal(np.vstack(run(script, X=ROWS)), [ROWS[9], 2 * ROWS[0]])


def test_growth_stops_at_the_memory_limit(monkeypatch):
    monkeypatch.setattr(memory, "capacity", lambda: 2**26)
    with pytest.raises(dmlrun.DMLError, match=r"of memory, and there are 64\.0 MiB"):
        dmlrun.run("r = X; while (TRUE) r = rbind(r, X)", {"X": ROWS}, ["r"], exec="singlenode")


def test_a_later_run_does_not_share_the_callers_matrix():
    program = dmlrun.compile("for (i in 1:6) { r = rbind(r, r[i,]); r[1, 1] = i }", ["r"], ["r"])
    first = program.run({"r": ROWS})["r"]
    assert not np.shares_memory(first, dmlrun.run("r = rbind(X, X[1,])", {"X": first}, ["r"])["r"])
    assert ROWS[0, 0] != 6


@pytest.mark.parametrize(
    ("step", "want"),
    [
        ("L = append(L, i)", [0, *range(1, 301)]),
        ("L = add(L, i)", [0, *range(1, 301)]),
        ("L = append(L, 0); L[i] = i", [*range(1, 301), 0]),
        ("L = append(append(L, i), i); [L, first] = remove(L, 1)", [150, *np.repeat(range(151, 301), 2)]),
        ("L = append(append(L, i), -1); [L, last] = remove(L, length(L))", [0, *range(1, 301)]),
    ],
)
def test_a_list_is_copied_once(step, want):
    with patch.object(DMLList, "__init__", autospec=True, side_effect=DMLList.__init__) as made:
        result = run(f"{ADD} L = list(0); for (i in 1:300) {{ {step} }}; r = as.matrix(L)")
    assert result.ravel().tolist() == want
    assert sum(len(call.args[1]) > 1 for call in made.call_args_list if isinstance(call.args[1], list)) <= 2


@pytest.mark.parametrize("change", ["L = append(L, 9)", "L[1] = 9", "[L, x] = remove(L, 1)", "L = add(L, 9)"])
@pytest.mark.parametrize(
    ("hold", "held"),
    [("K = L", "K"), ("K = list(L, 0)", "as.list(K[1])"), ("K = append(list(0), L)", "as.list(K[2])")],
)
def test_another_holder_keeps_its_list(hold, held, change):
    script = (
        f"{ADD} L = append(list(1), 2); {hold}; while (FALSE) {{}}; {change}; while (FALSE) {{}}; r = list({held}, L)"
    )
    kept, changed = run(script)
    assert kept == [1, 2] != changed


def test_names_of_a_long_list_follow_its_changes():
    given = {f"k{at}": at for at in range(50)}
    script = """a = as.scalar(L["k7"]); [L, x] = remove(L, "k0"); L = append(L, list(new=-1)); b = as.scalar(L["k7"])
      L = append(L, list(k7=-2)); L[1] = list(first=-3)
      r = list(a, b, as.scalar(L["new"]), as.scalar(L["k7"]), as.scalar(L["first"]), length(L))"""
    assert run(script, L=given) == [7, 7, -1, 7, -3, 51]
    assert lists.to_matrix(DMLList([1, True, "2.5", np.ones((1, 1))])).ravel().tolist() == [1, 1, 2.5, 1]


@pytest.mark.parametrize(
    "step", ['r = r + x + i + ","', "r = r + x + (i * 0.5) + TRUE", "r = append(r, x)", "r = f(r, x)"]
)
def test_a_string_grows_in_place(step):
    """A copy would need twice the memory, for a moment."""
    script = f"""f = function(string s, string x) return (string s) {{ if (x != "") s = s + x }}
      r = ""; for (i in 1:300) {{ {step} }}"""
    program = dmlrun.compile(script, ["x"], ["r"])
    want = program.run(inputs := {"x": "x" * 20_000})["r"]
    tracemalloc.start()
    result = program.run(inputs)["r"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result == want
    assert 6e6 <= len(result) < peak < 1.5 * len(result)


def test_a_string_that_grows_leaves_its_copies():
    script = 'r = ""; t = ""; for (i in 1:3) { old = r; r = r + i + r; t = old + "|" + t + 0.5 }; r = r + " " + t'
    assert run(script) == "1213121 121|1||0.50.50.5"


def random_writes(shape, count):
    random = np.random.default_rng(count)
    for _ in range(count):
        height, width = [(1, 1), (1, 1), (2, 3), (1, shape[1]), (shape[0], 1), (3, 90), (70, 2), (40, 50)][
            random.integers(8) if count % 2 else random.choice([0, 2, 4, 6] if count % 4 else [0, 2, 3, 5])
        ]
        row, col = (
            int(random.integers(min(size - part, 30) + 1)) for size, part in zip(shape, (height, width), strict=True)
        )
        value = random.choice([0, 0, 1.5, np.nan], (height, width))
        yield row, col, value, random.integers(3)


@pytest.mark.parametrize("count", [1, 2, 3, 60, 61, 62])
@pytest.mark.parametrize("density", [0, 0.001, 0.1])
def test_sparse_writes_and_reads_agree_with_dense_ones(count, density, monkeypatch):
    monkeypatch.setattr(indexing, "DENSE_FOR_UPDATES", 0)
    x = given = sp.random_array((700, 600), density=density, format="csr", rng=1)
    want, before = x.toarray(), x.toarray()
    for row, col, value, form in random_writes(x.shape, count):
        height, width = value.shape
        operand = value.item() if value.size == 1 else sp.csr_array(value) if form else value
        x = indexing.write(x, operand, row + 1, row + height, col + 1, col + width, owned=True)
        want[row : row + height, col : col + width] = value
        np.testing.assert_equal(indexing.read_cell(x, row + 2, col + 1), want[row + 1, col])
        if form == 2 and height > width:
            np.testing.assert_equal(indexing.read(x, 3, 700, col + 1, col + 1), want[2:, col : col + 1])
        elif form == 2:
            np.testing.assert_equal(indexing.read(x, row + 1, row + 1, 2, 500), want[row : row + 1, 1:500])
    np.testing.assert_equal(pickle.loads(pickle.dumps(x)).toarray(), want)
    assert type(x) is sp.csr_array
    assert sp.csr_array((x.data, x.indices, x.indptr), x.shape).has_canonical_format
    assert x.nnz == np.count_nonzero(want)
    assert np.array_equal(given.toarray(), before)


@pytest.mark.parametrize(
    "step", ["r[i, 2 * i] = as.scalar(r[i, 2 * i]) + i", "r[i,] = r[i + 1,] * 2", "r[,i] = r[,i + 1] * 2; r[i, i] = 1"]
)
def test_a_loop_of_sparse_writes_rebuilds_once(step):
    script = f"r = S; for (i in 1:20) {{ {step} }}"
    with counted(sparse_updates, "_replaced") as rebuilds, patch.object(indexing, "DENSE_FOR_UPDATES", 0):
        result = run(script, S=SPARSE)
    assert type(result) is sp.csr_array
    assert rebuilds.call_count == 1
    assert np.array_equal(result.toarray(), run(script, S=SPARSE.toarray()))


def test_waiting_writes_are_not_seen_through_other_names():
    script = """A = S; A[1, 1] = 1; B = A; while (FALSE) {}; A[1, 1] = 2; L = list(A); while (FALSE) {}
      A[1, 1] = 3; C = A; C[1, 1] = 4; r = list(B, as.matrix(L[1]), A, C)"""
    with patch.object(indexing, "DENSE_FOR_UPDATES", 0):
        assert [each[0, 0] for each in run(script, S=SPARSE)] == [1, 2, 3, 4]


def test_a_small_sparse_matrix_turns_dense_only_when_that_pays():
    assert sp.issparse(run("r = S; r[1, 1] = 5", S=SPARSE))
    assert not sp.issparse(run("r = S; for (i in 1:50) r[i, 1] = sum(r)", S=SPARSE))
    assert np.signbit(run("r = S; r[1, 1] = -1 / (1 / 0)", S=SPARSE)[0, 0])


@pytest.mark.parametrize(
    "step",
    [
        "r = rbind(r, S[i:i + 2,]); n = sum(r[nrow(r),])",
        "r = rbind(S[i:i + 2,], r)",
        "r = cbind(r, S[,i:i + 2])",
        "r = cbind(S[,i], r)",
    ],
)
def test_a_growing_sparse_matrix_is_seldom_copied(step):
    script = f"r = S; for (i in 1:60) {{ {step} }}"
    with counted(sparse_moves, "joined") as joins, counted(headroom, "_Room") as moves:
        result = run(script, S=SPARSE)
    assert type(result) is sp.csr_array
    assert 0 < joins.call_count + moves.call_count < 10
    assert np.array_equal(result.toarray(), run(script, S=SPARSE.toarray()))


def test_columns_come_from_a_transpose_that_lasts_one_run():
    program = dmlrun.compile("r = 0; for (j in 1:590) r = r + j * (sum(S[,j]) + sum(S[9:700, j:j + 3]))", ["S"], ["r"])
    given = SPARSE.copy()
    want = program.run({"S": given.toarray()})["r"]
    with counted(sparse_moves, "window") as scans:
        assert program.run({"S": given})["r"] == pytest.approx(want)
    assert scans.call_count < 5
    given.data *= 2
    assert program.run({"S": given})["r"] == pytest.approx(2 * want)


@pytest.mark.parametrize("arguments", ["list(X, 2)", "list(k=2, A=X)", "X, 2", "abs(X)"])
def test_eval_of_a_constant_name_is_a_call(arguments):
    script = f"""f = function(Matrix[Double] A, Double k = 2) return (Double y, Double z) {{ y = k * sum(A); z = 0 }}
      r = eval("f", {arguments})"""
    assert "°eval°" not in dmlrun.compile(script, ["X"], ["r"]).explain()
    assert run(script, X=np.ones((2, 2))).tolist() == [[8]]


def test_a_faulty_eval_fails_only_if_it_runs():
    script = 'f = function(Double a) return (Double b) { b = a }; r = 1; if (n > 0) r = sum(eval("f", 1, 2))'
    assert run(script, n=0) == 1
    with pytest.raises(dmlrun.DMLError, match="takes 1 argument"):
        run(script, n=1)


def test_a_matrix_that_batches_meet_is_tested_again_after_an_update():
    script = """W = X * 1; r = matrix(0, 9, 1)
      for (i in 1:9) { if (i == 8) W[1, 1] = NaN; r[i, 1] = sum(is.na(S[i:i + 99,] %*% W)) }"""
    assert run(script, S=SPARSE, X=ROWS).ravel().tolist() == [0] * 7 + [100] * 2


def test_the_tail_of_a_list_shares_its_items_safely():
    script = """L = list(); for (i in 1:100) L = append(L, i); K = L
      for (i in 1:70) L = L[2:length(L)]
      T = K[3:100]; while (FALSE) {}; K[50] = 0; T = rbind(T, 0); r = list(L, K, T)"""
    numbers = [*range(1, 101)]
    assert run(script) == [numbers[70:], [*numbers[:49], 0, *numbers[50:]], [*numbers[2:], 0]]


@pytest.mark.parametrize(
    "script",
    [
        "r = matrix(0, 0, 0); for (i in 1:600) r = rbind(r, X[i,] * 2)",
        "r = X[1:2,]; for (i in 1:599) r = rbind(X[i:i + 1,], r)",
        "r = X[1:100,]; for (i in 1:600) { r = cbind(r, t(X[i,])); if (i %% 7 == 0) r = cbind(r, X[1:100, 1:3]) }",
        "for (i in 1:600) if (i == 1) r = X[i,] else if (i %% 250 == 0) r = -r else r = rbind(r, X[i,] + nrow(r))",
        "r = X[1,]; for (i in 1:600) if (i %% 200 > 0) r = rbind(r, X[i,] * length(r)) else r = rbind(X[i,], r)",
        "r = X[1:2,]; for (i in 3:600) r = rbind(r, r[i - 1,] / 2 - r[nrow(r) - 1,] / 3 + X[i,])",
        "r = t(X[1,]); for (i in 2:600) r = cbind(r, r[,i - 1] / 2 + as.scalar(r[3, ifelse(i %% 99 == 0, 1, i - 1)]))",
        "r = X[1:2, 1:9]; for (i in 3:900) r = rbind(r, (r[i - 1,] + r[i - 2,]) %% 7)",
        "r = list(); while (length(r) < 20000) r = append(r, length(r))",
        "r = list(a=1); for (i in 1:600) { r = append(append(r, i / 2), i > 3); if (i == 9) r = append(r, 'x') }",
        "L = list(); K = L; for (i in 1:600) L = append(L, X[i,] * 2); r = list(rbind(L), cbind(L), K)",
        "L = list(0); for (j in 1:3) { K = L; for (i in 1:600) L = append(L, i) }; r = list(L, K)",
    ],
)
def test_a_compiled_loop_appends_in_batches(script, monkeypatch):
    want = dmlrun.run(script, {"X": ROWS}, ["r"], optimise=False)["r"]
    monkeypatch.setattr(JitPolicy, "mode", "always")
    with counted(lists, "extended") as extensions, counted(headroom, "joined") as joins:
        result = run(script, X=ROWS)
    assert 0 < extensions.call_count + joins.call_count < 20
    np.testing.assert_equal(result, want)
    assert type(want) is not list or [*map(type, result)] == [*map(type, want)]


def test_a_piece_that_does_not_fit_fails_in_a_compiled_loop_as_in_python(monkeypatch):
    script = "r = X[1,]\nfor (i in 1:600) {\n if (i == 300) r = X[1:2, 1:5]\n if (i > 99) r = rbind(r, X[i,])\n}"
    monkeypatch.setattr(JitPolicy, "mode", "always")
    with pytest.raises(dmlrun.DMLError, match=r"(?s):4:.*found 2x5 and 1x100"):
        run(script, X=ROWS)
