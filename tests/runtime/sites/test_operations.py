"""Federated values give the local answers: in any layout where rows may leave, and by rows where they may not."""

import re
from functools import cache

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.runtime.sites.support import opening
from tests.support import assert_same

RANDOM = np.random.default_rng(7)
X = RANDOM.normal(size=(40, 6)).round(2)
DATA = {
    "X": X,
    "y": RANDOM.normal(size=(40, 1)).round(1),
    "k": np.resize([1.0, 3.0, 2.0, 1.0], (40, 1)),
    "N": np.where(RANDOM.random(X.shape) < 0.1, RANDOM.choice([np.nan, np.inf, 0.0], X.shape), X),
}
LOCAL = {"v": RANDOM.normal(size=(6, 2)), "u": RANDOM.normal(size=(40, 1)), "L": RANDOM.normal(size=(40, 6))}

# These run at sites that hold rows and keep them, up to the aggregates that `digest` takes.
AT_SITES = """
X + 1; 2 / X; X * y; X - colMeans(X); X * L; L - X; L * y; X * u; abs(X) ^ 0.5; log(abs(X) + 1, 2); !X; X > y
ifelse(X > 0, X, y); ifelse(u > 0, 1, y); ifelse(L > 0, y, L); max(X, y, 0); min(1, y, L, X); 1 - X * L; X + 2 * L
replace(target=N, pattern=NaN, replacement=7); outer(y, t(v[, 1]), "<"); contains(target=N, pattern=NaN)
contains(target=X, pattern=99); sum(X); mean(N); var(X); sd(X + 1e9); prod(X / 0.6); min(X); max(N); sum(X ^ 2)
colSums(X); colMeans(N); colVars(X); colMins(X); colMaxs(N); colProds(X); colSums(X ^ 2); colSums(isNaN(N))
rowSums(X); rowMeans(X); rowVars(X); rowMaxs(X); rowIndexMax(N); rowIndexMin(X); rowSums(t(X)); colMaxs(t(X))
sum(X * L * y); colSums(X * L * y); sum(L * u * y); trace(X[14:19, ])
X %*% v; t(X) %*% y; t(X) %*% u; t(u) %*% X; t(X) %*% X; t(N) %*% N; t(v) %*% t(X); t(X) %*% (X * y); t(L[, 1:2]) %*% X
t(X) %*% (X %*% v); t(X) %*% (y * (X %*% v[, 1])); t(X) %*% (u * (X %*% v[, 2]))
t(X) %*% (X %*% v - y)
t(X) %*% (X * (X %*% v[, 1])); t(L[, 1:3]) %*% (y * (L[, 1:3] %*% v[1:3, 1])); X %*% matrix(0, 6, 0)
X[5:30, ]; X[, 2:5]; X[20:40, 3]; t(X)[2:3, 4:25]; cbind(X, y); cbind(u, X, 2 * y); rbind(X, X + 1); rbind(L, X)
cbind(list(X, y, u)); rbind(t(X), t(y)); cbind(t(X), t(X)); append(X, matrix(1, 40, 1)); rbind(matrix(0, 0, 0), X)
t(X); rev(X); rev(t(X)); roll(X, 7); roll(X, -30); roll(t(X), 2); diag(y); diag(X[14:19, ]); matrix(X, 80, 3)
matrix(X, 20, 12); removeEmpty(target=X, margin="rows", select=y > 0); removeEmpty(target=X * (y > 0), margin="rows")
removeEmpty(target=X, margin="rows", select=u > 0); removeEmpty(target=cbind(X, 0 * y, y), margin="cols")
removeEmpty(target=X, margin="rows", select=y > 99); removeEmpty(target=t(X), margin="cols", select=y > 0)
table(seq(1, 40), k); table(seq(1, 40), k, y, 30, 2); table(k, 1); table(k, k, u + 9, 4, 4)
moment(y, 2); moment(y, k, 3); moment(y + 1e9, 4); mean(y, k); cov(y, X[, 1]); cov(u, y, k); moment(u, k, 2)
median(y); median(y, k); median(N[, 2]); quantile(y, 0.3); quantile(y, k, 0.9); quantile(N[, 1], seq(0, 1, 0.25))
interQuartileMean(y); interQuartileMean(y, k); interQuartileMean(k); median(y[2:40, ])
"""
ROWS_LEAVE = """
X %*% t(X); t(y) %*% diag(y); X[3, ]; as.scalar(X[17, 2]); X + rev(X); X - X[1, ]; order(target=X, by=2); cumsum(X)
matrix(X, 6, 40); matrix(X, 60, 4, byrow=FALSE); interQuantile(y, 0.25); table(k, round(abs(y)) + 1); toString(X)
diag(u) %*% X; outer(u, t(y), "+"); rowIndexMax(t(N)); removeEmpty(target=L, margin="rows", select=y > 0)
table(seq(1, 40), k, 50, 3); solve(X[1:6, ], v); as.frame(X); quantile(u, abs(y[1:3, ]) / 9)
"""
WRITES = """
R = X; R[, 2] = y | R = X; R[10:25, 2:4] = L[1:16, 1:3] | R = X; R[3, 4] = 9 | R = L; R[, 2:3] = X[, 5:6]
R = t(L); R[2, ] = t(y) | R = X; R[5:30, ] = 2 * X[5:30, ] | R = X; for (j in 1:6) R[, j] = X[, j] - mean(X[, j])
"""
MISFITS = """
X + t(X); y + X; X %*% X; t(X) %*% (X %*% u); t(X) %*% (v * (X %*% v)); X[41, ]; X[, 0:2]; cbind(X, v); rbind(v, X)
diag(X); trace(X); matrix(X, 7, 7); moment(X, 2); moment(y, 5); cov(y, v); median(X); ifelse(X, v, 1); sum(X * v * L)
outer(X, y[1:2, ], "+"); removeEmpty(target=X, margin="rows", select=v[, 1]); as.scalar(X[41, 1]); quantile(y, 2)
y * (X[, 1:2] %*% t(v)); sum(y * (X - X[, 1:2] %*% t(v)) ^ 2); sum(y * log(X[, 1:2] %*% t(v)))
y * exp(X[, 1:2] %*% t(v))
"""


