"""Every twin against its kernel, on matrices that are cut into many bands and never come to the driver."""

import re

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.banded.sizes import Sizes
from tests.runtime.spark.support import counted, never_collected, same_on_spark
from tests.support import ON_SPARK, assert_same

pytestmark = [ON_SPARK, pytest.mark.usefixtures("tiny")]

ROWS = 150
RANDOM = np.random.default_rng(0)


def thinned(rows, cols):
    return RANDOM.integers(-4, 9, (rows, cols)) / 4 * (RANDOM.random((rows, cols)) < 0.4)


# X and Y are tall, Q is square, and the others fit them.
MATRICES = {"X": thinned(ROWS, 6), "Y": thinned(ROWS, 6), "Q": thinned(24, 24), "N": thinned(ROWS, 6)}
MATRICES["N"][[3, 80, 149], [0, 2, 2]] = np.nan, np.inf, -np.inf
OTHERS = {
    "c": RANDOM.normal(size=(ROWS, 1)).round(1),
    "g": RANDOM.integers(1, 6, (ROWS, 1)) * 1.0,
    "h": RANDOM.integers(0, 4, (ROWS, 1)) * 1.0,
    "r": RANDOM.random((1, 6)),
    "B": RANDOM.random((6, 3)),
    "U": RANDOM.random((24, 2)),
    "V": RANDOM.random((24, 2)),
    "L": RANDOM.random((24, 7)),
}
EXPRESSIONS = """
exp(X) + 2 * abs(Y) - c
(X > 0) * Y / r
X * N
ifelse(X, Y, r) + min(X, Y, 0.5)
outer(c, t(g), "<")
replace(target=N, pattern=NaN, replacement=7)
list(contains(target=N, pattern=NaN), contains(target=X, pattern=9), contains(target=X, pattern=X[77,]))
lower.tri(target=Q, diag=TRUE, values=TRUE) + upper.tri(target=Q)
list(sum(X), mean(X), var(X), max(X), prod(X + 1.1), sum(N), trace(Q))
list(colSums(X^2), colMeans(N), colVars(X), colMins(N))
cbind(rowSums(X), rowVars(X), rowMaxs(N), rowIndexMax(X), rowIndexMin(N))
list(X %*% B, t(B) %*% t(N))
list(t(X) %*% N, t(X) %*% X, t(c) %*% X)
list(t(X) %*% (X %*% B), t(X) %*% (c * (X %*% t(r))), t(X) %*% (X %*% t(r) - c))
X %*% t(Y)
X %*% t(X)
Q %*% Q
t(Q) %*% Q
t(Q) %*% (Q %*% L)
list(X[20:130, 2:5], X[, 3], X[140, ], as.scalar(X[75, 2]))
toString(N, rows=5, cols=3)
cbind(X, c, Y)
rbind(X, r, Y)
cbind(list(X, Y))
list(rev(X), roll(X, -40))
list(diag(Q), diag(c))
list(matrix(X, 36, 25), matrix(N, 20, 45, byrow=FALSE))
removeEmpty(target=X * (h > 1), margin="rows")
removeEmpty(target=X, margin="rows", select=h)
list(removeEmpty(target=X * (r > 0.5), margin="cols"), removeEmpty(target=X * 0, margin="rows"))
order(target=N, by=3, decreasing=TRUE)
order(target=X, by=matrix("2 1", 2, 1), index.return=TRUE)
list(countDistinct(N), countDistinctApprox(outer(c, t(g), "*")), colCountDistinct(X), rowCountDistinct(X))
list(cumsum(X), cummax(N), t(cumprod(t(X))), cumsumprod(X[, 1:2]))
list(table(g, h + 1), table(g, h + 1, c, 3, 2), table(seq(1, 150), g))
table(abs(X) * 40 + 1, abs(Y) * 30 + 1)
list(aggregate(target=X, groups=g, fn="sum"), aggregate(target=X, groups=g, fn="variance", ngroups=7))
list(aggregate(target=c, groups=g, fn="min", weights=h), aggregate(target=c, groups=g, fn="mean", weights=h))
list(moment(c, 3), moment(c, h, 2), cov(c, g), cov(c, g, h))
list(median(c), quantile(c, h, 0.3), quantile(c, matrix("0 0.5 1", 3, 1)), interQuartileMean(c, h))
list(sum((Q != 0) * (Q - U %*% t(V))^2), sum(Q * log(U %*% t(V))), sum((Q - L %*% t(L))^2))
list(Q * sigmoid(U %*% t(V)), Q * exp(L %*% t(L + 1)))
list((Q / (U %*% t(V))) %*% V, t(U) %*% (Q * (U %*% t(V))))
list((Q * (L %*% t(L + 1))) %*% (L + 1), t(L) %*% (Q / (L %*% t(L + 1))))
conv2d(X, B[1:2, 1:2], input_shape=[150, 1, 2, 3], filter_shape=[2, 1, 1, 2], stride=[1, 1], padding=[0, 0])
bias_add(max_pool(X, input_shape=[150, 1, 2, 3], pool_size=[2, 2], stride=[1, 1], padding=[0, 0]), B[1:2, 1])
""".strip().splitlines()
UPDATES = [
    "R[60:61, 2:4] = t(B[1:2,] %*% diag(B[1:3, 1]))[1:2, 1:2] %*% B[1:2,]",
    "R[, 2] = c",
    "R[11:140,] = Y[1:130,]; R[149, 6] = 5",
]
SCRIPTS = [f"R = {each}" for each in EXPRESSIONS] + [f"R = X; {each}" for each in UPDATES]
FORMS = ("dense", "sparse", "transposed")
CASES = [(script, form) for script in SCRIPTS for form in (FORMS if re.search(r"\b[XYQN]\b", script) else FORMS[:1])]


