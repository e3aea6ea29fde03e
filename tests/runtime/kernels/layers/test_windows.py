"""Convolution and pooling against their definitions, window by window."""

import sys
from itertools import product

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import parallel, storage
from dmlrun_runtime.kernels.dnn import sparse_images, unfolded
from tests.support import apply, assert_same, dense

FIELDS = ("images", "channels", "height", "width", "filters", "filter_h", "filter_w")
STEPS = ("stride_h", "stride_w", "pad_h", "pad_w")
SHAPES = [
    (3, 2, 6, 11, 5, 3, 3, 1, 1, 1, 1),
    (5, 5, 7, 20, 9, 3, 2, 1, 1, 0, 0),
    (2, 3, 9, 23, 4, 3, 4, 2, 3, 1, 2),
    (3, 2, 4, 22, 2, 2, 2, 2, 2, 0, 0),
    (2, 1, 4, 6, 1, 2, 2, 2, 2, 0, 0),
    (2, 2, 5, 13, 3, 2, 2, 2, 2, 0, 0),
    (1, 1, 3, 8, 8, 1, 1, 1, 1, 0, 0),
    (2, 2, 3, 4, 3, 3, 4, 1, 1, 0, 0),
    (2, 1, 2, 3, 2, 2, 1, 1, 1, 3, 2),
    (2, 2, 1, 2, 2, 1, 9, 10**12, 4, 0, 13),
    (0, 2, 4, 8, 2, 2, 2, 1, 1, 0, 0),
]
MANY_CHANNELS = [
    (4, 23, 5, 6, 3, 2, 3, 1, 1, 1, 2),
    (3, 32, 7, 9, 5, 3, 2, 2, 3, 0, 1),
    (5, 67, 2, 3, 4, 1, 1, 1, 1, 0, 0),
]


@pytest.fixture(autouse=True, params=["whole", "split"])
def tiling(request, monkeypatch, either_tier):
    """Small inputs take the paths of large ones: several threads, batches and bands."""
    if request.param == "split":
        monkeypatch.setattr(parallel, "WORK_PER_THREAD", 1)
        monkeypatch.setattr(parallel, "cores", lambda: 3)
        monkeypatch.setattr(unfolded, "TILE_CELLS", 1)
        monkeypatch.setattr(unfolded, "LEAST_COLUMNS", 12)
    with np.errstate(all="ignore"):
        yield


def fields(shape):
    return dict(zip(FIELDS + STEPS, shape, strict=True), filter_channels=shape[1])


def flat(x):
    """With rows for images, read-only and in column order, which no kernel may assume away."""
    x = np.asfortranarray(x.reshape(len(x), np.prod(x.shape[1:])))
    x.flags.writeable = False
    return x


def windows(shape):
    """Each output position, with the slices of the padded image that it sees."""
    _, _, height, width, _, r, s, sh, sw, ph, pw = shape
    tops, lefts = range(0, height + 2 * ph - r + 1, sh), range(0, width + 2 * pw - s + 1, sw)
    places = product(enumerate(tops), enumerate(lefts))
    return (len(tops), len(lefts)), [(p, q, slice(h, h + r), slice(w, w + s)) for (p, h), (q, w) in places]


def padded(x, shape, value=0.0):
    return np.pad(x, [(0, 0), (0, 0), (shape[9],) * 2, (shape[10],) * 2], constant_values=value)


def cropped(x, shape):
    return flat(x[:, :, shape[9] : shape[9] + shape[2], shape[10] : shape[10] + shape[3]])


def spoiled(random, x, special):
    if special and x.size:
        x.flat[random.integers(x.size, size=len(special))] = special
    return x


