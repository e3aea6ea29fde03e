"""Each task writes a part into the hidden folder of the write, which the driver commits as it does any other."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from dmlrun_runtime.banded.files.stamps import origin_of
from dmlrun_runtime.banded.graph import Blocked, BlockedFrame, ancestry, held_nodes
from dmlrun_runtime.banded.moving import by_rows
from dmlrun_runtime.banded.operators import folded, is_within, node_of
from dmlrun_runtime.banded.runner import current_runner
from dmlrun_runtime.banded.sizes import Sizes
from dmlrun_runtime.banded.twins.cumulative import in_blocks
from dmlrun_runtime.banded.twins.frames import columns_where, frame_of, with_text_in
from dmlrun_runtime.core import kinds, packing, storage
from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.values import Value
from dmlrun_runtime.io.files import (
    binary_columns,
    binary_frame,
    binary_matrix,
    entries,
    formats,
    ijv_frame,
    matrix_market,
    parquet,
    pipeline,
    store,
)
from dmlrun_runtime.io.files.atomic import is_remote
from dmlrun_runtime.io.files.chunks import CHUNK_SIZE, write_text
from dmlrun_runtime.io.files.kernels import target_of
from dmlrun_runtime.io.files.metadata import BLOCK_SIZE, Metadata
from dmlrun_runtime.kernels.frames.cells import DTYPES
from dmlrun_runtime.kernels.frames.frame import Frame
from dmlrun_runtime.state.placement import Call, placed_in

_WRITTEN = dict.fromkeys(("csv", "parquet", "binary", "text"), kinds.BLOCK | kinds.FRAME)
_WRITTEN |= dict.fromkeys(("mm", "libsvm"), kinds.BLOCK)
_HINT = "every executor must see the folder at the same path"


def write(call: Call, x: Value, path: str) -> Value:
    """What was read from this file, or from within this folder, is first made independent of it."""
    origin = origin_of(target_of(path)) if "\0" not in path else None
    for node in ancestry(held_nodes(), lambda node: [*node.parents, *node.senders]):
        if (
            origin
            and node.origin
            and (Path(node.origin).is_relative_to(origin) or Path(origin).is_relative_to(node.origin))
        ):
            current_runner().checkpoint(node)
    return call.kernel(**call.arguments) if any(placed_in((x,))) else NotImplemented


def write_parts(x: Blocked, path: Path, target: Path, options: Metadata) -> Metadata | None:
    """Gives the metadata of what it wrote, or None if the driver is to write the value, as one file."""
    name = options.format or "text"
    is_metadata = isinstance(x, BlockedFrame) and (x.header.distinct or x.header.missing)
    written = _WRITTEN | {"npy": kinds.BLOCK} if current_runner().is_local else _WRITTEN
    if not x.kind & written.get(name, 0) or is_metadata or is_within(x, Sizes.small):
        return None
    known, packed = options.updated(store.described(x, options)), packing.suffix_of(path)
    stored = _for_binary(x, known) if name == "binary" else by_rows(x)
    if current_runner().is_local:
        return store.described(x, options, _write_whole(stored, path, target, known, packed))
    part_packed = packed if formats.FORMATS[name].is_text and name != "mm" else ""
    # Spark may run a task twice, or go on with one after the job. Each attempt has a name that no write shares.
    attempts = target.absolute().with_name(f"attempts-{uuid4().hex}")
    attempts.mkdir()

    def write_part(results: Iterator[tuple[int, Any]]) -> list[tuple[str, int, int]]:
        file, filled = attempts / uuid4().hex, 0

        def counted() -> Iterator[tuple[int, Any]]:
            nonlocal filled
            for top, band in results:
                filled += _filled(band)
                yield top, band

        if not (is_remote(attempts) or attempts.is_dir()):
            raise FileError(f"cannot write {path}: an executor does not find its folder", _HINT)
        try:
            _write_bands(counted(), path, file, known, part_packed)
        except (ConnectionError, EOFError):
            raise
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror or error}") from None
        return [(file.name, file.stat().st_size, filled)]

    parts = current_runner().run(node_of(lambda span, band: (span.start, band), [stored], 0), write_part)
    files, filled = [attempts / file for file, _, _ in parts], sum(count for _, _, count in parts)
    for file, (_, size, _) in zip(files, parts, strict=True):
        if not file.is_file() or file.stat().st_size != size:
            raise FileError(f"cannot write {path}: the driver does not find what an executor wrote", _HINT)
    if name == "text" and not filled:
        write_text(files[0], [entries.NO_CELLS], part_packed)
    if name == "mm":
        write_text(target, _joined(matrix_market.header_lines(x, filled), files), packed)
    else:
        target.mkdir()
        suffix = {"csv": ".csv", "parquet": ".parquet"}.get(name, "") + part_packed
        for number, file in enumerate(files):
            file.rename(target / f"part-{number:05}{suffix}")
    return store.described(x, options, filled)


def _write_whole(x: Blocked, path: Path, target: Path, known: Metadata, packed: str) -> int:
    """Writes one file, as for a value in memory, while the tasks compute the next bands. Counts its filled cells."""
    counts = []

    def each_band() -> Generator[tuple[int, Any]]:
        final = node_of(lambda span, band: (span.start, band, _filled(band)), [x], 0)
        for top, band, count in current_runner().streamed(final):
            counts.append(count)
            yield top, band

    with closing(bands := each_band()):
        if known.format == "npy":
            with target.open("wb") as file:
                np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": x.shape})
                file.writelines(storage.dense(band).ravel().data for _, band in bands)
        elif known.format == "mm":
            header = matrix_market.header_lines(x, folded(_filled, [x], int.__add__))
            write_text(
                target, chain([header], (line for top, band in bands for line in entries.lines(band, top))), packed
            )
        else:
            _write_bands(bands, path, target, known, packed)
    if known.format == "text" and not any(counts):
        write_text(target, [entries.NO_CELLS], packed)
    return sum(counts)


def _filled(band: Any) -> int:
    """Counts the cells that are not zero, or in a frame not missing."""
    if isinstance(band, Frame):
        return sum(int((~column.missing()).sum()) for column in band.columns)
    return pipeline.nonzeros(band)


def _for_binary(x: Blocked, known: Metadata) -> Blocked:
    if not isinstance(x, BlockedFrame):
        return in_blocks(by_rows(x), known.rows_in_block or BLOCK_SIZE)
    if all(each in DTYPES or each == "STRING" for each in x.schema):
        return x
    as_text = columns_where(lambda _, column: binary_columns.storable(column).type == "STRING", x)
    return frame_of(partial(with_text_in, as_text), [x], x.width)


def _write_bands(bands: Iterator[tuple[int, Any]], path: Path, file: Path, known: Metadata, packed: str) -> None:
    if known.format == "binary" and known.data_type == "frame":
        binary_frame.write_bands(bands, file)
    elif known.format == "binary":
        binary_matrix.write_bands(bands, file, known)
    elif known.format == "parquet":
        parquet.write_bands((band for _, band in bands), file)
    elif known.format in ("csv", "libsvm"):
        lines = formats.module_for(path, known).lines
        texts = (lines(band, known._replace(header=known.header and not top)) for top, band in bands)
        write_text(file, chain.from_iterable(texts), packed)
    else:
        listed = ijv_frame.cell_lines if known.data_type == "frame" else entries.lines
        write_text(file, chain.from_iterable(listed(band, top) for top, band in bands), packed)


def _joined(header: bytes | memoryview, files: list[Path]) -> Iterator[bytes | memoryview]:
    """Matrix Market has no .mtd, and other programs expect one file, so the driver copies the parts into that."""
    yield header
    for file in files:
        with file.open("rb") as stream:
            yield from iter(partial(stream.read, CHUNK_SIZE), b"")
        file.unlink()
