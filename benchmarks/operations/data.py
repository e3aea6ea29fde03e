"""The inputs of the operations, in the form that each tool starts from."""

import tempfile
from functools import cached_property as made
from functools import partial

import numpy as np
import polars as pl
import scipy.sparse as sp

import dmlrun

random = np.random.default_rng(1)
scratch = tempfile.TemporaryDirectory()
col = pl.col
SPEC = 'spec="{recode: [city, user]}"'
ENCODE = f"[r, m] = transformencode(target=F, {SPEC})"


def levels_of(table):
    return [table[name].unique(maintain_order=True) for name in ("city", "user")]


class Data:
    """The inputs, made at first use. `scale` multiplies their cells. A name that ends in `l` is a Polars table."""

    def __init__(self, scale):
        self.scale, self.rows, self.n = scale, int(1e6 * scale), int(10_000 * scale)  # n counts a loop's steps
        self.out = f"{scratch.name}/{scale}"

    def side(self, length):
        return int(length * self.scale**0.5) // 10 * 10

    def sparse(self, rows, cols, count):
        places = random.integers([[rows], [cols]], size=(2, int(count * self.scale)), dtype=np.int32)
        return sp.csr_array((random.random(places.shape[1]), tuple(places)), (rows, cols))

    def words(self, form, count):
        return pl.select(pl.format(form, pl.Series(random.integers(count, size=self.rows)))).to_series()

    def written(self, name, write):
        write(f"{self.out}{name}")
        return f"{self.out}{name}"

    T = made(lambda d: random.random((d.rows, 10)))  # tall, 1e6 x 10
    W = made(lambda d: random.random((100, d.rows // 10)))  # wide, 100 x 1e5
    Q = made(lambda d: random.random((d.side(2000),) * 2))  # square, 2000 x 2000
    M = made(lambda d: random.random((d.rows // 1000, 50)))  # medium, 1000 x 50
    S = made(lambda d: d.sparse(d.side(20_000), d.side(10_000), 2e6))  # 1% sparse, 20,000 x 10,000
    S2 = made(lambda d: d.sparse(*d.S.shape, 2e6))
    Z = made(lambda d: d.sparse(d.side(3000), d.side(3000), 9e4))  # 1% sparse, 3000 x 3000
    U = made(lambda d: d.sparse(d.rows, d.rows, 1e6))  # ultra-sparse, 1e6 x 1e6
    P = made(lambda d: d.Q + d.Q.T + 100 * np.eye(len(d.Q)))  # positive definite
    E = made(lambda d: d.P[: d.side(700), : d.side(700)].copy())
    N = made(lambda d: np.where(d.T < 0.02, np.nan, d.T))
    K = made(lambda d: np.ceil(d.T * 100))  # whole numbers up to 100
    B = made(lambda d: random.random((d.S.shape[1], 32)))
    x = made(lambda d: random.random(d.rows))
    g = made(lambda d: np.ceil(random.random(d.rows) * 1000))  # 1000 groups
    h = made(lambda d: np.ceil(random.random(d.rows) * d.rows))  # as many groups as rows
    v = made(lambda d: random.random(d.side(3000)))
    images = made(lambda d: random.random((d.rows // 25_000, 3 * 64 * 64)))
    maps = made(lambda d: random.random((d.rows // 10_000, 64 * 14 * 14)))
    F7 = made(lambda d: random.random((16, 3 * 7 * 7)))
    F3 = made(lambda d: random.random((64, 64 * 3 * 3)))
    F1 = made(lambda d: random.random((128, 64)))
    series = made(lambda d: random.random((64, d.rows // 10_000 * 32)))
    gates = made(lambda d: random.normal(0, 0.1, (32 + 128, 4 * 128)))
    Gl = made(lambda d: pl.DataFrame({"x": d.x, "g": d.g.astype(int), "h": d.h.astype(int)}))
    Tl = made(lambda d: pl.DataFrame(d.T))
    Kl = made(lambda d: pl.DataFrame(d.K))
    Fl = made(
        lambda d: pl.DataFrame({"city": d.words("City {}", 200), "user": d.words(" Id-{}", d.rows // 5), "x": d.x})
    )
    F = made(lambda d: d.Fl.to_pandas())
    Cl = made(lambda d: d.Fl.drop("user"))
    C = made(lambda d: d.Cl.to_pandas())
    Dl = made(lambda d: d.Fl.select(col("x").cast(pl.String)))  # digits
    D = made(lambda d: d.Dl.to_pandas())
    encoded = made(lambda d: dmlrun.run(ENCODE, {"F": d.F}, ["r", "m"]))
    codes = made(lambda d: d.encoded["r"])
    metadata = made(lambda d: d.encoded["m"])
    levels = made(lambda d: levels_of(d.Fl))
    matrix_csv = made(lambda d: d.written("m.csv", partial(d.Tl.head(d.rows // 4).write_csv, include_header=False)))
    frame_csv = made(lambda d: d.written("f.csv", d.Fl.with_columns(col("user").str.strip_chars()).write_csv))
    matrix_parquet = made(lambda d: d.written("m.parquet", d.Tl.write_parquet))
    frame_parquet = made(lambda d: d.written("f.parquet", d.Fl.write_parquet))
