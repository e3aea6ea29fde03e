"""Networks and lists of files at sites that run only the scripts which their owners allow."""

import re
from contextlib import ExitStack

import numpy as np
import pytest

import dmlrun
from dmlrun.cli.site.approval.preview import described
from dmlrun_runtime.kernels.paramserv import server
from dmlrun_runtime.sites.twins import training as twin
from tests.runtime.sites.support import ChangingSite, Site, call
from tests.runtime.sites.test_listed_parts import BY_ROWS, STAGGERED, with_gaps
from tests.runtime.sites.test_paramserv import COUNTING, NETWORK, X, Y, halves, training
from tests.support import assert_same

PLAIN = """
model = initial(4, 3)
for (epoch in 1:3) model = descend(model, gradients(model, X, Y), list(rate=0.2))
"""
COUNTED = "model=list(matrix(0, 1, 4))", "upd='count'", "agg='add'"


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("site") for _ in range(2)]
    with ChangingSite(folders[0], False) as first, ChangingSite(folders[1], False) as second:
        yield first, second


def allowed(sites, script):
    for site in sites:
        site.allow(script)
    return script


def run(script, **inputs):
    return dmlrun.run(script, inputs, ["model"], seed=1)["model"]


def test_site_processes_train_a_network_both_ways(tmp_path):
    """The owners do not know yet which ports they will get, and a site need not know its own address."""
    spans = (0, 30), (30, 60)
    opening = "".join(
        f"{name} = {call([(f'site{at}/{name}.npy', rows, (0, x.shape[1])) for at, rows in enumerate(spans)])}\n"
        for name, x in {"X": X, "Y": Y}.items()
    )
    bodies = {"server": training("freq='NBATCHES'", "nbatches=2"), "plain": PLAIN}
    for name, body in bodies.items():
        (tmp_path / f"{name}.dml").write_text(NETWORK + opening + body)
    with ExitStack() as stack:
        scripts = [tmp_path / f"{name}.dml" for name in bodies]
        sites = [stack.enter_context(Site(tmp_path / str(at), "--allow", *scripts)) for at in (0, 1)]
        for at, site in enumerate(sites):
            np.save(site.root / "X.npy", X[slice(*spans[at])])
            np.save(site.root / "Y.npy", Y[slice(*spans[at])])
            opening = opening.replace(f"site{at}/", f"{site.address}/")
        assert_same(run(NETWORK + opening + bodies["server"]), run(NETWORK + bodies["server"], X=X, Y=Y))
        log = sites[0].log[: sites[0].wait_for("has gone").start()]
        assert re.findall(r"took (.*) of paramserv at .*server.dml", log) == [
            f"a list of 4x5, 1x5, 5x3, 1x3 for turn {turn}" for turn in (1, 2, 3, 4)
        ]
        assert log.count(" took ") == 4
        assert_same(run(NETWORK + opening + PLAIN), run(NETWORK + PLAIN, X=X, Y=Y))


@pytest.mark.parametrize(
    "changes",
    [
        ("freq='EPOCH'", "batchsize=29"),
        ("modelAvg=TRUE", "hyperparams=list(rate=0.1, unused=seq(1, 3))"),
        ("val='validate'", "val_features=X", "val_labels=Y"),
        ("features=(X - colMeans(X)) / colSds(X)", "labels=table(seq(1, 60), rowIndexMax(Y), 60, 3)"),
    ],
)
def test_the_model_is_the_local_one(sites, changes, capsys):
    want = run(NETWORK + training(*changes), X=X, Y=Y), capsys.readouterr().out
    assert_same(run(allowed(sites, NETWORK + halves(sites, X=X, Y=Y) + training(*changes))), want[0])
    assert capsys.readouterr().out == want[1]


def test_a_site_runs_what_no_twin_could(sites):
    """Its random numbers are those of a local worker, and it has the hyperparameters' matrices."""
    body = """kept = rand(rows=nrow(features), cols=4) > 0.5
    g = list(colSums(cumsum(order(target=features * kept, by=1)) * labels) * as.matrix(hyperparams["scale"]))"""
    functions = COUNTING.replace("g = list(colSums(features))", body).replace(
        "labels)", "labels, List[Unknown] hyperparams)", 1
    )
    script = training(*COUNTED, "labels=seq(1, 60)", "hyperparams=list(scale=S)")
    scale = np.array([[1.0, 2, 3, 4]])
    assert_same(
        run(allowed(sites, functions + halves(sites, X=X) + script), S=scale), run(functions + script, X=X, S=scale)
    )


