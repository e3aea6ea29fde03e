import numpy as np
import pytest

import dmlrun
from tests.support import apply, assert_same, value_of


def random(rows, cols):
    return np.random.default_rng(rows * cols).normal(size=(rows, cols))


def test_solvers_take_views_and_read_only_arrays():
    a, b = random(12, 12)[::2, ::2].T, random(6, 3)
    a.flags.writeable = False
    assert_same(a @ value_of("solve(A, b)", A=a, b=b), b)
    assert_same(a @ value_of("inv(A)", A=a), np.eye(6))


def test_least_squares():
    a, b = random(30, 4), random(30, 2)
    assert_same(value_of("solve(A, b)", A=a, b=b), np.linalg.lstsq(a, b)[0])


def test_normal_equations_with_collinear_columns():
    x, y = random(30, 2)[:, [0, 0, 1]], random(30, 1)
    assert_same(value_of("solve(A, b)", A=np.array([[1, 2], [2, 4]]), b=np.array([5, 10])), np.array([[1.0], [2]]))
    assert_same(x @ value_of("solve(t(X) %*% X, t(X) %*% y)", X=x, y=y), x @ np.linalg.lstsq(x, y)[0])


def test_nan_spreads():
    a = np.array([[np.nan, 1], [1, 2]])
    assert np.isnan(value_of("solve(A, A)", A=a)).all()
    assert np.isnan(value_of("det(A)", A=a))
    assert np.isnan(apply("svd", x=a)[0]).all()


def largest_cells(vectors):
    return vectors[abs(vectors).argmax(axis=0), range(vectors.shape[1])]


def test_eigenvectors_are_the_recorded_ones_up_to_sign():
    recorded = [
        [-0.679313061986, 0.374361954783, -0.631178968776],
        [0.593233311917, 0.786435698751, -0.172026536793],
        [0.431981482759, -0.491296263512, -0.756320024866],
    ]
    assert_same(apply("eigen", x=np.array([[4, 1, 2], [1, 3, 0], [2, 0, 5]]))[1], np.array(recorded) * [-1, 1, -1])
    assert_same(apply("eigen", x=np.array([[2, 1], [1, 2]]))[1], np.array([[1, 1], [-1, 1]]) / np.sqrt(2))


@pytest.mark.parametrize("size", [1, 2, 7, 100, 300])
def test_the_largest_cell_of_a_vector_is_positive(size):
    x = random(size + 3, size)
    vectors, (u, values, v) = apply("eigen", x=x.T @ x)[1], apply("svd", x=x)
    assert (largest_cells(vectors) > 0).all()
    assert_same(v, vectors[:, ::-1], tolerance=1e-7)
    assert_same(u @ values @ v.T, x)
    assert (largest_cells(apply("svd", x=x.T)[2]) > 0).all()
    assert (largest_cells(apply("eigen", x=np.triu(x[:size]) + np.diag(9.0 * np.arange(size)))[1]) > 0).all()


@pytest.mark.parametrize("size", [2, 5, 64, 301])
def test_rounding_turns_no_sign_where_cells_tie(size):
    """Each eigenvector of a path is a sine, whose cells are equal in size in pairs or more."""
    path = 3 * np.eye(size) + np.eye(size, k=1) + np.eye(size, k=-1)
    noise = 1e-15 * random(size, size)
    for opcode in ("eigen", "svd"):
        assert_same(apply(opcode, x=path + noise + noise.T), apply(opcode, x=path))


def test_a_flipped_vector_has_no_negative_zero():
    x = np.array([[2.0, 1, 0], [1, 3, 0], [0, 0, -5]])
    for vectors in (apply("eigen", x=x)[1], apply("eigen", x=np.triu(x))[1], *apply("svd", x=x)):
        assert not np.signbit(vectors[vectors == 0]).any()


@pytest.mark.parametrize("scale", [0, 1e-200, 1e-160, 1, 1e200])
def test_eigen_at_any_scale(scale):
    a = random(7, 7) + random(7, 7).T
    values, vectors = apply("eigen", x=a * scale)
    assert_same(vectors * (values.T / (scale or 1)) @ vectors.T, a * bool(scale))


def test_eigen_of_matrices_that_are_not_symmetric():
    values, vectors = apply("eigen", x=np.array([[2, 1], [0, 3]]))
    assert_same((values, vectors), (np.array([[2.0], [3]]), np.array([[1.0, 1], [0, 1]])))
    rotation = np.array([[1.0, -2], [2, 1]])
    values, vectors = apply("eigen", x=rotation)
    vector = vectors[:, 0] + 1j * vectors[:, 1]
    assert_same(values, np.ones((2, 1)))
    np.testing.assert_allclose(rotation @ vector, (1 + 2j) * vector)


@pytest.mark.parametrize("shape", [(5, 3), (3, 5), (140, 140), (400, 50), (50, 400)])
@pytest.mark.parametrize("corner", [0.0, 1.0])
def test_the_reflections_of_qr_restore_the_matrix(shape, corner):
    x = random(*shape)
    x[0, 0] = corner
    vectors, r = apply("qr", x=x)
    assert np.sign(r[0, 0]) == (-1 if corner else 1)
    assert_same(r, np.triu(r))
    for vector in vectors.T[: min(shape)][::-1]:
        r = r - 2 * np.outer(vector, vector @ r) / (vector @ vector)
    assert_same(r, x)


