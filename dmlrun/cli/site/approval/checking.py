"""Takes a coordinator's steps only as far as an allowed script gives them.

For each call that fits a step of a plan, the site runs the step's twin by itself, on its own record of the operands.
Every instruction that the twin would send to this site must be the next that the coordinator has sent, to the letter.
So the bounds of each slice, and all else that follows from how the data is split, need no rules of their own.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from dmlrun.cli.site.approval.facts import Fact, Recipe, SiteStep
from dmlrun.cli.site.approval.functions import require_computing
from dmlrun.cli.site.approval.matching import Held, Matcher, first, refusal
from dmlrun.cli.site.approval.scripts import AllowedScript
from dmlrun.cli.site.approval.steps import context_of
from dmlrun.cli.site.approval.training import SiteWorker, workers_for
from dmlrun.cli.site.exchange import Exchange
from dmlrun.cli.site.instructions import defaults_of
from dmlrun.cli.site.log import log
from dmlrun.execution.link.catalogue import SpecCatalogue, load_twin
from dmlrun.execution.link.kernel_calls import OPERATORS
from dmlrun_generated.twins import TWINS
from dmlrun_runtime.core import kinds, storage
from dmlrun_runtime.core.errors import DMLError, PrivacyError
from dmlrun_runtime.core.values import DMLList, Value, is_sparse, kind_of
from dmlrun_runtime.kernels.paramserv import training
from dmlrun_runtime.sites import opening
from dmlrun_runtime.sites.announcing import results_at_sites
from dmlrun_runtime.sites.back_end import Sites
from dmlrun_runtime.sites.link import Link, Part
from dmlrun_runtime.sites.settings import Endpoint, parse_address
from dmlrun_runtime.sites.tiles import FederatedFrame, FederatedMatrix, Tile
from dmlrun_runtime.sites.traces import FREE, Traced
from dmlrun_runtime.sites.transcript import AGAIN, CALL, RUN, TAKE, TOLD, TURN, following, stand_in_for
from dmlrun_runtime.sites.twins.quantiles import Sorted
from dmlrun_runtime.sites.twins.training import Placement
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import FED, Call, placed_in

_CATALOGUE = SpecCatalogue(FED)


class _Interrupted(BaseException):
    """Carries the error of a step past the twin, which would take it for its own. With none, the call was given up."""


class Checker:
    """For one coordinator. It is also the transcript of the call that is being replayed."""

    def __init__(self, scripts: Sequence[AllowedScript], exchange: Exchange) -> None:
        self.call = 0
        self._scripts = scripts
        self._exchange = exchange
        self._workspace = exchange.workspace
        self._held: dict[str, Held] = {}
        self._supplied: set[str] = set()
        self._workers: dict[str, SiteWorker] = {}  # of paramserv
        self._released: dict[str, str] = {}  # the variables that a twin fetches, with its line
        self._declined: list[Any] = []  # the values that the last twin has left to the coordinator
        self._matcher = Matcher([], self._held)
        self._is_counted = False  # the present run, against the owner's limit
        self._sites = _Sites(self)
        self._last_made = 0  # the number in the name of a variable only rises, so that no name changes its meaning
        self._operands: list[Held] = []  # of the present call
        self._line = ""  # of the present call
        self._knows_cells = False  # all that the present call has of the coordinator's is constant
        session.current().places.started[FED] = self._sites

    def take_next(self) -> None:
        try:
            match self._exchange.pop():
                case [kind, dict(inputs), list(outputs)] if kind == RUN:
                    self._begin(inputs, outputs)
                case [kind, str(kernel), dict(arguments), str(site), int(number), int(made)] if kind == CALL:
                    self.call = number
                    self._call(kernel, arguments, site, made)
                case [kind, operand, int(number), int(made)] if kind == TAKE:
                    self.call = number
                    self._take(operand, made)
                case [kind, str(worker), int(turn), int(number), int(made)] if kind == TURN:
                    self.call = number
                    self._turn(worker, turn, made)
                case _:
                    raise refusal("this step is no part of an allowed script")
        except PrivacyError as error:
            log(f"{self._workspace.peer} was refused: {error.message}")
            raise

    def forget(self, name: str) -> None:
        self._held.pop(name, None)
        self._released.pop(name, None)
        self._supplied.discard(name)
        if self._workers:
            self._workers = {key: each for key, each in self._workers.items() if name not in each.names}

    def reason_to_release(self, name: str) -> str:
        if name not in self._released:
            log(f"{self._workspace.peer} was refused: no allowed script takes {name[:60]}")
            raise refusal("no allowed script takes this value")
        return self._released[name]

    def _begin(self, inputs: dict[str, int], outputs: list[str]) -> None:
        plans = [plan for script in self._scripts for plan in script.plans_for(inputs, outputs)]
        self._held.clear()
        self._matcher, self._is_counted = Matcher(plans, self._held), False
        log(f"{self._workspace.peer} begins a run")

    def _count_run(self) -> None:
        """A run counts from its first allowed step. The bounds of its loops hold only until the next begins."""
        if (runs := self._workspace.terms.runs) and not self._is_counted:
            if (number := next(runs, None)) is None:
                raise PrivacyError("it has served all the runs that its owner allows", "that is set with --max-runs")
            self._is_counted = True
            log(f"{self._workspace.peer} uses run {number} of those that --max-runs allows")

    def _call(self, kernel: str, arguments: dict[str, Any], site: str, made: int) -> None:
        steps = self._matcher.steps_for(kernel, arguments, site)
        self._count_run()
        step = first(steps)
        self._line, self._knows_cells = _lines_of(steps), True
        self._sites.name_own(site)
        operands = self._operands = []
        function = step.function
        if function is training.train:
            self._train(steps, arguments, made)
            return
        values = {name: self._operand(steps, name, arguments[name]) for name in step.operands}
        if function is opening.federate:
            result = self._replayed(lambda: opening.from_arguments(**values), made)
        elif step.step.op.effects or FED not in TWINS.get(step.kernel.name, {}):
            return  # nothing with an effect runs here
        else:
            twin, fixed = _twin_of(step)
            call = Call(step.step.instruction, function, twin, fixed | values, False, _CATALOGUE)
            result = self._replayed(lambda: self._sites.run(call), made)
        if result is NotImplemented:
            self._decline(steps, [*placed_in(values)])
        elif result is not None:
            self._keep(steps, result, operands)

    def _train(self, steps: frozenset[SiteStep], arguments: dict[str, Any], made: int) -> None:
        """Makes this site's workers."""
        names = first(steps).operands.keys() - {"model", "val_features", "val_labels"}
        given = defaults_of(training.train) | {name: self._operand(steps, name, arguments[name]) for name in names}
        knows_cells = self._knows_cells  # no model is sent until a turn
        given["model"] = self._operand(steps, "model", arguments["model"])
        self._knows_cells = knows_cells

        fitting = [(step, plan.compilation) for plan in self._matcher.plans for step in plan.steps if step in steps]
        for step, compilation in fitting:
            require_computing(step, compilation)  # the analysis has, only if it saw that rows may reach the step
        scripts = [(step.line, compilation) for step, compilation in fitting]

        def begin() -> None:
            placement = Placement(given["features"], given["labels"])
            sent = placement.sent(given["hyperparams"] or DMLList())
            own = [data for data in sent if data.name.link is self._sites.own]
            self._workers |= workers_for(self._exchange, scripts, given, placement, own, self.agreed(list))

        self._replayed(begin, made)

    def _turn(self, name: str, number: int, made: int) -> None:
        if name not in self._workers:
            raise refusal("no allowed script has this worker")
        worker, own = self._workers[name], self._sites.own
        self._line = worker.line

        def receive() -> Value:
            part = own.new_part().name
            if (step := self._next())[:2] != ["put", part]:
                raise self._altered()
            self._run(step)
            return self._workspace.variables[part].value

        if isinstance(model := self._replayed(receive, made), DMLList):
            result, self._last_made = own.new_part().name, own.parts_made
            self._workspace.set(result, Traced(worker.checked_turn(number, model)))
            self._released[result] = f"turn {number + 1} of paramserv at {self._line}"

    def _decline(self, steps: frozenset[SiteStep], operands: list[Any]) -> None:
        """The coordinator runs the step itself, if the operands may go there."""
        self._declined = operands
        own = (tile.part.name for x in operands for tile in getattr(x, "tiles", ()) if tile.link is self._sites.own)
        if all(self._workspace.variables[name].trace == FREE for name in own):
            self._matcher.note_away(steps)

    def _keep(self, steps: frozenset[SiteStep], result: Value, operands: list[Held]) -> None:
        own, at_sites = self._sites.own, results_at_sites(result)
        for value in at_sites:
            name = own.new_part().name
            if own in value.links():
                if not isinstance(value, Sorted):  # which would have to count its rows
                    self._check_sizes(value.tiles)
                    self._matcher.note_held(steps, value.shape)
                self._held[name] = Held(value, steps.union(*(each.origins for each in operands if each.value is value)))
        if not any(own in value.links() for value in at_sites):
            self._matcher.note_away(steps)

    def _check_sizes(self, tiles: Sequence[Tile]) -> None:
        """A range may come from a count that the coordinator gives. A false one would make later steps cut rows."""
        for rows, cols, part in tiles:
            is_own = part.link is self._sites.own
            if is_own and self._workspace.variables[part.name].value.shape != (len(rows), len(cols)):
                raise self._altered().args[0]

    def _take(self, operand: Any, made: int) -> None:
        held = self._held.get(operand[1]) if operand[0] == "held" else None
        if not held or not (self._matcher.may_take(held) or any(held.value is each for each in self._declined)):
            raise refusal("no allowed script takes this value")
        self._line = f"the whole result of {_lines_of(held.origins)}"
        self._replayed(held.value.to_local, made)

    def _replayed(self, twin: Callable[[], Value], made: int) -> Value:
        """Gives None if the call does not get to its end, here or at the coordinator."""
        if made < self._last_made:
            raise refusal("this step would make a variable under the name of an earlier one")
        self._sites.own.parts_made = made
        try:
            with following(self):
                return twin()
        except _Interrupted as interrupted:
            if interrupted.args:
                raise interrupted.args[0] from None
        except DMLError as error:  # the coordinator has met it too, or its next step is refused
            if isinstance(error, PrivacyError):
                raise
        return None

    def _operand(self, steps: frozenset[SiteStep], name: str, given: Any) -> Value:
        operators, facts = _known_of(steps, name)
        return self._value(given, facts) if operators is None else operators[given]

    def _value(self, given: Any, facts: list[Fact]) -> Value:
        """`facts` has what each step that fits says of it."""
        match given:
            case ["held", name]:
                self._operands.append(self._held[name])
                return self._held[name].value
            case ["tuple" | "list" as form, items, *names]:
                inner = ([fact.items[at] if fact.items else Fact() for fact in facts] for at in range(len(items)))
                values = tuple(map(self._value, items, inner))
                return values if form == "tuple" else DMLList(values, *names)
            case ["elsewhere", tiles, records, header]:
                return self._sites.elsewhere(tiles, records, header)
            case list():
                recipes = {fact.recipe for fact in facts}
                if len(recipes) == 1 and (recipe := recipes.pop()):
                    return _constant(recipe)
                self._knows_cells = False
                return stand_in_for(given)
        return given

    def _next(self) -> Any:
        """The coordinator's next step, if it is still in this call."""
        try:
            step = self._exchange.peek()
        except Exception as error:
            raise _Interrupted(error) from None
        if isinstance(step, list) and step[:1] in ([RUN], [CALL], [TAKE], [TURN]):
            raise _Interrupted
        return self._exchange.pop()

    def _altered(self) -> _Interrupted:
        return _Interrupted(refusal(f"this is not what the step at {self._line} does"))

    def _run(self, step: Any) -> None:
        self._last_made = self._sites.own.parts_made
        try:
            self._exchange.take(step)
        except Exception as error:
            raise _Interrupted(error) from None

    def expect(self, step: Any) -> None:
        if self._next() != step:
            raise self._altered()
        self._run(step)

    def expect_value(self, value: Value) -> Part:
        """The coordinator sends a value of its own, or names one that it has sent."""
        own = self._sites.own
        match step := self._next():
            case [kind, str(name)] if kind == AGAIN and name in self._supplied:
                part = Part(own, name)
            case ["put", str(name), _] if name == (part := own.new_part()).name:
                self._run(step)
            case _:
                raise self._altered()
        self._supplied.add(name)
        if not _is_like(self._workspace.variables[name].value, value, self._knows_cells):
            raise self._altered()
        if self._knows_cells and kind_of(value) & kinds.MATRIX:
            # What passes for rounding could be a mask: 1e-12 among zeros picks out a row.
            self._workspace.set(name, Traced(value.copy()))
        return part

    def release(self, names: list[str]) -> None:
        self._released.update(dict.fromkeys(names, self._line))

    def agreed(self, compute: Callable[[], Any]) -> Any:
        match self._next():
            case [kind, value] if kind == TOLD:
                return value
        raise self._altered()

    def fetched(self, parts: Sequence[Part]) -> None:
        self._knows_cells = False
        for part, outline in zip(parts, self.agreed(list), strict=True):
            part.fetched = stand_in_for(outline)


