"""A trace replays to the value that it was taken of."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from dmlrun.cli import main
from dmlrun_runtime.core.errors import ArgumentError
from tests.runtime.kernels.test_paramserv import script_for
from tests.support import SPEC, apply, assert_same
from tests.test_examples import decoded

X = np.arange(12.0).reshape(4, 3) - 5
FUNCTIONS = """
power = function(Matrix[Double] M, Integer n, Double by = 2) return (Matrix[Double] R, Double total) {
  if (n == 0) R = M else { [R, total] = power(M, n - 1, by); R = R * by }
  total = sum(R)
}
"""
SCRIPTS = {
    "an input": "r = X",
    "a scalar": "r = sum(X) / 3",
    "a literal": "r = 'a°b\\nc'",
    "no seeds": "r = rand(rows=4, cols=3) + rand(rows=4, cols=3, pdf='normal') * X + sample(100, 4)",
    "loops": "r = X; for (i in 1:3) { j = 0; while (j < i) { r = r * i + rand(rows=4, cols=3); j = j + 1 } }",
    "parfor": "r = X; parfor (i in 1:4) r[i, ] = rand(rows=1, cols=3) * sum(X[i, ])",
    "updates": "r = X + 0; old = r; for (i in 1:3) r[i, i] = sum(r); r = r - old",
    "recursion": "[A, s] = power(X, 3, 1.5); r = A / s",
    "eval": "r = eval('power', list(M=X + 1, n=2))",
    "evalList": "r = evalList('power', list(M=X + 1, n=2))",
    "lists": "L = list(a=X * 2, b='text', c=0.5); L['c'] = list(sum(X)); r = as.matrix(L['a']) * as.scalar(L['c'])",
    "named parameters": "rows = X * (X > 0); r = replace(target=removeEmpty(target=rows, margin='rows'), pattern=0, "
    "replacement=mean(X))",
    "two results": "[values, vectors] = eigen(t(X) %*% X); r = vectors * t(values)",
    "a file": "write(X, 'x.csv', format='csv'); while (FALSE) {}; r = read('x.csv') + 1",
    "the clock": "r = X + time()",
    "compressed": "r = colSums(compress(X) * 2)",
    "fused": "B = rand(rows=100, cols=60); r = sum(exp(B * 2 - 1) * B)",
    "many doubles": "r = 1.5; kept = sum(X); for (i in 1:3000) r = r * 0.999 + kept",
}


def traced(script, **inputs):
    results = dmlrun.run(f"{FUNCTIONS}{script}\ntrace = lineage(r)", inputs, ["r", "trace"])
    return results["r"], results["trace"]


@pytest.mark.parametrize("store", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("name", SCRIPTS)
def test_replay(name, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value, trace = traced(SCRIPTS[name], X=store(X))
    assert "embedded_matrix" not in trace
    assert_same(dmlrun.replay(trace, {"X": store(X)}), value, tolerance=0)


@pytest.mark.parametrize("op", [op for op in SPEC.opcodes.values() if "given" in (op.example or ())], ids=str)
def test_every_opcode_replays(op, monkeypatch, tmp_path):
    def execute_and_replay(instructions, variables, dialect):
        results = execute([*instructions, "CP°lineage°out0·UNKNOWN·UNKNOWN°trace·SCALAR·STRING"], variables)
        assert_same(dmlrun.replay(results["trace"], variables), results["out0"], tolerance=0)
        return results

    execute = dmlrun.execute
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(dmlrun, "execute", execute_and_replay)
    apply(op.opcode, **{name: decoded(value) for name, value in op.example["given"].items()})


def test_the_text_has_only_what_made_the_value():
    _, trace = traced("other = exp(X); print(sum(other)); r = X; for (i in 2:3) r = r / sum(r) + i", X=X)
    assert [each.opcode for each in dmlrun.parse_instructions(trace)] == [*["uak+", "/", "+"] * 2, "cpvar"]
    assert trace.splitlines()[1].startswith("# input X: a 4x3 matrix")


def test_a_double_keeps_its_trace_through_a_long_loop():
    _, trace = traced("kept = sum(X); r = 0.5; for (i in 1:3000) r = r * 0.5 + i; print(r); r = kept + 1", X=X)
    assert [each.opcode for each in dmlrun.parse_instructions(trace)] == ["uak+", "+", "cpvar"]


def test_frames_and_lists_as_inputs():
    inputs = {"F": pd.DataFrame({"a": [1.0, 2.0]}), "L": [X, 2.0]}
    value, trace = traced("r = list(F, as.matrix(L[1]) * as.scalar(L[2]))", **inputs)
    assert_same(dmlrun.replay(trace, inputs), value)


def test_a_trained_model_is_held_in_the_trace():
    value, trace = traced(script_for("utype='ASP'") + "r = list(model, as.matrix(model[1]) * 2)")
    assert_same(dmlrun.replay(trace), value, tolerance=0)


def test_instructions_are_traced_in_their_dialect():
    text = (
        "CP°rand°4·SCALAR·INT64·true°3·SCALAR·INT64·true°1000°0.0°1.0°1.0°7°uniform°1.0°2°A·MATRIX·FP64‡"
        "CP°+°A·MATRIX·FP64°X·MATRIX·FP64°A·MATRIX·FP64‡CP°lineage°A·MATRIX·FP64·false°trace·SCALAR·STRING"
    )
    results = dmlrun.execute(text, {"X": X}, dialect="2.0")
    assert_same(dmlrun.replay(results["trace"], {"X": X}), results["A"], tolerance=0)


def test_tracing_changes_no_random_number():
    script = "r = rand(rows=2, cols=2) + rand(rows=2, cols=2)"
    plain, with_trace = (dmlrun.run(script + more, {}, ["r"], seed=5) for more in ("", "; print(lineage(r))"))
    assert_same(with_trace, plain, tolerance=0)


def test_a_trace_keeps_no_matrix_alive():
    program = dmlrun.compile("r = X; for (i in 1:50) r = r + 1; trace = lineage(r[1, 1])", ["X"], ["trace"])
    program.run({"X": X})
    big = np.zeros((300, 300))
    tracemalloc.start()
    program.run({"X": big})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 6 * big.nbytes


def test_inputs_are_checked():
    value, trace = traced("r = X + 1", X=X)
    assert_same(dmlrun.replay(trace, {"X": scipy.sparse.csr_array(X)}), value)
    with pytest.raises(ArgumentError, match="needs the input X"):
        dmlrun.replay(trace)
    with pytest.raises(ArgumentError, match="when it was traced"):
        dmlrun.replay(trace, {"X": X * 2})
    with pytest.raises(ArgumentError, match="cut short"):
        dmlrun.replay(trace[: trace.index("CP°cpvar")], {"X": X})
    with pytest.raises(ArgumentError, match="not a lineage trace"):
        dmlrun.replay("X + 1")


def test_a_function_that_only_eval_calls(capsys):
    dmlrun.run("f = function(Matrix[Double] M) { print(lineage(M)) }; r = eval('f', seq(1, 3))")
    assert "°seq°" in capsys.readouterr().out


def test_the_flag_traces_a_file_that_only_eval_names(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "show.dml").write_text("f = function(Matrix[Double] M) { print(lineage(M)) }")
    command = ["-s", "r = eval('show.dml::f', seq(1, 3))"]
    assert main(command) == 1
    assert "-lineage" in capsys.readouterr().err
    assert main([*command, "-lineage"]) == 0
    assert "°seq°" in capsys.readouterr().out


def test_other_programs_load_no_tracer():
    script = "lineage = 1 # lineage(X)"
    code = f"import sys, dmlrun; dmlrun.run({script!r}); assert 'dmlrun.execution.link.tracing' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
