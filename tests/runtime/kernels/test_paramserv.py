"""paramserv against SystemDS's models and against the same training in NumPy."""

import _thread
import threading
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core import rates
from dmlrun_runtime.core.errors import ArgumentError, BoundsError, KindError, LimitError, ShapeError, UndefinedError
from dmlrun_runtime.kernels.control import variables
from tests.support import assert_same, printed

FUNCTIONS = Path(__file__).with_name("regression.dml").read_text(encoding="utf-8")
DEFAULTS = {
    "model": "list(matrix(0, 2, 1), matrix(0, 1, 1))", "features": "X", "labels": "y", "upd": "'gradients'",
    "agg": "'descend'", "utype": "'BSP'", "freq": "'BATCH'", "epochs": "2", "batchsize": "4", "k": "3",
    "hyperparams": "list(rate=0.1)",
}  # fmt: skip
UPDATE = "function(List[Unknown] model, Matrix[Double] features, Matrix[Double] labels) return (List[Unknown] g)"


def script_for(*changes, rows=30):
    arguments = DEFAULTS | dict(change.split("=", 1) for change in changes)
    call = ", ".join(f"{name}={value}" for name, value in arguments.items())
    return f"{FUNCTIONS}[X, y] = data({rows})\nmodel = paramserv({call})\n"


def trained(*changes, rows=30, **options):
    return np.vstack(dmlrun.run(script_for(*changes, rows=rows), {}, ["model"], **options)["model"]).ravel()


