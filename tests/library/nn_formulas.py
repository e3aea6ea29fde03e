"""Layers in NumPy, from their published formulas, and slopes by central differences. Models wrote these."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

import dmlrun
from tests.library.support import close, rng


def layer(name):
    return dmlrun.source(f"nn/layers/{name}.dml")


def normal(*shapes, seed=11):
    random = rng(seed)
    return [random.normal(size=shape) for shape in shapes]


def check_slopes(loss, inputs, gradients, tol=1e-5, step=1e-6, most_cells=100):
    """Each gradient must give the loss's slope along each cell of its input, or along a few lines if that is large."""
    for at, (x, gradient) in enumerate(zip(inputs, gradients, strict=True)):
        assert np.shape(gradient) == x.shape
        lines = np.eye(x.size) if x.size <= most_cells else rng(at).normal(size=(2, x.size)) / x.size**0.5
        slopes = []
        for line in lines:
            above, below = (loss(*inputs[:at], x + s * line.reshape(x.shape), *inputs[at + 1 :]) for s in (step, -step))
            slopes.append((above - below) / (2 * step))
        close(lines @ np.ravel(gradient), slopes, tol)


def flat(x):
    return x.reshape(len(x), -1)


def silu(x):
    return x * special.expit(x)


def gelu(x):
    return x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2


def elu(x, alpha):
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0)))


def windows(x, size, stride, pad, fill=0.0):
    """By image, channel, row and column of the output, and row and column of the window."""
    padded = np.pad(x, [(0, 0), (0, 0), (pad[0],) * 2, (pad[1],) * 2], constant_values=fill)
    return sliding_window_view(padded, size, (2, 3))[:, :, :: stride[0], :: stride[1]]


def convolve(x, W, b, size=(1, 1), stride=(1, 1), pad=(0, 0)):
    filters = W.reshape(len(W), x.shape[1], *size)
    return np.einsum("nchwij,fcij->nfhw", windows(x, size, stride, pad), filters, optimize=x.size > 500) + b[:, :, None]


def convolve_channels(x, W, b, size, stride, pad):
    out = np.einsum("nchwij,cmij->ncmhw", windows(x, size, stride, pad), W.reshape(len(W), -1, *size))
    return out.reshape(len(x), -1, *out.shape[3:]) + b[:, :, None]


def convolve_transposed(x, filters, b, stride, pad, extra):
    """Each input cell adds its filters, which go by input channel and output channel, to a window of the output."""
    (n, _, height, width), (_, channels, down, across) = x.shape, filters.shape
    rows, cols = stride[0] * (height - 1) + down + extra[0], stride[1] * (width - 1) + across + extra[1]
    out = np.zeros((n, channels, rows, cols))
    for i, j in np.ndindex(height, width):
        top, left = i * stride[0], j * stride[1]
        out[:, :, top : top + down, left : left + across] += np.tensordot(x[:, :, i, j], filters, 1)
    return out[:, :, pad[0] : rows - pad[0], pad[1] : cols - pad[1]] + b[:, :, None]


def max_pool(x, size, stride, pad=(0, 0)):
    return windows(x, size, stride, pad, -np.inf).max(axis=(4, 5))


def batch_norm(x, gamma, beta, mean=None, variance=None):
    """Over the channels of images, with the batch's own statistics unless others are given."""
    if mean is None:
        mean, variance = x.mean(axis=(0, 2, 3))[:, None], x.var(axis=(0, 2, 3))[:, None]
    return (x - mean[:, :, None]) * (gamma / np.sqrt(variance + 1e-5))[:, :, None] + beta[:, :, None]


def response_norm(x, reach, alpha, beta, k):
    near = abs(np.subtract.outer(*[np.arange(x.shape[1])] * 2)) <= reach
    return x / (k + alpha * np.einsum("cd,ndhw->nchw", near, x**2)) ** beta


def rnn(X, W, b, h, steps, sequences):
    outs = []
    for x in np.hsplit(X, steps):
        outs.append(h := np.tanh(np.c_[x, h] @ W + b))
    return np.hstack(outs) if sequences else h


def lstm(X, W, b, h, c, steps, sequences):
    """The output, and then the last cell state."""
    outs = []
    for x in np.hsplit(X, steps):
        i, f, o, g = np.hsplit(np.c_[x, h] @ W + b, 4)
        c = special.expit(f) * c + special.expit(i) * np.tanh(g)
        outs.append(h := special.expit(o) * np.tanh(c))
    return np.hstack(outs) if sequences else h, c


def bilstm(X, W, b, W_back, b_back, h, c, steps, sequences):
    n = len(X)
    there, c_there = lstm(X, W, b, h[:n], c[:n], steps, sequences)
    back, c_back = lstm(np.hstack(np.hsplit(X, steps)[::-1]), W_back, b_back, h[n:], c[n:], steps, sequences)
    units = h.shape[1]
    out = np.concatenate([there.reshape(n, -1, units), back.reshape(n, -1, units)[:, ::-1]], axis=2)
    return flat(out), np.r_[c_there, c_back]


def attend(Q, K, V, heads, size, factors=1.0):
    """`factors` multiply the weights, by example, head, query and key."""
    q, k, v = (x.reshape(len(x), -1, heads, size).swapaxes(1, 2) for x in (Q, K, V))
    return flat(((special.softmax(q @ k.swapaxes(2, 3) / size**0.5, axis=3) * factors) @ v).swapaxes(1, 2))


def bert(X, parameters, heads, size, activation, factors):
    Wq, bq, Wk, bk, Wv, bv, Wc, bc, Wi, bi, Wo, bo, gamma1, beta1, gamma2, beta2 = parameters

    def standard(x):
        return (x - x.mean(2, keepdims=True)) / np.sqrt(x.var(2, keepdims=True) + 1e-6)

    x = X.reshape(len(X), -1, heads * size)
    context = attend(x @ Wq + bq, x @ Wk + bk, x @ Wv + bv, heads, size, factors[0]).reshape(x.shape)
    x = standard(x + (context @ Wc + bc) * factors[1]) * gamma1 + beta1
    return flat(standard(x + (activation(x @ Wi + bi) @ Wo + bo) * factors[2]) * gamma2 + beta2)


def mbconv(x, model, size, stride, pad, skips, trains):
    def normalised(y, at):
        return batch_norm(y, *model[at : at + (2 if trains else 4)])

    y = silu(normalised(convolve(x, *model[:2]), 2)) if model[0].size else x
    y = silu(normalised(convolve_channels(y, *model[6:8], size, stride, pad), 8))
    y = y * convolve(convolve(y.mean(axis=(2, 3), keepdims=True), *model[12:14]), *model[14:16])
    return normalised(convolve(y, *model[16:18]), 18) + (x if skips else 0)


def small_lenet():
    """Three images with 2 channels of 5 x 9, and a model for them with few filters."""
    X, *weights = normal((3, 90), (3, 50), (3, 1), (2, 75), (2, 1), (4, 6), (1, 6), (6, 3), (1, 3))
    return X, {f"{kind}{at // 2 + 1}": w / 3 for at, (kind, w) in enumerate(zip("WbWbWbWb", weights, strict=True))}


def lenet(x, model):
    for stage in "12":
        x = max_pool(
            np.maximum(convolve(x, model["W" + stage], model["b" + stage], (5, 5), pad=(2, 2)), 0), (2, 2), (2, 2)
        )
    return special.softmax(np.maximum(flat(x) @ model["W3"] + model["b3"], 0) @ model["W4"] + model["b4"], axis=1)
