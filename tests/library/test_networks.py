"""The functions that train networks, and the modules of nn/networks. Models wrote these tests."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse, special, stats
from sklearn import linear_model, metrics

import dmlrun
from dmlrun import DMLError
from dmlrun import library as lib
from tests.library import nn_formulas as formulas
from tests.library.nn_formulas import check_slopes, flat, normal
from tests.library.support import (
    BENIGN,
    CANCER,
    CULTIVAR,
    DIABETES,
    DIGIT,
    DIGITS,
    IRIS,
    PROGRESS,
    RELEASED,
    SPECIES,
    WINE,
    close,
    rng,
)
from tests.support import dense


def one_hot(labels):
    return np.eye(labels.max() + 1)[labels]


def accuracy(probabilities, labels):
    return np.mean(probabilities.argmax(1) == labels)


def stored(name):
    with np.load(RELEASED / "networks" / f"{name}.npz") as arrays:
        model = dict(arrays)
    return model.pop("X"), model.pop("predicted"), model


@pytest.mark.parametrize(
    ("X", "labels", "least"), [(WINE, CULTIVAR, 0.97), (IRIS, SPECIES, 0.93), (DIGITS, DIGIT, 0.98)]
)
def test_ffTrain_classifies_unscaled_data_with_its_defaults(X, labels, least):
    model = lib.ffTrain(X, one_hot(labels), out_activation="softmax", loss_fcn="cel", seed=1)
    assert accuracy(lib.ffPredict(model, X), labels) > least


@pytest.mark.parametrize(
    ("activation", "loss"),
    [("sigmoid", "log_loss"), ("sigmoid", "l2"), ("tanh", "l1"), ("softmax", "log_loss"), ("softmax", "l2")],
)
def test_ffTrain_with_a_bounded_output(activation, loss):
    X = np.c_[CANCER + 1e6, np.full(len(CANCER), 0.1)]
    model = lib.ffTrain(X, one_hot(BENIGN), out_activation=activation, loss_fcn=loss, epochs=10, seed=1)
    assert accuracy(lib.ffPredict(model, X), BENIGN) > 0.96


@pytest.mark.parametrize(("activation", "loss"), [("logits", "l2"), ("relu", "l1"), ("lrelu", "logcosh_loss")])
def test_ffTrain_regresses_as_well_as_least_squares(activation, loss):
    model = lib.ffTrain(DIABETES, PROGRESS, out_activation=activation, loss_fcn=loss, seed=1)
    linear = linear_model.LinearRegression().fit(DIABETES, PROGRESS).score(DIABETES, PROGRESS)
    assert metrics.r2_score(PROGRESS, lib.ffPredict(model, DIABETES)) > linear - 0.02


def test_ffTrain_repeats_with_a_seed_and_scores_what_it_holds_out(capsys):
    def trained(X=WINE, seed=3, function=lib.ffTrain, shuffle=True):
        options = {"out_activation": "softmax", "loss_fcn": "cel", "epochs": 2, "validation_split": 0.25}
        return function(X, one_hot(CULTIVAR), shuffle=shuffle, seed=seed, **options)

    first = trained()["W1"]
    assert_array_equal(trained()["W1"], first)
    close(trained(sparse.csr_array(WINE))["W1"], first)
    assert not np.allclose(trained(seed=4)["W1"], first)
    assert_array_equal(*(trained(seed=-1, function=lib.ffTrain.using(seed=2))["W1"] for _ in range(2)))
    held = lib.ffPredict(trained(shuffle=False), WINE[-45:])
    printed = capsys.readouterr().out.rpartition("Validation loss: ")[2]
    close(float(printed), metrics.log_loss(CULTIVAR[-45:], held, labels=[0, 1, 2]), 1e-6)


def test_ffTrain_on_one_row():
    close(lib.ffPredict(lib.ffTrain([[2.0]], [[5.0]], out_activation="logits", loss_fcn="l2", seed=1), [[2.0]]), 5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"out_activation": "linear"}, "found linear"),
        ({"loss_fcn": "mse"}, "found mse"),
        ({"X": IRIS * np.nan}, "holds NaN"),
        ({"X": IRIS[1:]}, "149x4 examples and 150x1 targets"),
        ({"validation_split": 1.0}, "leave a row"),
        ({"batch_size": 0}, "at least 1"),
    ],
)
def test_ffTrain_names_bad_input(changes, message):
    with pytest.raises(DMLError, match=message):
        lib.ffTrain(**{"X": IRIS, "Y": SPECIES, "out_activation": "logits", "loss_fcn": "l2"} | changes)


def test_ffPredict(either_tier):
    X, predicted, model = stored("ffTrain")
    close(lib.ffPredict(model | {"activation": "softmax"}, X), predicted, 1e-12)
    [X] = normal((2500, 3))
    scores = np.maximum(X @ model["W1"] + model["b1"], 0) @ model["W2"] + model["b2"]
    for given in (X, sparse.csr_array(X)):
        close(lib.ffPredict(model | {"activation": "logits"}, given), scores, 1e-12)


def test_lenetPredict():
    X, predicted, model = stored("lenet")
    close(lib.lenetPredict(model, X, 2, 5, 9), predicted, 1e-12)
    X, model = formulas.small_lenet()
    close(lib.lenetPredict(model, sparse.csr_array(X), 2, 5, 9, 2), formulas.lenet(X.reshape(3, 2, 5, 9), model), 1e-12)


def test_lenetTrain_learns_unscaled_digits_whose_width_is_odd(capsys):
    X, Y = flat(DIGITS.reshape(-1, 8, 8)[:700, :, 1:]) * 16, one_hot(DIGIT[:700])
    model = lib.lenetTrain(X[:500], Y[:500], X[500:], Y[500:], 1, 8, 7, epochs=5, verbose=True, seed=1)
    reached = accuracy(lib.lenetPredict(model, X[500:], 1, 8, 7), DIGIT[500:700])
    assert reached > 0.8
    close(float(capsys.readouterr().out.rpartition("accuracy: ")[2]), reached)


def test_lenetTrain_repeats_with_a_seed():
    X, Y = DIGITS[:20], one_hot(DIGIT[:20])
    one, same, other = (lib.lenetTrain(X, Y, X, Y, 1, 8, 8, epochs=2, seed=seed)["W3"] for seed in (1, 1, 2))
    close(one, same, 1e-12)
    assert not np.allclose(one, other)


def autoencoded(Z, parameters, layers=4):
    for W, b in [*zip(parameters[::2], parameters[1::2], strict=True)][:layers]:
        Z = np.tanh(Z @ W.T + b.T)
    return Z


def test_a_step_of_autoencoder_2layer_follows_the_gradient(capsys):
    X, Z = np.c_[WINE[:20, :3] + 1e6, np.full(20, 0.1)], np.c_[stats.zscore(WINE[:20, :3], ddof=1), np.zeros(20)]
    train = lib.autoencoder_2layer.using(seed=1)
    before, (*after, code) = train(X, 3, 2, 0)[:8], train(X, 3, 2, 1, full_obj=True, step=0.1)

    def loss(*parameters):
        return np.sum((autoencoded(Z, parameters) - Z) ** 2) / 2

    check_slopes(loss, before, [(old - new) * 20 / 0.1 for old, new in zip(before, after, strict=True)])
    close(code, autoencoded(Z, after, 2))
    printed = re.findall(
        r"(?:EPOCHS=0 OBJ \(FULL DATA\): |EPOCHS=1 iter=1 OBJ \(FULL DATA\)=)(.*)", capsys.readouterr().out
    )
    close([*map(float, printed)], [loss(*before), loss(*after)])


def test_autoencoder_2layer_learns_and_repeats():
    Z, train = stats.zscore(IRIS, ddof=1), lib.autoencoder_2layer.using(seed=1)
    errors = [
        np.mean((autoencoded(Z, train(IRIS, 8, 2, epochs, 0, 16, step)[:8]) - Z) ** 2)
        for epochs, step in [(0, 1e-5), (20, 1e-5), (20, 0.01)]
    ]
    assert errors[0] > errors[1] > 0.2 > errors[2]
    close(train(sparse.csr_array(IRIS), 8, 2, 2)[8], train(IRIS, 8, 2, 2)[8], 1e-12)


SUBNETS = """
step = function(List[Unknown] model, List[Unknown] mask, Matrix[Double] features, Matrix[Double] labels,
    List[Unknown] hyperparams) return (List[Unknown] stepped) {
  H1 = tanh(features %*% as.matrix(model[1]) + as.matrix(model[4]))
  H2 = tanh(H1 %*% as.matrix(model[2]) + as.matrix(model[5]))
  d3 = (2 * H2 %*% as.matrix(model[3]) + as.matrix(model[6]) - labels) / nrow(labels)
  d2 = d3 %*% t(as.matrix(model[3])) * (1 - H2^2)
  d1 = d2 %*% t(as.matrix(model[2])) * (1 - H1^2)
  slopes = list(t(features) %*% d1, t(H1) %*% d2, t(H2) %*% d3, colSums(d1), colSums(d2), colSums(d3))
  stepped = list()
  for (p in 1:6) {
    change = as.scalar(hyperparams[1]) * as.matrix(slopes[p]) * as.matrix(mask[p])
    stepped = append(stepped, as.matrix(model[p]) - change)
  }
}
average = function(Matrix[Double] initialParam, List[Unknown] allSubnetsParam, List[Unknown] allSubnetsMasks)
    return (Matrix[Double] merged) {
  merged = (as.matrix(allSubnetsParam[1]) + as.matrix(allSubnetsParam[2])) / 2
}
trained = independentSubnetTrain(model, X, Y, X, Y, "step", "average", epochs, 25, 4, 2, list(rate), FALSE,
  2, list(1, 2, 3))