@pytest.fixture(params=[0, 3600], ids=["threads", "inline"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(rates, "THREADED_STEP", request.param)


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("dmlrun-worker")]


@pytest.mark.parametrize(
    ("changes", "recorded"),
    [
        ((), [1.28057092207128, -0.6791361714517, 0.42957875502316]),
        (("scheme='DISJOINT_ROUND_ROBIN'",), [1.27709940573837, -0.66455939404316, 0.46048404679165]),
        (("modelAvg=TRUE",), [0.54797713029032, -0.29913005133644, 0.23079678899192]),
        (("freq='EPOCH'",), [1.39372130570296, -0.74243191448134, 0.47675336472495]),
        (("freq='EPOCH'", "modelAvg=TRUE"), [0.55417007856257, -0.30172552262071, 0.23103753660537]),
    ],
)
def test_models_recorded_from_systemds(changes, recorded, either_way):
    assert_same(trained(*changes), np.array(recorded))


def in_numpy(rows, shares, batches_a_turn):
    numbers = np.arange(1, rows + 1)
    x = np.column_stack([np.sin(numbers), np.cos(numbers * 3), np.ones(rows)])
    y, model = x @ [2, -1, 0.5], np.zeros(3)
    for _ in range(2):
        for first in range(0, max(map(len, shares)), 4 * batches_a_turn):
            moves = []
            for share in shares:
                own, turn = model, share[first : first + 4 * batches_a_turn]
                for batch in (turn[at : at + 4] for at in range(0, len(turn), 4)):
                    own = own - 0.1 * x[batch].T @ (x[batch] @ own - y[batch]) / len(batch)
                moves.append(own - model)
            model = model + sum(moves)
    return model


@pytest.mark.parametrize(
    ("rows", "changes", "shares", "batches_a_turn"),
    [
        (30, ("freq='NBATCHES'", "nbatches=2"), [range(10), range(10, 20), range(20, 30)], 2),
        (25, (), [range(9), range(9, 18), range(18, 25)], 1),
        (7, (), [range(3), range(3, 6), range(6, 7)], 1),
        (2, ("k=8", "scheme='DISJOINT_ROUND_ROBIN'"), [range(1), range(1, 2)], 1),
        (30, ("k=1", "utype='ASP'"), [range(30)], 1),
        (30, ("k=2", "utype='SBP'", "num_backup_workers=0"), [range(15), range(15, 30)], 1),
    ],
)
def test_models_from_numpy(rows, changes, shares, batches_a_turn, either_way):
    assert_same(trained(*changes, rows=rows), in_numpy(rows, shares, batches_a_turn))


@pytest.mark.parametrize("utype", ["ASP", "SBP"])
@pytest.mark.parametrize("freq", ["BATCH", "EPOCH"])
def test_workers_out_of_step_converge(utype, freq, either_way):
    found = trained(f"utype='{utype}'", f"freq='{freq}'", "epochs=80", rows=25)
    assert_same(found, np.array([2, -1, 0.5]), tolerance=1e-3)


@pytest.mark.parametrize("store", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("utype", ["ASP", "BSP"])
@pytest.mark.parametrize(
    ("scheme", "visits"),
    [("DISJOINT_CONTIGUOUS", 2), ("DISJOINT_ROUND_ROBIN", 2), ("DISJOINT_RANDOM", 2), ("OVERLAP_RESHUFFLE", 6)],
)
def test_every_row_comes_with_its_label_in_every_epoch(scheme, visits, utype, store):
    script = f"count = {UPDATE} {{ g = list(t(labels) %*% features) }}\n" + script_for(
        "model=list(matrix(0, 1, 13))", "features=I", "labels=seq(1, 13)", "upd='count'", "agg='add'",
        f"scheme='{scheme}'", f"utype='{utype}'", "batchsize=2",
    )  # fmt: skip
    script += """add = function(List[Unknown] model, List[Unknown] gradients) return (List[Unknown] m) {
        m = list(as.matrix(model[1]) + as.matrix(gradients[1])) }"""
    found = dmlrun.run(script, {"I": store(np.eye(13))}, ["model"])["model"]
    assert_same(found, [visits * np.arange(1.0, 14)[None]])


@pytest.mark.parametrize("scheme", ["scheme='DISJOINT_RANDOM'", "scheme='OVERLAP_RESHUFFLE'"])
def test_seeds_fix_the_random_schemes(scheme):
    assert_same(trained(scheme, "seed=1"), trained(scheme, "seed=1"), tolerance=0)
    assert_same(trained(scheme, seed=1), trained(scheme, seed=1), tolerance=0)
    assert (trained(scheme, "seed=1") != trained(scheme, "seed=2")).all()


@pytest.mark.parametrize("utype", ["ASP", "BSP"])
def test_validation_follows_each_epoch(utype):
    script = """
        check = function(Matrix[Double] val_features, Matrix[Double] val_labels, List[Unknown] model,
          List[Unknown] hyperparams) return (Double loss, Double accuracy) {
          loss = sum((val_features %*% as.matrix(model[1]) + as.matrix(model[2]) - val_labels) ^ 2)
          accuracy = 0; print(loss) }
    """ + script_for("val='check'", "val_features=X", "val_labels=y", "epochs=3", f"utype='{utype}'")
    first, second, third = map(float, printed(script).split())
    assert first > second > third


def test_workers_run_at_the_same_time(monkeypatch):
    meeting = threading.Barrier(3, timeout=20)
    monkeypatch.setattr(variables, "time", lambda: meeting.wait())
    script = f"meet = {UPDATE} {{ g = list(matrix(time(), 2, 1), matrix(0, 1, 1)) }}\n"
    model = dmlrun.run(script + script_for("upd='meet'", "epochs=1", "batchsize=10"), {}, ["model"])["model"]
    assert_same(model[0], np.full((2, 1), -0.1 * (0 + 1 + 2)))


@pytest.mark.parametrize("utype", ["ASP", "BSP"])
def test_an_error_stops_the_others_and_keeps_its_place(utype):
    script = f"""fail = {UPDATE} {{ while (nrow(features) > 1) {{ }}
g = list(features[99, ]) }}\n""" + script_for("upd='fail'", f"utype='{utype}'", rows=7)
    with pytest.raises(BoundsError) as caught:
        dmlrun.run(script)
    assert caught.value.place.line == 2
    assert [(call.function, call.place.line) for call in caught.value.calls] == [("fail", script.count("\n"))]


def test_ctrl_c_stops_every_worker(monkeypatch):
    def interrupt():
        if meeting.wait() == 0:
            _thread.interrupt_main()  # which, like a signal at a bad moment, ends no wait
        return 1

    meeting = threading.Barrier(3, timeout=20)
    monkeypatch.setattr(variables, "time", interrupt)
    script = f"spin = {UPDATE} {{ t = time(); while (t > 0) {{ }}; g = list() }}\n" + script_for("upd='spin'")
    with pytest.raises(KeyboardInterrupt):
        dmlrun.run(script)


@pytest.mark.parametrize(
    ("changes", "error", "text"),
    [
        (("epochs=0",), ArgumentError, "epochs to be at least 1"),
        (("k=100000",), LimitError, "at most"),
        (("freq='batch'",), ArgumentError, "did you mean BATCH"),
        (("labels=y[1:5]",), ShapeError, "30x2 features and 5x1 labels"),
        (("upd='gradient'",), UndefinedError, "did you mean gradients"),
        (("upd='descend'",), ArgumentError, "no parameter features"),
        (("utype='ASP'", "modelAvg=TRUE"), ArgumentError, "cannot average"),
        (("utype='SBP'", "k=1"), ArgumentError, "1 backup workers among 1"),
        (("model=X",), KindError, "expected a list"),
        (("upd='ragged'",), ShapeError, "cannot add a 3x2 matrix to a 1x2 matrix"),
    ],
)
def test_mistakes(changes, error, text):
    script = f"ragged = {UPDATE} {{ g = list(features) }}\n"
    with pytest.raises(error, match=text):
        dmlrun.run(script + script_for(*changes, rows=7 if "ragged" in changes[0] else 30))
