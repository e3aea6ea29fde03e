"""The sizes of a matrix, frame or list, and where and how it is stored."""

from __future__ import annotations

from dmlrun_runtime.core.convert import wrong_kind
from dmlrun_runtime.core.values import Value, is_sparse
from dmlrun_runtime.core.views import View, inline
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import FED, GPU, Placed


def _shape(x: Value) -> tuple[int, int]:
    try:
        return x.shape  # type: ignore[no-any-return]
    except AttributeError:
        raise wrong_kind(x, "a matrix, frame or list") from None


@inline(View("len({x})"))
def rows(x: Value) -> int:
    return _shape(x)[0]


@inline(View("{x}.shape[1]"))
def cols(x: Value) -> int:
    return _shape(x)[1]


@inline(View("{x}.size"))
def length(x: Value) -> int:
    shape = _shape(x)
    return shape[0] * shape[1]


def is_distributed(x: Value) -> bool:
    return isinstance(x, Placed) and x.home != GPU


def is_federated(x: Value) -> bool:
    return isinstance(x, Placed) and x.home == FED


def keeps_rows(x: Value) -> bool:
    return isinstance(x, Placed) and x.keeps_rows()


def is_stored_sparse(x: Value) -> bool:
    return getattr(x, "is_sparse", False) if isinstance(x, Placed) else is_sparse(x)


def stays_on_cpu(x: Value) -> bool:
    """Lets the library keep plain DML for the back ends, where its own kernels do not run."""
    return not (isinstance(x, Placed) or session.current().places.gpu)
