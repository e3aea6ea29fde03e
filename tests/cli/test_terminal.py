"""The command on a terminal: progress, Ctrl-C and the prompt."""

import os
import re
import sys
from pathlib import Path

import pexpect
import pytest

pytestmark = pytest.mark.usefixtures("in_empty_folder")

# The line shows at once, so no test depends on the machine's speed.
COMMAND = (
    "import dmlrun.inspection.progress as p; p.FIRST_AFTER, p.TICK = 0, 0.005; from dmlrun.process import run; run()"
)
ENDLESS = 10**15


@pytest.fixture
def terminal():
    children = []

    def start(*arguments, command=COMMAND, **variables):
        environment = os.environ | {"XDG_STATE_HOME": os.getcwd(), "TERM": "dumb"} | variables
        children.append(
            pexpect.spawn(
                sys.executable,
                ["-c", command, *arguments],
                120,
                env=environment,
                encoding="utf-8",
                dimensions=(24, 150),
            )
        )
        return children[-1]

    yield start
    for child in children:
        child.close(force=True)


def ending(child):
    rest = child.read()
    child.wait()
    return child.exitstatus, rest


def interrupt(child):
    child.sendintr()
    status, rest = ending(child)
    assert (status, rest.splitlines()[-1]) == (130, "dmlrun: interrupted")
    assert "Traceback" not in rest
    with pytest.raises(ProcessLookupError):  # no worker is left
        os.killpg(child.pid, 0)


FOR = f"s = 0; for (i in 1:{ENDLESS}) s = s + sqrt(i); print(s)"
PARFOR = "R = matrix(0, 10^6, 1); parfor (i in 1:10^6) R[i, 1] = sum(cumsum(seq(i, i + 10^5))); print(sum(R))"
SLOW_AND_COMPILED = f"A = diag(matrix(1, 150, 1)); for (i in 1:{ENDLESS}) A = exp(-A * A) + sin(A); print(sum(A))"
LOOPS = {
    "python": (FOR, {"DMLRUN_NATIVE": "never"}, r"for ([1-9][\d,]*)/1,000,000,000,000,000 \["),
    "compiled": (FOR, {"DMLRUN_NATIVE": "always"}, r"for ([1-9][\d,]*)/1,000,000,000,000,000 \["),
    "compiled-matrices": (SLOW_AND_COMPILED, {"DMLRUN_NATIVE": "always"}, r"for ([1-9][\d,]*)/"),
    "while": ("X = seq(1, 10^5); while (sum(X) > 0) X = rev(cumsum(X) / sum(X))", {}, r"while ([1-9][\d,]*), 0:"),
    "inner": (f"for (k in 1:2) {{\n{FOR} }}", {}, r":1 for 0/2 \[ +\] +0% > <script>:2 for ([1-9][\d,]*)/"),
    **{
        mode: (PARFOR, {"DMLRUN_PARFOR": mode}, r"parfor ([1-9][\d,]*)/1,000,000 \[")
        for mode in ("serial", "threads", "processes")
    },
}


@pytest.mark.parametrize(("script", "variables", "line"), LOOPS.values(), ids=LOOPS)
def test_a_loop_shows_its_progress_and_stops_at_ctrl_c(terminal, script, variables, line):
    child, counts = terminal("-s", script, **variables), []
    while len(set(counts)) < 3:
        child.expect(line)
        counts.append(int(child.match[1].replace(",", "")))
    assert counts == sorted(counts)
    interrupt(child)


def test_ctrl_c_does_not_wait_for_a_long_kernel(terminal):
    command = f"""
import hashlib, numpy
numpy.linalg.svd = lambda *_, **__: print("started") or hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
{COMMAND}"""
    child = terminal("-s", "[U, S, V] = svd(rand(rows=3, cols=3)); print(sum(U))", command=command)
    child.expect("started")
    interrupt(child)


