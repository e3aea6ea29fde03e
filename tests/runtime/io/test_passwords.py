"""A password shows in no error, plan, statistic or trace."""

import traceback

import numpy as np
import pytest

import dmlrun
from dmlrun.cli import main
from dmlrun_runtime.io.databases.urls import target_of
from tests.support import assert_same

SECRET = "hunter2"
MEMORY = "jdbc:sqlite::memory:"
LOGIN = f"""login = function(String word) return (Matrix[Double] R) {{
  for (i in 1:2) R = sql('{MEMORY}', 'ann', word, $q) }}\n"""
WAYS = [
    f"X = sql('{MEMORY}', 'ann', '{SECRET}', $q)",
    f"X = sql(conn='{MEMORY}', password=$word, query=$q)",
    f"X = sql('{MEMORY}?password={SECRET}', $q)",
    f"p = '{SECRET}'; for (i in 1:2) p = p + i; X = sql('{MEMORY}?password=' + p, $q)",
    f"settings = list(word='{SECRET}'); X = sql('{MEMORY}', 'ann', as.scalar(settings['word']), $q)",
    f"X = matrix(0, 2, 1); parfor (i in 1:2) X[i, ] = sql('{MEMORY}', 'ann', '{SECRET}', $q)",
    f"{LOGIN}X = login('{SECRET}')",
    f"{LOGIN}X = eval('login', '{SECRET}')",
    f"{LOGIN}f = function() return (String s) {{ s = '{SECRET}'; while (FALSE) {{}} }}; X = login(f())",
    f"f = function(String w = '{SECRET}') {{ X = sql('{MEMORY}', 'ann', w, $q); print(lineage(X)) }}; f(); X = 1",
]


@pytest.mark.parametrize("script", WAYS)
@pytest.mark.parametrize(("query", "status"), [("SELECT 1", 0), ("SELECT absent", 1)])
def test_the_command_shows_none(script, query, status, capsys):
    arguments = ["-explain", "-stats", "-nvargs", f"q={query}", f"word={SECRET}"]
    assert main(["-s", f"{script}; print(lineage(X))", *arguments]) == status
    output = "".join(capsys.readouterr())
    assert SECRET not in output
    assert ("no such column: absent" if status else query) in output


def test_a_plan_keeps_its_other_strings_and_reads_back():
    plan = dmlrun.compile(f"print('hello'); X = sql('{MEMORY}?user=ann&password={SECRET}', 'SELECT 1')").explain()
    printing, query = dmlrun.parse_instructions(plan.partition("MAIN")[2])[:2]
    assert "hello" in str(printing)
    assert query.fields.url.name == f"{MEMORY}?user=ann&password=***"


def shown(function, *arguments):
    with pytest.raises(dmlrun.DMLError) as caught:
        function(*arguments)
    return "".join(traceback.format_exception(caught.value)) + repr(caught.value)


@pytest.mark.parametrize(
    "script",
    [
        f"X = sql('{MEMORY}', 'ann' '{SECRET}', 'SELECT 1')",
        f"X = sql('{MEMORY}', 'ann', \"{SECRET}, q)",
        f"X = sql(conn='{MEMORY}', pasword='{SECRET}', query='SELECT 1')",
        f"p = '{SECRET}'; q = absent\nX = sql(u, 'ann', p, q)",
        f"source('login.dml') as db; X = db::login('{SECRET}', 1)",
    ],
)
def test_mistakes_in_scripts(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "login.dml").write_text(LOGIN)
    assert SECRET not in shown(dmlrun.run, script)


@pytest.mark.parametrize("function", [dmlrun.execute, lambda text: dmlrun.execute([text])])
@pytest.mark.parametrize(
    "fields",
    [
        [MEMORY, "ann", SECRET, "SELECT absent", "R·MATRIX·FP64"],
        [MEMORY, "ann", SECRET],
        [MEMORY, "ann", f"{SECRET}·SCALAR·STRNG·true", "SELECT 1", "R·MATRIX·FP64"],
    ],
)
def test_mistakes_in_instructions(function, fields):
    text = "°".join(["CP", "sql", *(each if "·" in each else f"{each}·SCALAR·STRING·true" for each in fields)])
    assert SECRET not in shown(function, text)


@pytest.mark.parametrize(
    "url", [f"jdbc:postgresql://u:{SECRET}?x@h/d", f"jdbc:mysql://h/d?password=a&{SECRET}", f"db://u:{SECRET}/d"]
)
def test_mistakes_in_urls(url):
    assert SECRET not in shown(target_of, url, "", "")


def test_a_trace_asks_for_what_it_withholds():
    url = f"{MEMORY}?password=other"
    trace = dmlrun.run(f"t = lineage(sql('{url}', 'ann', '{SECRET}', 'SELECT 4') / 2)", {}, ["t"])["t"]
    assert "needs the input url" in shown(dmlrun.replay, trace)
    assert_same(dmlrun.replay(trace, {"url": url, "password": SECRET}), np.array([[2.0]]))