def cases(text, separator=";"):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(separator)]


STATEMENTS = [*(f"R = {each}" for each in cases(AT_SITES)), *cases(WRITES, "|")]


@cache
def _opened(sites, layout, name):
    return opening(sites, layout, **{name: DATA[name]})


def federating(sites, statement, layout="rows"):
    """The statement, on the second line of a script that federates the variables which it names."""
    return (
        "".join(_opened(sites, layout, name) for name in DATA if re.search(rf"\b{name}\b", statement))
        + f"\n{statement}"
    )


def answers(sites, layout, statement, outputs, **options):
    federated = dmlrun.run(federating(sites, statement, layout), LOCAL, outputs, **options)
    return federated, dmlrun.run(statement, DATA | LOCAL, outputs)


def digest(statement):
    """Sums that differ if any cell is wrong or out of place."""
    return f"""{statement}
    M = as.matrix(R); size = list(nrow(M), ncol(M)); M = replace(target=atan(M), pattern=NaN, replacement=3)
    total = 0.0; if (length(M) > 0) total = sum(M * rand(rows=nrow(M), cols=ncol(M), seed=1))"""


@pytest.mark.parametrize("statement", STATEMENTS)
def test_runs_where_the_rows_are(guarded, statement):
    assert_same(*answers(guarded, "rows", digest(statement), ["size", "total"]), tolerance=1e-7)


@pytest.mark.parametrize("statement", [*STATEMENTS, *(f"R = {each}" for each in cases(ROWS_LEAVE))])
def test_any_layout_gives_the_local_answer(sharing, statement):
    tolerance = 1e-6 if "1e9" in statement else 1e-9
    for layout in ("one", "rows", "columns", "ragged"):
        assert_same(*answers(sharing, layout, statement, ["R"], optimise=layout != "one"), tolerance)


@pytest.mark.parametrize("expression", cases(MISFITS))
def test_a_misfit_gives_the_local_error(guarded, expression):
    with pytest.raises(dmlrun.DMLError) as federated:
        dmlrun.run(federating(guarded, f"R = {expression}"), LOCAL, ["R"])
    with pytest.raises(dmlrun.DMLError) as local:
        dmlrun.run(f"\nR = {expression}", DATA | LOCAL, ["R"])
    assert str(federated.value) == str(local.value)


