"""paramserv on rows that stay at their sites."""

from pathlib import Path

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.kernels.paramserv.balancing import TrainingOptions
from tests.runtime.sites.support import call, opening
from tests.support import assert_same

NETWORK = Path(__file__).with_name("network.dml").read_text(encoding="utf-8")
RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(60, 4))
Y = np.eye(3)[(X @ RANDOM.normal(size=(4, 3))).argmax(axis=1)]
DEFAULTS = {
    "model": "initial(4, 3)", "features": "X", "labels": "Y", "upd": "'gradients'", "agg": "'descend'",
    "utype": "'BSP'", "freq": "'BATCH'", "epochs": "2", "batchsize": "12", "k": "2", "hyperparams": "list(rate=0.2)",
}  # fmt: skip
# The model counts how often each row was used, as the features are an identity matrix.
COUNTING = """
count = function(List[Unknown] model, Matrix[Double] features, Matrix[Double] labels) return (List[Unknown] g) {
  g = list(colSums(features))
}
add = function(List[Unknown] model, List[Unknown] gradients) return (List[Unknown] m) {
  m = list(as.matrix(model[1]) + as.matrix(gradients[1]))
}
"""


def training(*changes):
    arguments = DEFAULTS | dict(change.split("=", 1) for change in changes)
    return f"\nmodel = paramserv({', '.join(f'{name}={value}' for name, value in arguments.items())})\n"


def halves(sites, **data):
    """The shares that two local workers have."""

    def federating(x):
        spans = (0, 30), (30, 60)
        return call([(s.hold(x[slice(*rows)]), rows, (0, x.shape[1])) for s, rows in zip(sites, spans, strict=True)])

    return "".join(f"{name} = {federating(x)}; " for name, x in data.items())


@pytest.mark.parametrize(
    "changes",
    [
        (),
        ("freq='EPOCH'", "mode='LOCAL'"),
        ("freq='NBATCHES'", "nbatches=2", "modelAvg=TRUE", "weighting=TRUE"),
        ("val='validate'", "val_features=X", "val_labels=Y"),
    ],
)
def test_a_network_gives_the_local_model(guarded, changes, capsys):
    want = dmlrun.run(NETWORK + training(*changes), {"X": X, "Y": Y}, ["model"]), capsys.readouterr().out
    got = dmlrun.run(NETWORK + halves(guarded, X=X, Y=Y) + training(*changes), {}, ["model"]), capsys.readouterr().out
    assert_same(got[0], want[0])
    assert got[1] == want[1]


@pytest.mark.parametrize("held", ["X", "Y"])
def test_local_labels_or_features_go_to_the_sites(sharing, held):
    data = {"X": X, "Y": Y}
    want = dmlrun.run(NETWORK + training(), data, ["model"])
    script = NETWORK + halves(sharing, **{held: data.pop(held)}) + training("mode='FEDERATED'")
    assert_same(dmlrun.run(script, data, ["model"]), want)


def uses(sites, *changes):
    """Gives how often two epochs use each row of a site with 8 rows, and of one with 12."""
    fixed = "model=list(matrix(0, 1, 20))", "upd='count'", "agg='add'", "labels=X", "batchsize=4", "seed=5"
    script = COUNTING + opening(sites, X=np.eye(20)) + training(*fixed, *changes)
    return np.split(dmlrun.run(script, {}, ["model"])["model"][0].ravel(), [8])


