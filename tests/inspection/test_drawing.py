import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import dmlrun
from dmlrun.cli import main
from tests.support import needs_dot

pytestmark = [needs_dot, pytest.mark.usefixtures("in_empty_folder")]

SCRIPT = """
half = function(Matrix[Double] A) return (Matrix[Double] B) { B = A; while (sum(B) > 1) B = B / 2 }
for (i in 1:3) {
  if (i > 1) X = cumsum(X) else X = rev(X)
}
Y = half(X)
"""


def laid_out(graph):
    """As Graphviz itself reads it: the first line of each label, and the edges between those."""
    drawing = json.loads(graph.pipe("dot_json"))
    labels = {each["_gvid"]: each["label"] for each in drawing["objects"]}
    first = {number: label.split("\\n")[0] for number, label in labels.items()}
    return [*labels.values()], {(first[edge["tail"]], first[edge["head"]]) for edge in drawing["edges"]}


def test_values_flow_through_branches_loops_and_functions():
    labels, edges = laid_out(dmlrun.compile(SCRIPT, ["X"], ["Y"]).draw())
    assert {"for, <script>:3", "while, <script>:2", "half()"} <= set(labels)
    assert {("X", ""), ("", "rev"), ("rev", ""), ("ucumk+", ""), ("", "half()"), ("half()", "Y")} <= edges
    assert not any(" ms" in label for label in labels)


def test_work_for_the_first_iteration_is_drawn_without_its_flag():
    labels, edges = laid_out(dmlrun.compile("for (i in 1:3) { print(i); print(sum(rev(X))) }", ["X"]).draw())
    assert "first iteration" in labels
    assert edges == {("for i", "print"), ("X", "rev"), ("rev", "uak+"), ("uak+", "print")}


def test_a_profile_adds_times_and_counts():
    timed = dmlrun.compile(SCRIPT, ["X"], ["Y"]).profile({"X": np.ones(2)})
    assert timed.outputs["Y"].tolist() == [[0.25], [0.75]]
    assert re.search(r" 2  ucumk\+", timed.report)
    assert re.search(r'"ucumk\+\\n<script>:4\\n[\d.]+ ms, 2x"', timed.draw().source)


def test_fused_code_and_the_library_have_their_times(either_tier):
    program = dmlrun.compile("s = sum(exp(X) * X + 1); w = lmDS(X=X, y=X[, 1], verbose=FALSE)", ["X"], ["s", "w"])
    labels, _ = laid_out(program.profile({"X": np.eye(100)}).draw())
    assert any(re.fullmatch(r"fused: exp .*<script>:1\\n[\d.,]+ ms, 1x", label) for label in labels)
    assert any(re.fullmatch(r"solve\\nleast_squares.dml:\d+\\n[\d.,]+ ms, 1x", label) for label in labels)


def test_text_stays_text_and_passwords_stay_out():
    Path("<b>.dml").write_text("""print('"] <i>' + x)""")
    svg = ElementTree.fromstring(dmlrun.compile(Path("<b>.dml"), ["x"]).draw().pipe("svg"))
    assert {"<b>.dml:1", """+ '"] <i>'"""} <= set(svg.itertext())
    login = 'X = sql(conn="jdbc:sqlite:a.db", user="ann", password="hunter" + k, query="SELECT 1")'
    assert "hunter" not in dmlrun.compile(login, ["k"], ["X"]).draw().source


@pytest.mark.parametrize(("flags", "has_times"), [((), True), (("-check",), False)])
def test_the_command_draws(flags, has_times):
    Path("a.inst").write_text("CP°+°1·SCALAR·INT64·true°2·SCALAR·INT64·true°x·SCALAR·INT64", encoding="utf-8")
    assert main(["-s", "print(sum(seq(1, 3)))", "-draw", "a.svg", *flags]) == 0
    assert main(["a.inst", "-draw", "a.dot", *flags]) == 0
    assert [" ms, 1x" in Path(name).read_text() for name in ("a.svg", "a.dot")] == [has_times] * 2


@pytest.mark.parametrize(
    ("name", "phrase"), [("a.txt2", "end its name"), ("no/a.dot", "no folder"), ("a.pdf", "Graphviz")]
)
def test_a_drawing_that_cannot_be_made_is_refused_before_the_run(name, phrase, capsys, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert main(["-s", "print(1)", "-draw", name]) == 1
    printed, complaint = capsys.readouterr()
    assert (printed, phrase in complaint) == ("", True)
