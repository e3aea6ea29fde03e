"""Turns the graph of one block into steps: it names the values, and frees each after its last use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from dmlrun.ir import notation
from dmlrun.ir.dataflow import OUTPUT_FIELDS
from dmlrun.ir.encoding import InstructionEncoder, operand_of
from dmlrun.ir.graph import Apply, Argument, Block, Const, Group, Node, Read, SourcePosition
from dmlrun.ir.plan import Step
from dmlrun.passes.grouping import grouped
from dmlrun_generated.factory import cp_instruction
from dmlrun_generated.opcodes import OPCODES, TAGGED
from dmlrun_runtime.core import kinds
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.instructions.model import Opcode
from dmlrun_runtime.instructions.operands import literal_operand, variable_operand


def freeing(names: Iterable[str], position: SourcePosition) -> list[Step]:
    """Returns the `rmvar` of some variables, or no step if there are none."""
    freed = tuple(names)
    return [Step(cp_instruction("rmvar", names=freed), position.place, {}, calls=position.calls)] if freed else []


class BlockSchedule:
    """A block's steps. `live` says whether a variable is read after it, and `numbers` counts the temporaries.

    `order` stands in for the compiler's own grouping of the block's work.
    """

    def __init__(
        self,
        block: Block,
        live: Callable[[str], bool],
        numbers: Iterator[int],
        order: Sequence[Apply | Group] | None = None,
    ) -> None:
        self.steps: list[Step] = []
        self._block = block
        self._live = live
        self._numbers = numbers
        self._names: dict[Node, str] = {read: name for name, read in block.reads.items()}
        self._assigns = {
            name: assigned
            for name, assigned in block.assigns.items()
            if live(name) and assigned[0] is not block.reads.get(name)
        }
        self._wanted_as = {node: name for name, (node, _) in reversed(self._assigns.items())}
        applies = block.needed(live)
        self._uses = Counter([*block.outs, *(node for node, _ in self._assigns.values())])
        self._uses.update(operand for node in applies for operand in node.operands())
        for name, (node, _) in self._assigns.items():
            if self._wanted_as[node] == name:
                self._wanted_as |= dict.fromkeys(self._earlier_appends(node, block.reads.get(name)), name)
        self.reads = {node.name: node.kinds for node in self._uses if isinstance(node, Read)}
        kept = (name for name in block.assigns if live(name) and name not in self._assigns)  # by `x = x`
        self.reads |= {name: block.reads[name].kinds for name in kept}
        if order is None:
            order = list(grouped(applies, block.kept(live))) if block.optimise else applies
        self._run_all(order)
        self._assign_the_rest()
        self.outs = [operand_of(node, self._names.__getitem__) for node in block.outs]

    def _run_all(self, order: Sequence[Apply | Group]) -> None:
        for item in order:
            if isinstance(item, Apply):
                self._run(item)
            else:
                self._run_group(item)

    def _earlier_appends(self, last: Node, start: Node | None) -> list[Node]:
        """Returns the appends that lead from `start` to `last` and nowhere else. They may all set its variable."""
        chain = [last]
        while isinstance(node := chain[-1], Apply) and node.op.name in TAGGED["appends"]:
            if start and start in node.operands():
                return chain[1:]
            if self._uses[first := next(node.operands())] > 1:
                break
            chain.append(first)
        return []

    def _temporary(self, known: kinds.Kinds) -> str:
        return f"_{'m' if kinds.within(known, kinds.MATRIX) else ''}Var{next(self._numbers)}"

    def _is_spent(self, node: Node) -> bool:
        """Whether nothing reads this value any more, under the name that it has."""
        outlives = isinstance(node, Read) and self._live(node.name) and node.name not in self._assigns
        return not isinstance(node, Const) and self._uses[node] == 0 and not outlives

    def _run(self, node: Apply) -> None:
        operands = list(node.operands())
        self._uses.subtract(operands)
        for value in node.values:
            wanted = self._wanted_as.get(value)
            # A result goes straight to its variable, unless what that holds now is still to be read.
            is_taken = wanted in self._block.reads and self._uses[self._block.reads[wanted]] > 0
            self._names[value] = wanted if wanted and not is_taken else self._temporary(value.kinds)
        spent = [each for each in dict.fromkeys(operands) if self._is_spent(each)]
        self.steps.append(self._step(node.op, node.arguments, node.values, node.position, spent))
        written = {self._names[value] for value in node.values}
        dead = [self._names[each] for each in spent if each.kinds & ~kinds.SCALAR and self._names[each] not in written]
        dead += [self._names[each] for each in node.values if not self._uses[each] and each.kinds & ~kinds.SCALAR]
        self.steps += freeing(dead, node.position)

    def _step(
        self,
        op: Opcode,
        arguments: dict[str, Argument],
        values: Sequence[Node],
        position: SourcePosition,
        spent: Iterable[Node] = (),
    ) -> Step:
        read: dict[str, kinds.Kinds] = {}

        def variable(node: Node) -> str:
            if node not in self._names:
                self._names[node] = self._temporary(node.kinds)
                self.steps.append(self._step(OPCODES["assignvar"], {"x": node}, [node], position))
            read[self._names[node]] = node.kinds
            return self._names[node]

        outputs = [variable_operand(self._names[value], value.kinds) for value in values]
        if not outputs and any(field.kind in OUTPUT_FIELDS and not field.many for field in op.layout.fields):
            outputs = [variable_operand(self._temporary(0), 0)]
        try:
            instruction = InstructionEncoder(op, variable).instruction(arguments, outputs)
        except DMLError as error:
            error.place, error.calls = position.place, list(position.calls)
            raise
        return Step(instruction, position.place, read, frozenset(self._names[each] for each in spent), position.calls)

    def _run_group(self, group: Group) -> None:
        """The parts are scheduled as they would be alone, and then stand inside one step."""
        start, position = len(self.steps), SourcePosition(group.parts[-1].position.place)
        self._run_all(group.fallback or group.parts)
        parts = tuple(self.steps[start:])
        del self.steps[start:]
        const = self._block.const
        arguments: dict[str, Argument] = {
            "generator": const(notation.GENERATOR),
            "code": const(group.idiom or notation.written(group)),
            "input_count": const(len(group.inputs)),
            "result_count": const(len(group.outputs)),
            "inputs": group.inputs,
        }
        step = self._step(OPCODES["spoof"], arguments, group.outputs, position)
        self.steps.append(step._replace(parts=parts, group=group))
        written = {self._names[node] for node in group.outputs}
        spent = (self._names[node] for node in group.inputs if node.kinds & ~kinds.SCALAR and self._is_spent(node))
        self.steps += freeing((name for name in spent if name not in written), position)

    def _assign_the_rest(self) -> None:
        """Assigns all at once, as `a = b; b = old a` needs: a variable that is both read and set is saved first."""
        pending = {name: each for name, each in self._assigns.items() if self._names.get(each[0]) != name}
        for node, position in pending.values():
            if isinstance(node, Read) and self._names[node] in pending:
                saved = self._temporary(node.kinds)
                self._transfer("mvvar", node, saved, position)
                self._names[node] = saved
        for name, (node, position) in pending.items():
            self._uses[node] -= 1
            self._transfer("mvvar" if self._is_spent(node) else "cpvar", node, name, position)

    def _transfer(self, opcode: str, node: Node, name: str, position: SourcePosition) -> None:
        if isinstance(node, Const):
            x, out = literal_operand(node.value), variable_operand(name, node.kinds)
            self.steps.append(Step(cp_instruction("assignvar", x=x, out=out), position.place, {}))
        else:
            source = self._names[node]
            self.steps.append(Step(cp_instruction(opcode, x=source, out=name), position.place, {source: node.kinds}))
