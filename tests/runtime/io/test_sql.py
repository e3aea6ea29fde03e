"""sql() on SQLite, and the mapping of JDBC URLs, which connects to nothing."""

import sqlite3
import sys
from contextlib import closing
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import dmlrun
from dmlrun_runtime.core.errors import ArgumentError, DatabaseError, KindError, UnavailableError
from dmlrun_runtime.io.databases import query
from dmlrun_runtime.io.databases.urls import target_of
from tests.support import assert_same, printed, value_of

URL = "jdbc:sqlite:my 100% #1.db"


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect(URL.rpartition(":")[2])) as connection, connection:
        connection.execute("CREATE TABLE t (n, x, word)")
        connection.executemany("INSERT INTO t VALUES (?, ?, ?)", [(1, 0.5, "é"), (None, 2, None), (3, None, b"\x01")])


@pytest.mark.parametrize(
    "call",
    ["sql(u, q)", "sql(u, '', '', q)", "sql(query=q, conn=u, user='a')", "sql(conn=u, query=q, data_type='matrix')"],
)
def test_numbers_give_a_matrix(call):
    assert_same(value_of(call, u=URL, q="SELECT n, x FROM t"), np.array([[1, 0.5], [np.nan, 2], [3, np.nan]]))


def test_text_gives_a_frame():
    columns = {
        "n": pd.array([1, None, 3], "Int64"),
        "x": [0.5, 2, np.nan],
        "word": pd.array(["é", None, "01"], "string"),
    }
    assert_same(value_of("sql(u, 'SELECT * FROM t')", u=URL), pd.DataFrame(columns))


def test_the_result_is_used_like_any_other():
    script = "X = sql(u, 'SELECT 1, 2 UNION SELECT 3, 4'); print(sum(t(X) %*% X) + sum(as.matrix(X)) + sum(X[1, ] * 2))"
    assert printed(script, {"u": URL}) == "74.0"


@pytest.mark.parametrize(
    ("kind", "expected"), [("FRAME", pd.DataFrame), ("MATRIX", np.ndarray), ("TENSOR", np.ndarray)]
)
@pytest.mark.parametrize(("query", "rows"), [("SELECT n, x FROM t", 3), ("SELECT n, word FROM t WHERE n > 5", 0)])
def test_an_instruction_declares_the_kind(kind, expected, query, rows):
    operands = "°".join(f"{text}·SCALAR·STRING·true" for text in (URL, "", "", query))
    result = dmlrun.execute(f"CP°sql°{operands}°R·{kind}·UNKNOWN")["R"]
    assert (type(result), result.shape) == (expected, (rows, 2))


@pytest.mark.parametrize(
    ("url", "query", "error", "text"),
    [
        (URL, "SELECT word FROM t", KindError, "column word holds text"),
        (URL, "SELECT * FROM absent", DatabaseError, "the query failed: no such table: absent"),
        (URL, "DROP TABLE t", DatabaseError, "readonly"),
        (URL, "SELECT 1; SELECT 2", DatabaseError, "one statement"),
        (URL, "", ArgumentError, "gives rows"),
        ("jdbc:sqlite:absent.db", "SELECT 1", DatabaseError, "cannot connect"),
        ("jdbc:derby:memory:demo", "SELECT 1", UnavailableError, "no driver for jdbc:derby"),
        ("t.db", "SELECT 1", ArgumentError, "cannot read"),
    ],
)
def test_mistakes(url, query, error, text, tmp_path):
    with pytest.raises(error, match=text):
        value_of("sql(conn=u, query=q, data_type='matrix')", u=url, q=query)
    assert len(list(tmp_path.iterdir())) == 1


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(UnavailableError, match="driver pymysql"):
        value_of("sql('jdbc:mysql://db.invalid/shop', 'SELECT 1')")


@pytest.mark.parametrize(
    ("jdbc", "expected"),
    [
        ("postgresql:shop", "postgresql+psycopg://localhost/shop"),
        ("postgresql://[::1]:5/a%20b?ssl=true", "postgresql+psycopg://[::1]:5/a b?sslmode=verify-full"),
        ("postgresql://h/d?user=u&password=a%26b", "postgresql+psycopg://u:a&b@h/d"),
        ("mysql://u:p@h:3306/d?useSSL=false&serverTimezone=UTC", "mysql+pymysql://u:p@h:3306/d"),
        ("mariadb://h/d", "mariadb+pymysql://h/d"),
        ("sqlserver://h:1433;databaseName=d;user=u;password={a;b}}};encrypt=false", "mssql+pymssql://u:a;b}@h:1433/d"),
        ("oracle:thin:u/p@//h:1521/s.x", "oracle+oracledb://u:p@h:1521?service_name=s.x"),
        ("oracle:thin:@h:1521:sid", "oracle+oracledb://h:1521/sid"),
    ],
)
def test_jdbc_urls(jdbc, expected):
    assert target_of(f"jdbc:{jdbc}", "", "").url == target_of(expected, "", "").url