@pytest.mark.parametrize(("script", "form"), CASES)
def test_an_operator_gives_what_its_kernel_does(script, form):
    inputs = {name: value for name, value in (MATRICES | OTHERS).items() if re.search(rf"\b{name}\b", script)}
    for name in inputs.keys() & MATRICES.keys():
        if form == "sparse":
            inputs[name] = scipy.sparse.csr_array(inputs[name])
        elif form == "transposed":  # in a block of its own, where no rewrite sees it
            script, inputs[name] = f"for (i in 1:1) {{ {name} = t({name}) }}\n{script}", inputs[name].T.copy()
    assert same_on_spark(script, inputs)["jobs"]


@pytest.mark.parametrize(
    "arguments",
    [
        "rows=2300, cols=3, min=-1, max=4",
        "rows=1001, cols=1003, pdf='normal', sparsity=0.01",
        "rows=2100, cols=2, pdf='poisson', lambda=3, sparsity=0.6",
        "rows=3001, cols=3, pdf='cb_normal'",
        "dims=list(1100, 2)",
        "dims='40 3', sparsity=0.5",
        "rows=30, cols=7, min=2, max=2, sparsity=0.5",
    ],
)
def test_rand_draws_the_very_numbers_of_cp(arguments, monkeypatch):
    monkeypatch.setattr(Sizes, "collected", 2**27)
    local, remote = (dmlrun.run(f"R = rand({arguments}, seed=5)", {}, "R", exec=mode) for mode in ("hybrid", "spark"))
    assert_same(remote, local, tolerance=0 if "normal" not in arguments else 1e-14)


@pytest.mark.parametrize(
    "arguments",
    [
        "1000, 170, TRUE, 3",
        "6500000000000000000, 170, TRUE, 3",  # three draws in ten are refused
        "400, 170, FALSE, 3",
        "3000000000, 170, FALSE, 3",
        "2000, 170",
    ],
)
def test_sample_draws_the_very_numbers_of_cp(arguments):
    script = f"R = list(sample({arguments}), rand(rows=1, cols=1))"
    with counted() as done:
        local, remote = (dmlrun.run(script, {}, "R", exec=mode, seed=4) for mode in ("singlenode", "spark"))
    assert_same(remote, local, tolerance=0)
    assert done["jobs"]


@pytest.mark.parametrize(
    "script",
    [
        "C = compress(N); R = list(decompress(C), t(C) %*% X, colSums(C * 2), compress(t(X)), compress(S))",
        "C = compress(X); R = list(rowSums(1 - abs(C)), sum(C * Y), t(C) %*% C, t(C) %*% (C %*% B), C[9:99,], C[2, 2])",
        "[C, M] = compress(X, r[, 1:2] * 0 + 3); R = list(C, M, quantize_compress(N, c), quantize_compress(S, 2.5))",
        "R = aggregate(target=S, groups=g * 9, fn='sum', ngroups=40)",
        "R = aggregate(target=N, groups=g * 9, fn='max')",
        "R = aggregate(target=c, groups=g * 40, fn='variance', weights=h)",
        "R = list(rbind(matrix(0, 0, 6), X), removeEmpty(target=X[1:99,], margin='rows', select=seq(1, 110) < 30))",
    ],
)
def test_compression_many_groups_and_empty_operands(script):
    inputs = MATRICES | OTHERS | {"S": scipy.sparse.csr_array(MATRICES["X"] * (OTHERS["h"] > 2))}
    assert same_on_spark(script, {name: x for name, x in inputs.items() if re.search(rf"\b{name}\b", script)})["jobs"]


