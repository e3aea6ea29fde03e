"""Ranges that leave gaps, and the format that lists the files of a federated value."""

import json

import numpy as np
import pandas as pd
import pytest

import dmlrun
from tests.runtime.sites.support import call, spread
from tests.runtime.sites.test_operations import DATA, LOCAL, ROWS_LEAVE, STATEMENTS, cases, digest
from tests.support import assert_same

X = DATA["X"]
PEOPLE = pd.DataFrame({"name": list("abcabcab"), "age": np.arange(20, 28), "C1": np.arange(8) / 2})
# For each part: its site, rows and columns. The first leaves whole rows at each site.
BY_ROWS = [(0, (2, 16), (0, 4)), (1, (20, 40), (1, 6))]
STAGGERED = [(0, (0, 25), (0, 2)), (1, (9, 30), (3, 5)), (0, (33, 40), (1, 6))]


def with_gaps(sites, parts):
    """Gives DML for those parts of X, and the matrix that they make."""
    cells = np.zeros_like(X)
    for _, rows, cols in parts:
        cells[slice(*rows), slice(*cols)] = X[slice(*rows), slice(*cols)]
    return call([(sites[at].hold(X[slice(*rows), slice(*cols)]), rows, cols) for at, rows, cols in parts]), cells


@pytest.mark.parametrize("parts", [BY_ROWS, STAGGERED])
def test_every_operation_reads_a_gap_as_zeros(sharing, parts):
    federating, cells = with_gaps(sharing, parts)
    statements = [*STATEMENTS, *(f"R = {each}" for each in cases(ROWS_LEAVE) if "solve" not in each)]
    used = [each for each in statements if "X" in each and "1e9" not in each]
    script = "\n".join(f"{each}\nR{at} = R" for at, each in enumerate(used))
    outputs = [f"R{at}" for at in range(len(used))]
    local = {name: value for name, value in (DATA | LOCAL).items() if name != "X"}
    got = dmlrun.run(f"X = {federating}\n{script}", local, outputs)
    assert_same(got, dmlrun.run(script, local | {"X": cells}, outputs))


@pytest.mark.parametrize("expression", ["X %*% v", "t(X) %*% X", "rowMaxs(X - 9)", "colMeans(X + 1)", "t(X) %*% u"])
def test_a_gap_makes_no_rows_leave(guarded, expression):
    federating, cells = with_gaps(guarded, BY_ROWS)
    script = digest(f"R = {expression}")
    got = dmlrun.run(f"X = {federating}\n{script}", LOCAL, ["total"])
    assert_same(got, dmlrun.run(script, LOCAL | {"X": cells}, ["total"]))


def test_a_gap_in_a_frame_has_zeros_and_missing_text(sharing):
    parts = [(sharing[0].hold(PEOPLE[:3]), (0, 3), (1, 4)), (sharing[1].hold(PEOPLE.iloc[4:, :2]), (4, 8), (1, 3))]
    script = f"F = {call(parts, 'frame')}; M = as.matrix(F[, 3:4]); [E, meta] = transformencode(target=F[, 2], spec=$1)"
    got = dmlrun.run(script, {}, ["F", "M", "E"], args=['{"ids": true, "recode": [1]}'])
    assert got["F"].isna().sum().tolist() == [8, 1, 0, 0]
    assert got["M"].T.tolist() == [[20, 21, 22, 0, 24, 25, 26, 27], [0, 0.5, 1, 0, 0, 0, 0, 0]]
    assert_same(got["E"].ravel(), np.array([1, 2, 3, np.nan, 2, 3, 1, 2]))


def test_a_matrix_is_written_without_its_rows_and_read_back(guarded, tmp_path):
    federating, cells = with_gaps(guarded, BY_ROWS)
    paths = [tmp_path / "a.fed", tmp_path / "b.fed"]
    dmlrun.run(f'write({federating}, $1, format="federated"); write(read($1), $2, format="federated")', args=paths)
    first = json.loads(paths[1].read_text())[0]
    assert (guarded[0].root / first.pop("filepath")).is_file()
    assert first == {"address": guarded[0].address, "dataType": "MATRIX", "begin": [2, 0], "end": [16, 4]}
    stated = json.loads((tmp_path / "b.fed.mtd").read_text())
    assert [stated[key] for key in ("format", "data_type", "rows", "cols")] == ["federated", "matrix", 40, 6]
    assert_same(dmlrun.run("S = colSums(read($1))", {}, ["S"], args=paths[1:])["S"], cells.sum(0, keepdims=True))


def test_a_frame_is_written_and_read_back(sharing, tmp_path):
    federating = spread(sharing, PEOPLE)
    script = f'F = {federating}; write(F, $1, format="federated"); G = read($1)'
    got = dmlrun.run(script, {}, ["F", "G"], args=[tmp_path / "f"])
    pd.testing.assert_frame_equal(got["G"], got["F"])
    assert json.loads((tmp_path / "f.mtd").read_text())["schema"] == "STRING,INT64,FP64,"


def entry(address, /, **changes):
    site, _, path = address.partition("/")
    return {"address": site, "filepath": path, "dataType": "MATRIX", "begin": [0, 0], "end": [40, 6]} | changes


def test_stated_sizes_may_leave_a_gap_at_the_end(sharing, tmp_path):
    (tmp_path / "x").write_text(json.dumps([entry(sharing[0].hold(X))]))
    got = dmlrun.run('X = read($1, format="federated", rows=42, cols=7)', {}, ["X"], args=[tmp_path / "x"])
    assert_same(got["X"], np.pad(X, ((0, 2), (0, 1))))


@pytest.mark.parametrize("value", ["X + 1", "X[1:20, ]", "seq(1, 3)", "as.frame(seq(1, 3))"])
def test_only_what_files_hold_is_written(guarded, tmp_path, value):
    with pytest.raises(dmlrun.DMLError, match="lists files at sites, and none hold"):
        dmlrun.run(f'X = {spread(guarded, X)}; write({value}, $1, format="federated")', args=[tmp_path / "x"])
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ("[{", "not valid JSON"),
        ("[]", "an entry for each part"),
        ([{"begin": [0]}], "entry 1 of"),
        ([{}, {"end": [1.5, 2]}], "entry 2 of"),
        ([{"dataType": "LIST"}], "dataType must be"),
        ([{}, {"dataType": "FRAME"}], "dataType must be"),
        ([{"end": [41, 6]}], "41 rows, but is declared to have 40"),
        ([{}, {}], "overlap"),
        ([{"begin": [-1, 0]}], "empty or negative"),
        ([{"address": "no such"}], "not of the form"),
    ],
)
def test_a_damaged_list_is_named(guarded, tmp_path, changes, problem):
    text = changes if isinstance(changes, str) else json.dumps([entry(f"{guarded[0].address}/x", **c) for c in changes])
    (tmp_path / "x.fed").write_text(text)
    with pytest.raises(dmlrun.DMLError, match=problem) as caught:
        dmlrun.run('X = read($1, format="federated", rows=40)', args=[tmp_path / "x.fed"])
    assert "x.fed" in caught.value.message


def test_a_site_opens_no_list_of_other_sites(sharing):
    first, second = sharing
    dmlrun.run(f'write({spread([second], X, "one")}, $1, format="federated")', args=[first.root / "onward"])
    with pytest.raises(dmlrun.DMLError, match="a site reaches no other"):
        dmlrun.run(f"print(sum({call([(f'{first.address}/onward', (0, 40), (0, 6))])}))")
