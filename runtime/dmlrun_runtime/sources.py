"""Reads a script or an instruction file."""

from __future__ import annotations

from pathlib import Path

from dmlrun_runtime.errors import FileError, Source


def read_source(path: Path) -> Source:
    try:
        return Source(str(path), path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{path}:{line}: this is not UTF-8 text", "save the file as UTF-8") from None