@pytest.mark.parametrize("layout", ["rows", "columns"])
def test_sparse_parts(sharing, layout):
    matrix = scipy.sparse.random_array((1500, 600), density=0.01, format="csr", rng=1)
    script = """
    A = t(S) %*% S; B = colVars(S); C = t(S * 2)[5:300, ]; D = rbind(S, S) %*% P; E = t(S) %*% (S %*% P[, 1])
    F = rowMaxs(S); G = diag(S[, 1]); H = table(round(S[, 1] * 900) + 1, round(S[, 2] * 900) + 1)
    """
    local = {"P": matrix[:600]}
    got = dmlrun.run(opening(sharing, layout, S=matrix) + script, local, list("ABCDEFGH"))
    assert_same(got, dmlrun.run(script, local | {"S": matrix}, list("ABCDEFGH")))
    assert scipy.sparse.issparse(got["C"])


# Each is rewritten into one operator. P has a row for each of X's, and Q one for each of its columns.
REWRITTEN = """
X * (P %*% t(Q)); L * (X[, 1:2] %*% t(Q)); (X != 0) * (P %*% t(Q) - X); L * (X - P %*% t(Q)); (P %*% t(Q) - X) * y
(X / (P %*% t(Q))) %*% Q; t(P) %*% (X / (P %*% t(Q) + 0.1)); t(X * (P %*% t(Q))) %*% P; X / exp(P %*% t(Q))
sum((X - P %*% t(Q)) ^ 2); sum((X[, 1:2] %*% t(Q) - y) ^ 2); sum((X != 0) * (X - P %*% t(Q)) ^ 2)
sum(X * (L - P %*% t(Q)) ^ 2); sum((L - X * (P %*% t(Q))) ^ 2); sum(X * log(P %*% t(Q))); X * (P %*% t(Q)) ^ 2
sum(X * log(P %*% t(Q) + 0.1)); X * (1 / (1 + exp(-(P %*% t(Q))))); L * log(1 / (1 + exp(X[, 1:2] %*% t(Q))))
colSums(outer(y, t(Q[, 1] - 1), "<")); sum(outer(y, t(Q[, 1]), "*")); rowIndexMax(outer(y, t(Q[, 1]), ">"))
"""


@pytest.mark.parametrize("expression", cases(REWRITTEN))
def test_a_rewrite_does_not_make_rows_leave(guarded, sharing, expression):
    statement = f"P = abs(L[, 1:2]) + 1; Q = abs(v) + 1; while (FALSE) {{}}; R = {expression}"
    assert re.search("°(w[a-z]+|uaggouterchain)°", dmlrun.compile(statement, [*DATA, *LOCAL], ["R"]).explain())
    assert_same(*answers(guarded, "rows", digest(statement), ["size", "total"]))
    assert_same(*answers(sharing, "ragged", statement, ["R"]))


ZERO_WEIGHTS = """
(W / (P %*% t(Q))) %*% Q; t(P) %*% (W / (P %*% t(Q))); sum(W * log(P %*% t(Q))); sum(W * (G - P %*% t(Q)) ^ 2)
W * exp(P %*% t(Q * 999)); (W * (P %*% t(Q) - G)) %*% Q
"""


@pytest.mark.parametrize("federated", ["WG", "WGP"])
@pytest.mark.parametrize("diverged", [False, True])
@pytest.mark.parametrize("expression", cases(ZERO_WEIGHTS))
def test_zero_weights_hide_no_nan(guarded, expression, diverged, federated):
    """Row 4 has no ratings, so its factor is zero, and `G` has gaps."""
    rated = (X > 0) & (np.arange(40) != 3)[:, None]
    data = {"W": rated * X, "G": np.where(rated, X, np.nan), "P": np.abs(LOCAL["L"][:, :2]), "Q": np.abs(LOCAL["v"])}
    data["P"][3] = np.nan if diverged else 0
    script = f"R = {expression}; R = list(sum(isNaN(as.matrix(R))), sum(atan(R)))"
    want = dmlrun.run(script, data, ["R"])
    held = {name: data.pop(name) for name in federated}
    assert_same(dmlrun.run(opening(guarded, **held) + script, data, ["R"]), want)
    assert want["R"][0] > 0


@pytest.mark.parametrize(("function", "worst"), [("rowIndexMax", -np.inf), ("rowIndexMin", np.inf)])
def test_an_infinity_among_nan_is_the_extreme(sharing, function, worst):
    cells = np.where(np.eye(6, 5), worst, np.nan)
    found = dmlrun.run(opening(sharing, "columns", X=cells) + f"R = {function}(X)", {}, "R")["R"]
    assert found.ravel().tolist() == [1, 2, 3, 4, 5, 1]
