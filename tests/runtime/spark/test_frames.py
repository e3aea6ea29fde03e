"""The twins of frames against their kernels, in bands of a few rows that differ in their gaps and types."""

import numpy as np
import pandas as pd
import pytest

import dmlrun
from tests.runtime.spark.support import never_collected, same_error_on_spark, same_on_spark
from tests.support import ON_SPARK, assert_same, value_of

pytestmark = [ON_SPARK, pytest.mark.usefixtures("tiny")]

ROWS = 48


def column(usual, dtype="string", **odd):
    """`r7="x"` is the cell of row 7."""
    return pd.array([odd.get(f"r{row}", usual(row)) for row in range(1, ROWS + 1)], dtype)


# The rows 13 to 36, which are several bands, are empty.
MIXED = pd.DataFrame(
    {
        "text": column(lambda row: None if 12 < row <= 36 else f"to be {row % 3} or to", r2="", r40="0"),
        "count": column(lambda row: 0 if 12 < row <= 36 else row, "Int64", r47=None),
        "size": column(lambda row: 0.0 if 12 < row <= 36 else row / 4, "float64"),
        "nothing": column(lambda row: None),
    }
)
WORDS = pd.DataFrame(
    {
        "late": column(str, r44="2.5", r45=None),
        "stray": column(str, r48="many"),
        "recurs": column(lambda row: "t", r20="2"),
        "steps": column(lambda row: "1", r9="7", r19="3000000000", r29="0.5", r39="0.123456789012"),
        "blank": column(lambda row: None, r30=""),
        "long": column(lambda row: 2.0**30 + 1, "float64", r41=0.5),
        "short": column(float, "float64", r41=4.1),
    }
)
INPUTS = {"F": MIXED, "W": WORDS, "X": np.arange(2.0 * ROWS).reshape(-1, 2) / 10}


def same(script, **options):
    return same_on_spark(script, {name: value for name, value in INPUTS.items() if name in script}, **options)


@pytest.mark.parametrize(
    "script",
    [
        "R = list(detectSchema(W), typeof(F), toString(F, rows=7, cols=2))",
        "R = applySchema(W, frame(['INT32', 'INT64', 'STRING', 'FP64', 'FP32', 'FP32', 'INT32'], rows=1, cols=7))",
        "R = list(removeEmpty(target=F, margin='rows'), removeEmpty(target=F, margin='cols'))",
        "R = removeEmpty(target=F, margin='rows', select=X[, 1] > 7)",
        "R = removeEmpty(target=F[13:36,], margin='rows')",
        "R = F; R[3:30, 1:3] = F[21:48, 1:3]; R[9, 3] = '2.5'",  # the gap is kept, in a band that had none
        "R = F; R[2:7, 3] = W[43:48, 1]",  # and here it becomes zero
        "G = as.frame(X); G[, 1:2] = W[, 6:7]; H = as.frame(X); H[, 1:2] = G; R = list(H, as.matrix(H))",
        "R = rbind(frame(rows=0, cols=2, schema=['STRING', 'STRING']), W[, 6:7], F[, 1:2], as.frame(X))",
        "R = rbind(as.frame(X), cbind(F[, 2], as.frame(2^30 * (X[, 1] > 9))))",  # only the last band needs doubles
        "[R, M] = transformencode(target=F[, 4], spec='{ids: true, bag_of_words: [1]}')",  # of no columns
        "[Y, R] = transformencode(as.frame(X / 7), '{ids: true, recode: [1], impute: [{id: 1, method: global_mean}]}')",
        "R = W[, 1:2] < cbind(F[, 3], F[, 2])",
        "R = map(F, 'x -> new String[]{x[1], x[0] + x[2], x[3], x[0]}', 1)",
        "R = map(W[, 1:2], 'x -> UtilFunctions.copyAsStringToArray(x, x[47])', 2)",
        "R = map(W[, 1:3], 'UtilFunctions.syntacticalPatternDiscovery(0.8,odd)')",
        "R = list(as.frame(list(X), list('a', 'b')), freplicate(F, F[5,]), frame(['a', '2'], rows=90, cols=2))",
    ],
)
def test_a_twin_gives_what_its_kernel_does(script):
    assert same(script)["jobs"]


