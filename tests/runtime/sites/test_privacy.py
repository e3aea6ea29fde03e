"""What a site that allows queries keeps, however a script or a hand-made request asks for it."""

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun_runtime.core.errors import PrivacyError
from dmlrun_runtime.kernels.aggregates import aggregate
from dmlrun_runtime.kernels.cells import cellwise
from dmlrun_runtime.kernels.control import sizes
from dmlrun_runtime.kernels.layout import filters, indexing, reorganise
from dmlrun_runtime.kernels.statistics import quantiles
from dmlrun_runtime.sites import summaries
from dmlrun_runtime.sites.link import fetch
from tests.runtime.sites.support import Site, call, connected, opening, spread
from tests.runtime.sites.test_operations import DATA, LOCAL, cases, federating

ROWS = """
X; t(X); X + 0; X[1:20, ]; X %*% v; rowSums(X); rowIndexMax(X); colSums(t(X)); t(rowMaxs(X)); rev(y); diag(y)
X[1:9, ] %*% t(X[1:9, ]); colSums(diag(y[1:9, ])); diag(X[1:6, ]); cbind(u, y); rbind(L, X); matrix(X, 20, 12)
toString(X); order(target=X); cumsum(y); as.frame(X); interQuantile(y, 0.1); quantile(y, seq(0, 1, 0.0001))
table(seq(1, 40), k); outer(y, t(v[, 1]), "+"); removeEmpty(target=X, margin="rows", select=y > 0); list(1, X)
"""
SINGLE_ROWS = """
as.scalar(X[3, 2]); X[3, ]; colSums(X[3, ]); sum(X[3, 2]); max(X[3, 1:2]); colMeans(X[1:17, ]); rowSums(t(X)[, 5])
t(X[3, ]) %*% X[3, ]; t(X[3, ]) %*% (X[3, ] %*% v); as.matrix(1) %*% X[3, ]; median(y[3, ]); mean(y[3, ], k[3, ])
colMeans(rbind(X[3, ], X[3, ], X[3, ], X[3, ])); colMeans(L[1:9, ] * 0 + X[3, ]); colMeans(matrix(1, 9, 1) %*% X[3, ])
sum(t(X[3, ])); sum(matrix(X[3, ], 6, 1)); sum(matrix(X[1:16, ], 96, 1)[1:3, ]); sum(diag(t(X[3, ])))
contains(target=X[3, ], pattern=1); colSums(X[1:16, ] * 0 + X[3, ]); rowSums(cbind(t(X[3, ]), matrix(0, 6, 9)))
t(seq(1, 40) == 3) %*% X; t(X) %*% (seq(1, 40) == 2); diag(u) %*% X; t(y) %*% (seq(1, 40) == 3); (diag(u) + 1) %*% X
colSums(removeEmpty(target=X, margin="rows", select=seq(1, 40) == 3)); table(seq(1, 40) + 1, k)
colSums(removeEmpty(target=X, margin="rows", select=y == max(y))); table(round(X[, 1] * 100) + 999, 1)
"""
WRITES = """
Z = X; Z[2:40, ] = L[2:40, ]; R = colSums(Z)
Z = X[1:16, ]; for (i in 2:16) Z[i, ] = X[1, ]; R = colMeans(Z)
Z = L; Z[, 1] = y; R = Z
Z = L; Z[1, ] = X[1, ]; R = colSums(Z)
"""


@pytest.mark.parametrize(
    "statement", [*(f"R = {each}" for each in cases(ROWS) + cases(SINGLE_ROWS)), *cases(WRITES, "|")]
)
def test_is_refused_with_its_line_and_site(guarded, statement):
    with pytest.raises(PrivacyError, match=r"^<script>:[23]:\d+: error: at the site 127\.0\.0\.1:\d+: ") as caught:
        dmlrun.run(federating(guarded, f"{statement}\nprint(toString(R))"), LOCAL)
    assert "--share-rows" in caught.value.hint


def test_rows_are_neither_written_nor_returned(guarded, tmp_path):
    with pytest.raises(PrivacyError, match="<script>:2:1: "):
        dmlrun.run(federating(guarded, "write(X, $1)"), args=[tmp_path / "x.csv"])
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(PrivacyError):
        dmlrun.run(federating(guarded, "R = X"), outputs=["R"])


def test_each_site_decides_for_itself(guarded, sharing):
    start = opening((sharing[0], guarded[1]), X=DATA["X"])
    assert (dmlrun.run(start + "R = X[1:16, ]", outputs=["R"])["R"] == DATA["X"][:16]).all()
    with pytest.raises(PrivacyError, match=guarded[1].address):
        dmlrun.run(start + "R = X[1:20, ]", outputs=["R"])


def test_rows_do_not_go_to_another_site(guarded):
    with pytest.raises(PrivacyError, match="needs its rows"):
        dmlrun.run(federating(guarded, "print(sum(X * rev(X)))"))