@pytest.mark.parametrize(
    "changes",
    [
        ("scheme='SHUFFLE'", "runtime_balancing='CYCLE_MAX'", "weighting=TRUE"),
        ("scheme='BALANCE_TO_AVG'", "seed=3", "utype='ASP'", "freq='EPOCH'"),
    ],
)
def test_a_site_has_the_schedule_of_the_queries(sites, guarded, changes):
    def script(sites):
        parts = [(sites[0].hold(X[:20]), (0, 20), (0, 4)), (sites[1].hold(X[20:]), (20, 60), (0, 4))]
        return f"{COUNTING}X = {call(parts)}" + training(*COUNTED, "labels=X", *changes)

    assert_same(run(allowed(sites, script(sites))), run(script(guarded)))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("colSums(features)", "features[1, ]", r"no allowed script has this count\(\)"),
        ("batchsize=12", "batchsize=2", "another value for `batchsize`"),
        ("epochs=2", "epochs=9", "another value for `epochs`"),
        ("rate=0.2", "rate=9", "another value for `hyperparams`"),
        ("rate=0.2", "other=0.2", "another value for `hyperparams`"),
        ("matrix(0, 1, 4)", "matrix(0, 12, 4)", "another value for `model`"),
        ("features=X", "features=Y", "another value for `features`"),
    ],
)
def test_another_training_is_refused(sites, old, new, problem):
    script = allowed(sites, COUNTING + halves(sites, X=X, Y=Y) + training(*COUNTED))
    with pytest.raises(dmlrun.DMLError, match=problem):
        run(script.replace(old, new))


def test_of_two_allowed_scripts_the_coordinators_runs(sites):
    script = COUNTING + halves(sites, X=X, Y=Y) + training(*COUNTED)
    doubled = script.replace("colSums(features)", "2 * colSums(features)")
    for site in sites:
        site._scripts[:] = [site.allow(script), site.allow(doubled)]
    assert_same([run(script)[0], run(doubled)[0]], [2 * X.sum(0, keepdims=True), 4 * X.sum(0, keepdims=True)])


@pytest.mark.parametrize("change", ["repeated", "further"])
def test_a_changed_client_gets_no_other_turns(sites, monkeypatch, change):
    if change == "repeated":
        taking = twin._RemoteWorker.take_turn
        monkeypatch.setattr(twin._RemoteWorker, "take_turn", lambda worker, _, model: taking(worker, 0, model))
    else:
        serving = server.synchronous
        monkeypatch.setattr(server, "synchronous", lambda *given: serving(*given[:-1], given[-1] + 1))
    with pytest.raises(dmlrun.DMLError, match="no such turn"):
        run(allowed(sites, COUNTING + halves(sites, X=X, Y=Y) + training(*COUNTED)))


@pytest.mark.parametrize(
    ("body", "changes", "problem"),
    [
        ("", ("batchsize=1", "freq='EPOCH'"), "would reveal single rows"),
        ("", ("batchsize=29",), "would reveal single rows"),
        ("g = list(features)", (), "only gradients or a model may leave"),
        ("g = list(features[1, ], features[2, ])", (), "only gradients or a model may leave"),
        ("g = list(toString(features))", (), "only gradients or a model may leave"),
        ("stop(toString(features))", (), "paramserv failed on its rows"),
    ],
)
def test_rows_stay_even_if_the_script_is_allowed(sites, body, changes, problem):
    functions = COUNTING.replace("colSums(features))", f"colSums(features)); {body}")
    with pytest.raises(dmlrun.DMLError, match=problem):
        run(allowed(sites, functions + halves(sites, X=X, Y=Y) + training(*COUNTED, *changes)))


@pytest.mark.parametrize("body", ["write(features, 'x')", "print(sum(read('x')))", "print(sum(eval('f', features)))"])
def test_a_function_with_effects_cannot_be_allowed(sites, body):
    helper = f"f = function(Matrix[Double] features) {{ while (FALSE) {{}}; {body} }}"
    functions = helper + COUNTING.replace("g = list", "f(features); g = list")
    with pytest.raises(dmlrun.DMLError, match=r"a site would run count\(\), so it may only compute"):
        sites[0].allow(functions + halves(sites, X=X, Y=Y) + training(*COUNTED))


def test_the_preview_says_what_leaves(sites):
    text = described(sites[0].allow(NETWORK + halves(sites, X=X, Y=Y) + training()))
    assert "gradients from gradients() and descend(), which the site runs, in the sizes 4x5, 1x5, 5x3, 1x3" in text
    assert "after each batch for 2 epochs, with 12 rows to a batch; it trains at most once" in text
    assert "the model for each turn" in text
    assert "rows themselves" not in text


@pytest.mark.parametrize("parts", [BY_ROWS, STAGGERED])
def test_a_list_of_files_with_gaps_is_allowed_by_the_owners_copy(sites, tmp_path, parts):
    federating, cells = with_gaps(sites, parts)
    writing = allowed(sites, f'write({federating}, "{tmp_path}/x", format="federated")')
    assert "rows themselves" not in described(sites[0].allow(writing))
    dmlrun.run(writing)
    (tmp_path / "x.mtd").unlink()
    reading = allowed(sites, f'model = colMeans(read("{tmp_path}/x", format="federated", rows=50) + 1)')
    assert_same(run(reading), cells.sum(0, keepdims=True) / 50 + 1)
    (tmp_path / "x").write_text((tmp_path / "x").read_text().replace(".npy", ".csv"))
    with pytest.raises(dmlrun.DMLError, match="another file"):
        run(reading)
