"""The modules of nn/layers and nn/util, against NumPy and finite differences. Models wrote these tests."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from scipy import sparse, special

import dmlrun
from dmlrun import DMLError
from tests.library import nn_formulas as formulas
from tests.library.nn_formulas import check_slopes, flat, layer, normal
from tests.library.support import close, rng, row
from tests.support import dense


class Case(NamedTuple):
    """A shape's "n" is the batch's size. The passes take the module, for `backward` the slopes, and the inputs."""

    name: str
    shapes: list[tuple]
    formula: Callable
    forward: Callable = lambda f, *inputs: f.forward(*inputs)
    backward: Callable = lambda f, d, *inputs: f.backward(d, *inputs)
    note: str = ""


def with_settings(name, shapes, formula, *settings):
    return Case(
        name, shapes, formula, lambda f, *a: f.forward(*a, *settings), lambda f, d, *a: f.backward(d, *a, *settings)
    )


def sliding(name, shapes, formula, settings, extra=()):
    """A layer that also gives the height and width of its output, and takes them back."""

    def forward(f, *inputs):
        out, *size = f.forward(*inputs, *settings, *extra)
        assert tuple(size) == formula(*map(dense, inputs)).shape[2:]
        return out

    def backward(f, d, *inputs):
        return f.backward(d, *f.forward(*inputs, *settings, *extra)[1:], *inputs, *settings)

    return Case(name, shapes, lambda *a: flat(formula(*a)), forward, backward, str(settings))


def images(X, *shape):
    return X.reshape(len(X), *shape)


ACTIVATIONS = {
    "relu": lambda x: np.maximum(x, 0),
    "leaky_relu": lambda x: np.where(x > 0, x, x / 100),
    "sigmoid": special.expit,
    "tanh": np.tanh,
    "silu": formulas.silu,
    "gelu": formulas.gelu,
    "selu": lambda x: 1.0507009873554805 * formulas.elu(x, 1.6732632423543772),
    "softmax": lambda x: special.softmax(x, axis=1),
}


def window_cases(size, stride, pad):
    geometry, taps, X = (*size, *stride, *pad), size[0] * size[1], ("n", 40)

    def x(X):
        return images(X, 2, 4, 5)

    for name in ("conv2d", "conv2d_builtin"):
        shapes = [X, (3, 2 * taps), (3, 1)]
        yield sliding(
            name, shapes, lambda X, W, b: formulas.convolve(x(X), W, b, size, stride, pad), (2, 4, 5, *geometry)
        )
    for name in ("max_pool2d", "max_pool2d_builtin"):
        yield sliding(name, [X], lambda X: formulas.max_pool(x(X), size, stride, pad), (2, 4, 5, *geometry))
    yield sliding(
        "avg_pool2d_builtin",
        [X],
        lambda X: formulas.windows(x(X), size, stride, pad).mean(axis=(4, 5)),
        (2, 4, 5, *geometry),
    )
    yield sliding(
        "conv2d_depthwise",
        [X, (2, 2 * taps), (4, 1)],
        lambda X, W, b: formulas.convolve_channels(x(X), W, b, size, stride, pad),
        (4, 5, 2, *geometry),
    )
    extra = stride[0] - 1, stride[1] - 1
    yield sliding(
        "conv2d_transpose",
        [("n", 18), (2, 3 * taps), (3, 1)],
        lambda X, W, b: formulas.convolve_transposed(images(X, 2, 3, 3), W.reshape(2, 3, *size), b, stride, pad, extra),
        (2, 3, 3, *geometry),
        extra,
    )
    groups = np.repeat(np.eye(2), 2, axis=0)[:, :, None, None]
    yield sliding(
        "conv2d_transpose_depthwise",
        [("n", 36), (2, 2 * taps), (2, 1)],
        lambda X, W, b: formulas.convolve_transposed(
            images(X, 4, 3, 3), W.reshape(4, 1, *size) * groups, b, stride, pad, extra
        ),
        (4, 3, 3, 2, *geometry),
        extra,
    )


def norm_cases(mode):
    running = np.array([[1.0], [-2.0]]), np.array([[2.0], [0.5]])
    given, rest = running if mode == "test" else (), (mode, running[0].T, running[1].T, 0.9, 1e-5)
    yield Case(
        "batch_norm1d",
        [("n", 2), (1, 2), (1, 2)],
        lambda X, gamma, beta: flat(formulas.batch_norm(images(X, 2, 1, 1), gamma.T, beta.T, *given)),
        lambda f, *a: f.forward(*a, *rest)[0],
        lambda f, d, *a: f.backward(d, *f.forward(*a, *rest), *a, *rest),
        mode,
    )
    for name, side in product(("batch_norm2d", "batch_norm2d_old"), (1, 2) if mode == "train" else ()):
        sizes = (2, side, side)
        settings = (*sizes, mode, *running, 0.9, 1e-5)
        yield Case(
            name,
            [("n", 2 * side**2), (2, 1), (2, 1)],
            lambda X, gamma, beta, sizes=sizes: flat(formulas.batch_norm(images(X, *sizes), gamma, beta)),
            lambda f, *a, settings=settings: f.forward(*a, *settings)[0],
            lambda f, d, *a, settings=settings: f.backward(
                d, *f.forward(*a, *settings)[3:], *a[:2], *settings[:3], 1e-5
            ),
            str(side),
        )


def recurrent_cases(steps, sequences):
    """The last cell state is the end of the output, so that its gradient is checked too."""
    X, state, sizes, note = ("n", 2 * steps), ("n", 3), (steps, 2, sequences), f"{steps}-{sequences}"
    yield Case(
        "rnn",
        [X, (5, 3), (1, 3), state],
        lambda *a: formulas.rnn(*a, steps, sequences),
        lambda f, *a: f.forward(*a[:3], *sizes, a[3])[0],
        lambda f, d, *a: f.backward(d, *a[:3], *sizes, a[3], f.forward(*a[:3], *sizes, a[3])[1]),
        note,
    )
    for name, settings in (("lstm", sizes), ("lstm_staging", (sequences,))):

        def forward(f, *a, settings=settings):
            return f.forward(*a[:3], *settings, *a[3:])

        yield Case(
            name,
            [X, (5, 12), (1, 12), state, state],
            lambda *a: np.hstack(formulas.lstm(*a, steps, sequences)),
            lambda f, *a, forward=forward: np.hstack(forward(f, *a)[:2]),
            lambda f, d, *a, forward=forward, settings=settings: f.backward(
                d[:, :-3], d[:, -3:], *a[:3], *settings, *a[3:], *forward(f, *a)[2:]
            ),
            note,
        )

    def ordered(X, W, b, W_back, b_back, h, c):
        return X, W, W_back, b, b_back, *sizes, h, c

    def joined(out, c, *_):
        return np.hstack([out, *np.vsplit(c, 2)])

    yield Case(
        "bilstm",
        [X, (5, 12), (1, 12), (5, 12), (1, 12), ("2n", 3), ("2n", 3)],
        lambda *a: joined(*formulas.bilstm(*a, steps, sequences)),
        lambda f, *a: joined(*f.forward(*ordered(*a))),
        lambda f, d, *a: f.backward(
            d[:, :-6], np.r_[d[:, -6:-3], d[:, -3:]], *ordered(*a), *f.forward(*ordered(*a))[2:]
        ),
        note,
    )


def fm_case(features, factors):
    """The layer gives no gradient for X, so that is a setting."""
    [X] = normal((3, features), seed=5)
    return Case(
        "fm",
        [(1, 1), (features, 1), (features, factors)],
        lambda w0, W, V: w0 + X @ W + np.einsum("ni,ij,nj->n", X, np.triu(V @ V.T, 1), X)[:, None],
        lambda f, *a: f.forward(X, *a),
        lambda f, d, *a: f.backward(d, X, *a),
        f"{features}x{factors}",
    )


NOTHING = np.zeros((0, 0))
TOKENS = np.array([2, 4, 2])
CASES = [
    *(Case(name, [("n", 4)], formula) for name, formula in ACTIVATIONS.items()),
    with_settings("elu", [("n", 4)], lambda X: formulas.elu(X, 0.5), 0.5),
    with_settings("softmax2d", [("n", 12)], lambda X: flat(special.softmax(images(X, 3, 4), axis=1)), 3),
    Case("affine", [("n", 4), (4, 2), (1, 2)], lambda X, W, b: X @ W + b),
    Case("low_rank_affine", [("n", 4), (4, 2), (2, 3), (1, 3)], lambda X, U, V, b: X @ U @ V + b),
    Case(
        "scale_shift1d",
        [("n", 3), (1, 3), (1, 3)],
        lambda X, g, b: X * g + b,
        backward=lambda f, d, *a: f.backward(d, d, *a),
    ),
    Case(
        "scale_shift2d",
        [("n", 12), (2, 1), (2, 1)],
        lambda X, gamma, beta: flat(images(X, 2, 6) * gamma + beta),
        lambda f, *a: f.forward(*a, 2, 2, 3),
        lambda f, d, *a: f.backward(d, d, *a, 2, 2, 3),
    ),
    *(fm_case(*shape) for shape in [(4, 3), (4, 1), (1, 2)]),
    Case(
        "embedding",
        [(4, 3)],
        lambda E: E[TOKENS - 1],
        lambda f, E: f.forward(TOKENS, E),
        lambda f, d, E: f.backward(d, TOKENS, 4),
    ),
    *window_cases((2, 2), (2, 2), (0, 0)),
    *window_cases((3, 2), (2, 1), (1, 0)),
    *window_cases((3, 3), (1, 3), (1, 1)),
    Case(
        "conv1d",
        [("n", 12), (2, 6)],
        lambda X, W: flat(formulas.convolve(images(X, 2, 1, 6), W, np.zeros((2, 1)), (1, 3), (1, 2), (0, 1))),
        lambda f, X, W: f.forward(X, W, 1, 2, X.shape[0], 2, 6, 2, 3),
        lambda f, d, X, W: (
            f.backward_data(W, d, 1, 2, len(d), 2, 6, 2, 3),
            f.backward_filter(X, d, 1, 2, len(d), 2, 6, 2, 3),
        ),
    ),
    Case(
        "global_avg_pool2d",
        [("n", 12)],
        lambda X: images(X, 2, 6).mean(2),
        lambda f, X: f.forward(X, 2, 2, 3)[0],
        lambda f, d, X: f.backward(d, X, 2, 2, 3),
    ),
    Case(
        "upsample2d",
        [("n", 12)],
        lambda X: flat(images(X, 2, 2, 3).repeat(2, axis=2).repeat(3, axis=3)),
        lambda f, X: f.forward(X, 2, 2, 3, 2, 3),
        lambda f, d, X: f.backward(d, 2, 2, 3, 2, 3),
    ),
    *(
        with_settings(
            "lrn",
            [("n", 24)],
            lambda X, span=span: flat(formulas.response_norm(images(X, 4, 2, 3), span // 2, 0.5, 0.75, 2)),
            *(4, 2, 3, span, 0.5, 0.75, 2.0),
        )
        for span in (1, 3, 4, 11)
    ),
    *norm_cases("train"),
    *norm_cases("test"),
    *recurrent_cases(3, True),
    *recurrent_cases(3, False),
    *recurrent_cases(1, False),
    Case(
        "attention",
        [("n", 4), ("n", 6), ("n", 6)],
        lambda Q, V, K: formulas.attend(Q, K, V, 1, 2),
        lambda f, *a: f.forward(*a, 2, NOTHING),
        lambda f, d, *a: f.backward(d, *a, 2, NOTHING, NOTHING, NOTHING),
    ),
    Case(
        "attention",
        [("n", 4), ("n", 6)],
        lambda Q, V: formulas.attend(Q, V, V, 1, 2),
        lambda f, *a: f.forward(*a, D=2, attention=NOTHING),
        lambda f, d, *a: f.backward(d, *a, NOTHING, 2, NOTHING, NOTHING, NOTHING)[:2],
        "values-as-keys",
    ),
    Case(
        "multi_attention",
        [("n", 24)] * 3,
        lambda *a: formulas.attend(*a, 2, 4),
        lambda f, *a: f.forward(*a, 2, 3, 4, 0.0)[0],
        lambda f, d, *a: f.backward(d, *f.forward(*a, 2, 3, 4, 0.0)[:0:-1], *a, 2, 3, 4, 0.0),
    ),
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.name}-{case.note}")


def inputs_of(case, n):
    return normal(*[({"n": n, "2n": 2 * n}.get(rows, rows), cols) for rows, cols in case.shapes])


def gradients_of(case, f, slopes, inputs):
    found = case.backward(f, slopes, *inputs)
    return [dense(each) for each in (found if isinstance(found, tuple) else [found])]


@each_case
def test_value_and_gradients(case):
    f = layer(case.name)
    for n in (3, 1):
        inputs = inputs_of(case, n)
        expected, found = case.formula(*inputs), case.forward(f, *inputs)
        assert found.shape == expected.shape
        close(found, expected, 1e-10)
        slopes = rng(12).normal(size=expected.shape)
        check_slopes(lambda *a, d=slopes: np.sum(d * case.formula(*a)), inputs, gradients_of(case, f, slopes, inputs))

    # Sparse inputs change nothing.
    inputs = [x * (x > 0.3) for x in inputs_of(case, 3)]
    stored, expected = [*map(sparse.csr_array, inputs)], case.formula(*inputs)
    close(case.forward(f, *stored), expected, 1e-10)
    pairs = zip(gradients_of(case, f, expected, stored), gradients_of(case, f, expected, inputs), strict=True)
    for one, other in pairs:
        close(one, other, 1e-10)

    # Nor does a large input make NaN of anything.
    first, *others = inputs_of(case, 3)
    inputs = [800 * first, *others]
    close(case.forward(f, *inputs), expected := case.formula(*inputs), 1e-7)
    assert all(np.isfinite(each).all() for each in gradients_of(case, f, np.ones_like(expected), inputs))


@pytest.mark.parametrize("units", [3, 8, 13])
def test_lstm_at_either_tier(either_tier, units):
    f, inputs = layer("lstm"), normal((3, 6), (2 + units, 4 * units), (1, 4 * units), (3, units), (3, units))
    given = (*inputs[:3], 3, 2, True, *inputs[3:])
    out, c, *caches = f.forward(*given)
    close(np.c_[out, c], np.hstack(formulas.lstm(*inputs, 3, True)), 1e-12)
    gradients = f.backward(out, c, *given, *caches)
    check_slopes(lambda *a: np.sum(np.hstack(formulas.lstm(*a, 3, True)) ** 2) / 2, inputs, gradients)


def test_a_last_batch_of_an_lstm_may_be_smaller_than_its_state():
    f, (X, W, b, h, c) = layer("lstm"), normal((2, 6), (5, 12), (1, 12), (4, 3), (4, 3))
    out, state, *caches = f.forward(X, W, b, 3, 2, False, h, c)
    close(out, formulas.lstm(X, W, b, h[:2], c[:2], 3, False)[0])
    dW = f.backward(out, 0 * state, X, W, b, 3, 2, False, h, c, *caches)[1]
    check_slopes(lambda W: np.sum(formulas.lstm(X, W, b, h[:2], c[:2], 3, False)[0] ** 2) / 2, [W], [dW])


def test_the_slopes_of_elu_and_selu_at_zero():
    close(layer("elu").backward([[1.0]], [[0.0]], 1), 1)
    close(layer("selu").backward([[1.0]], [[0.0]]), 1.0507009873554805 * 1.6732632423543772)


@pytest.mark.parametrize("name", ["max_pool2d", "max_pool2d_builtin"])
def test_cells_that_tie_for_a_maximum_share_one_gradient(name):
    close(layer(name).backward([[5.0]], 1, 1, row(-2, -1, -1, -1), 1, 2, 2, 2, 2, 2, 2, 0, 0), [0, 5, 0, 0])


@pytest.mark.parametrize("name", ["batch_norm1d", "batch_norm2d", "batch_norm2d_old"])
def test_running_statistics(name):
    f, X = layer(name), 1e6 + normal((5, 2))[0]
    gamma, beta, mean, variance = f.init(2)
    sizes = () if name == "batch_norm1d" else (2, 1, 1)
    _, mean, variance, *_ = f.forward(X, gamma, beta, *sizes, "train", mean, variance, 0.9, 1e-5)
    close(mean, 0.1 * X.mean(0))
    close(variance, 0.9 + 0.1 * X.var(0))
    tested = f.forward(X, gamma, beta, *sizes, "test", mean, variance, 0.9, 1e-5)
    close(tested[0], (X - mean.ravel()) / np.sqrt(variance.ravel() + 1e-5))
    close(np.r_[tested[1], tested[2]], np.r_[mean, variance])


LOSSES = {
    "l1_loss": lambda p, y: abs(p - y),
    "l2_loss": lambda p, y: (p - y) ** 2 / 2,
    "logcosh_loss": lambda p, y: np.logaddexp(p - y, y - p) - np.log(2),
    "log_loss": lambda p, y: -special.xlogy(y, p) - special.xlogy(1 - y, 1 - p),
    "cross_entropy_loss": lambda p, y: -y * np.log(p),
    "softmax_cross_entropy_loss": lambda p, y: -y * special.log_softmax(p, axis=1),
}


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("y", [np.eye(3)[[0, 2, 1, 1]], row(0.1, 0.5, 0.9)], ids=["one-hot", "soft"])
def test_loss(name, y):
    f, p = layer(name), special.softmax(normal(y.shape)[0], axis=1)
    close(f.forward(p, sparse.csr_array(y)), LOSSES[name](p, y).sum() / len(y))
    check_slopes(lambda p: LOSSES[name](p, y).sum() / len(y), [p], [f.backward(p, y)])


@pytest.mark.parametrize("name", ["logcosh_loss", "softmax_cross_entropy_loss"])
def test_a_loss_grows_with_a_large_miss(name):
    f, p, y = layer(name), row(800, -800, 0), row(0, 1, 0)
    close(f.forward(p, y), LOSSES[name](p, y).sum())
    check_slopes(lambda p: f.forward(p, y), [p], [f.backward(p, y)])


def test_log_loss_of_certain_predictions():
    f = layer("log_loss")
    assert f.forward([0.0, 1.0], [0.0, 1.0]) == 0
    close(f.backward([0.0, 1.0], [0.0, 1.0]), [0.5, -0.5])
    assert f.forward([0.0], [1.0]) == np.inf
    assert -np.inf < f.backward([0.0], [1.0]).item() < -1e100


def test_cross_entropy_loss2d():
    f, p, y = layer("cross_entropy_loss2d"), rng().uniform(0.1, 0.9, (2, 12)), rng(1).random((2, 12))
    close(f.forward(p, y, 3), -np.sum(y * np.log(p)) / 8)
    check_slopes(lambda p: -np.sum(y * np.log(p)) / 8, [p], [f.backward(p, y, 3)])


@pytest.mark.parametrize(("name", "formula"), [("l1_reg", abs), ("l2_reg", lambda W: W**2 / 2)])
def test_penalty(name, formula):
    f, [W] = layer(name), normal((3, 4))
    close(f.forward(W, 0.3), 0.3 * formula(W).sum())
    check_slopes(lambda W: 0.3 * formula(W).sum(), [W], [f.backward(W, 0.3)])


@pytest.mark.parametrize("seed", [-1, 4])
def test_dropout(seed):
    f, [X, slopes] = layer("dropout"), normal((100, 100), (100, 100))
    out, mask = map(dense, f.forward.using(seed=1)(X, 0.7, seed))
    assert set(mask.flat) == {0, 1}
    assert mask.mean() == pytest.approx(0.7, abs=0.02)
    close(out, X * mask / 0.7)
    close(f.backward(slopes, X, 0.7, mask), slopes * mask / 0.7)
    close(f.forward.using(seed=1 if seed == -1 else 2)(X, 0.7, seed)[1], mask)


def test_the_padding_of_an_embedding_gets_no_gradient():
    close(layer("embedding").backward(np.ones((3, 1)), TOKENS, 4, 2), [0, 0, 0, 1])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_an_embedding_reads_only_the_rows_that_it_looks_up(form, monkeypatch):
    monkeypatch.delattr("dmlrun_runtime.kernels.matmul.selection.all_finite")
    tokens, [E] = rng().integers(1, 5001, 300), normal((5000, 2))
    E[::3, 0] = np.nan
    close(layer("embedding").forward(tokens, form(E)), E[tokens - 1])


def test_an_embedding_of_many_words_builds_no_dense_selection():
    tokens, [E] = rng().integers(1, 10**5 + 1, 10**5), normal((10**5, 2))
    close(layer("embedding").forward(tokens, E), E[tokens - 1])


@pytest.mark.parametrize(("n", "activation", "dropped"), [(2, "gelu", 0.0), (1, "tanh", 0.0), (3, "gelu", 0.2)])
def test_bert_layer(n, activation, dropped):
    f, square, line = layer("bert_layer"), (4, 4), (1, 4)
    X, *parameters = normal((n, 12), *[square, line] * 4, (4, 5), (1, 5), (5, 4), *[line] * 5)
    given = (2, 3, 2, 5, *parameters[:12], dropped, dropped, 1e-6, *parameters[12:], activation)
    out, _, outputs, *caches = f.forward.using(seed=1)(X, *given)
    factors = [1.0] * 3
    if dropped:
        masks = [dense(each) for each in caches[:3]]
        assert np.hstack(masks).mean() == pytest.approx(1 - dropped, abs=0.1)
        factors = [
            mask.reshape(n, *shape) / (1 - dropped)
            for mask, shape in zip(masks, [(2, 3, 3), (3, 4), (3, 4)], strict=True)
        ]

    def formula(X, *parameters):
        return formulas.bert(X, parameters, 2, 2, ACTIVATIONS[activation], factors)

    close(out, formula(X, *parameters), 1e-10)
    assert [each.shape for each in caches[3:6]] == [(1, 3 * n), (1, 3 * n), (4, 3 * n)]
    slopes = rng(12).normal(size=out.shape)
    check_slopes(
        lambda *a: np.sum(slopes * formula(*a)), [X, *parameters], f.backward(slopes, *caches, outputs, X, *given)
    )


@pytest.mark.parametrize("mode", ["train", "test"])
@pytest.mark.parametrize(
    ("n", "made", "expansion", "stride", "skips"),
    [(3, 3, 1, (2, 1), False), (2, 2, 3, (1, 1), True), (1, 5, 2, (1, 2), False)],
)
def test_mbconv(mode, n, made, expansion, stride, skips):
    f, random = layer("mbconv"), rng(3)
    first = f.init(2, made, 1, 3, expansion, 0.1, 7)
    for one, other in zip(first, f.init(2, made, 1, 3, expansion, 0.1, 7), strict=True):
        close(one, other, 0)
    model = [each + random.uniform(-0.5, 0.5, each.shape) for each in first]
    [X], given = normal((n, 24)), (2, made, 4, 3, 1, 3, *stride, 1, 0, skips, expansion, mode, 0.1)
    trained = [18, 19, 16, 17, 14, 15, 12, 13, 8, 9, 6, 7, *([2, 3, 0, 1] if expansion > 1 else [])]

    def formula(X, *parameters):
        changed = [*(dict(enumerate(model)) | dict(zip(trained, parameters, strict=True))).values()]
        return formulas.mbconv(images(X, 2, 4, 3), changed, (3, 1), stride, (1, 0), skips, mode == "train")

    inputs = [X, *(model[at] for at in trained)]
    out, saved, updates, *size = f.forward(X, model, *given)
    close(out, expected := formula(*inputs), 1e-9)
    assert (tuple(size), len(saved), len(updates)) == (expected.shape[2:], 14, 12)
    projected = saved[11].reshape(expected.shape)
    close(updates[9], model[21] if mode == "test" else 0.9 * model[21].ravel() + 0.1 * projected.var(axis=(0, 2, 3)))
    slopes = rng(12).normal(size=out.shape)
    dX, gradients = f.backward(slopes, X, model, saved, updates, *given)
    check_slopes(lambda *a: np.sum(slopes * flat(formula(*a))), inputs, [dX, *gradients])


def test_feedForward():
    X, W1, b1, W2, b2 = normal((3, 4), (4, 5), (1, 5), (5, 2), (1, 2))
    model = {"W1": W1, "b1": b1, "W2": W2, "b2": b2, "activation": "tanh"}
    tested, trained = (layer("feedForward").feedForward(X, model, predict) for predict in (True, False))
    close(tested["outs2"], np.tanh(np.maximum(X @ W1 + b1, 0) @ W2 + b2))
    close(trained["out2"], (np.maximum(X @ W1 + b1, 0) * dense(trained["maskd1"]) / 0.35) @ W2 + b2)


def test_lenetForwardPass():
    X, model = formulas.small_lenet()
    close(
        layer("lenetForwardPass").lenetForward(X, 2, 5, 9, model, True)["probs"],
        formulas.lenet(images(X, 2, 5, 9), model),
    )


@pytest.mark.parametrize(
    ("name", "sizes", "shapes", "deviation"),
    [
        ("affine", (50, 40), [(50, 40), (1, 40)], (2 / 50) ** 0.5),
        ("conv2d", (40, 2, 5, 5), [(40, 50), (40, 1)], (2 / 50) ** 0.5),
        ("conv2d_builtin", (40, 2, 5, 5), [(40, 50), (40, 1)], (2 / 50) ** 0.5),
        ("conv2d_depthwise", (40, 2, 5, 5), [(40, 50), (80, 1)], (2 / 25) ** 0.5),
        ("conv2d_transpose", (40, 2, 5, 5), [(2, 1000), (40, 1)], (2 / 50) ** 0.5),
        ("lstm", (2, 30, 20), [(50, 80), (1, 80), (2, 20), (2, 20)], (2 / 130) ** 0.5),
        ("rnn", (2, 30, 40), [(70, 40), (1, 40), (2, 40)], (2 / 110) ** 0.5),
    ],
)
def test_first_weights(name, sizes, shapes, deviation):
    W, *others = layer(name).init.using(seed=1)(*sizes)
    assert [each.shape for each in (W, *others)] == shapes
    assert W.std() == pytest.approx(deviation, rel=0.06)
    assert not any(dense(each).any() for each in others)


def test_every_factor_of_a_new_factorisation_machine_can_learn():
    f, [X] = layer("fm"), normal((5, 3))
    assert f.backward(np.ones(5), X, *f.init.using(seed=1)(3, 4))[2].all()


def test_bilinear_filters_interpolate():
    f, ramp = layer("conv2d_transpose"), np.tile(np.arange(4.0), (1, 8))
    out = f.forward(ramp, *f.init_bilinear(2, 4), 2, 4, 4, 4, 4, 2, 2, 1, 1, 0, 0)[0]
    close(out.reshape(2, 8, 8)[:, 1:-1, 1:-1], np.tile(np.arange(0.25, 3, 0.5), 12))


@pytest.mark.parametrize(
    ("name", "call", "message"),
    [
        ("dropout", "[a, b] = f::forward(X, 0, 1)", "probability of keeping"),
        ("embedding", "a = f::forward(t(X[1,]) - 1, X)", "numbers from 1 to 2"),
        ("attention", "a = f::forward(X, X, X, 4, X)", "inner size of 4"),
        ("multi_attention", "[a, b, c] = f::forward(X, X, X, 2, 2, 2, 0)", "do not split evenly into 2 by 2"),
        ("conv2d_depthwise", "[a, b, c] = f::forward(X, X, X, 1, 2, 1, 1, 6, 1, 1, 0, 0)", "X needs 4 columns"),
    ],
)
def test_bad_input_is_named(name, call, message):
    with pytest.raises(DMLError, match=message):
        dmlrun.run(f'source("nn/layers/{name}.dml") as f\n{call}', {"X": np.ones((2, 6))}, ["a"])


# nn/util


@pytest.fixture(scope="module")
def util():
    return dmlrun.source("nn/util.dml")


@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array])
def test_util_rearranges_tensors(util, stored):
    X = np.round(np.maximum(normal((2, 24))[0], 0) * 2)
    x = images(X, 3, 2, 4)
    close(util.transpose_NCHW_to_CNHW(stored(X), 3), x.swapaxes(0, 1))
    close(util.transpose_ABCD_to_ACBD(stored(X), 3, 2), x.swapaxes(1, 2))
    close(util.channel_sums(stored(X), 3, 2, 4), x.sum(axis=(0, 2, 3)))
    close(util.threshold(stored(X), 1), X > 1)
    close(util.predict_class(stored(X), 3, 2, 4), 3 - x[:, ::-1].argmax(1))
    close(util.predict_class(stored(X), 24, 1, 1), 24 - X[:, ::-1].argmax(1))
    for found, cells in [
        (util.top_k(stored(X), 2), X),
        (util.top_k_row(stored(X), 2, 2), X[1:]),
        (util.top_k2d(stored(X), 2, 3, 2, 4), x),
    ]:
        close(found[0], -np.sort(-cells, axis=1)[:, :2])
        close(found[1], np.argsort(-cells, axis=1, kind="stable")[:, :2] + 1)


@pytest.mark.parametrize("stride", [(1, 1), (2, 3)])
def test_util_unfolds_and_pads_an_image(util, stride):
    [image] = normal((2, 20))
    image[0, 7] = np.nan
    x, sizes = image.reshape(1, 2, 4, 5), (4, 5, 3, 2, *stride)
    unfolded = formulas.windows(x, (3, 2), stride, (0, 0))[0].transpose(0, 3, 4, 1, 2)
    close(util.im2col(image, *sizes), unfolded)
    [columns] = normal(unfolded.shape)
    added, last = np.zeros((2, 2, 4, 5))
    for i, j in np.ndindex(unfolded.shape[3:]):
        window = np.s_[:, i * stride[0] : i * stride[0] + 3, j * stride[1] : j * stride[1] + 2]
        added[window] += columns[..., i, j]
        last[window] = columns[..., i, j]
    close(util.col2im(columns.reshape(12, -1), 2, *sizes, "add"), added)
    close(util.col2im(columns.reshape(12, -1), 2, *sizes, "none"), last)
    padded = util.pad_image(image, 4, 5, 2, stride[1] - 1, -np.inf)
    close(padded, np.pad(x[0], [(0, 0), (2, 2), (stride[1] - 1,) * 2], constant_values=-np.inf))
    close(util.unpad_image(padded, 4, 5, 2, stride[1] - 1), image)
