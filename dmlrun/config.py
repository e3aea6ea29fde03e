"""SystemDS's XML settings."""

from __future__ import annotations

from pathlib import Path
from xml.etree import ElementTree

from dmlrun_runtime.errors import FileError


def unused_settings(path: Path) -> list[str]:
    """They tune the JVM, Hadoop and SystemDS's own optimiser, so none has an effect here."""
    try:
        return list(dict.fromkeys(setting.tag for setting in ElementTree.parse(path).getroot()))
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise FileError(f"{path} is not XML: {error}") from None
