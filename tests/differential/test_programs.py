"""A seeded sample of random programs. `make differential` runs more."""

import re

import pytest

import dmlrun
from tests.differential import forms, recorded
from tests.differential.comparing import optimisation_difference, outcome, printed_difference
from tests.differential.programs import STYLES, program
from tests.support import SPEC

RECORDED = recorded.load()


@pytest.mark.parametrize("script", RECORDED, ids=range(len(RECORDED)))
@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
def test_a_program_prints_what_systemds_did(script, sparse):
    assert printed_difference(outcome(script, sparse=sparse)[0], RECORDED[script]) is None


@pytest.mark.parametrize("style", ["small", "loops", "fusion"])
@pytest.mark.parametrize("seed", range(15))
def test_no_optimisation_changes_an_answer(seed, style):
    assert optimisation_difference(*program(seed, style)) is None


TURNED_OFF = {
    "rewrites": ("dmlrun.passes.rewriting._Rewriter.rewrite", lambda self, node: node),
    "inlining": ("dmlrun.frontend.expressions.Expressions._can_inline", lambda self, definition: False),
    "hoisting": ("dmlrun.passes.hoisting.Hoisting._worth_moving", lambda self, block: set()),
    "fusion": ("dmlrun.passes.scheduling.grouped", lambda nodes, kept: nodes),
    "compiled_loops": ("dmlrun.execution.loops.hot.HotLoop._for", lambda self, *_: None),
}


@pytest.mark.parametrize("style", ["loops", "fusion"])
@pytest.mark.parametrize("seed", range(15, 18))
@pytest.mark.parametrize("optimisation", TURNED_OFF)
def test_each_optimisation_can_be_left_out(optimisation, seed, style, monkeypatch):
    monkeypatch.setattr(*TURNED_OFF[optimisation])
    assert optimisation_difference(*program(seed, style)) is None


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(5))
def test_the_parser_reads_back_what_explain_prints(seed, style):
    script, variables = program(seed, style)
    lines = re.findall(r"^[ #]*(CP°.*)", dmlrun.compile(script, outputs=variables).explain(), re.M)
    assert lines
    assert [str(dmlrun.parse_instruction(line)) for line in lines] == lines


def test_each_builtin_is_used_or_left_out_for_a_reason():
    texts = " ".join(form.text for form in (*forms.WRITTEN, *forms.derived(finite=True)))
    used = {*re.findall(r"[A-Za-z][\w.]*|[-+*/%^<>=!&|]+", texts.replace("|", " | ")), *forms.IN_STATEMENTS}
    known = used | forms.LEFT_OUT.keys()
    assert [each.call for each in SPEC.builtins if known.isdisjoint((*each.names, each.area))] == []
