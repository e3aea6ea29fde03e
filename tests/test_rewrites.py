"""Each rewrite of the spec, on and off, for every choice of shapes that its pattern can run on."""

from collections import Counter
from itertools import count, product

import numpy as np
import pytest

from dmlrun import plan
from dmlrun.compiler.builtins import Expander
from dmlrun.compiler.graph import Block, Site
from dmlrun.compiler.rewriting import rewritten
from dmlrun.compiler.scheduling import Schedule
from dmlrun.link.linker import Linker
from dmlrun.syntax import tree
from dmlrun.syntax.expressions import parse_pattern
from dmlrun_runtime import kinds
from dmlrun_runtime.errors import DMLError
from dmlrun_runtime.session import Session
from dmlrun_runtime.values import kind_of
from tests.support import SPEC, assert_same

SHAPES = [[4, 4], [4, 1], [1, 4]]
PATTERNS = [
    pytest.param(rule, pattern, id=f"{rule}-{at}")
    for rule in SPEC.rewrites.values()
    if not rule.always  # those change an answer, on purpose
    for at, pattern in enumerate(rule.patterns)
]


def result_of(pattern, inputs, applied=None, sized=False):
    expression, block = parse_pattern(pattern), Block()
    holes = {name: block.read(name, kind_of(value)) for name, value in inputs.items()}
    site = Site(expression.place)
    block.assigns = {"result": (Expander(block, site).node(expression, holes), site)}
    is_live = {"result"}.__contains__
    steps = Schedule(block if applied is None else rewritten(block, is_live, applied, sized), is_live, count()).steps
    parameters = tuple(plan.Slot(name, kinds.ANY) for name in inputs)
    function = plan.Function("", "", parameters, (plan.Slot("result", kinds.ANY),), tuple(steps))
    with Session().active():
        return Linker("3.4", scripted=True).link(function)(*inputs.values())[0]


@pytest.mark.parametrize(("rule", "pattern"), PATTERNS)
def test_a_rewrite_keeps_the_answer(rule, pattern):
    random, applied = np.random.default_rng(1), Counter()
    names = sorted({node.name for node in tree.walk(parse_pattern(pattern)) if isinstance(node, tree.Name)})
    choices = {name: SHAPES if name[0].isupper() else [1] for name in names}
    choices |= {name: [value] for name, value in rule.tested_on.items() if name in choices}
    for values in product(*choices.values()):
        inputs = {
            name: random.uniform(-2, 2, value) if isinstance(value, list) else value
            for name, value in zip(names, values, strict=True)
        }
        try:
            want = result_of(pattern, inputs)
        except DMLError:
            continue
        assert_same(result_of(pattern, inputs, applied, rule.sized), want, tolerance=0 if rule.exact else 1e-12)
    assert applied[rule.name]
