"""Neural networks. The peer has the same layers, batches and epochs, and never stops early."""

import warnings

import numpy as np
from sklearn import exceptions, neural_network, preprocessing

from benchmarks.library.cases import case, classes


def fitted(kind, X, y, epochs, **settings):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", exceptions.ConvergenceWarning)
        return kind(max_iter=epochs, n_iter_no_change=epochs, shuffle=False, **settings).fit(X, y)


def classifier(X, y, epochs):
    return fitted(neural_network.MLPClassifier, X, y, epochs, hidden_layer_sizes=128, batch_size=min(64, len(X)))


@case("ffTrain", large=100_000)
def ffTrain(rows, random):
    X = random.normal(size=(rows, 50))
    y, epochs = classes(X, 2, 1, random) - 1, 20 if rows < 10_000 else 2
    arguments = {"X": X, "Y": y, "epochs": epochs, "out_activation": "sigmoid", "loss_fcn": "log_loss", "seed": 1}
    return arguments, lambda: classifier(X, y, epochs)


@case("ffPredict", large=500_000)
def ffPredict(rows, random):
    X = random.normal(size=(rows, 50))
    peer = classifier(X[:500], classes(X[:500], 3, 1, random), 1)
    (W1, W2), (b1, b2) = peer.coefs_, peer.intercepts_
    model = {"W1": W1, "b1": b1[np.newaxis], "W2": W2, "b2": b2[np.newaxis], "activation": "softmax"}
    return {"model": model, "X": X}, lambda: peer.predict_proba(X)


@case("autoencoder_2layer", large=100_000)
def autoencoder_2layer(rows, random):
    X = random.normal(size=(rows, 5)) @ random.normal(size=(5, 50))
    settings = {"hidden_layer_sizes": (32, 5, 32), "activation": "tanh", "solver": "sgd", "batch_size": 256}

    def peer():
        Z = preprocessing.scale(X)
        return fitted(neural_network.MLPRegressor, Z, Z, 3, nesterovs_momentum=False, **settings)

    return {"X": X, "num_hidden1": 32, "num_hidden2": 5, "max_epochs": 3}, peer