def test_smoothing_draws_the_weights_of_cp():
    code = "UtilFunctions.exponentialMovingAverageImputation(4;double;1;NaN;0.3;NaN)"
    assert same(f"R = list(map(cbind(F[, 2:3], as.frame(X)), '{code}'), rand(rows=1, cols=1))", seed=2)["shuffles"]


def test_a_word_that_recurs_is_judged_by_the_type_so_far():
    """As SystemDS 3.4.0 judges them."""
    words = pd.DataFrame([["t", "2", "true", "1"], ["2", "a1b2", "1.5", "2.5"], ["t", "2", "true", "1"]])
    assert value_of("detectSchema(F)", F=words).iloc[0].tolist() == ["STRING", "STRING", "STRING", "FP32"]


def test_release_2_0_detects_by_all_rows_but_the_last():
    text = "{}°detectSchema°W·FRAME·STRING°R·FRAME·STRING"
    with never_collected():
        got, want = (dmlrun.execute(text.format(on), {"W": WORDS}, dialect="2.0")["R"] for on in ("SPARK", "CP"))
    assert_same(got, want)
    assert want.iloc[0, 1] == "INT32"


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("algo: split, out: count", "1:48"),
        ("algo: ngram, out: position, apply_padding: true", "1:48"),
        ("algo: split, out: hash, format_wide: true, out_params: {num_features: 4}", "1:48"),
        ("algo: split, out: position", "13:36"),
    ],
)
def test_tokenize(options, rows):
    spec = f"{{{options}, id_cols: [2], tokenize_col: 1}}"
    assert same(f"R = tokenize(target=F[{rows},], spec='{spec}', max_tokens=4)")["jobs"]


def test_a_udf_sees_all_the_rows_of_its_column_on_spark():
    script = """centred = function(matrix[double] V) return (matrix[double] V) {
        sums = matrix(0, 2, ncol(V))
        parfor (i in 1:2) { sums[i,] = colSums(V * i) }
        V = V - sums[1,] / nrow(V)
    }
    spec = '{ids: true, omit: [2], dummycode: [1], udf: {name: centred, ids: [1, 3]}}'
    [R, M] = transformencode(target=F[, 1:3], spec=spec)"""
    assert same(script)["jobs"]


def test_metadata_with_no_rows_does_not_bring_the_frame_to_the_driver():
    same("[Y, M] = transformencode(target=W[, 6:7], spec='{}'); R = transformdecode(target=X, spec='{}', meta=M)")


@pytest.mark.parametrize(
    ("script", "part"),
    [
        ("R = F; R[40:49, 1] = W[1:10, 1]", "48x4"),
        ("R = F; R[, 1:2] = W", "48x7"),
        ("R = F; R[, 2] = W[, 2]", "'many'"),
        ("R = applySchema(W[, 2], frame('INT32', rows=1, cols=1))", "'many'"),
        ("R = dropInvalidType(F, frame('INT32', rows=1, cols=1))", "48x4"),
        ("R = removeEmpty(target=F, margin='rows', select=X)", "48x2"),
        ("R = tokenize(target=F, spec='{algo: split, out: count, tokenize_col: 5}', max_tokens=4)", "48x4"),
        ("R = map(F, 'x -> new String[]{x[0]}', 2)", "column of 48"),
        ("R = rbind(F, W)", "48x7"),
        ("R = F == W", "48x7"),
    ],
)
def test_a_mistake_speaks_of_the_whole_frame(script, part):
    assert part in same_error_on_spark(script, {name: value for name, value in INPUTS.items() if name in script})