"""


def test_independentSubnetTrain():
    X, model = stats.zscore(IRIS), [each / 4 for each in normal((4, 9), (9, 8), (8, 3), (1, 9), (1, 8), (1, 3))]

    def trained(rate, epochs):
        inputs = {"model": model, "X": X, "Y": one_hot(SPECIES), "rate": rate, "epochs": epochs}
        return [*map(dense, dmlrun.run(SUBNETS, inputs, ["trained"], seed=1)["trained"])]

    for unmoved, first, one, same in zip(trained(0.0, 1), model, trained(0.1, 1), trained(0.1, 1), strict=True):
        close(unmoved, first)
        assert_array_equal(one, same)
    W1, W2, W3, b1, b2, b3 = trained(0.1, 15)
    assert accuracy(np.tanh(np.tanh(X @ W1 + b1) @ W2 + b2) @ W3 + b3, SPECIES) > 0.8


def test_sherlock_learns_and_sherlockPredict_applies_it():
    random = rng()
    labels = random.integers(4, size=100)
    X = (random.normal(size=(4, 1588))[labels] + random.normal(size=(100, 1588))) * random.uniform(0.01, 1000, 1588)
    Y = np.eye(78)[labels]
    model = lib.sherlock.using(seed=1)(X[:60], Y[:60])
    probabilities = lib.sherlockPredict(X[60:], *model)
    assert accuracy(probabilities, labels[60:]) > 0.95

    def predicted(x, W1, b1, W2, b2, W3, b3):
        return special.softmax(np.maximum(np.maximum(x @ W1 + b1, 0) @ W2 + b2, 0) @ W3 + b3, axis=1)

    groups = np.r_[223:1183], np.r_[12:212, 1187], np.r_[1188:1588], np.r_[:12, 212:223, 1183:1187]
    votes = np.hstack([predicted(X[60:, columns], *model[6 * at : 6 * at + 6]) for at, columns in enumerate(groups)])
    close(probabilities, predicted(votes, *model[24:]))


def test_sherlockNet_repeats_and_scores():
    network, Y = dmlrun.source("nn/examples/sherlockNet.dml"), one_hot(SPECIES)
    model = network.train.using(seed=1)(IRIS, Y, 16)
    assert_array_equal(network.train.using(seed=1)(IRIS, Y, 16)[0], model[0])
    probabilities = network.predict(IRIS, *model)
    scores = metrics.precision_recall_fscore_support(SPECIES, probabilities.argmax(1), average="micro")
    expected = metrics.log_loss(SPECIES, probabilities), accuracy(probabilities, SPECIES), scores[2], *scores[:2]
    close(np.array(dmlrun.source("builtin/sherlockPredict.dml").eval(probabilities, Y)), expected)


def test_sherlock_reads_the_frames_of_its_project():
    helpers, spec = dmlrun.source("builtin/sherlock.dml"), '{"ids": true, "recode": [1]}'
    close(
        helpers.transform_values(pd.DataFrame({"": ["0", "1"], "a": ["True", "False"], "b": ["2.5", "3"]})),
        [1, 2.5, 0, 3],
    )
    labels = pd.DataFrame({"": ["0", "1", "2"], "label": ["city", "age", "city"]})
    targets, meta = helpers.transform_encode_labels(labels, spec)
    close(targets, np.eye(78)[[0, 1, 0]])
    close(helpers.transform_apply_labels(labels, meta, spec), dense(targets))


def test_an_efficientnet_learns_digits():
    """The network of SystemDS's example, which is a stem, an mbconv and a wide top."""
    script = """
    source("nn/examples/efficientNet.dml") as net
    model = net::netTrain(net::initNetwork(1, 10, 1), X, 1, 8, 8, Y, 3, 32, 0.1, 0.9, FALSE)
    probabilities = net::netPredict(X, model, 1, 8, 8)
    """
    found = dmlrun.run(script, {"X": DIGITS[:320] / 16, "Y": one_hot(DIGIT[:320])}, ["probabilities"])
    assert accuracy(found["probabilities"], DIGIT[:320]) > 0.8


