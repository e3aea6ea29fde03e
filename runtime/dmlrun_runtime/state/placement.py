"""Where values live: in this process, on a GPU, on disk, on Spark or at federated sites.

A plan is the same for every back end. A value that lives elsewhere has the kind of its local form, and a back end
has a twin, named in the spec, for each kernel that it can stand in for.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

from dmlrun_runtime.core import kinds, locks
from dmlrun_runtime.core.errors import ArgumentError, Place
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.core.signatures import parameter_names
from dmlrun_runtime.core.values import Composite, DMLList, HeldMatrix, Matrix, Value

if TYPE_CHECKING:
    from dmlrun_runtime.core.aggregate_op import AggregateOp, Reducer
    from dmlrun_runtime.instructions.model import Instruction

GPU, DISK, SPARK, FED = "GPU", "DISK", "SPARK", "FED"
EXEC_MODES = ("hybrid", "singlenode", "spark", "disk")
# Where an instruction's inputs live in several places, the first of these runs it, as its values move least easily.
_PACKAGES = {FED: "sites", SPARK: "spark", DISK: "disk", GPU: "gpu"}
PRECEDENCE = tuple(_PACKAGES)


class Placed(Composite):
    """A matrix or frame that a back end holds."""

    __slots__ = ()
    home: str

    @property
    def size(self) -> int:
        rows, cols = self.shape
        return rows * cols

    def to_local(self) -> Value:
        """Brings its block or frame to this process. Raises if it may not, or cannot, come here."""
        raise NotImplementedError

    def to_python(self) -> Any:
        """What a caller gets for it as an output, or None for whatever its local form gives."""
        return None

    def keeps_rows(self) -> bool:
        """Whether the owner of some of its rows lets only aggregates of them come here."""
        return False

    def stays(self) -> bool:
        """Tells whether a variable that is only left over as a run ends goes to the caller as it is, for later runs."""
        return False


class PlacedMatrix(Placed, HeldMatrix):
    __slots__ = ()
    kind = kinds.BLOCK

    def to_block(self) -> Matrix:
        block: Matrix = local(self)
        return block


def local(value: Value) -> Value:
    """The value with nothing placed in it. Also takes the runs and mappings that kernels take."""
    if isinstance(value, Placed):
        return lend(value.to_local())  # the back end may keep it
    if not any(True for _ in placed_in(value)):
        return value
    if isinstance(value, DMLList):
        return DMLList(map(local, value.items), value.names)
    return {key: local(item) for key, item in value.items()} if type(value) is dict else tuple(map(local, value))


def placed_in(value: Value) -> Iterator[Placed]:
    if isinstance(value, Placed):
        yield value
    elif type(value) is tuple:
        for item in value:
            yield from placed_in(item)
    elif type(value) in (dict, DMLList):
        for item in value.values() if type(value) is dict else value.items:
            yield from placed_in(item)


class Catalogue(Hashable, Protocol):
    """What the spec says of kernels on one back end. The linker supplies it, as it can see the generated tables."""

    def redirect(self, call: Call, kernel: Callable[..., Any], /, **arguments: Value) -> Call:
        """A call of another kernel, with that kernel's twin."""

    def expand(self, call: Call, /, **given: Value) -> Value:
        """Runs the kernel's `expands_to`, with these values in place of its arguments or named terms."""

    def apply(self, call: Call, opcode: str, /, *operands: Value) -> Value:
        """Runs the opcode's kernel that has a `split`. A step that no placed operand reaches stays here."""

    def operands(self, call: Call) -> list[str]:
        """The names in the result of its `expands_to`, in order."""

    def aggregate(self, reducer: Reducer, direction: str) -> AggregateOp:
        """The operator that applies a reducer to the cells themselves."""

    def instruction(
        self, kernel: Callable[..., Any], arguments: Mapping[str, Any], result: str, store: Callable[[Value], str]
    ) -> str:
        """The CP instruction that calls a kernel. An `Operand` is a variable, and `store` makes one of a value."""


class Call(NamedTuple):
    """One execution of an instruction, offered to a back end."""

    instruction: Instruction
    kernel: Callable[..., Any]  # what CP would run
    twin: Callable[..., Any]
    arguments: Mapping[str, Value]  # by the kernel's parameters; any matrix or frame may be local or this back end's
    forced: bool  # it cannot run on CP, or the instruction names this back end
    catalogue: Catalogue
    estimate: Callable[..., Work | None] | None = None  # on the GPU, the kernel's `work` in the spec
    place: Place | None = None

    def run_twin(self) -> Value:
        """A twin takes those of the kernel's parameters that it needs, and perhaps `call`."""
        return self.twin(*[self if name == "call" else self.arguments[name] for name in parameter_names(self.twin)])