def test_the_aggregate_of_a_tiny_part_is_refused(guarded):
    with pytest.raises(PrivacyError, match=f"{guarded[0].address}: this would reveal single rows"):
        dmlrun.run(opening(guarded, X=DATA["X"][:3]) + "print(toString(colMeans(X)))")


def test_an_owner_sets_the_fewest_rows(tmp_path):
    with Site(tmp_path, "--min-rows", "10") as site:
        start = opening([site], "one", X=DATA["X"])
        assert dmlrun.run(start + "s = sum(X[1:10, ])", outputs=["s"])["s"] == pytest.approx(DATA["X"][:10].sum())
        with pytest.raises(PrivacyError, match="at least 10"):
            dmlrun.run(start + "print(sum(X[1:9, ]))")


PEOPLE = pd.DataFrame(
    {
        "name": [f"person {at // 2 if at < 4 else at}" for at in range(20)],
        "mail": [None] * 15 + [f"{at}@example.org" for at in range(5)],
        "number": np.arange(20.0),
    }
)


@pytest.mark.parametrize("frame", ["F", "rbind(F, F)"])
@pytest.mark.parametrize("column", [1, 2, 3])
def test_a_column_of_identifiers_is_not_recoded(guarded, frame, column):
    start = f"F = {spread(guarded, PEOPLE, 'one')}; F = F[, {column}]; "
    with pytest.raises(PrivacyError, match="single rows") as caught:
        dmlrun.run(
            start + f"[X, M] = transformencode({frame}, $1); print(toString(M))", args=["{ids: true, recode: [1]}"]
        )
    assert "can be hashed" in caught.value.hint


def test_errors_quote_cells_only_in_the_log(guarded, sharing):
    def failures(site):
        (site.root / "words.csv").write_text("1,2\n3,Ms Secret\n-77,6\n")
        matrix, frame = (call([(f"{site.address}/words.csv", (0, 3), (0, 2))], kind) for kind in ("matrix", "frame"))
        for script in (
            f"X = {matrix}",
            f"F = {frame}; print(sum(as.matrix(F)))",
            f"F = {frame}; [X, M] = transformencode(F, '{{}}'); print(sum(X))",
            f"F = {frame}; print(sum(table(as.matrix(F[, 1]), 1)))",
        ):
            with pytest.raises(dmlrun.DMLError, match=f"at the site {site.address}") as caught:
                dmlrun.run(script)
            yield "Secret" in caught.value.message + caught.value.hint or "-77" in caught.value.message

    assert not any(failures(guarded[0]))
    guarded[0].wait_for("Ms Secret")
    assert all(failures(sharing[0]))


def test_widening_a_frame_frees_no_row(guarded):
    with connected(guarded[0]) as link:
        x = link.read(guarded[0].hold(PEOPLE).partition("/")[2], "frame", PEOPLE.shape)
        header = link.run(summaries.header, x)
        assert fetch([header])[0].shape == (0, 3)
        for part in (
            link.run(summaries.widened, x, header),
            link.run(summaries.marks, link.run(indexing.read, x, 2, 2, 1, 3)),
        ):
            with pytest.raises(PrivacyError, match="may leave"):
                fetch([part])


def test_the_mean_of_one_row_is_not_imputed(guarded):
    start = opening(guarded, F=pd.DataFrame({"a": np.arange(20.0)}))
    with pytest.raises(PrivacyError, match="may leave"):
        dmlrun.run(start + "[X, M] = transformencode(F[3, ], '{impute: [{name: a, method: global_mean}]}')", {}, "M")


def test_a_hand_made_request_gets_no_further(guarded):
    with connected(guarded[0]) as link:
        x = link.read(guarded[0].hold(np.arange(1.0, 21).reshape(10, 2)).partition("/")[2], "matrix", (10, 2))
        cell = link.run(aggregate.of_all, "uak+", link.run(indexing.read, x, 2, 2, 1, 1))
        public = link.put(np.arange(9.0).reshape(9, 1))
        disguises = [
            cell,
            link.run(cellwise.binary, "+", public, cell),
            link.run(indexing.read, public, cell, cell, 1, 1),
            link.run(filters.replace, target=public, pattern=cell, replacement=-1),
            link.run(reorganise.roll, public, cell),
            link.run(indexing.write, public, cell, 1, 1, 1, 1),
            link.run(summaries.ranks, link.run(quantiles.sort, public), link.run(indexing.read, x, 1, 10, 1, 1)),
            link.run(
                filters.remove_empty,
                target=link.put(np.ones((10, 1))),
                margin="rows",
                select=link.run(aggregate.of_row, "uark+", x),
            ),
            link.run(sizes.rows, link.run(indexing.read, public, 1, cell, 1, 1)),
            link.run(summaries.partial, x, "uark+"),
            link.run(aggregate.of_all, "uak+", link.run(reorganise.reshape, x, 20, 1, False)),
        ]
        for part in [x, *disguises]:
            link.ask([part.name])
            with pytest.raises(PrivacyError, match="may leave"):
                link.answer([part])
