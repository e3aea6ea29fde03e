"""SystemDS's library on federated data."""

import re

import numpy as np
import pytest

import dmlrun
from dmlrun import cli
from tests.runtime.sites.support import opening
from tests.support import assert_same

CALLS = {
    "lmDS": "R = lmDS(X, y, icpt=2, verbose=FALSE)",
    "lmCG": "R = lmCG(X, y, icpt=1, tol=1e-12, maxi=30, verbose=FALSE)",
    "l2svm": "R = l2svm(X, sign(y), intercept=TRUE)",
    "multiLogReg": "R = multiLogReg(X, k, verbose=FALSE)",
    "pca": "[Z, C, means, scales] = pca(X, K=3); R = list(C, means, scales, t(Z) %*% Z)",
}


def data(rows):
    random = np.random.default_rng(3)
    x = random.normal(size=(rows, 6)) * np.arange(1, 7)
    y = x @ random.normal(size=(6, 1)) + 3 * random.normal(size=(rows, 1))
    return {"X": x, "y": y, "k": np.digitize(y, [-3, 3]) * 1.0}


@pytest.mark.parametrize("labels", ["federated", "local"])
@pytest.mark.parametrize("name", CALLS)
def test_by_rows_no_row_leaves(guarded, name, labels):
    inputs = data(300)
    held = inputs if labels == "federated" else {"X": inputs["X"]}
    here = {key: value for key, value in inputs.items() if key not in held}
    got = dmlrun.run(opening(guarded, **held) + CALLS[name], here, ["R"])
    assert_same(got, dmlrun.run(CALLS[name], inputs, ["R"]))


@pytest.mark.parametrize("name", CALLS)
def test_by_columns_rows_must_be_shared(guarded, sharing, name):
    inputs = data(300)
    got = dmlrun.run(opening(sharing, "columns", **inputs) + CALLS[name], outputs=["R"])
    assert_same(got, dmlrun.run(CALLS[name], inputs, ["R"]))
    with pytest.raises(dmlrun.DMLError, match="--share-rows"):
        dmlrun.run(opening(guarded, "columns", **inputs) + CALLS[name], outputs=["R"])


def test_kmeans_finds_the_local_clusters(guarded, sharing):
    random = np.random.default_rng(4)
    x = random.normal(size=(200, 4)) + 10 * random.normal(size=(5, 4))[random.integers(5, size=200)]
    script = """[C, Y] = kmeans(X, k=5, runs=2, seed=1)
    R = list(order(target=C), sum((X - table(seq(1, 200), Y) %*% C) ^ 2))"""
    want = dmlrun.run(script, {"X": x}, ["R", "C"])
    assert_same(dmlrun.run(opening(guarded, X=x) + script, outputs=["R"])["R"], want["R"])
    assert_same(dmlrun.run(opening(sharing, X=x) + script, outputs=["R", "C"]), want)


def test_kmeans_is_as_good_where_the_clusters_overlap(guarded):
    x = np.random.default_rng(4).lognormal(size=(200, 3))
    script = "[C, Y] = kmeans(X, k=4, runs=3, seed=1); R = sum((X - table(seq(1, 200), Y) %*% C) ^ 2)"
    want = dmlrun.run(script, {"X": x}, ["R"])["R"]
    assert dmlrun.run(opening(guarded, X=x) + script, outputs=["R"])["R"] < 1.01 * want


def traffic(sites, script, capsys, rows):
    """From -stats: the requests, instructions, bytes sent and bytes received of the first site."""
    assert cli.main(["-stats", "-s", opening(sites, **data(rows)) + script]) == 0
    line = re.search(rf"^([\d, ]+){sites[0].address}$", capsys.readouterr().err, re.MULTILINE)[1]
    return [int(word.replace(",", "")) for word in line.split()]


@pytest.mark.parametrize("name", CALLS)
def test_traffic_does_not_grow_with_the_rows(guarded, capsys, name):
    script = f"{CALLS[name]}; print(toString(R))"
    (requests, _, *few), (later_requests, _, *many) = (traffic(guarded, script, capsys, rows) for rows in (500, 50_000))
    assert sum(many) / later_requests < 1.3 * sum(few) / requests


def test_a_step_of_conjugate_gradient_is_one_request(guarded, capsys):
    script = "print(sum(lmCG(X, y, tol=0, maxi={}, verbose=FALSE)))"
    short, long = (traffic(guarded, script.format(steps), capsys, 300)[0] for steps in (2, 5))
    assert long - short == 3


def test_a_local_operand_of_a_loop_is_sent_once(guarded, capsys):
    script = "u = rand(rows=5000, cols=1, seed=1); for (i in 1:20) print(sum(X * i * u))"
    assert traffic(guarded, script, capsys, 5000)[2] < 2 * 2000 * 8


def test_a_local_operand_that_changes_in_place_is_sent_again(guarded):
    script = """u = seq(1, 5000); Z = 0 * y
    for (i in 1:200) { u[i, 1] = -i; Z = Z + y * u }
    s = sum(Z)"""
    inputs = data(5000)
    assert_same(dmlrun.run(opening(guarded, **inputs) + script, outputs=["s"]), dmlrun.run(script, inputs, ["s"]))


@pytest.mark.parametrize("workers", ["threads", "processes"])
def test_the_workers_of_a_parfor_share_the_sites(guarded, monkeypatch, workers):
    monkeypatch.setattr("dmlrun.execution.parfor.scheduler.ParforPolicy.mode", workers)
    script = "R = matrix(0, 6, 12); parfor (i in 1:12) R[, i] = lmCG(X, y * i, reg=i, verbose=FALSE)"
    inputs = data(300)
    assert_same(dmlrun.run(opening(guarded, **inputs) + script, outputs=["R"]), dmlrun.run(script, inputs, ["R"]))


def test_parts_of_a_local_matrix_go_to_the_sites(guarded):
    script = f"""
    F = federated(local_matrix=X, addresses=list("{guarded[0].address}", "{guarded[1].address}"),
        ranges=list(list(0, 0), list(4, 6), list(4, 0), list(10, 6)))
    R = F * 2"""
    x = data(10)["X"]
    assert_same(dmlrun.run(script, {"X": x}, ["R"])["R"], x * 2)


def test_a_program_for_the_systemds_package(guarded):
    from dmlrun.compat import SystemDSContext

    x = data(20)["X"]
    addresses = [guarded[0].hold(x[:8]), guarded[1].hold(x[8:])]
    with SystemDSContext() as context:
        federated = context.federated(addresses, [([0, 0], [8, 6]), ([8, 0], [20, 6])])
        assert federated.sum().compute() == pytest.approx(x.sum())
