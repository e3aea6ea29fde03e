"""What an allowed script's `paramserv` has a site run, and what may leave it."""

from __future__ import annotations

from dmlrun.cli.site.approval.facts import Fact, SiteStep
from dmlrun.ir import plan, reach
from dmlrun.passes.compilation import Compilation
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.kernels.control import printing


def require_computing(step: SiteStep, compilation: Compilation) -> None:
    """The functions that a site runs may draw, fail and print to its log. They may have no other effect."""
    for role in ("upd", "agg"):
        if not (names := step.operands[role].scalars):
            raise ArgumentError(f"a site allows paramserv only if {role} is a constant", place=step.place)
        for name in names:
            for item in reach.reached_items(compilation.function_by_text(str(name), 0), compilation.function):
                if isinstance(item, plan.Step) and not _only_computes(item):
                    problem = f"a site would run {name}(), so it may only compute, and `{item.op.name}` does more"
                    raise ArgumentError(problem, place=item.place)


def _only_computes(step: plan.Step) -> bool:
    op = step.op
    prints = op.kernels and all(kernel.load().__module__ == printing.__name__ for kernel in op.kernels)
    return bool(not op.effects or op.repeatable or op.link == "call" or prints)


def what_leaves(step: SiteStep) -> str:
    """Words it for the preview."""

    def choice(name: str, default: object) -> str:
        fact = step.operands.get(name)
        return str(default) if fact is None else " or ".join(map(str, fact.scalars)) or f"the coordinator's {name}"

    averaging = choice("model_avg", False)
    sent = {"False": "gradients", "True": "a model"}.get(averaging, "gradients or a model")
    sizes = ", ".join(map(_size, step.operands["model"].items or ())) or "of the coordinator's model"
    turn = {"BATCH": "batch", "EPOCH": "epoch", "NBATCHES": f"{choice('nbatches', 1)} batches"}
    return (
        f"{sent} from {choice('upd', '')}() and {choice('agg', '')}(), which the site runs, in the sizes {sizes}, "
        f"after each {turn.get(choice('freq', 'EPOCH'), 'turn')} for {choice('epochs', '')} epochs, "
        f"with {choice('batchsize', 64)} rows to a batch"
    )


def _size(item: Fact) -> str:
    return "1x1" if item.choices else "x".join("?" if each is None else str(each) for each in item.size or (None, None))
