"""Forms that the script cases miss, and how mistakes are reported."""

import pytest

import dmlrun
from dmlrun import cli
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.kernels.control import variables
from tests.support import printed

PAIR = "pair = function() return (Int a, Int b) { a = 1; b = 2 }\n"


@pytest.mark.parametrize("optimise", [True, False])
@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("X = seq(1, 3); if (sum(X) > 0) X = X else X = t(X); print(sum(t(X)))", "6.0"),
        ("X = seq(1, 3); if (sum(X) > 0) X = X * 1 else X = t(X); print(sum(t(X)))", "6.0"),
        (PAIR + "n = 3; c = 1 < n\n[a, b] = pair(); print(b)", "2"),
        ("print(max(1, abs(-2);))", "2"),
        ("print(1).\nprint(2)", "1\n2"),
        ("for (i in seq(from=1, to=4, by=2)) print(i)", "1\n3"),
        ("print(sum(solve(lhs=as.matrix(2), rhs=as.matrix(6))))", "3.0"),
        ("print(ncol(cbind(one=seq(1, 2), two=seq(1, 2))))", "2"),
        ("X = matrix('0 2 NaN', 1, 3); print(sum((X < 1) == 0) + ' ' + sum((1 >= X) == 0))", "2.0 2.0"),
        ("X = matrix('0 2 NaN', 1, 3); print(sum(X < 1)); print(sum((X < 1) == 0))", "1.0\n2.0"),
        ("X = matrix('0 2 NaN', 1, 3); print(sum((X > 1) == 0) + ' ' + sum((X <= 1) == 0))", "2.0 2.0"),
        ("X = as.matrix(-0.0); print(1 / sum(X[1, 1] + 1) + ' ' + as.scalar(1 / (X - -0.0)))", "1.0 Infinity"),
        ("A = matrix('1 2 2 1', 2, 2); print(length(unique(rbind(A, A))))", "2"),
        ("f = function() return (Int r) { print('f'); r = 1 }; H = seq(1, 2); H[f(),] += 4; print(sum(H))", "f\n7.0"),
        ("X = seq(1, 2); y = 1; X[exists(y) + 1,] = 4; print(sum(X))", "5.0"),
        ("f = function(Int a = b * 2, Int b, Int c = a + 1) { print(c) }; f(b=3)", "7"),
        ("f = function(Int i) return (Int r) { r = i * i }; s = 0; for (i in 1:3) s += f(i); print(s)", "14"),
        ("f = function(Boolean k = 3) { print(k) }; f(5)", "5"),
        ("print(sum(matrix('7', 2, 2)))", "28.0"),
        ("print(sum(diag(table(t(seq(1, 3)), seq(1, 3)))))", "3.0"),
        ("print(mean(matrix(0, 0, 3)))", "NaN"),
    ],
)
def test_prints(script, output, optimise):
    assert printed(script, optimise=optimise) == output


@pytest.mark.parametrize(
    "call", ["max(X, na.rm=TRUE)", "replace(target=X, patern=1, replacement=2)", "matrix(0, nrow=2, ncol=2)"]
)
def test_a_name_that_may_mean_something_else_is_refused(call):
    with pytest.raises(ArgumentError):
        dmlrun.compile(f"X = seq(1, 3); Y = {call}")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("while (TRUE) { break }", "DML has no break statement"),
        ("pi = 3", "pi is a constant"),
        ("f = function(Int a = b * 2, Int b = 3) { print(a) }", "the default of a uses b"),
        ("x = c(1, 2)", "makes a vector"),
        ("f = externalFunction(Double x) return (Double y)", "written in Java"),
        ("source('helper.dml') as h", "did you mean helpers.dml?"),
        ("source('helpers.dml') as h; source('other.dml') as h", "h already names helpers.dml, at line 1"),
        ("source('none/helper.dml') as h", "a path starts at the working directory"),
    ],
)
def test_a_habit_or_a_near_miss_gets_a_hint(script, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "helpers.dml").touch()
    with pytest.raises(dmlrun.DMLError) as caught:
        dmlrun.compile(script)
    assert words in str(caught.value)


SETUP = """X = rand(rows=2, cols=2); F = as.frame(X); L = list(X)
f = function(Matrix[Double] M, Double d) return (Double r) { r = d; while (r < 1) r = sum(M) }
"""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("if (X > 0) print(1)", "a condition must be a scalar, found a matrix"),
        ("print(f(F, 1))", "the argument M of f() must be a matrix, found a frame"),
        ("print(f(X, X[1,1]))", "the argument d of f() must be a double, found a matrix"),
        ("print(sum(F %*% X))", "expected a matrix, found a frame"),
        ("print(sum(exp(L) + 1))", "found a list"),
        ("print(toString('X is ' + X))", "'X is '"),
        ("g = function(Int n) return (Matrix[Double] R) { R = n }", "the result R of g() must be a matrix"),
    ],
)
def test_check_reports_a_certain_kind_error(line, message, capsys):
    assert cli.main(["--check", "-s", SETUP + line]) == 1
    output, report = capsys.readouterr()
    assert (output, report.startswith("<script>:3:"), message in report) == ("", True, True), report


def test_check_passes_what_may_be_right():
    maybe = "Y = read('absent'); if (Y) print(f(Y, '2')); Z = X; if (sum(X) > 1) Z = 1; if (Z) print(X[X[1,1],])"
    assert cli.main(["--check", "-s", SETUP + maybe]) == 0


def test_a_fault_of_ours_names_the_line_without_a_traceback(capsys, monkeypatch):
    monkeypatch.setattr(variables, "perf_counter_ns", None)
    assert cli.main(["-s", "x = 1\nprint(time())"]) == 70
    report = capsys.readouterr().err
    assert "internal error" in report and "<script>:2:7" in report and "Traceback" not in report


@pytest.mark.parametrize("optimise", [True, False])
def test_a_constant_test_guards_a_scalar_branch_of_ifelse(optimise, capsys):
    script = """B = seq(4, 5); print(ifelse($intercept == 1, as.scalar(B[3, 1]), 0))
        print(ifelse(TRUE, sum(B), as.scalar(B)))"""
    dmlrun.run(script, args={"intercept": 0}, optimise=optimise)
    assert capsys.readouterr().out == "0\n9.0\n"
    with pytest.raises(dmlrun.DMLError, match="not inside"):
        dmlrun.run(script, args={"intercept": 1}, optimise=optimise)


@pytest.mark.parametrize("optimise", [True, False])
@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("ifelse(TRUE, 1, sum(X))", "1"),
        ("ifelse(0, as.scalar(X[nrow(X) + 1, 1]), 1)", "1"),
        ("ifelse(ifdef($absent, 0) == 0, 1, as.scalar(X[nrow(X) + 1, 1]))", "1"),
        ("ifelse(TRUE, 1, sqrt(2))", "1.0"),
        ("ifelse(given, 1, sum(X))", "1.0"),
        ("ifelse(yes(), 1, sum(X))", "1.0"),
    ],
)
def test_the_type_of_ifelse_does_not_depend_on_inlining(body, text, optimise):
    script = f"""yes = function() return (Boolean b) {{ b = TRUE }}
        f = function(Matrix[Double] X, Boolean given) return (String r) {{ r = "" + {body} }}
        r = f(seq(1, 2), TRUE)"""
    assert dmlrun.run(script, outputs=["r"], optimise=optimise) == {"r": text}


def test_a_constant_variable_guards_a_branch_of_ifelse():
    assert dmlrun.run("B = seq(4, 5); k = 0; r = ifelse(k > 0, as.scalar(B[3, 1]), 2)", outputs=["r"]) == {"r": 2}