def test_ctrl_c_in_a_compiled_loop_reaches_python(terminal):
    command = f"""
import dmlrun
program = dmlrun.compile("s = 0; for (i in 1:n) {{ s = s + sqrt(i); if (i == 1000) print('running') }}", ["n"], ["s"])
try:
    program.run({{"n": {ENDLESS}}})
except KeyboardInterrupt:
    print("then", program.run({{"n": 1}}))
"""
    child = terminal(command=command, DMLRUN_NATIVE="always")
    child.expect("running")
    child.sendintr()
    child.expect_exact("then {'s': 1.0}")


@pytest.mark.parametrize("flags", [(), ("--quiet",)])
def test_progress_leaves_the_output_and_the_answer_alone(terminal, flags):
    script = (
        'X = matrix(0, 10^5, 1); for (i in 1:10^5) { X[i, 1] = i; if (i %% 10^4 == 0 & exists("X")) print(sum(X)) }'
    )
    status, written = ending(terminal("-s", script, *flags, DMLRUN_NATIVE="never"))
    screen = [re.sub(r".*\r", "", line) for line in written.split("\r\n")]
    assert (status, [*map(float, screen[:-1])]) == (0, [n * (n + 1) / 2 for n in range(10**4, 10**5 + 1, 10**4)])
    assert screen[-1] == ""
    assert ("/100,000" in written) == (not flags)


def answer(child, line, prompt="dml> "):
    child.sendline(line)
    child.expect_exact(prompt)
    return "\n".join(child.before.splitlines()[1:])


def test_a_session_at_the_prompt(terminal):
    child = terminal()
    child.expect_exact("dml> ")
    assert answer(child, "weights = matrix(1.5, 12, 2)") == ""
    assert answer(child, "twice = function(Double x) return (Double y) {", "...> ") == ""
    assert answer(child, "y = 2 * x }") == ""
    assert answer(child, "twice(sum(weigh\t))") == "72.0"
    assert answer(child, "weights").splitlines()[:2] == ["a 12x2 matrix, of which the first 10x2", "1.500 1.500"]
    assert "cannot multiply 12x2 by 12x2" in answer(child, "weights %*% weights")
    child.sendline(f"weights = 0; {FOR}")
    child.expect(r"for [1-9][\d,]*/")
    child.sendintr()
    child.expect(r"interrupted\s+dml> ")
    assert answer(child, "vars") == "weights: a 12x2 matrix"
    assert answer(child, "help twice") == "twice(x: float) -> float"
    assert all("icpt" in answer(child, asking) for asking in ("help lm", "help(lm)", "?lm", "lm"))
    assert 'pdf="uniform"' in answer(child, "help rand")
    answer(child, 'source("nn/layers/relu.dml") as relu')
    assert answer(child, "help relu::forward").startswith("relu::forward(X: Matrix) -> Matrix")
    assert "did you mean forward?" in answer(child, "help relu::forwards")
    assert "`} else {` on one line" in answer(child, "else print(2)")
    assert "`} else {` on one line" in answer(child, "else{print(2)}")
    assert answer(child, "list(a=TRUE, b=as.frame(2))").split() == [
        "[a]",
        "TRUE",
        "[b]",
        "a",
        "1x1",
        "frame",
        "C1",
        "2",
    ]
    assert answer(child, "6 * 7") == "42"
    child.sendeof()
    assert ending(child)[0] == 0

    child = terminal()
    child.expect_exact("dml> ")
    assert answer(child, "\x10") == "42"  # Ctrl-P: the line before
    answer(child, 'secret = "hunter2"')
    answer(child, 'X = sql(conn="jdbc:sqlite:none.db", password=secret, query="SELECT 1")')
    child.sendline("quit")
    assert ending(child)[0] == 0
    history = Path("dmlrun/history")
    assert "6 * 7" in history.read_text()
    assert "hunter2" not in history.read_text()
    assert history.stat().st_mode & 0o077 == 0
