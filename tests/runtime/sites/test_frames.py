import json

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun_runtime.core.errors import PrivacyError
from tests.runtime.sites.support import call, opening
from tests.support import assert_same

RANDOM = np.random.default_rng(11)
ROWS = 200
FRAME = pd.DataFrame(
    {
        "colour": pd.array(RANDOM.choice(["red", "green", "blue"], ROWS), "string"),
        "age": np.where(RANDOM.random(ROWS) < 0.1, np.nan, RANDOM.normal(40, 9, ROWS).round(1)),
        "size": pd.array(RANDOM.choice(np.array(["S", "L", None]), ROWS), "string"),
        "score": RANDOM.normal(size=ROWS),
        "name": pd.array([f"person {at} of many" for at in range(ROWS)], "string"),
    }
)
SPECS = [
    "{recode: [colour, size], hash: [name], K: 7}",
    "{ids: true, dummycode: [1, 3, 5], hash: [5], K: 3, bin: [{id: 4, method: equi-width, numbins: 4}]}",
    "{ids: true, recode: [1, 3], hash: [5], K: 2, dummycode: [2], bin: [{id: 2, method: equi-height, numbins: 5}]}",
    "{dummycode: [colour, size], hash: [name], K: 2, impute: [{name: size, method: global_mode}]}",
    "{recode: [colour, size], hash: [name], K: 2, impute: [{name: size, method: constant, value: M}]}",
    "{recode: [colour, size], hash: [name], K: 2, omit: [age, size]}",
]
ENCODE = "[X, M] = transformencode(F, $1); Y = transformapply(target=F[11:150, ], spec=$1, meta=M)\n"


def both(sites, layout, script, outputs, *args):
    got = dmlrun.run(opening(sites, layout, F=FRAME) + script, outputs=outputs, args=args)
    return got, dmlrun.run(script, {"F": FRAME}, outputs, args=args)


@pytest.mark.parametrize("spec", SPECS)
def test_encoding_at_sites_that_keep_their_rows(guarded, spec):
    script = ENCODE + "R = list(nrow(X), colSums(X), colMeans(replace(target=Y, pattern=NaN, replacement=9)))"
    got, want = both(guarded, "rows", script, ["R", "M"], spec)
    assert_same(got, want)
    assert got["M"].attrs == want["M"].attrs


@pytest.mark.parametrize("layout", ["rows", "columns", "ragged"])
@pytest.mark.parametrize(
    "spec", [*SPECS, "{recode: [colour, size, name]}", "{recode: [1, 3], bag_of_words: [5], ids: true}"]
)
def test_encoding_in_any_layout(sharing, spec, layout):
    assert_same(*both(sharing, layout, ENCODE, ["X", "Y", "M"], spec))


@pytest.mark.parametrize("layout", ["rows", "columns"])
def test_a_mean_is_imputed_from_the_sites_sums(guarded, layout):
    script = "[X, M] = transformencode(F[, 2:4], $1); R = colVars(X)"
    assert_same(*both(guarded, layout, script, ["R"], "{recode: [size], impute: [{name: age, method: global_mean}]}"))


def test_an_imputed_mean_is_the_token_of_cp(sharing):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 99, (30, 12)) / 10).add_prefix("c")
    means = [{"id": at, "method": "global_mean"} for at in range(1, 13)]
    spec = json.dumps({"ids": True, "recode": [*range(1, 13)], "impute": means})
    script = "[X, M] = transformencode(F, $1)"
    got = dmlrun.run(opening(sharing, F=frame) + script, {}, "M", args=[spec])
    assert_same(got, dmlrun.run(script, {"F": frame}, "M", args=[spec]))


@pytest.mark.parametrize("layout", ["rows", "columns", "ragged"])
def test_frames_are_indexed_joined_and_cast(sharing, layout):
    script = """
    A = F[70:90, 2:4]; B = cbind(F[, 5], F[, 1:2]); C = rbind(F, F[3:9, ]); D = as.matrix(F[, 4])
    G = replace(target=F, pattern="red", replacement="pink"); H = F; H[2, 1] = "grey"; H[79:82, 3] = F[1:4, 1]
    I = cbind(F, as.frame(seq(1, 200))); J = as.scalar(F[99, 5]); K = as.frame(F); E = colnames(F[, 2:3])
    """
    assert_same(*both(sharing, layout, script, list("ABCDEGHIJK")))


def test_files_of_unlike_types_are_widened_where_they_are(guarded):
    """The rare cells of `b` and `c` are still the owner's, and so no mask."""
    top = pd.DataFrame({"a": [1, 1, 2, 2, 2], "b": [0, 0, 0, 0, 2**24 + 1], "c": [0, 3, 0, 0, 0]})
    bottom = pd.DataFrame({"a": [1.0, 1, 2, 2], "b": np.float32([0.5, 0, 0, 1]), "c": [True, False, True, True]})
    parts = [(guarded[0].hold(top), (0, 5), (0, 3)), (guarded[1].hold(bottom), (5, 9), (0, 3))]
    script = "; [X, M] = transformencode(F[, 1], '{ids: true, recode: [1]}'); R = colSums(as.matrix(F[, 2:3]))"
    got = dmlrun.run(f"F = {call(parts, 'frame')}{script}", outputs=["M", "R"])
    assert sorted(got["M"]["a"]) == ["1.0·1", "2.0·2"]
    assert got["R"].tolist() == [[2**24 + 2.5, 6]]


