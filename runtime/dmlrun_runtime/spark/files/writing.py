"""Each task writes a part into the hidden folder of the write, which the driver commits as it does any other."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import uuid4

from dmlrun_runtime import kinds
from dmlrun_runtime.errors import FileError
from dmlrun_runtime.files import binary_matrix, formats, parquet, pipeline, store
from dmlrun_runtime.files.chunks import write_text
from dmlrun_runtime.files.kernels import path_of
from dmlrun_runtime.files.metadata import BLOCK_SIZE, Metadata
from dmlrun_runtime.placement import Call, placed_in
from dmlrun_runtime.spark.back_end import running_jobs
from dmlrun_runtime.spark.graph import Blocked, ancestry, held_nodes
from dmlrun_runtime.spark.moving import by_rows
from dmlrun_runtime.spark.operators import node_of, size_of
from dmlrun_runtime.spark.settings import Sizes
from dmlrun_runtime.spark.twins.cumulative import in_blocks
from dmlrun_runtime.values import Value

_WRITTEN = {"csv": kinds.BLOCK | kinds.FRAME, "parquet": kinds.BLOCK | kinds.FRAME, "binary": kinds.BLOCK}
_HINT = "every executor must see the folder at the same path"


def write(call: Call, x: Value, path: str) -> Value:
    """What was read from this file is first made independent of it."""
    origin = os.path.realpath(path_of(path)) if "\0" not in path else None
    for node in ancestry(held_nodes(), lambda node: [*node.parents, *node.senders]):
        if node.origin == origin:
            running_jobs().checkpoint(node)
    return call.kernel(**call.arguments) if any(placed_in((x,))) else NotImplemented


def write_parts(x: Blocked, path: Path, target: Path, options: Metadata) -> Metadata | None:
    """None if the driver is to write it, as one file."""
    if not x.kind & _WRITTEN.get(options.format or "", 0) or size_of(x) <= Sizes.small:
        return None
    is_matrix, name = x.kind == kinds.BLOCK, options.format
    known = options.updated(store.described(x, options))
    stored = in_blocks(x, known.rows_in_block or BLOCK_SIZE) if name == "binary" else by_rows(x)
    suffix = {"csv": ".csv.gz" if path.suffix.lower() == ".gz" else ".csv", "parquet": ".parquet"}.get(name or "", "")
    # Spark may run a task twice, or go on with one after the job. Each attempt has a name that no write shares.
    attempts = target.absolute().with_name(f"attempts-{uuid4().hex}")
    attempts.mkdir()

    def write_part(results: Iterator[tuple[int, Any]]) -> list[tuple[str, int, int]]:
        file, nonzeros = attempts / uuid4().hex, 0

        def counted() -> Iterator[tuple[int, Any]]:
            nonlocal nonzeros
            for top, band in results:
                nonzeros += pipeline.nonzeros(band) if is_matrix else 0
                yield top, band

        if not attempts.is_dir():
            raise FileError(f"cannot write {path}: an executor does not find its folder", _HINT)
        try:
            if name == "binary":
                binary_matrix.write_bands(counted(), file, known)
            elif name == "parquet":
                parquet.write_bands((band for _, band in counted()), file)
            else:
                lines = formats.module_for(path, known).lines
                texts = (lines(band, known._replace(header=known.header and not top)) for top, band in counted())
                write_text(file, (piece for text in texts for piece in text), suffix.endswith(".gz"))
        except (ConnectionError, EOFError):
            raise
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror or error}") from None
        return [(file.name, file.stat().st_size, nonzeros)]

    final = node_of(lambda span, band: (span.start, band), [stored], 0)
    parts = running_jobs().run(final, write_part)
    target.mkdir()
    for number, (file, size, _) in enumerate(parts):
        if not (attempts / file).is_file() or (attempts / file).stat().st_size != size:
            raise FileError(f"cannot write {path}: the driver does not find what an executor wrote", _HINT)
        (attempts / file).rename(target / f"part-{number:05}{suffix}")
    return store.described(x, options, sum(nonzeros for _, _, nonzeros in parts))
