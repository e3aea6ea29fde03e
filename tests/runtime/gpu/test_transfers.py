"""What crosses between the host and the device arrives whole, and crosses no more often than pays."""

import numpy as np
import pytest

from dmlrun_runtime.jit.loop import JitPolicy
from tests.runtime.gpu.support import ON_DEVICE, on_double, same_on_both

X = np.random.default_rng(1).random((6000, 40))


@pytest.mark.parametrize("dtype", [np.float64, np.int32])
@pytest.mark.parametrize("order", "CF")
def test_a_large_array_crosses_in_pieces(order, dtype, monkeypatch):
    from dmlrun_runtime.gpu import transfers

    if not ON_DEVICE:
        monkeypatch.setattr(transfers, "STAGED_FROM", 1000)
        monkeypatch.setattr(transfers, "BUFFER", 4096)
    x = np.arange((5 * transfers.BUFFER // 28 + 1) * 7, dtype=dtype).reshape(-1, 7).copy(order)
    sent = transfers.upload(x, dtype)
    assert (sent.get() == x).all() and (transfers.download(sent) == x).all()
    assert (transfers.download(sent[1:, 2:]) == x[1:, 2:]).all()


@on_double
def test_a_matrix_crosses_whole_once_its_batches_have_taken_as_long(device, monkeypatch):
    from dmlrun_runtime.gpu import costs

    monkeypatch.setattr(costs, "gain", lambda work: 1.0)
    script = "R = 0; for (epoch in 1:4) for (i in 1:12) R = R + sum(X[i * 500 - 499:i * 500,] * epoch)"
    same_on_both(script, {"X": X}, gpu=True)
    assert X.nbytes < device.uploaded < 2 * X.nbytes


def test_a_batch_of_a_matrix_that_has_crossed_is_not_written_to(monkeypatch):
    from dmlrun_runtime.gpu import costs

    monkeypatch.setattr(costs, "gain", lambda work: 1.0)
    script = """
    Y = lower.tri(target=X, values=TRUE); R = sum(Y * 2)
    for (i in 1:4) { B = t(Y[i:i + 9,]); B[1,1] = 50; R = R + sum(B * Y[1,1]) + sum(Y + i); Y[i,1] = R / 1e4 }
    """
    same_on_both(script, {"X": X.reshape(-1)[: 90 * 90].reshape(90, 90)}, gpu=True)


@on_double
def test_a_matrix_comes_home_once_its_rows_have_taken_as_long(device):
    script = "X = rand(rows=6000, cols=40, seed=1); R = X[1,]; for (i in 2:300) R = cummax(R + X[i,]) / 2"
    same_on_both(script, gpu=True)
    assert X.nbytes < device.downloaded < 1.1 * X.nbytes and device.waits < 30


@pytest.mark.parametrize("update", ["", "X[i,1] = R"])
def test_a_loop_over_cells_compiles_though_its_matrix_was_made_on_the_device(update, ran, monkeypatch):
    from dmlrun.execution.loops import hot

    monkeypatch.setattr(JitPolicy, "mode", "auto")
    monkeypatch.setattr(hot, "_COMPILING", 2_000_000)
    script = f"""
    X = rand(rows=30000, cols=10, seed=1); Y = X; R = 0
    for (i in 1:30000) {{ R = R / 2 + as.scalar(X[i,2]); {update} }}
    s = sum(X * Y)
    """
    same_on_both(script, outputs=["R", "s"], gpu=True)
    assert "rand" in ran.gpu and len(ran.gpu + ran.cpu) < 10_000