def network(name):
    return dmlrun.source(f"nn/networks/{name}.dml")


def small_alexnet(normalises):
    """It has few filters and units, which the functions read from the model."""
    model, channels = [], 2
    for filters, size in [(3, 11), (4, 5), (3, 3), (2, 3), (4, 3)]:
        W, b, gamma, beta, mean, variance = normal((filters, channels * size**2), *[(filters, 1)] * 5, seed=len(model))
        model += [W / size, abs(b), *([1 + gamma / 4, beta / 4, mean, variance**2] if normalises else [])]
        channels = filters
    return model + [each / 3 for each in normal((8, 12), (1, 12), (12, 10), (1, 10), (10, 3), (1, 3))]


@pytest.mark.parametrize("variant", ["", "_with_bn"])
def test_alexnet(variant):
    f, model, [X] = network("alexnet"), small_alexnet(variant), normal((3, 2 * 63 * 95))
    out, cache, *_ = getattr(f, "forward" + variant).using(seed=1)(X, 2, 63, 95, model, "train", 0.25)
    masks = [dense(cache[at]) / 0.75 for at in (-6, -2)]
    assert np.hstack(masks).mean() == pytest.approx(1, abs=0.2)

    def formula(X, *parameters, masks=masks, given=2):
        x, items = X.reshape(3, 2, 63, 95), iter(parameters)
        for size, stride, pad, pools in [
            (11, 4, 2, True),
            (5, 1, 2, True),
            (3, 1, 1, False),
            (3, 1, 1, False),
            (3, 1, 1, True),
        ]:
            x = formulas.convolve(x, next(items), next(items), (size,) * 2, (stride,) * 2, (pad,) * 2)
            x = np.maximum(formulas.batch_norm(x, *[next(items) for _ in range(4)][:given]) if variant else x, 0)
            x = formulas.max_pool(x, (3, 3), (2, 2)) if pools else x
        for mask in masks:
            x = np.maximum(flat(x) @ next(items) + next(items), 0) * mask
        return special.softmax(x @ next(items) + next(items), axis=1)

    close(out, formula(X, *model), 1e-10)
    dX, gradients = getattr(f, "backward" + variant)(out, cache, model, 2, 63, 95, 0.25)
    check_slopes(lambda *a: np.sum(formula(*a) ** 2) / 2, [X, *model], [dX, *gradients], most_cells=1)

    tested, labels = formula(X, *model, masks=[1, 1], given=4), np.array([0, 2, 2])
    expected = -np.log(tested[range(3), labels] + 1e-10).mean(), accuracy(tested, labels)
    close(np.array(getattr(f, "evaluate" + variant)(X, one_hot(labels), 2, 63, 95, model, 2)), expected)
    weights = [each for each in model if min(each.shape) > 1]
    close(f.compute_loss(tested, one_hot(labels), model, 0.1), expected[0] + 0.05 * sum(np.sum(W**2) for W in weights))