@pytest.mark.parametrize("size", [1, 9, 210])
def test_lu_and_det(size, either_tier):
    x = random(size, size) / np.sqrt(size)
    p, lower, upper = apply("lu", x=x)
    assert_same(p @ x, lower @ upper)
    assert apply("det", x=x) == pytest.approx(np.linalg.det(x), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("x", "want"),
    [
        ([[1, 2], [3, 4]], -2),
        ([[1, 1], [1, 1 + 2.0**-40]], 2.0**-40),
        ([[2.0**70, 2.0**70], [1, 2]], 2.0**70),
        (np.diag([2.0**900, 2.0**900, 2.0**-900, 2.0**-900]), 1),
        (np.diag([2.0**-900, 2.0**-900, 2.0**900, -(2.0**900)]), -1),
        (np.diag([1e200, -1e200]), -np.inf),
        (np.diag([np.inf, 2]), np.inf),
        (np.arange(1, 17).reshape(4, 4) / 10, 0),
        (np.zeros((3, 3)), 0),
    ],
)
def test_det_is_zero_only_where_a_pivot_is_rounding(x, want, either_tier):
    assert value_of("det(A)", A=np.array(x)) == want


def test_thresholds_scale_down_with_the_cells(either_tier):
    assert value_of("det(A)", A=np.arange(1, 10).reshape(3, 3)) == 0
    assert value_of("det(A)", A=np.diag([1e-12, 2])) == 2e-12
    assert_same(value_of("cholesky(A)", A=np.eye(2) * 1e-12) * 1e6, np.eye(2))


def test_fourier_transforms_of_any_size():
    re, im = random(3, 5), random(5, 3).T
    for opcode, want in [("ifft", np.fft.ifft2(re + 1j * im)), ("fft_linearized", np.fft.fft(re + 1j * im))]:
        assert_same(apply(opcode, real=re, imaginary=im), (want.real, want.imag))


def test_stft_pads_its_last_window():
    x = random(2, 9)
    padded = np.pad(x, ((0, 0), (0, 1)))
    want = np.hstack([np.fft.fft(padded[:, start : start + 4]) for start in (0, 3, 6)])
    got = dmlrun.run("[re, im] = stft(X, 4, 1); [a, b] = stft(0 * X, X, 4, 1)", {"X": x}, ["re", "im", "a", "b"])
    assert_same(got, {"re": want.real, "im": want.imag, "a": -want.imag, "b": want.real})


def test_class_meet_applies_one_row_to_all_and_takes_no_labels():
    numbers, sizes = apply("rcm", left=np.array([[1, 1, 1], [0, 2, 2]]), right=np.array([[1, 1]]))
    assert_same((numbers, sizes), (np.array([[1.0, 1, 0], [0, 1, 0]]), np.array([[2.0, 2, 0], [0, 1, 0]])))
    assert_same(apply("rcm", left=np.zeros((2, 2)), right=np.ones((2, 2))), (np.zeros((2, 2)),) * 2)


@pytest.mark.parametrize(
    ("script", "x", "message"),
    [
        ("r = inv(X)", [[1, 1], [1, 1]], "singular"),
        ("r = inv(X)", [[1, 2], [2, 4]], "singular"),
        ("r = solve(X, X[, 1] ^ 2)", [[1, 2], [2, 4]], "singular"),
        ("r = inv(X)", [[2, 4, 6], [1, 2, 3], [5, 1, 1]], "singular"),
        ("r = solve(X, X)", [[1, 0], [2, 0], [3, 0]], "singular"),
        ("r = solve(X, X)", [[1, 0.1], [2, 0.2], [3, 0.3]], "singular"),
        ("r = inv(X)", [[1, 2]], "square matrix, found 1x2"),
        ("r = solve(X, t(X))", [[1, 2]], "1x2 and 2x1"),
        ("r = solve(X, X)", [[1, 2]], "at least as many rows"),
        ("r = solve(X, X)", np.zeros((0, 0)), "with cells"),
        ("r = cholesky(X)", [[2, 1], [0, 2]], r"symmetric matrix, but cell \[1, 2\] is 1.0"),
        ("r = cholesky(X)", [[1, 1], [1, 1 + 1e-12]], "not positive definite"),
        ("r = sqrtMatrixJava(X)", [[1, 2], [2, 1]], "eigenvalue is -"),
        ("[r, v] = eigen(X)", [[np.inf]], "NaN or Infinity"),
        ("[r, l, u] = lu(X)", [[1, 2], [2, 4]], "singular"),
        ("[r, i] = ifft(X, t(X))", [[1, 2]], "imaginary part is 2x1"),
        ("[r, i] = stft(X, 2, 2)", [[1, 2]], "overlap"),
    ],
)
def test_refusals(script, x, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        dmlrun.run(script, {"X": np.array(x)}, ["r"])


def test_several_results_may_follow_a_line_that_ends_in_an_operand():
    got = dmlrun.run("A = X + t(X)\n[w, V] = eigen(A)", {"X": np.diag([2, 1])}, ["w"])
    assert_same(got["w"], np.array([[2.0], [4]]))


@pytest.mark.parametrize("size", [1, 2, 3, 7, 20])
@pytest.mark.parametrize("zeros", [0.0, 0.5, 0.9])
def test_factors_of_matrices_with_zeros(size, zeros, either_tier):
    random = np.random.default_rng(size)
    for _ in range(10):
        x = random.integers(-2, 3, (size, size)) * (random.random((size, size)) >= zeros) * 1.0
        vectors, r = apply("qr", x=x)
        for vector in vectors.T[::-1]:
            r = r - 2 * np.outer(vector, vector @ r) / (vector @ vector or 1)
        assert_same(r, x)
        assert apply("det", x=x) == pytest.approx(np.linalg.det(x), rel=1e-9, abs=1e-6)