@pytest.mark.parametrize("special", [(), (np.inf, np.nan)], ids=["finite", "not finite"])
@pytest.mark.parametrize(("shape", "density"), [*product(SHAPES, [1]), *product(MANY_CHANNELS, [0.15, 0])], ids=str)
def test_convolution_and_its_gradients(shape, density, special):
    random, (n, c, _, _, k, r, s) = np.random.default_rng(1), shape[:7]
    size, places = windows(shape)
    x, f, dout = (spoiled(random, random.normal(size=z), special) for z in (shape[:4], (k, c, r, s), (n, k, *size)))
    dout[random.random(dout.shape) >= density] = 0
    bias, image = random.normal(size=(k, 1)), padded(x, shape)
    out, df, dx = np.zeros_like(dout), np.zeros_like(f), np.zeros_like(image)
    for p, q, rows, cols in places:
        out[:, :, p, q] = np.einsum("ncrs,kcrs->nk", image[:, :, rows, cols], f)
        df += np.einsum("ncrs,nk->kcrs", image[:, :, rows, cols], dout[:, :, p, q])
        dx[:, :, rows, cols] += np.einsum("kcrs,nk->ncrs", f, dout[:, :, p, q])
    given = fields(shape)
    assert_same(apply("conv2d", left=flat(x), right=flat(f), **given), flat(out))
    assert_same(apply("conv2d_bias_add", left=flat(x), right=flat(f), bias=bias, **given), flat(out + bias[:, :, None]))
    assert_same(apply("conv2d_backward_filter", left=flat(x), right=flat(dout), **given), flat(df))
    assert_same(apply("conv2d_backward_data", left=flat(f), right=flat(dout), **given), cropped(dx, shape))


@pytest.mark.parametrize("special", [(), (np.inf, np.nan, *[-np.inf] * 30)], ids=["finite", "not finite"])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_pooling_and_its_gradients(shape, special):
    random, (size, places) = np.random.default_rng(2), windows(shape)
    x = spoiled(random, random.integers(-3, 2, shape[:4]).astype(float), special)  # with many ties
    dout = spoiled(random, random.normal(size=(*shape[:2], *size)), special[:2])
    low, zeros = padded(x, shape, -np.inf), padded(x, shape)
    largest, mean = np.zeros_like(dout), np.zeros_like(dout)
    to_first, spread = np.zeros_like(low), np.zeros_like(low)
    for n, c, (p, q, rows, cols) in product(range(shape[0]), range(shape[1]), places):
        window = low[n, c, rows, cols]
        largest[n, c, p, q], mean[n, c, p, q] = window.max(initial=-sys.float_info.max), zeros[n, c, rows, cols].mean()
        spread[n, c, rows, cols] += dout[n, c, p, q] / window.size
        if (window > -np.inf).any():
            to_first[n, c, rows, cols][np.unravel_index(np.nanargmax(window), window.shape)] += dout[n, c, p, q]
    given = fields(shape)
    assert_same(apply("maxpooling", x=flat(x), **given), flat(largest))
    assert_same(apply("relu_maxpooling", x=flat(x), **given), flat(np.maximum(largest, 0)))
    assert_same(apply("avgpooling", x=flat(x), **given), flat(mean))
    given |= {"left": flat(x), "right": flat(dout)}
    assert_same(apply("maxpooling_backward", **given), cropped(to_first, shape))
    rectified = apply("maxpooling_backward", **given | {"left": np.maximum(flat(x), 0)})
    assert_same(apply("relu_maxpooling_backward", **given), rectified * (flat(x) > 0))
    assert_same(apply("relu_maxpooling_backward", dialect="2.0", **given), rectified)
    assert_same(apply("avgpooling_backward", **given), cropped(spread, shape))


