"""Each operation against a plain calculation, for every way that a matrix can be held."""

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import parallel
from dmlrun_runtime.kernels.layout import filters, tables
from tests.support import apply, assert_same, dense, value_of


def with_stored_zeros(x):
    rows, cols = np.nonzero((x != 0) | (np.arange(x.shape[1]) % 2 == 0))
    return scipy.sparse.csr_array((x[rows, cols], (rows, cols)), shape=x.shape)


def read_only_view(x):
    view = np.repeat(x, 2, axis=1)[:, ::2]
    view.flags.writeable = False
    return view


@pytest.fixture(params=[np.array, np.asfortranarray, read_only_view, scipy.sparse.csr_array, with_stored_zeros])
def held(request):
    return request.param


@pytest.fixture(autouse=True)
def small_work_is_split(monkeypatch):
    monkeypatch.setattr(parallel, "WORK_PER_THREAD", 16)
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    monkeypatch.setattr(filters, "_CHUNK", 16)
    monkeypatch.setattr(tables, "_CHUNK", 16)


X = np.random.default_rng(1).choice([0, 0, 0, -0.0, 1, -2, 3.5, np.nan, np.inf], (14, 9))
X[[2, 13]], X[:, 4] = 0, 0
OCCUPIED = X != 0


@pytest.mark.parametrize(
    ("expression", "want"),
    [
        ("rev(X)", X[::-1]),
        ("roll(X, -31)", np.roll(X, -31, axis=0)),
        ("roll(X, 14)", X),
        ("diag(X[1:9, ])", np.diag(X)[:, None]),
        ("diag(X[, 2])", np.diag(X[:, 1])),
        ("matrix(X, 6, 21)", X.reshape(6, 21)),
        ("matrix(X, rows=6, cols=21, byrow=FALSE)", X.reshape(6, 21, order="F")),
        ("removeEmpty(target=X, margin='rows')", X[OCCUPIED.any(axis=1)]),
        ("removeEmpty(target=X, margin='cols')", X[:, OCCUPIED.any(axis=0)]),
        ("removeEmpty(target=X, margin='cols', select=X[1, ])", X[:, OCCUPIED[0]]),
        ("removeEmpty(target=X, margin='rows', select=X[, 5])", np.zeros((1, 9))),
        ("removeEmpty(target=X, margin='cols', select=X[3, ], empty.return=FALSE)", np.zeros((14, 0))),
        ("replace(target=X, pattern=NaN, replacement=4)", np.where(np.isnan(X), 4, X)),
        ("replace(target=X, pattern=0, replacement=NaN)", np.where(OCCUPIED, X, np.nan)),
        ("replace(target=X, pattern=Inf, replacement=0)", np.where(np.isinf(X), 0, X)),
        ("lower.tri(target=X, values=TRUE)", np.tril(X, -1)),
        ("upper.tri(target=X, values=TRUE, diag=TRUE)", np.triu(X)),
        ("upper.tri(target=X)", np.triu(np.ones_like(X), 1)),
        ("contains(target=X, pattern=NaN)", True),
        ("contains(target=X, pattern=0)", True),
        ("contains(target=X, pattern=2)", False),
        ("contains(target=X, pattern=X[12, ])", True),
        ("contains(target=X, pattern=X[3, ])", True),
        ("contains(target=X, pattern=X[12, ] * 7)", False),
    ],
)
def test_against_numpy(expression, want, held):
    assert_same(value_of(expression, X=held(X)), want)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (0, 0)])
@pytest.mark.parametrize(
    "expression",
    [
        "rev(X)",
        "roll(X, 1)",
        "replace(target=X, pattern=0, replacement=1)",
        "lower.tri(target=X, values=TRUE)",
        "matrix(X, nrow(X), ncol(X))",
        "table(X, X, nrow(X), ncol(X))",
    ],
)
def test_no_cells(expression, shape, held):
    assert value_of(expression, X=held(np.zeros(shape))).shape == shape
    assert not value_of("contains(target=X, pattern=0)", X=held(np.zeros(shape)))


def test_large_sparse_results_stay_sparse():
    x = scipy.sparse.random_array((3000, 2000), density=0.0005, format="csr", rng=1)
    column = np.arange(3000.0)[:, None] % 3
    for expression, want in [
        ("diag(v)", scipy.sparse.diags_array(column[:, 0])),
        ("matrix(X, rows=60, cols=100000, byrow=FALSE)", x.reshape((60, 100000), order="F")),
        ("order(target=X, by=7)", x[np.argsort(x[:, [6]].toarray()[:, 0], kind="stable")]),
    ]:
        assert (value_of(expression, X=x, v=column) != want).nnz == 0


def keys_of(kind, count):
    random = np.random.default_rng(2)
    if kind == "special":
        return random.choice([np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 5e-324, -1.5], count)
    if kind == "near ties":
        return random.choice([-1e300, 1.0, 3.0], count) * (1 + random.integers(0, 50, count) * 2.0**-52)
    return random.normal(size=count)