@pytest.mark.parametrize(
    "edit, missing",
    [
        ("F[9, 1] = NaN", [2, 0]),
        ("F[9, 2] = NaN", [1, 1]),
        ("F[9:10, ] = frame('', rows=2, cols=2)", [3, 2]),
        ("F[, 1] = F[, 2]; F[9, 1] = NaN", [1, 0]),
        ("F = replace(target=F, pattern=3, replacement='')", [4, 10]),
    ],
)
def test_a_missing_cell_stays_missing_in_a_column_of_numbers(guarded, edit, missing):
    frame = pd.DataFrame({"a": pd.array([None, 1, 2, 1, 2, 1, 3, 3, 3, 1], "Int64"), "b": [3] * 10})
    script = f"{edit}; R = colSums(isNaN(as.matrix(F)))"
    assert dmlrun.run(opening(guarded, F=frame) + script, outputs=["R"])["R"].tolist() == [missing]
    assert dmlrun.run(script, {"F": frame}, ["R"])["R"].tolist() == [missing]


@pytest.mark.parametrize("rows", ["1:10", "1:4"], ids=["the whole column", "a whole tile"])
@pytest.mark.parametrize("target, source", [(1, 4), (4, 1), (4, 2), (4, 3)])
def test_short_decimals_widen_alike_in_every_tile(sharing, rows, target, source):
    frame = pd.DataFrame({"a": pd.array([None, *[4.1] * 9], "Float32"), "b": [4.1] * 10, "c": ["4.1"] * 9 + [""]})
    script = f"F = cbind(F, as.frame(matrix(4.1, 10, 1))); F[{rows}, {target}] = F[{rows}, {source}]; R = as.matrix(F)"
    got = dmlrun.run(opening(sharing, F=frame) + script, outputs=["R"])
    assert_same(got, dmlrun.run(script, {"F": frame}, ["R"]), 0)


def test_whether_one_row_has_a_long_integer_is_not_told(guarded):
    script = opening(guarded, F=pd.DataFrame({"a": range(len(FRAME))})) + "print(nrow(rbind(F[80:90, ], G)))"
    single = {"G": pd.DataFrame({"a": np.float32([0.5])})}
    with pytest.raises(PrivacyError, match="single rows"):
        dmlrun.run(script, single)


def test_transform_metadata_keeps_what_it_imputes(sharing):
    parts = [(sharing[0].address, (0, 2), (0, 1))]
    script = f"""
    [X, M] = transformencode(F[, 3], $1); N = {call(parts, "frame").replace("(", "(local_matrix=M, ", 1)}
    R = transformapply(target=F[, 3], spec=$1, meta=N)
    """
    spec = "{recode: [size], impute: [{name: size, method: global_mode}]}"
    got = dmlrun.run(script, {"F": FRAME}, ["X", "R"], args=[spec])
    assert_same(got["R"], got["X"])


def test_csv_files_are_read_as_their_owners_describe_them(guarded):
    for site, header in zip(guarded, ("a,b", "b,a"), strict=True):
        (site.root / "named.csv").write_text(f"{header}\n1,2\n3,4\n5,6\n")
        (site.root / "named.csv.mtd").write_text('{"format": "csv", "header": true}')
    first, second = (f"{site.address}/named.csv" for site in guarded)
    script = (
        f"F = {call([(first, (0, 3), (0, 2))], 'frame')}; R = list(as.scalar(colnames(F)[1, 2]), sum(as.matrix(F)))"
    )
    assert dmlrun.run(script, outputs=["R"])["R"] == ["b", 21.0]
    with pytest.raises(dmlrun.DMLError, match=f"column 1 is 'a' at {guarded[0].address} and 'b' at"):
        dmlrun.run(f"F = {call([(first, (0, 3), (0, 2)), (second, (3, 6), (0, 2))], 'frame')}")


def test_a_file_as_a_spreadsheet_saves_it(guarded):
    (guarded[0].root / "sheet.csv").write_bytes(b"\xef\xbb\xbfa,b\r\n1,2\r\n3,4\r\n")
    script = f"s = sum({call([(f'{guarded[0].address}/sheet.csv', (0, 2), (0, 2))])})"
    with pytest.raises(dmlrun.DMLError, match="cannot be read as a matrix") as caught:
        dmlrun.run(script, outputs=["s"])
    assert "a header counts as a row" in caught.value.hint
    (guarded[0].root / "sheet.csv.mtd").write_text('{"format": "csv", "header": true}')
    assert dmlrun.run(script, outputs=["s"]) == {"s": 10}