@pytest.mark.parametrize("dout_share", [0.02, 1.0])
def test_sparse_images_give_the_dense_answer_in_batches(dout_share, monkeypatch):
    monkeypatch.setattr(sparse_images, "BATCH_CELLS", 100)
    monkeypatch.setattr(storage, "SPARSE_FROM", 0)
    random, given = np.random.default_rng(4), fields((7, 2, 4, 6, 2, 2, 2, 2, 2, 0, 0))
    x = scipy.sparse.random_array((7, 48), density=0.02, format="csr", rng=random)
    dout = scipy.sparse.random_array((7, 12), density=dout_share, format="csr", rng=random)
    filters, bias = random.normal(size=(2, 8)), random.normal(size=(2, 1))
    calls = {
        "conv2d": {"left": x, "right": filters},
        "conv2d_bias_add": {"left": x, "right": filters, "bias": bias},
        **{opcode: {"x": x} for opcode in ("maxpooling", "avgpooling")},
        **{
            op: {"left": x, "right": dout}
            for op in ("conv2d_backward_filter", "maxpooling_backward", "avgpooling_backward")
        },
    }
    for opcode, operands in calls.items():
        wanted = apply(opcode, **{name: dense(each) for name, each in operands.items()}, **given)
        assert_same(apply(opcode, **operands, **given), wanted)
    assert scipy.sparse.issparse(apply("maxpooling", x=x, **given))


SLIDE = "input_shape=[2,2,4,6], stride=[2,2], padding=[0,0]"
POOL = f"{SLIDE}, pool_size=[2,2]"


@pytest.mark.parametrize(
    ("rule", "expression"),
    [
        ("convolution_with_bias", f"bias_add(conv2d(X, F, filter_shape=[3,2,2,2], {SLIDE}), F[,1])"),
        ("convolution_with_bias", f"bias_add(conv2d(X, F, filter_shape=[3,2,2,2], {SLIDE}), D[,1])"),
        ("pooling_of_relu", f"max_pool(max(X, 0), {POOL})"),
        ("pooling_of_relu", f"max_pool(max(0, X), {POOL})"),
        ("pooling_gradient_of_relu", f"max_pool_backward(max(X, 0), D, {POOL}) * (max(X, 0) > 0)"),
        ("pooling_gradient_of_relu", f"(X > 0) * max_pool_backward(max(0, X), D, {POOL})"),
    ],
)
def test_a_rewrite_keeps_the_answer(rule, expression):
    random = np.random.default_rng(3)
    inputs = {"X": random.normal(-1, 1, (2, 48)), "F": random.normal(size=(3, 8)), "D": random.normal(size=(2, 12))}
    inputs["X"][0, 7], inputs["D"][1, :4] = np.nan, np.inf
    inputs["X"] = scipy.sparse.csr_array(inputs["X"])
    on, off = (dmlrun.compile(f"Y = {expression}", [*inputs], ["Y"], optimise=switch) for switch in (True, False))
    assert rule in on.explain()
    assert rule not in off.explain()
    assert_same(on.run(inputs), off.run(inputs))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"images": 2}, r"the images must be 2x132 for the shape \[2, 2, 6, 11\], found 3x132"),
        ({"filters": 4}, "the filters must be 4x18"),
        ({"stride_w": 0}, "stride must be positive"),
        ({"pad_h": -1}, "padding cannot be negative"),
        ({"filter_h": 9}, "9x3 window does not fit in an image that is 8x13"),
        ({"channels": 0}, "sizes must be positive"),
        ({"pad_w": 10**12}, "past the limit"),
    ],
)
def test_a_bad_shape_is_refused(change, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        apply("conv2d", left=np.ones((3, 132)), right=np.ones((5, 18)), **fields(SHAPES[0]) | change)


def test_a_bias_in_the_call_is_added():
    shapes = "stride=[1,1], padding=[0,0], input_shape=[1,1,1,2], filter_shape=[2,1,1,1]"
    inputs = {"X": np.array([[1.0, 2.0]]), "F": np.array([[1.0], [3.0]]), "b": np.array([[10.0], [20.0]])}
    found = dmlrun.run(f"A = conv2d(X, F, {shapes}); B = conv2d(X, F, {shapes}, bias=b)", inputs, ["A", "B"])
    assert (found["A"].tolist(), found["B"].tolist()) == ([[1, 2, 3, 6]], [[11, 12, 23, 26]])
