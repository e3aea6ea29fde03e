"""`read` and `write` with format="federated" in an allowed script. Neither moves a row."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from dmlrun.cli.site.approval.facts import Fact, constants, list_of
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.core.values import DMLList, Value
from dmlrun_runtime.io.files import atomic, federated, kernels, metadata
from dmlrun_runtime.sites import opening


def as_opening(operands: Mapping[str, Fact]) -> dict[str, Fact] | None:
    """Gives the call of `federated` that a `read` amounts to, if the owner has a copy of the list that it reads."""
    known = {name: fact.scalars[0] for name, fact in operands.items() if len(fact.scalars) == 1}
    stored, location = metadata.Metadata(), None
    with suppress(DMLError, OSError):  # any other file is the coordinator's own
        location = atomic.locate(kernels.path_of(str(known.get("path", ""))))
        stored = metadata.load(location.mtd) if location.mtd else stored
    if not location or not (stored.format == "federated" or is_listing(operands)) or not location.data.is_file():
        return None
    given = metadata.from_arguments(data_type=known.get("datatype"), rows=known.get("rows"), cols=known.get("cols"))
    arguments = opening.arguments_for(*federated.listed(location, stored.updated(given)))
    return {name: _fact(value) for name, value in arguments.items()}


def is_listing(operands: Mapping[str, Fact]) -> bool:
    formats = operands["format"].scalars if "format" in operands else []
    return bool(formats) and all(opening.is_listing(str(each)) for each in formats)


def _fact(value: Value) -> Fact:
    return list_of(map(_fact, value.items)) if isinstance(value, DMLList) else constants([value])