@pytest.mark.parametrize("utype", ["BSP", "ASP"])
@pytest.mark.parametrize(
    ("changes", "first", "second"),
    [
        (("scheme='KEEP_DATA_ON_WORKER'",), [2] * 8, [2] * 12),
        (("weighting=TRUE",), [1.6] * 8, [2.4] * 12),
        (("runtime_balancing='BASELINE'",), [2] * 8, [2] * 8 + [0] * 4),
        (("runtime_balancing='CYCLE_MIN'",), [2] * 8, [2] * 4 + [1] * 8),
        (("runtime_balancing='CYCLE_MAX'", "freq='NBATCHES'", "nbatches=2"), [3] * 8, [2] * 12),
        (("runtime_balancing='CYCLE_AVG'", "batchsize=2", "freq='EPOCH'"), [3] * 4 + [2] * 4, [2] * 8 + [1] * 4),
        (("runtime_balancing='SCALE_BATCH'", "batchsize=5"), [2] * 8, [2] * 12),
    ],
)
def test_balancing_decides_which_rows_an_epoch_has(sharing, utype, changes, first, second):
    assert_same(uses(sharing, f"utype='{utype}'", *changes), [np.array(first, float), np.array(second, float)])


@pytest.mark.parametrize(
    ("scheme", "first", "second"),
    [
        ("SHUFFLE", [2] * 8, [2] * 12),
        ("REPLICATE_TO_MAX", [2] * 4 + [4] * 4, [2] * 12),
        ("SUBSAMPLE_TO_MIN", [2] * 8, [0] * 4 + [2] * 8),
        ("BALANCE_TO_AVG", [2] * 6 + [4] * 2, [0] * 2 + [2] * 10),
    ],
)
def test_a_scheme_repeats_or_drops_a_sites_own_rows(guarded, scheme, first, second):
    assert [sorted(each) for each in uses(guarded, f"scheme='{scheme}'")] == [first, second]


def test_scaled_batches_make_equal_epochs():
    options = TrainingOptions("", "", 1, "BATCH", 10, 1, "SHUFFLE", "SCALE_BATCH", False)
    small, large = (options.schedule([20, 60], at, 1) for at in (0, 1))
    assert [[*map(len, each.batches)] for each in (small, large)] == [[5] * 4, [15] * 4]
    assert sorted(order := np.concatenate(small.batches).tolist()) == [*range(20)] != order


def test_weighted_models_stay_a_mean(sharing):
    """The larger site has the last round to itself."""
    first, second = uses(sharing, "modelAvg=TRUE", "weighting=TRUE", "epochs=1")
    assert_same([first, second], [np.full(8, 0.4), np.array([0.6] * 8 + [1] * 4)])


def test_a_backup_site_is_left_out_of_each_round(sharing):
    assert np.concatenate(uses(sharing, "utype='SBP'", "runtime_balancing='CYCLE_MIN'")).sum() == 16


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("he=TRUE", "no homomorphic encryption"),
        ("scheme='DISJOINT_RANDOM'", "would move rows between sites"),
        ("scheme='SHUFLE'", "did you mean SHUFFLE"),
        ("runtime_balancing='FAIR'", "no runtime_balancing 'FAIR'"),
        ("labels=Y[1:59, ]", "a label for each"),
        ("labels=rev(Y)", "this needs its rows"),
        ("features=cbind(X, rev(X))", "columns are split among sites"),
        ("batchsize=1", "would reveal single rows"),
        ("batchsize=29", "would reveal single rows"),
    ],
)
def test_what_cannot_be_honoured_is_refused(guarded, change, problem):
    with pytest.raises(dmlrun.DMLError, match=problem):
        dmlrun.run(NETWORK + halves(guarded, X=X, Y=Y) + training(change), {}, ["model"])


def test_the_update_function_of_a_query_runs_here(guarded, tmp_path):
    """So what it prints and writes stays with the coordinator, and it gets no rows that a script could not."""
    body = "print('here'); write(colSums(features), $1); g = list(features)"
    script = COUNTING.replace("g = list(colSums(features))", body) + halves(guarded, X=X, Y=Y)
    with pytest.raises(dmlrun.DMLError, match="this needs its rows"):
        dmlrun.run(script + training("model=list(1)", "upd='count'", "agg='add'"), args=[tmp_path / "sums.csv"])
    assert (tmp_path / "sums.csv").is_file()