class BackEnd:
    """Serves one run. Its package has a module `back_end` whose `start(places)` makes it."""

    def run(self, call: Call) -> Value:
        """The kernel's result, local or placed, or NotImplemented to leave the call to CP."""
        return call.run_twin()

    def declined_cells(self, call: Call) -> float:
        """Gives the most cells of local dense inputs with which it would decline this call again."""
        return -1

    def receive(self, inputs: Sequence[Value]) -> Sequence[Value]:
        """The run's inputs, moved to where they should live."""
        return inputs

    def deliver(self, outputs: tuple[Value, ...]) -> tuple[Value, ...]:
        """The run's outputs, moved to where its caller expects them."""
        return outputs

    def report(self) -> list[str]:
        """Lines for `-stats`."""
        return []

    def close(self) -> None:
        """The run is over, and its outputs have been taken."""


class Work(NamedTuple):
    """What an instruction or a group must do, for a back end to weigh."""

    cells: float  # that are read or written, or as many as would take as long
    multiplications: float = 0
    launches: float = 1
    is_threaded: bool = True  # on the CPU


class Fusing(BackEnd):
    """A back end on this machine, which runs fused groups in passes of its own."""

    home: ClassVar[str]
    runs_before_small_passes: ClassVar[int]  # of a group, after which even its small matrices are fused

    def holds(self, value: Value) -> bool:
        """Such a value also says whether it `is_sparse`, and how many cells are `stored`."""
        return isinstance(value, Placed) and value.home == self.home

    def takes(self, site: object, inputs: Sequence[Value], work: Work) -> bool:
        """Whether it should do the work of a group or a pass."""
        raise NotImplementedError

    def run_recorded(self, recorded: Any, inputs: Sequence[Value]) -> list[Value] | None:
        """Runs a group that it has taken as one list of launches. None if these inputs do not allow that."""
        raise NotImplementedError

    def run_steps(self, function: Callable[..., tuple[Value, ...]], inputs: Sequence[Value], work: Work) -> Value:
        """Calls the plan of a group that it has taken."""
        raise NotImplementedError

    def all_finite(self, x: Value) -> bool:
        """Tells whether all the cells of a matrix that it holds are finite."""
        raise NotImplementedError

    def is_worth_fetching(self, value: Value, seconds_lost: float) -> bool:
        """Whether it holds a dense matrix whose absence has cost as much as its copy would."""
        raise NotImplementedError

    def fetch(self, value: Value) -> Matrix:
        """The local form of a matrix that it holds, which must not be written to."""
        raise NotImplementedError


class Places:
    """The back ends that a run may use, and those that it has started."""

    gpu: bool | str = False
    exec = "hybrid"
    blocksize = 1000
    preferred: Sequence[str] = ()
    mode = ""  # equal for runs that place their work by the same rules
    inputs: Iterable[Value] = ()
    fusing: Fusing | None = None  # among those started
    catalogue: Callable[[str], Catalogue]  # of a back end, once the run has begun
    _on_start: Callable[[], None] | None = None

    def __init__(self, gpu: bool | str = gpu, exec: str = exec, blocksize: int = blocksize) -> None:
        self.started: dict[str, BackEnd] = {}
        if gpu is self.gpu and exec == self.exec and blocksize is self.blocksize:
            return  # every call of a compiled program makes one
        if gpu not in (False, True, "force"):
            raise ArgumentError(f"gpu must be True, False or 'force', found {gpu!r}")
        if exec not in EXEC_MODES:
            raise ArgumentError(f"exec must be one of {', '.join(EXEC_MODES)}, found {exec!r}")
        if type(blocksize) is not int or blocksize < 1:
            raise ArgumentError(f"blocksize must be a positive integer, found {blocksize!r}")
        self.gpu, self.exec, self.blocksize = gpu, exec, blocksize
        self.mode = f"{gpu} {exec}"
        self.preferred = [
            name for name, wanted in ((SPARK, exec == "spark"), (DISK, exec == "disk"), (GPU, gpu)) if wanted
        ]

    @property
    def is_open(self) -> bool:
        """Whether a run has begun with it, and so can follow when a back end starts."""
        return self._on_start is not None

    def start(self, name: str) -> BackEnd:
        """Call it before making a placed value: from then on, the run's kernels look where their inputs live."""
        if name not in self.started:
            with locks.linking:
                if name not in self.started:
                    back_end = import_module(f"dmlrun_runtime.{_PACKAGES[name]}.back_end").start(self)
                    self.started[name] = back_end
                    if isinstance(back_end, Fusing):
                        self.fusing = back_end
                    if self._on_start:
                        self._on_start()
        return self.started[name]

    def open(
        self, inputs: Sequence[Value], on_start: Callable[[], None], catalogue: Callable[[str], Catalogue]
    ) -> Sequence[Value]:
        """The run begins, with the inputs that this gives. `close` must follow, even if this fails."""
        self.inputs, self._on_start, self.catalogue = inputs, on_start, catalogue
        for name in self.preferred:
            self.start(name)
        for value in inputs:
            if isinstance(value, Composite):
                for each in placed_in(value):
                    self.start(each.home)
        for back_end in self.started.values() if self.started else ():
            inputs = back_end.receive(inputs)
        return inputs

    def close(self) -> None:
        for back_end in self.started.values():
            back_end.close()
