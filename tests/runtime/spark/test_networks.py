"""Networks and layers give on Spark what they give here."""

import numpy as np

import dmlrun
from tests.runtime.spark.support import same_on_spark
from tests.support import ON_SPARK, assert_same

pytestmark = ON_SPARK

SCRIPT = """
source("nn/layers/multi_attention.dml") as attention
source("nn/layers/softmax2d.dml") as softmax2d
X = X + 0.5
A = ffPredict(ffTrain(X=X, Y=X[, 1] > 0, out_activation="sigmoid", loss_fcn="log_loss", epochs=1, seed=1), X)
B = softmax2d::forward(X, 4)
[C, weights, mask] = attention::forward(X, X, X, 2, 4, 2, 0)
[W1, b1, W2, b2, W3, b3, W4, b4, D] = autoencoder_2layer(X, 3, 2, 1)
"""


def test_the_answers_are_the_same():
    inputs = {"X": np.random.default_rng(0).normal(size=(40, 16))}
    assert_same(
        dmlrun.run(SCRIPT, inputs, [*"ABCD"], seed=1, exec="spark"), dmlrun.run(SCRIPT, inputs, [*"ABCD"], seed=1)
    )


def test_attention_leaves_its_rows_on_spark(tiny):
    script = """
    source("nn/layers/attention.dml") as attention
    X = X + 0.5
    R = sum(attention::forward(X, X, X, 4, X))
    """
    same_on_spark(script, {"X": np.random.default_rng(0).normal(size=(12, 16))})


def test_the_gradients_of_convolution_and_pooling(tiny):
    script = """
    source("nn/layers/conv2d.dml") as conv
    source("nn/layers/max_pool2d.dml") as pool
    X = X + 0.5
    [dX, dW, db] = conv::backward(X[, 1:9], 3, 3, X, matrix("1 2 3 4", 1, 4), as.matrix(0), 1, 4, 4, 2, 2, 1, 1, 0, 0)
    R = sum(dX * pool::backward(X[, 1:4], 2, 2, X, 1, 4, 4, 2, 2, 2, 2, 0, 0)) + sum(dW^2)
    """
    inputs = {"X": np.random.default_rng(0).normal(size=(12, 16))}
    assert_same(dmlrun.run(script, inputs, ["R"], exec="spark"), dmlrun.run(script, inputs, ["R"]))
