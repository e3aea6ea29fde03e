"""The peak memory of a real site process, as Linux counts it."""

import gzip
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.core.errors import LimitError
from dmlrun_runtime.kernels.aggregates import aggregate
from dmlrun_runtime.sites.link import fetch
from tests.runtime.sites.support import Site, call, connected, opening

pytestmark = pytest.mark.skipif(not Path("/proc/self/clear_refs").exists(), reason="only Linux has the ceiling")

LIMIT = 100  # MiB
SLACK = 16  # for the pages of code that a request is the first to run, and for gRPC's buffers
X = np.random.default_rng(0).random((50, 4))
WORDS = pd.DataFrame({"word": [f"{at:0500}" for at in range(2000)]})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), "--share-rows", "--max-memory", str(LIMIT)) as site:
        site.wait_for("listening")
        site.idle = status(site, "RssAnon")
        yield site


@pytest.fixture(scope="module")
def start(site):
    sparse = scipy.sparse.random_array((20_000, 2000), density=0.005, rng=np.random.default_rng(0), format="csr")
    return {name: opening([site], "one", **{name: x}) + "\n" for name, x in {"X": X, "S": sparse, "F": WORDS}.items()}


def status(site, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{site.process.pid}/status").read_text())[1]) / 1024


@contextmanager
def within_limit(site):
    Path(f"/proc/{site.process.pid}/clear_refs").write_text("5")  # resets the peak
    yield
    assert site.process.poll() is None, site.log
    assert status(site, "VmHWM") - status(site, "RssFile") - site.idle <= LIMIT + SLACK


def refused(site):
    return pytest.raises(LimitError, match=rf":\d+:\d+: error: at the site {site.address}: .* site's {LIMIT} MiB")


def tall(mib):
    """DML for a column of that size at the site."""
    cols = mib * 2**17 // len(X)
    return f"matrix(X %*% rand(rows=4, cols={cols}, seed=1), {cols * len(X)}, 1)"


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("X", f"print(median({tall(152)}))"),
        ("X", f"print(median({tall(40)}))"),
        ("X", f"A = {tall(60)}; print(sum(cbind(A, A)))"),
        ("X", f"A = {tall(60)}; B = exp(A); print(sum(B) + sum(A))"),
        ("X", f"A = {tall(45)}; print(sum(table(ceil(A * 1e5), ceil(A * 1e3))))"),
        ("X", f"A = {tall(1)}; print(max(outer(A, rand(rows=1, cols=99), '+')))"),
        ("X", "A = X %*% rand(rows=4, cols=3600); print(max(t(A) %*% A))"),
        ("X", f"A = {tall(2)}; L = list(); for (i in 1:60) L = append(L, A + i); print(sum(A)); print(length(L))"),
        ("X", "print(max(X %*% rand(rows=4, cols=3.4e6)))"),
        ("S", "print(max(exp(S)))"),
        ("S", "print(max(S %*% rand(rows=2000, cols=20000, sparsity=0.01)))"),
        ("S", "for (i in 1:9) S = rbind(S, S); T = S * 2; print(sum(T) + max(T))"),
        ("F", "for (i in 1:9) F = rbind(F, F); G = replace(target=F, pattern='0', replacement='1'); write(G, $1)"),
    ],
)
def test_what_does_not_fit_is_refused(site, start, name, script, tmp_path):
    with within_limit(site), refused(site):
        dmlrun.run(start[name] + script, args=[tmp_path / "out.bin"])


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("A = X %*% matrix(1, 4, 200000); s = max(A)", X.sum(1).max()),  # 76 MiB, and twice 6
        ("A = X %*% matrix(1, 4, 110000); for (i in 1:5) A = A + 1; s = max(A)", X.sum(1).max() + 5),  # twice 42 MiB
        ("s = median(matrix(X %*% matrix(1, 4, 20001), 1000050, 1))", np.median(X.sum(1))),
    ],
)
def test_what_fits_is_not_refused(site, start, script, expected):
    with within_limit(site):
        assert dmlrun.run(start["X"] + script, outputs=["s"])["s"] == pytest.approx(expected)


def zipped_csv(path):
    path.write_bytes(gzip.compress(b"1,2,3,4\n" * 2**17) * 40)
    return 40 * 2**17, 4


def one_zipped_line(path):
    path.write_bytes(gzip.compress(b"1" * 2**22) * 60)
    return 1, 1


def parquet_numbers(path):
    ones = pa.array(np.ones(2**22))
    pyarrow.parquet.write_table(pa.table(dict.fromkeys("abcdefgh", ones)), path, row_group_size=2**22)
    return 2**22, 8


def parquet_text(path):
    words = pa.chunked_array([pa.array(["x" * 4000] * 2**10)] * 2**6)
    pyarrow.parquet.write_table(pa.table({"word": words}), path, use_dictionary=False, compression="zstd")
    return 2**16, 1


