"""sql() against a real PostgreSQL server, which these tests start."""

import os
import shutil
import socket
import subprocess
import tempfile
import traceback
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun_runtime.core.errors import ArgumentError, DatabaseError
from tests.snippets import DOCS, blocks
from tests.support import assert_same, value_of

PASSWORD = "p@ss/w:rd&?%41"
TABLES = """
CREATE SCHEMA shop;
CREATE TABLE shop.sales (id bigint, price numeric, paid boolean, item text, day date);
INSERT INTO shop.sales VALUES (9007199254740993, 2.50, true, 'thé', '2024-02-29'), (NULL, NULL, NULL, NULL, NULL);
CREATE VIEW public.sales AS SELECT item FROM shop.sales;
"""


def server_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := debian[-1] if debian else shutil.which("initdb")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no PostgreSQL server is installed")
    return Path(initdb).resolve().parent


@pytest.fixture(scope="module")
def address():
    programs = server_programs()
    owner = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="dmlrun-postgresql-") as folder:

        def run(program, *arguments):
            environment = {"PATH": os.defpath, "PGPASSWORD": PASSWORD, "PGCLIENTENCODING": "UTF8"}
            subprocess.run([programs / program, *arguments], cwd=folder, user=owner, env=environment, check=True)

        Path(folder, "password").write_text(PASSWORD)
        if owner:
            shutil.chown(folder, owner)
            shutil.chown(Path(folder, "password"), owner)
        run("initdb", "-D", "data", "-U", "ann", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k '' -F"
        run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options, "--wait")
        try:
            for database, commands in (("postgres", "CREATE DATABASE shop"), ("shop", TABLES)):
                run("psql", "-h", "127.0.0.1", "-p", str(port), "-U", "ann", "-d", database, "-c", commands)
            yield f"127.0.0.1:{port}/shop"
        finally:
            run("pg_ctl", "stop", "-D", "data", "-m", "immediate")


def query(address, text, password=PASSWORD):
    return value_of("sql(url, 'ann', password, text)", url=f"jdbc:postgresql://{address}", password=password, text=text)


def test_postgresql(address):
    """One test, so that parallel test runs start one server."""
    sales = {
        "id": pd.array([9007199254740993, None], "Int64"),
        "price": [2.5, np.nan],
        "paid": pd.array([True, None], "boolean"),
        "item": pd.array(["thé", None], "string"),
        "day": pd.array(["2024-02-29", None], "string"),
    }
    assert_same(query(address, "SELECT * FROM shop.sales"), pd.DataFrame(sales))
    assert_same(query(address, "SELECT 7 % 4, '1.5'::real, true WHERE 'a:b' LIKE 'a%'"), np.array([[3, 1.5, 1]]))

    (snippet,) = (text for text in blocks(DOCS / "databases.md", "r") if "postgresql" in text)
    assert "//localhost/shop" in snippet
    as_the_manual_says = dmlrun.run(snippet.replace("localhost/shop", address), {}, "F", args={"password": PASSWORD})
    assert_same(as_the_manual_says["F"], pd.DataFrame(sales)[["item"]])

    escaped = quote(PASSWORD, safe="")
    for url in (
        f"jdbc:postgresql://{address}?user=ann&password={escaped}&currentSchema=shop&sslmode=disable&connectTimeout=9",
        f"postgresql+psycopg://ann:{escaped}@{address}?options=-csearch_path=shop",
    ):
        assert_same(value_of("sql(url, 'SELECT count(id) FROM sales')", url=url), np.array([[1.0]]))

    with pytest.raises(ArgumentError, match="gives rows"):
        query(address, "DELETE FROM shop.sales")
    assert query(address, "SELECT count(*) FROM shop.sales") == 2
    with pytest.raises(DatabaseError, match='relation "absent" does not exist'):
        query(address, "SELECT * FROM absent")
    with pytest.raises(DatabaseError, match="SSL"):
        query(f"{address}?sslmode=require", "SELECT 1")

    with pytest.raises(DatabaseError, match="statement timeout"):
        query(f"{address}?socketTimeout=1&connectTimeout=0", "SELECT pg_sleep(20)")

    wrong = PASSWORD.upper()
    with pytest.raises(DatabaseError, match="password authentication failed") as caught:
        dmlrun.run(f"X = sql('jdbc:postgresql://{address}', 'ann', '{wrong}', 'SELECT 1')")
    assert wrong not in "".join(traceback.format_exception(caught.value))
