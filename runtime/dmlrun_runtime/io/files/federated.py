"""SystemDS's `federated` format: JSON that says which site holds each range of a matrix or frame. It has no cells."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Protocol, cast

from dmlrun_runtime.core.errors import ArgumentError, FileError
from dmlrun_runtime.core.sources import opened_text
from dmlrun_runtime.core.values import Value, describe
from dmlrun_runtime.io.files.atomic import Location
from dmlrun_runtime.io.files.metadata import Metadata
from dmlrun_runtime.state import session
from dmlrun_runtime.state.placement import FED

_ENTRY = '{"address": "host:port", "filepath": "x.csv", "dataType": "MATRIX", "begin": [0, 0], "end": [9, 3]}'


class PartFile(NamedTuple):
    """A file at a site, and the rectangle that it fills."""

    site: str  # host:port
    path: str
    rows: range
    cols: range


class _Opens(Protocol):
    def open(self, data_type: str, parts: Sequence[PartFile], shape: tuple[int, int]) -> Value: ...


def read(location: Location, metadata: Metadata) -> Value:
    sites = cast(_Opens, session.current().places.start(FED))
    try:
        return sites.open(*listed(location, metadata))
    except ArgumentError as error:
        raise FileError(f"{location.path}: {error.message}", error.hint) from None


def listed(location: Location, metadata: Metadata) -> tuple[str, list[PartFile], tuple[int, int]]:
    """Gives the data type, the parts and the shape. The .mtd may state more rows or columns than the parts reach."""
    path = location.path
    with opened_text(location.data, path) as stream:
        try:
            entries = json.loads(stream.read())
        except (ValueError, RecursionError) as error:
            raise FileError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(entries, list) or not entries:
        raise FileError(f"{path} must be a JSON list with an entry for each part", f"an entry is like {_ENTRY}")
    parts = [_part(entry, f"entry {at} of {path}") for at, entry in enumerate(entries, 1)]
    types = {str(entry["dataType"]).lower() for entry in entries if "dataType" in entry}
    data_type = metadata.data_type or min(types, default="matrix")
    if data_type not in ("matrix", "frame") or types - {data_type}:
        wanted = data_type.upper() if metadata.data_type else "MATRIX, or FRAME,"
        raise FileError(f"{path}: dataType must be {wanted} in every entry")
    reach = max(part.rows.stop for part in parts), max(part.cols.stop for part in parts)
    shape = max(reach[0], metadata.rows or 0), max(reach[1], metadata.cols or 0)
    metadata.check_shape(path, *shape)
    return data_type, parts, shape


def _part(entry: Any, title: str) -> PartFile:
    match entry:
        case {"address": str(site), "filepath": str(path), "begin": [top, left], "end": [bottom, right]}:
            if all(type(each) is int and abs(each) < 2**62 for each in (top, left, bottom, right)):
                return PartFile(site, path, range(top, bottom), range(left, right))
    raise FileError(f"{title} is not a part of a federated matrix or frame", f"an entry is like {_ENTRY}")


def write_parts(data_type: str, parts: Sequence[PartFile], target: Path) -> None:
    entries = [
        {
            "address": part.site,
            "filepath": part.path,
            "dataType": data_type.upper(),
            "begin": [part.rows.start, part.cols.start],
            "end": [part.rows.stop, part.cols.stop],
        }
        for part in parts
    ]
    target.write_text(json.dumps(entries) + "\n", encoding="utf-8")


def write(x: Value, *_: object) -> NoReturn:
    """Refuses a value that no files at sites hold. One that they do hold writes itself."""
    problem = f'format="federated" lists files at sites, and none hold {describe(x)} that was computed or sent there'
    raise FileError(problem, "write what federated() or read() gave, or choose another format")
