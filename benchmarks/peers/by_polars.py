"""The table workloads as a practised Polars user would write them. Each gives a function and its data."""

import numpy as np
import polars as pl

random = np.random.default_rng(1)
TABLE = "table.csv"  # as the runner has written it for dmlrun


def encode_table():
    def recoded(column):
        return column.cast(pl.Enum(column.unique(maintain_order=True))).to_physical() + 1

    def run(table):
        F, age = pl.read_csv(table), pl.col("age")
        X = F.with_columns(
            recoded(F["city"]), recoded(F["product"]), ((age - age.min()) / (age.max() - age.min()) * 8).ceil().clip(1)
        )
        X = X.to_dummies("channel").to_numpy()
        return X[:, -1].sum() + np.count_nonzero(X)

    return run, (TABLE,)


def clean_table():
    def run(table):
        rows = pl.scan_csv(table).filter(pl.col("age") >= 30)
        rows = rows.with_columns(pl.col("product").str.slice(4).str.to_uppercase())
        sales = rows.group_by("city", "product").agg(pl.col("amount").sum())
        best = sales.group_by("city").agg(pl.col("amount").max(), pl.col("product").get(pl.col("amount").arg_max()))
        return best.select(pl.col("amount").sum() + pl.col("product").cast(pl.Int64).sum()).collect()

    return run, (TABLE,)


def group_statistics():
    def run(table):
        value = pl.col("value")
        return pl.collect_all(
            [
                table.group_by("shop").agg(value.mean()),
                table.group_by("month").agg(value.var()),
                table.group_by("shop", "month").agg(value.sum()),
                table.select(value.quantile(0.9)),
                table.sort("value", descending=True).filter(value > 0.5).select(pl.col("shop").cum_sum().mean()),
            ]
        )

    n = 5_000_000
    columns = {"value": random.random(n), "shop": random.integers(1000, size=n), "month": random.integers(12, size=n)}
    return run, (pl.LazyFrame(columns),)