@pytest.mark.parametrize("decreasing", [False, True])
@pytest.mark.parametrize("count", [0, 40, 2100])
@pytest.mark.parametrize("kind", ["special", "near ties", "spread"])
def test_order_is_stable(kind, count, decreasing):
    x = np.column_stack([keys_of(kind, count), np.arange(count) % 3])

    def positions(*columns):
        def key(row):
            return [(1, 0) if np.isnan(x[row, column]) else (0, x[row, column]) for column in columns]

        return np.array(sorted(range(count), key=key, reverse=decreasing), int)

    given = {"decreasing": decreasing}
    assert_same(apply("rsort", x=x, by=1, indexes=True, **given), positions(0)[:, None] + 1.0)
    assert_same(apply("rsort", x=x, by=np.array([[2.0, 1]]), indexes=False, **given), x[positions(1, 0)], 0)
    assert_same(apply("rsort", x=x[:, :1], by=1, indexes=False, **given), x[positions(0), :1], 0)


@pytest.mark.parametrize("weights", ["W", "2.5"])
@pytest.mark.parametrize("size", [(7, 5), (900, 1024)])
@pytest.mark.parametrize("presorted", [False, True])
def test_table(weights, size, presorted, either_tier):
    random = np.random.default_rng(3)
    pairs = random.uniform(1, 1.2 * np.array(size) + 1, (500, 2))[random.integers(0, 500, 1500)]
    pairs = pairs[np.lexsort(pairs.T[::-1].astype(int))] if presorted else pairs
    cells = np.column_stack([pairs, random.normal(size=1500)])
    cells[[5, 6, 7], [0, 1, 2]] = np.nan
    want = np.zeros(size)
    for a, b, weight in cells:
        weight = weight if weights == "W" else 2.5
        if a < size[0] + 1 and b < size[1] + 1 and not np.isnan(weight):
            want[int(a) - 1, int(b) - 1] += weight
    inputs = dict(zip("ABW", np.hsplit(cells, 3), strict=True))
    got = value_of(f"table(A, B, {weights}, {size[0]}, {size[1]})", **inputs)
    assert_same(got, want)
    assert size == (7, 5) or got.indices.dtype == got.indptr.dtype == np.int32


@pytest.mark.parametrize("size", [None, 3, 9])
@pytest.mark.parametrize("gap", [None, 0, 1])
def test_table_of_one_column(either_tier, size, gap):
    cells = np.random.default_rng(4).uniform(1, 6, (5000, 2))
    if gap is not None:
        cells[7, gap] = np.nan
    a, weights = cells[~np.isnan(cells).any(1)].T
    got = value_of(f"table(X[, 1], 1, X[, 2]{f', {size}, 1' if size else ''})", X=cells)
    assert_same(got, np.bincount(a.astype(int), weights, 10)[1 : 1 + (size or 5), None])


def test_a_table_that_ignores_zeros_reads_only_stored_cells():
    ones, given = scipy.sparse.eye_array(10**6, format="csr"), {"ignore_zeros": True}
    assert apply("ctable", a=ones, b=2 * ones, weights=1, **given).tolist() == [[0, 10**6]]
    assert apply("ctable", a=ones, b=2 * ones, weights=3 * ones, **given).tolist() == [[0, 3 * 10**6]]
    assert apply("ctable", a=0 * ones, b=0 * ones, weights=1, **given).shape == (0, 0)
    with pytest.raises(dmlrun.DMLError, match=r"is \(1.0, 0.0\)"):
        apply("ctable", a=ones, b=0 * ones, weights=1, **given)


def test_table_takes_its_size_from_the_largest_values(held):
    a, b = held(np.array([[1.0], [2], [2]])), held(np.array([[2.0], [1], [3]]))
    assert dense(value_of("table(a, b, 0)", a=a, b=b)).tolist() == [[0, 0, 0], [0, 0, 0]]
    assert dense(value_of("ctable(a, b, 4, -1)", a=a, b=b)).tolist() == [[0, 1, 0], [1, 0, 1]]
    assert dense(value_of("table(a, b, 1, cols=2)", a=a, b=b)).tolist() == [[0, 1]]
    assert dense(value_of("table(a, 2, b)", a=a, b=b)).tolist() == [[0, 2], [0, 4]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("diag(X)", "square matrix, found a 14x9"),
        ("order(target=X, by=10)", "by column 10"),
        ("order(target=X, by=X)", "vector"),
        ("removeEmpty(target=X, margin='row')", "found the string 'row'"),
        ("removeEmpty(target=X, margin='rows', select=seq(1, 3))", "select is 3x1"),
        ("contains(target=X, pattern=seq(1, 9))", "1x9 row"),
        ("table(seq(1, 3), seq(1, 4))", "3x1 and 4x1"),
        ("table(seq(1, 3), seq(2, 0))", r"pair 3 is \(3.0, 0.0\)"),
        ("table(seq(1, 3), Inf)", "past the limit"),
        ("table(1, 2)", "only scalars"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        value_of(call, X=X)
