"""The context. It inherits the methods that build a graph, and runs graphs and scripts itself."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable
from functools import wraps
from numbers import Integral
from typing import Any, NoReturn

import systemds.context.systemds_context
from systemds.operator import OperationNode
from systemds.script_building import DMLScript
from systemds.utils import converters

from dmlrun.compat import conversions, graphs, sourcing
from dmlrun.compat.scripts import Outcome, execute
from dmlrun_runtime.core.errors import ArgumentError
from dmlrun_runtime.core.ownership import lend
from dmlrun_runtime.state.placement import Places
from dmlrun_runtime.state.session import Session


class SystemDSContext(systemds.context.systemds_context.SystemDSContext):  # type: ignore[misc]
    """Takes the arguments of `systemds.context.SystemDSContext`. Those about the JVM and its pipes have no effect.

    `seed`, `gpu` and `exec` are as for `dmlrun.run`.
    """

    def __init__(
        self,
        port: int = -1,
        capture_statistics: bool = False,
        capture_stdout: bool = False,
        logging_level: int = logging.WARNING,
        py4j_logging_level: int = logging.CRITICAL,
        data_transfer_mode: int = 1,
        multi_pipe_enabled: bool = False,
        sparse_data_transfer: bool = True,
        *,
        seed: int | None = None,
        gpu: bool | str = False,
        exec: str = "hybrid",
    ) -> None:
        Places(gpu, exec)  # refuses wrong values now
        if not isinstance(seed, Integral | None):
            raise ArgumentError(f"seed must be an integer, found {type(seed).__name__}")
        self.__setup_logging(logging_level, py4j_logging_level)  # the base's, as both classes have one name
        self._capture_statistics = capture_statistics
        self._statistics = ""
        self._printed: deque[str] | None = deque() if capture_stdout else None
        self._seed = seed
        self._places = (gpu, exec)
        self._lock = threading.Lock()

    def close(self) -> None:
        """There is nothing to release."""

    def capture_stats(self, enable: bool = True) -> None:
        """Turns the capture of statistics on or off."""
        self._capture_statistics = enable

    def get_stdout(self, lines: int = -1) -> list[str]:
        """Takes the first `lines` of what scripts have printed, or all of it. It needs `capture_stdout`."""
        with self._lock:
            printed = self._printed or deque()
            return [printed.popleft() for _ in range(len(printed) if lines < 0 else min(lines, len(printed)))]

    def get_stderr(self, lines: int = -1) -> list[str]:
        """Always empty, as errors are raised."""
        return []

    def from_py(self, src: Any, *args: Any, **kwargs: Any) -> Any:
        """A node for a NumPy or SciPy array, an Arrow tensor, or a pandas or Arrow table. Its cells are not copied."""
        if hasattr(src, "tocsr"):
            from scipy import sparse

            if isinstance(src, sparse.sparray):
                src = sparse.csr_matrix(src.reshape(-1, 1) if src.ndim == 1 else src)  # type: ignore[attr-defined, arg-type]
        elif type(src).__name__ == "Tensor" and hasattr(src, "to_numpy"):  # Arrow's
            src = src.to_numpy()
        elif hasattr(src, "to_pandas"):
            import pandas as pd

            src = src.to_pandas(types_mapper=pd.ArrowDtype)
        return super().from_py(src, *args, **kwargs)

    @property
    def java_gateway(self) -> NoReturn:
        raise AttributeError("dmlrun's SystemDSContext starts no JVM, so it has no java_gateway")

    def _execute(self, script: DMLScript, lineage: bool) -> Outcome:
        with self._lock:
            seed, self._seed = self._seed, None if self._seed is None else self._seed + 1
        output = None if self._printed is None else self._capture
        session = Session(seed, Places(*self._places), output)
        outcome = execute(script, lineage, self._capture_statistics, session)
        with self._lock:
            self._statistics += outcome.statistics
        return outcome

    def _capture(self, text: str) -> None:
        assert self._printed is not None
        self._printed.extend([line.strip() for line in text.removesuffix("\n").split("\n")])


def _replace(owner: Any, name: str, ours: Callable[..., Any]) -> None:
    """The package has no hook for another engine. Whatever belongs to one of its own contexts runs as before."""
    theirs = getattr(owner, name)

    @wraps(theirs)
    def either(first: Any, *arguments: Any, **named: Any) -> Any:
        is_ours = isinstance(getattr(first, "sds_context", first), SystemDSContext)
        return (ours if is_ours else theirs)(first, *arguments, **named)

    setattr(owner, name, either)


_replace(OperationNode, "compute", graphs.compute)
_replace(OperationNode, "get_lineage_trace", graphs.lineage_trace)
_replace(DMLScript, "execute", lambda script: script.sds_context._execute(script, False).values)
_replace(DMLScript, "execute_with_lineage", lambda script: script.sds_context._execute(script, True)[:2])
_replace(DMLScript, "get_lineage", lambda script: script.sds_context._execute(script, True).lineage)
_replace(converters, "numpy_to_matrix_block", lambda sds, arr: conversions.to_engine("arr", arr))
_replace(converters, "pandas_to_frame_block", lambda sds, pd_df: conversions.to_engine("pd_df", pd_df))
_replace(converters, "matrix_block_to_numpy", lambda sds, mb: conversions.to_caller(mb, [mb]))
_replace(converters, "frame_block_to_pandas", lambda sds, fb: conversions.to_caller(lend(fb), []))
sourcing.mend()