def test_a_product_that_overflows_only_within_a_band_is_that_of_cp():
    factors, terms = np.full((ROWS, 2), 1e30), np.zeros((ROWS, 1))
    factors[2], terms[145] = 0, 1
    script = "R = list(cumprod(P), prod(P), colProds(P), cumsumprod(cbind(T, P[, 1])))"
    same_on_spark(script, {"P": factors, "T": terms})


def test_a_sequence_rounds_as_on_cp_and_is_not_sent_from_the_driver():
    with counted() as done:
        local, remote = (dmlrun.run("R = seq(5, -5, -0.01)", {}, "R", exec=mode) for mode in ("singlenode", "spark"))
    assert_same(remote, local, tolerance=0)
    assert not done["shuffles"]


def test_matrices_from_scalars_and_text():
    same_on_spark(
        'R = list(seq(300, 1, -2), seq(0, 9, 0.05), matrix(3, 40, 9), matrix(2, 2, 90), matrix("1 2 3 4", 2, 2))'
    )


SPECS = [
    '{"recode": ["city"], "dummycode": ["city", "kind"],'
    ' "bin": [{"name": "size", "method": "equi-width", "numbins": 4}]}',
    '{"recode": ["city", "kind"], "bin": [{"name": "size", "method": "equi-height", "numbins": 5}], "omit": ["city"]}',
    '{"bag_of_words": ["kind"], "recode": ["city"],'
    ' "impute": [{"name": "city", "method": "global_mode"}, {"name": "size", "method": "global_mean"}]}',
]
TABLE = pd.DataFrame(
    {
        "city": pd.array(RANDOM.choice(["Graz", "Linz", "Wels", None], 60, p=[0.2, 0.5, 0.2, 0.1]), "string"),
        "kind": pd.array([f"type {'abcdefg'[at // 9]}" for at in range(60)], "string"),
        "size": np.where(RANDOM.random(60) < 0.1, np.nan, RANDOM.integers(0, 50, 60)),
    }
)


@pytest.mark.parametrize("spec", SPECS)
def test_transforms(spec):
    script = "[X, M] = transformencode(target=F, spec=s); Y = transformapply(target=F[11:60,], spec=s, meta=M)"
    decoded = "; D = transformdecode(target=X, spec=s, meta=M)" if "bag" not in spec else "; D = 0"
    assert same_on_spark(script + decoded, {"F": TABLE, "s": spec}, ["X", "M", "Y", "D"])["jobs"]


def test_a_dropped_cell_is_missing_if_any_band_has_a_missing_one():
    table = pd.DataFrame({"a": pd.array([None, *range(995, 1045)], "Int64"), "b": range(980, 1031)})
    same_on_spark("R = dropInvalidLength(F, matrix(3, 1, 2))", {"F": table})


def test_frames_row_by_row():
    script = """R = list(colnames(F), as.matrix(F[, 3]), cbind(F, map(F[, 2], "x -> x.toUpperCase()")),
        replace(target=F, pattern="Graz", replacement="Wien"), rbind(F, F[3:40,]), F[, 1] == F[, 2], as.frame(X))"""
    last = np.array([[1, 7, 0.5, 1 / 3, 2**40, 0.5]])  # a type must suit every band
    same_on_spark(script, {"F": TABLE, "X": np.vstack([np.tile([0, 1, 3, 1, 1, 2**30 + 1], (50, 1)), last])})


@pytest.mark.parametrize(
    "expression",
    ["X + t(Y)", "X %*% Y", "cbind(X, Q)", "X[151, 1]", "diag(X)", "matrix(X, 7, 7)", "order(target=X, by=7)",
     "table(g, c)", "median(c, c)", "aggregate(target=X, groups=h, fn='sum')", "cumsumprod(X)"],
)  # fmt: skip
def test_a_mistake_is_reported_as_on_cp(expression):
    errors = []
    for mode in ("singlenode", "spark"):
        with pytest.raises(dmlrun.DMLError) as caught, never_collected():
            dmlrun.run(f"s = 1\nR = {expression}", MATRICES | OTHERS, "R", exec=mode)
        errors.append(
            (type(caught.value), caught.value.place.line, re.sub(r"found -?\d\.\d$", "", caught.value.message))
        )
    assert errors[0] == errors[1]


@pytest.mark.parametrize("moved", ["matrix(Z, 36, 25)", "matrix(t(Z), 20, 45, byrow=FALSE)"])
def test_reshaping_keeps_the_sign_of_zero(moved):
    same_on_spark(f"R = 1 / {moved}", {"Z": -MATRICES["X"]})


@pytest.mark.parametrize(("function", "worst"), [("rowIndexMax", -np.inf), ("rowIndexMin", np.inf)])
def test_a_band_of_nan_holds_no_extreme(function, worst):
    cells = np.full((ROWS, 3), np.nan)
    cells[[7, ROWS // 2], [1, 2]] = worst
    same_on_spark(f"R = {function}(t(X))", {"X": cells})