@pytest.mark.parametrize(
    ("name", "write", "kind"),
    [
        ("a.csv.gz", zipped_csv, "matrix"),
        ("b.csv.gz", one_zipped_line, "frame"),
        ("c.parquet", parquet_numbers, "matrix"),
        ("d.parquet", parquet_numbers, "frame"),
        ("e.parquet", parquet_text, "frame"),
    ],
)
def test_a_small_file_that_unpacks_past_the_limit(site, name, write, kind):
    rows, cols = write(site.root / name)
    with within_limit(site), refused(site):
        dmlrun.run(f"A = {call([(f'{site.address}/{name}', (0, rows), (0, cols))], kind)}")


@pytest.mark.parametrize("step", ["array", "head"])
def test_a_refused_request_loses_no_variable(site, step):
    with within_limit(site), connected(site) as link:
        kept = link.put(X)
        fetch((), [link])
        if step == "array":
            link.put(np.arange(15e6).reshape(-1, 1))
        else:
            link.queue(["free", [[]] * 3_000_000])
            link.put(np.arange(1e6).reshape(-1, 1))
        with pytest.raises(LimitError, match=f"{LIMIT} MiB"):
            fetch((), [link])
        link.failure = None
        assert fetch([link.run(aggregate.of_all, "uak+", kept)]) == [pytest.approx(X.sum())]


def test_coordinators_share_the_limit(site, start):
    def attempt(mib):
        try:
            return dmlrun.run(start["X"] + f"A = {tall(mib)}; s = median(A + 1) - median(A)", outputs=["s"])["s"]
        except LimitError:
            return None

    with within_limit(site), ThreadPoolExecutor(6) as pool:
        results = list(pool.map(attempt, [2, 9, 30, 5, 45, 14] * 2))
    assert None in results
    assert all(each is None or each == pytest.approx(1) for each in results)
    assert attempt(5) == pytest.approx(1)


def test_coordinators_that_press_with_text_share_the_limit(site, start):
    reads = []
    for name, write in {"f.csv.gz": one_zipped_line, "g.parquet": parquet_text}.items():
        rows, cols = write(site.root / name)
        reads.append(f"A = {call([(f'{site.address}/{name}', (0, rows), (0, cols))], 'frame')}")

    def attempt(script):
        with refused(site):
            dmlrun.run(script)

    with within_limit(site), ThreadPoolExecutor(5) as pool:
        list(pool.map(attempt, reads * 4))
    assert dmlrun.run(start["X"] + "s = sum(X)", outputs=["s"])["s"] == pytest.approx(X.sum())


HOARDING = """
X = {source}
hoard = function(list[unknown] model, list[unknown] hyperparams, matrix[double] features, matrix[double] labels)
    return (list[unknown] gradients) {{
  kept = list()
  for (i in 1:{count}) kept = append(kept, rand(rows={rows}, cols=1000, seed=i))
  total = colSums(features)
  for (i in 1:{count}) total = total + max(as.matrix(kept[i]))
  gradients = list(total)
}}
add = function(list[unknown] model, list[unknown] gradients, list[unknown] hyperparams) return (list[unknown] next) {{
  next = gradients
}}
model = paramserv(model=list(matrix(0, 1, 4)), features=X, labels=X, upd="hoard", agg="add", epochs=1, batchsize=50)
print(sum(as.matrix(model[1])))
"""


@pytest.mark.parametrize(("count", "rows"), [(40, 2000), (4000, 20)])
def test_an_allowed_update_function_is_held_to_the_limit(tmp_path, count, rows):
    script = tmp_path / "hoard.dml"
    script.write_text(HOARDING.format(source=call([("site/x.npy", (0, 50), (0, 4))]), count=count, rows=rows))
    with Site(tmp_path, "--allow", script, "--max-memory", str(LIMIT)) as site:
        np.save(site.root / "x.npy", X)
        text = script.read_text().replace("site/", f"{site.address}/")
        site.idle = status(site, "RssAnon")
        with within_limit(site), refused(site):
            dmlrun.run(text)


def test_an_allowed_script_is_refused_at_its_line_without_llvm(tmp_path, monkeypatch):
    monkeypatch.setenv("DMLRUN_NATIVE", "never")
    (tmp_path / "root").mkdir()
    np.save(tmp_path / "root" / "x.npy", X)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    script = tmp_path / "wide.dml"
    source = call([(f"127.0.0.1:{port}/x.npy", (0, 50), (0, 4))])
    script.write_text(f"X = {source}\nA = X %*% matrix(1, 4, 160000)\nB = exp(A)\nprint(max(A) + max(B))")
    with Site(tmp_path, "--allow", script, "--max-memory", str(LIMIT), port=port) as site:
        site.wait_for("listening")
        site.idle = status(site, "RssAnon")
        with within_limit(site), pytest.raises(LimitError, match=rf":3:\d+: error: .* site's {LIMIT} MiB"):
            dmlrun.run(script.read_text())