def test_the_optimisers_and_schedule_of_alexnet():
    f, model, gradients = network("alexnet"), normal((2, 3), (1, 3)), normal((2, 3), (1, 3), seed=1)
    close(f.update_params_with_sgd(model, gradients, 0.1)[1], model[1] - 0.1 * gradients[1])
    moved, velocities = f.update_params_with_sgd_momentum(
        model, gradients, 0.1, 0.5, f.init_sgd_momentum_optim_params(model)
    )
    close(
        f.update_params_with_sgd_momentum(moved, gradients, 0.1, 0.5, velocities)[0][0], model[0] - 0.25 * gradients[0]
    )
    moved, _ = f.update_params_with_adam(model, gradients, 0.1, 0.9, 0.99, 1e-12, 0, f.init_adam_optim_params(model))
    close(moved[0], model[0] - 0.1 * np.sign(gradients[0]))
    moved, _ = f.update_params_with_lars(model, gradients, 0.1, 0.9, 0.0, 1.0, f.init_lars_optim_params(model))
    close(np.linalg.norm(moved[0] - model[0]), 0.1 * np.linalg.norm(model[0]))
    close(
        [f.get_lr_with_warmup(0.1, epoch, step, 4, 5, 64, 32, 2, 2) for epoch, step in [(1, 1), (3, 5)]], [0.02, 0.05]
    )
    assert f.calculate_conv_output_size(224, 224) == 256 * 6 * 6


