"""Each rewrite of the spec, on and off, for every choice of shapes that its pattern can run on."""

from collections import Counter
from itertools import count, product

import numpy as np
import pytest
from scipy.sparse import csr_array

from dmlrun.execution.link.linker import Linker
from dmlrun.frontend.builtins import Expander
from dmlrun.frontend.syntax.expressions import parse_pattern
from dmlrun.ir import plan, tree
from dmlrun.ir.graph import Block, SourcePosition
from dmlrun.passes.rewriting import rewritten
from dmlrun.passes.scheduling import BlockSchedule
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.values import kind_of
from dmlrun_runtime.kernels.frames.casts import to_matrix
from dmlrun_runtime.kernels.frames.columns import column_of
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.state.session import Session
from tests.support import SPEC, assert_same, dense

FRAME = Frame([column_of([2.5, None], "FP64"), column_of(["7", "8"])])
SHAPES = [[4, 4], [4, 1], [1, 4]]
PATTERNS = [
    pytest.param(rule, pattern, id=f"{rule}-{at}")
    for rule in SPEC.rewrites.values()
    for at, pattern in enumerate(rule.patterns)
]


def result_of(pattern, inputs, applied=None, sized=False):
    expression, block = parse_pattern(pattern), Block()
    holes = {name: block.read(name, kind_of(value)) for name, value in inputs.items()}
    position = SourcePosition(expression.place)
    block.assigns = {"result": (Expander(block, position).node(expression, holes), position)}
    is_live = {"result"}.__contains__
    steps = BlockSchedule(
        block if applied is None else rewritten(block, is_live, applied, sized), is_live, count()
    ).steps
    parameters = tuple(plan.Slot(name, kinds.ANY) for name in inputs)
    function = plan.Function("", "", parameters, (plan.Slot("result", kinds.ANY),), tuple(steps))
    with Session().active():
        result = Linker("3.4", scripted=True).link(function)(*inputs.values())[0]
    return to_matrix(result) if isinstance(result, Frame) else result


def ordinary(random, shape):
    return random.uniform(-2, 2, shape)


def odd(random, shape):
    """Small integers, so that terms cancel exactly and products are zero, with one cell that is no ordinary number."""
    cells = random.integers(-1, 3, shape).astype(float)
    cells.flat[random.integers(cells.size)] = random.choice([np.nan, np.inf, -np.inf, -0.0, 0.0, 0.0])
    return cells


def odd_and_sparse(random, shape):
    cells = odd(random, shape)
    return csr_array(cells) if random.random() < 0.5 else cells


@pytest.mark.parametrize(("draw", "times"), [(ordinary, 1), (odd, 12), (odd_and_sparse, 12)])
@pytest.mark.parametrize(("rule", "pattern"), PATTERNS)
def test_a_rewrite_keeps_the_answer(rule, pattern, draw, times):
    random, applied = np.random.default_rng(1), Counter()
    names = sorted({node.name for node in tree.walk(parse_pattern(pattern)) if isinstance(node, tree.Name)})
    choices = {name: (SHAPES if draw is ordinary else SHAPES[:1]) if name[0].isupper() else [1] for name in names}
    choices |= {name: [value] for name, value in rule.tested_on.items() if name in choices}
    for values in [*product(*choices.values())] * times:
        inputs = {
            name: draw(random, value) if isinstance(value, list) else FRAME if value == "frame" else value
            for name, value in zip(names, values, strict=True)
        }
        try:
            want = result_of(pattern, inputs)
        except DMLError:
            continue
        got = result_of(pattern, inputs, applied, rule.sized)
        if rule.sized and not np.isfinite(dense(got)).all():
            continue  # the fused group then runs as it was written
        assert_same(got, want, tolerance=0 if rule.exact else 1e-12)
        if rule.exact and draw is odd:
            assert (np.signbit(got) == np.signbit(want))[np.equal(want, 0)].all()
    assert applied[rule.name]
