"""Runs the 13 queries of the Star Schema Benchmark from a SystemDS checkout, and checks their answers with Polars.

    python -m benchmarks.ssb SYSTEMDS [--scale 0.1] [QUERY ...]

The tables are generated here, after the benchmark's definition (O'Neil, O'Neil and Chen, 2009). They have its columns,
sizes and distributions, but are not dbgen's. Scale 1 is six million orders.

Some of the queries' DML does not do what their SQL says. Those are held to what the DML asks for, and a note says how
that differs.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import sys
import tempfile
import time
from datetime import date
from math import log2
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

import dmlrun
from benchmarks.timing import print_header, print_row

REGIONS = {
    "AFRICA": ["ALGERIA", "ETHIOPIA", "KENYA", "MOROCCO", "MOZAMBIQUE"],
    "AMERICA": ["ARGENTINA", "BRAZIL", "CANADA", "PERU", "UNITED STATES"],
    "ASIA": ["CHINA", "INDIA", "INDONESIA", "JAPAN", "VIETNAM"],
    "EUROPE": ["FRANCE", "GERMANY", "ROMANIA", "RUSSIA", "UNITED KINGDOM"],
    "MIDDLE EAST": ["EGYPT", "IRAN", "IRAQ", "JORDAN", "SAUDI ARABIA"],
}
RARE_CITIES = ["UNITED KI1", "UNITED KI5"]
PLANTED = 12  # orders between those cities in December 1997, so that the narrowest query has an answer at any scale
Tables = dict[str, pl.DataFrame]


def dates() -> pl.DataFrame:
    day = col("day").dt
    return pl.DataFrame({"day": pl.date_range(date(1992, 1, 1), date(1998, 12, 31), eager=True)}).select(
        d_key=day.strftime("%Y%m%d").cast(int),
        d_date=day.strftime("%B %-d, %Y"),
        d_dayofweek=day.strftime("%A"),
        d_month=day.strftime("%B"),
        d_year=day.year(),
        d_yearmonthnum=day.strftime("%Y%m"),
        d_yearmonth=day.strftime("%b%Y"),
        d_daynuminweek=day.weekday(),
        d_daynuminmonth=day.day(),
        d_daynuminyear=day.ordinal_day(),
        d_monthnuminyear=day.month(),
        d_weeknuminyear=day.ordinal_day() // 7 + 1,
        d_sellingseason=day.quarter().replace_strict({1: "Winter", 2: "Spring", 3: "Summer", 4: "Fall"}),
        d_lastdayinweekfl=(day.weekday() == 6).cast(int),
        d_lastdayinmonthfl=(col("day") == day.month_end()).cast(int),
        d_holidayfl=(day.ordinal_day() == 1).cast(int),
        d_weekdayfl=(day.weekday() < 6).cast(int),
    )


def firms(prefix: str, count: int, random: np.random.Generator) -> pl.DataFrame:
    """Customers or suppliers. They are dealt out to the 250 cities, so that each has some at any scale."""
    cities = [
        (f"{nation:9.9}{digit}", nation, region)
        for region, nations in REGIONS.items()
        for nation in nations
        for digit in range(10)
    ]
    count = max(count, len(cities))
    places = pl.DataFrame(cities, ["city", "nation", "region"], orient="row")[random.permutation(count) % len(cities)]
    key = pl.int_range(1, count + 1)
    table = places.select(
        key.alias("key"),
        pl.format("Firm#{}", key).alias("name"),
        pl.format("{} High Street", key).alias("address"),
        pl.all(),
        pl.format("10-{}", key).alias("phone"),
    )
    return table.select(pl.all().name.prefix(prefix))


def parts(count: int, random: np.random.Generator) -> pl.DataFrame:
    count = max(count, 1000)
    brand = pl.Series(random.permutation(count) % 1000)
    maker, category = brand // 200 + 1, brand // 40 % 5 + 1
    return pl.select(
        p_key=pl.int_range(1, count + 1),
        p_name=pl.lit("plain part"),
        p_mfgr=pl.format("MFGR#{}", maker),
        p_category=pl.format("MFGR#{}{}", maker, category),
        p_brand=pl.format("MFGR#{}{}{}", maker, category, brand % 40 + 1),
        p_color=pl.lit("grey"),
        p_type=pl.lit("STANDARD STEEL"),
        p_size=pl.Series(random.integers(1, 51, count)),
        p_container=pl.lit("BOX"),
    )


def orders(count: int, tables: Tables, random: np.random.Generator) -> pl.DataFrame:
    def keys(table: str) -> np.ndarray:
        return random.choice(tables[table][:, 0].to_numpy(), count)

    customer, part, supplier, day = map(keys, ("customer", "part", "supplier", "date"))
    for column, name in ((customer, "customer"), (supplier, "supplier")):
        column[:PLANTED] = random.choice(tables[name].filter(col(f"{name[0]}_city").is_in(RARE_CITIES))[:, 0], PLANTED)
    day[:PLANTED] = 19971201 + np.arange(PLANTED)
    quantity, discount = random.integers(1, 51, count), random.integers(11, size=count)
    price = 90_000 + part // 10 % 20_001 + 100 * (part % 1000)
    columns = {
        "order": np.arange(count) // 4 + 1,
        "line": np.arange(count) % 4 + 1,
        "c_key": customer,
        "p_key": part,
        "s_key": supplier,
        "d_key": day,
        "priority": "3-MEDIUM",
        "shippriority": 0,
        "quantity": quantity,
        "extendedprice": quantity * price,
        "totalprice": 4 * quantity * price,
        "discount": discount,
        "revenue": quantity * price * (100 - discount) // 100,
        "supplycost": 6 * price // 10,
        "tax": random.integers(9, size=count),
        "commitdate": day,
        "shipmode": "RAIL",
    }
    return pl.DataFrame(columns)


def generate(scale: float, seed: int = 1) -> Tables:
    random = np.random.default_rng(seed)
    tables = {
        "date": dates(),
        "customer": firms("c_", int(30_000 * scale), random).with_columns(c_segment=pl.lit("BUILDING")),
        "supplier": firms("s_", int(2000 * scale), random),
        "part": parts(int(200_000 * (scale if scale < 1 else 1 + int(log2(scale)))), random),
    }
    return tables | {"lineorder": orders(int(6_000_000 * scale), tables, random)}


def write(tables: Tables, folder: Path) -> None:
    """As dbgen does, with a separator after the last field too."""
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.tbl", include_header=False, separator="|", line_terminator="|\n")


class Query(NamedTuple):
    """The scripts number texts in ways of their own, so an answer is compared by the year and total of each group."""

    where: pl.Expr
    total: pl.Expr = col("revenue")
    by: tuple[str | pl.Expr, ...] = ()  # beside the year
    variable: str = "revenue"  # that holds the script's answer
    columns: tuple[int, ...] = (0,)  # of the year, if any, and the total
    note: str = ""


def discounted(when: pl.Expr, discounts: tuple[int, int], quantities: tuple[int, int]) -> Query:
    where = when & col("discount").is_between(*discounts) & col("quantity").is_between(*quantities)
    return Query(where, col("extendedprice") * col("discount"))


def by_brand(where: pl.Expr, region: str, brand: str | pl.Expr = "p_brand", note: str = "") -> Query:
    return Query(where & (col("s_region") == region), col("revenue"), (brand,), "result_ordered", (1, 0), note)


def by_places(level: str, places: list[str], when: pl.Expr, group: str, note: str = "") -> Query:
    where = col(f"c_{level}").is_in(places) & col(f"s_{level}").is_in(places) & when
    return Query(where, col("revenue"), (f"c_{group}", f"s_{group}"), "result_ordered", (2, 3), note)


def profit(where: pl.Expr, by: tuple[str, ...], variable: str = "result_ordered", note: str = "") -> Query:
    return Query(where, col("revenue") - col("supplycost"), by, variable, (0, len(by) + 1), note)


YEAR, BRAND = col("d_year"), col("p_brand")
UNLISTED = BRAND.replace(["MFGR#126", "MFGR#1210", "MFGR#1223", "MFGR#1227", "MFGR#1239"], ["UNKNOWN"])
AMERICAN = (col("c_region") == "AMERICA") & (col("s_region") == "AMERICA") & col("p_mfgr").is_in(["MFGR#1", "MFGR#2"])
QUERIES = {
    "q1_1": discounted(YEAR == 1993, (1, 3), (1, 24)),
    "q1_2": discounted(col("d_yearmonth") == "Jan1994", (4, 6), (26, 35)),
    "q1_3": discounted((YEAR == 1994) & (col("d_weeknuminyear") == 6), (5, 7), (26, 35)),
    "q2_1": by_brand(col("p_category") == "MFGR#12", "AMERICA", UNLISTED, "Merges five brands, and orders by revenue"),
    "q2_2": by_brand(
        BRAND.is_between(pl.lit("MFGR#2221"), pl.lit("MFGR#2228")), "ASIA", note="Orders brands by a code"
    ),
    "q2_3": by_brand(BRAND == "MFGR#2239", "EUROPE"),
    "q3_1": by_places("region", ["ASIA"], YEAR <= 1997, "nation"),
    "q3_2": by_places("nation", ["UNITED STATES"], YEAR <= 1997, "key", "Groups by customer and supplier, not by city"),
    "q3_3": by_places("city", RARE_CITIES, YEAR <= 1997, "city"),
    "q3_4": by_places("city", RARE_CITIES, col("d_yearmonth") == "Dec1997", "city"),
    "q4_1": profit(AMERICAN, ("c_nation",), note="Prints and orders nations by a code"),
    "q4_2": profit(AMERICAN & (YEAR >= 1997), ("s_nation", "p_category"), "result_ordered_disp", "Orders by codes"),
    "q4_3": profit(
        (col("s_nation") == "UNITED STATES") & (YEAR >= 1997) & (col("p_category") == "MFGR#14"),
        ("s_city", "p_brand"),
        note="Orders by codes",
    ),
}


def expected(query: Query, tables: Tables) -> list[tuple[float, ...]]:
    star = tables["lineorder"].lazy()
    for name in ("date", "customer", "supplier", "part"):
        star = star.join(tables[name].lazy(), on=f"{name[0]}_key")
    chosen, total = star.filter(query.where), query.total.sum().alias("total")
    answer = chosen.group_by(YEAR, *query.by).agg(total).select(YEAR, "total") if query.by else chosen.select(total)
    return sorted(answer.collect().rows())


def found(query: Query, script: Path, folder: str) -> list[tuple[float, ...]]:
    program = dmlrun.compile(script, [], [query.variable], args={"input_dir": folder})
    with contextlib.redirect_stdout(io.StringIO()):
        answer = np.atleast_2d(program.run({})[query.variable])
    return sorted(map(tuple, answer[:, query.columns].tolist()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("systemds", type=Path, help="a checkout of SystemDS 3.4.0")
    parser.add_argument("queries", nargs="*", help="such as q2_1")
    parser.add_argument("--scale", type=float, default=0.1)
    options = parser.parse_intermixed_args()
    scripts = options.systemds / "scripts" / "staging" / "ssb" / "queries"
    if not scripts.is_dir():
        parser.error(f"there is no folder {scripts}")
    if unknown := set(options.queries) - QUERIES.keys():
        parser.error(f"there is no query {min(unknown)}")
    if not options.scale >= 0.01:
        parser.error("below a scale of 0.01, some queries have no answer")
    tables, wrong = generate(options.scale), 0
    print_header("Query", "Rows", "Seconds, with reading", "Answer", "How its DML departs from its SQL")
    with tempfile.TemporaryDirectory() as folder:
        write(tables, Path(folder))
        for name in options.queries or QUERIES:
            query, start = QUERIES[name], time.perf_counter()
            answer = found(query, scripts / f"{name}.dml", folder)
            seconds, is_right = time.perf_counter() - start, answer == expected(query, tables)
            wrong += not is_right
            print_row(name, len(answer), f"{seconds:.2f}", "right" if is_right else "WRONG", query.note)
    sys.exit(f"{wrong} answers are wrong" if wrong else None)


if __name__ == "__main__":
    main()