def residual_block(x, weights, stride, sizes):
    """`sizes` are those of the filters. The first 3x3 convolution has the stride, as does a shortcut's."""

    def stage(x, at, size, stride):
        W, gamma, beta = weights[3 * at : 3 * at + 3]
        return formulas.batch_norm(
            formulas.convolve(x, W, 0 * beta, (size,) * 2, (stride,) * 2, (size // 2,) * 2), gamma, beta
        )

    y = x
    for at, size in enumerate(sizes):
        y = stage(np.maximum(y, 0) if at else y, at, size, stride if at == sizes.index(3) else 1)
    return np.maximum(y + (stage(x, len(sizes), 1, stride) if len(weights) > 3 * len(sizes) else x), 0)


BLOCKS = {"basic": (3, 3), "bottleneck": (1, 3, 1)}


def narrow_block(kind, channels, base, stride):
    made = [base, base, 4 * base][: len(BLOCKS[kind])]
    shapes = [(out, given * size**2) for out, given, size in zip(made, [channels, *made], BLOCKS[kind], strict=False)]
    shapes += [(made[-1], channels)] * (stride > 1 or channels != made[-1])
    weights = normal(
        *(shape for rows, cols in shapes for shape in [(rows, cols), (rows, 1), (rows, 1)]), seed=channels + stride
    )
    return weights, [np.ones((rows, 1)) for rows, _ in shapes for _ in range(2)], made[-1]


@pytest.mark.parametrize("kind", BLOCKS)
def test_a_layer_of_resnet_blocks(kind):
    f, [X] = network("resnet"), normal((2, 3 * 4 * 3))
    first, running, channels = narrow_block(kind, 3, 2, 2)
    second, running_too, _ = narrow_block(kind, channels, 2, 1)
    out, _, _, _, cache, moments = f.reslayer_forward(
        X, 4, 3, kind, 2, 2, 2, 3, 2, [first, second], "train", [running, running_too]
    )

    def formula(X, *weights):
        x = residual_block(X.reshape(2, 3, 4, 3), weights[: len(first)], 2, BLOCKS[kind])
        return residual_block(x, weights[len(first) :], 1, BLOCKS[kind])

    close(out, formula(X, *first, *second), 1e-9)
    dX, gradients = f.reslayer_backward(out, cache, kind, 2, 2, 2, 3, 2, [first, second], moments)
    check_slopes(
        lambda *a: np.sum(formula(*a) ** 2) / 2, [X, *first, *second], [dX, *gradients[0], *gradients[1]], most_cells=1
    )


def test_resnet18_descends_by_the_square_of_its_gradient():
    """The update is that of resnet_util."""
    script = """
    source("nn/networks/resnet18.dml") as net
    [model, running] = net::init(3, 1)
    [before, unused, cache, moments] = net::forward(X, 8, 8, model, "train", running)
    [dX, gradients] = net::backward(before, cache, model, moments)
    model = net::update_params_with_sgd(model, gradients, 1e-12)
    [after, unused, cache, moments] = net::forward(X, 8, 8, model, "train", running)
    """
    found = dmlrun.run(script, {"X": normal((4, 3 * 64))[0]}, ["before", "after", "gradients"])
    fallen = np.sum(found["before"] ** 2 - found["after"] ** 2) / 2
    assert fallen == pytest.approx(
        1e-12 * sum(np.vdot(each, each) for each in map(dense, leaves(found["gradients"]))), rel=1e-3
    )


def leaves(nested):
    return [leaf for item in nested for leaf in leaves(item)] if isinstance(nested, list) else [nested]


@pytest.mark.parametrize(
    ("name", "blocks", "parameters"),
    [
        ("resnet18", [2, 2, 2, 2], 11_689_512),
        ("resnet34", [3, 4, 6, 3], 21_797_672),
        ("resnet50", [3, 4, 6, 3], 25_557_032),
        ("resnet101", [3, 4, 23, 3], 44_549_160),
        ("resnet152", [3, 8, 36, 3], 60_192_808),
    ],
)
def test_a_resnet_has_its_published_size(name, blocks, parameters):
    state = network(name).init_sgd_momentum_optim_params(1000)
    assert [len(each) for each in state[3:7]] == blocks
    assert sum(np.prod(each.shape) for each in leaves(state)) == parameters
