"""The neural workloads as a practised PyTorch user would write them, in float64. Each gives a function and its data."""

import torch
from torch.nn import functional

torch.set_default_dtype(torch.float64)
torch.manual_seed(1)


def uniform(bound, *shape):
    return torch.empty(shape).uniform_(-bound, bound)


def convolution():
    def run(X, F):
        total = 0.0
        for _ in range(20):
            P = functional.max_pool2d(functional.conv2d(X, F, padding=1).relu_(), 2)
            dX, dF = torch.autograd.grad(P, (X, F), P)
            F, total = (F - 1e-6 * dF).detach().requires_grad_(), total + dX.square().mean().item()
        return total

    return run, (uniform(1, 64, 16, 28, 28).requires_grad_(), uniform(0.1, 32, 16, 3, 3).requires_grad_())


def perceptron():
    def run(X, labels, W1, W2):
        W1, W2, b1 = weights = [w.clone().requires_grad_() for w in (W1, W2, torch.zeros(256))]
        for _ in range(3):
            for batch, wanted in zip(X.split(128), labels.split(128), strict=True):
                loss = functional.cross_entropy(torch.addmm(b1, batch, W1).relu_() @ W2, wanted)
                for w, dw in zip(weights, torch.autograd.grad(loss, weights), strict=True):
                    w.data.sub_(dw, alpha=0.01)
        return W1.square().sum().item()

    X = torch.rand(25_600, 784)
    return run, (X, X[:, :10].argmax(1), uniform(0.05, 784, 256), uniform(0.05, 256, 10))