def test_arguments_replace_the_login_in_a_url():
    url = target_of("jdbc:postgresql://h/d?user=a&password=b", "c", "d").url
    assert (url.username, url.password) == ("c", "d")


@pytest.mark.parametrize(
    ("jdbc", "message"),
    [
        ("mysql://h/d?user=u&trustCertificateKeyStoreUrl=file:x", "property 2"),
        ("mysql://h/d?sslMode=verify-all", "sslMode in the jdbc:mysql URL must be one of"),
        ("sqlserver://h;encrypt=ture", "encrypt in"),
        ("oracle:thin:@//h/s?oracle.net.encryption_client=REQUIRED", "property 1"),
        ("postgresql://h/d?socketTimeout=soon", "a whole number of seconds"),
    ],
)
def test_a_request_for_protection_is_never_dropped(jdbc, message):
    with pytest.raises(ArgumentError, match=message):
        target_of(f"jdbc:{jdbc}", "", "")


@pytest.mark.parametrize(
    ("jdbc", "settings"),
    [
        ("postgresql://h/d", {"sslmode": "prefer", "connect_timeout": 10}),
        ("postgresql://h/d?ssl&loginTimeout=3&connectTimeout=5", {"sslmode": "verify-full", "connect_timeout": 3}),
        ("postgresql://h/d?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory", {"sslmode": "require"}),
        ("mysql://h/d?useSSL=false&connectTimeout=1500", {"ssl_disabled": True, "connect_timeout": 1.5}),
        ("sqlserver://h", {"Encrypt": "yes", "TrustServerCertificate": "no", "timeout": 30}),
        ("sqlserver://h;encrypt=true;trustServerCertificate=true", {"Encrypt": "yes", "TrustServerCertificate": "yes"}),
        ("sqlserver://h;encrypt=false;loginTimeout=4;socketTimeout=2500", {"login_timeout": 4, "timeout": 3}),
        ("oracle:thin:@tcps://h:2484/s?connect_timeout=7", {"dsn": "tcps://h:2484/s", "tcp_connect_timeout": 7}),
    ],
)
def test_encryption_and_time_outs(jdbc, settings, monkeypatch):
    monkeypatch.setenv("PGSSLMODE", "disable")
    target = target_of(f"jdbc:{jdbc}", "", "")
    assert settings.items() <= {**target.url.query, **target.arguments}.items()


@pytest.mark.parametrize(
    ("jdbc", "checks"),
    [
        ("mysql://h/d?requireSSL=true", (False, False)),
        ("mysql://h/d?useSSL=true&verifyServerCertificate=true", (True, False)),
        ("mysql://h/d?useSSL=false&sslMode=VERIFY_IDENTITY", (True, True)),
        ("mariadb://h/d?useSsl=true", (True, True)),
        ("mariadb://h/d?useSsl=true&trustServerCertificate=true", (False, False)),
        ("mariadb://h/d?sslMode=verify-ca", (True, False)),
    ],
)
def test_whether_the_certificate_and_its_host_are_checked(jdbc, checks):
    context = target_of(f"jdbc:{jdbc}", "", "").arguments["ssl"]
    assert (bool(context.verify_mode), context.check_hostname) == checks


def test_oracle_is_sent_only_queries():
    with pytest.raises(ArgumentError, match="gives rows"):
        value_of("sql('jdbc:oracle:thin:@//db.invalid/s', '/* select */ DROP TABLE t')")


@pytest.mark.parametrize(("other", "cell_type"), [("2", "INT64"), ("2.5", "FP64"), ("NaN", "FP64"), ("1e30", "FP64")])
def test_long_ids_in_a_numeric_column_keep_their_digits(other, cell_type):
    column = query._column([Decimal(2**60 + 1), None, Decimal(other)])
    assert (column.type, column.cells()[:2]) == (cell_type, [2**60 + (cell_type == "INT64"), None])