class _OtherLink(Link):
    """Another site in a replay. Its work is none of this site's business."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.catalogue, self.failure = endpoint, _CATALOGUE, None
        self.lock, self.waiting = threading.RLock(), deque(maxlen=0)
        self.parts_made = self.instructions = self._waiting_bytes = 0

    def queue(self, step: Any) -> None:
        pass

    def put(self, value: Value) -> Part:
        return self.new_part()

    def run(self, kernel: Callable[..., Any], /, *values: Part | Value, **named: Part | Value) -> Part:
        return self.new_part()

    def ask(self, names: list[str]) -> None:
        pass

    def answer(self, parts: list[Part]) -> None:
        pass


class _OwnLink(_OtherLink):
    """This site in a replay."""

    run = Link.run

    def __init__(self, checker: Checker) -> None:
        super().__init__(Endpoint("", 0))
        self._checker = checker

    def queue(self, step: Any) -> None:
        self._checker.expect(step)

    def put(self, value: Value) -> Part:
        return self._checker.expect_value(value)

    def ask(self, names: list[str]) -> None:
        self._checker.release(names)


class _Sites(Sites):
    """The back end of a replay. It reaches no site."""

    def __init__(self, checker: Checker) -> None:
        super().__init__(_CATALOGUE)
        self.own = _OwnLink(checker)
        self._others = lru_cache(1024)(_OtherLink)
        self._own_name = ""

    def name_own(self, site: str) -> None:
        if not self._own_name:
            self._own_name, self.own.endpoint = site, parse_address(site)[0]
        elif site != self._own_name:
            raise refusal("the coordinator has changed its name for this site")

    def links(self, endpoints: list[Endpoint]) -> list[Link]:
        return [
            self.own if str(each.numeric()) == self._own_name else self._others(each.numeric()) for each in endpoints
        ]

    def elsewhere(self, layout: list[Any], records: list[bool], header: Any) -> Value:
        """A value that only other sites hold."""
        tiles = []
        for site, first_row, last_row, first_col, last_col in layout:
            part = self._others(parse_address(site)[0]).new_part()
            tiles.append(Tile(range(first_row - 1, last_row), range(first_col - 1, last_col), part))
        if header is None:
            return FederatedMatrix(tiles, (records[0], records[1]))
        frame = FederatedFrame(tiles, (records[0], records[1]))
        frame.header = stand_in_for(header)
        return frame


@lru_cache(4096)
def _lines_of(steps: frozenset[SiteStep]) -> str:
    """A call can fit several lines, of one script or of several. The site cannot tell which the coordinator is at."""
    return " or ".join(sorted({step.line for step in steps}))


@lru_cache(4096)
def _twin_of(step: SiteStep) -> tuple[Callable[..., Any], dict[str, Any]]:
    """Gives it with the arguments that no coordinator sets."""
    return load_twin(TWINS[step.kernel.name][FED]), defaults_of(step.function) | context_of(step.step, step.kernel)


@lru_cache(4096)
def _known_of(steps: frozenset[SiteStep], name: str) -> tuple[Any, list[Fact]]:
    """The operators that an operand can name, if it names one, and what each step says of it."""
    field = next((each for each in first(steps).step.op.layout.fields if each.name == name), None)
    if field and field.kind in OPERATORS:
        return OPERATORS[field.kind], []
    return None, [each.operands[name] for each in steps]


@lru_cache(32)
def _constant(recipe: Recipe) -> Value:
    return recipe.value()


def _is_like(sent: Value, expected: Value, knows_cells: bool) -> bool:
    if kind_of(expected) & kinds.SCALAR:
        return repr(sent) == repr(expected)
    if kind_of(sent) != kind_of(expected):
        return False
    if kind_of(expected) == kinds.FRAME:  # metadata has a row for each of the words, which only the coordinator has
        return bool(sent.shape[1] == expected.shape[1])
    if sent.shape != expected.shape:
        return False
    if not knows_cells:
        return True
    if is_sparse(sent) and is_sparse(expected):
        return not np.any(np.abs((sent - expected).data) > 1e-9 * np.abs(expected.data).max(initial=0))
    return bool(np.allclose(storage.dense(sent), storage.dense(expected), 1e-9, 1e-12, equal_nan=True))
