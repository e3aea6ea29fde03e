"""The seam between the formats and PyArrow's file systems: as much of `Path` as readers and writers use."""

from __future__ import annotations

import errno
import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, cast

from dmlrun_runtime.core.errors import ArgumentError, UnavailableError
from dmlrun_runtime.io.files.remote import urls
from dmlrun_runtime.io.files.remote.transfers import LARGEST_REQUEST, Download, Upload

_LARGEST_COPY = 5 * 10**9  # bytes that S3 copies in one request
_DENIALS = ("ACCESS_DENIED", "INVALID_ACCESS_KEY_ID", "SIGNATURE_DOES_NOT_MATCH", "HTTP status 403")


def path_of(text: str) -> Path:
    """Gives an ObjectPath, which stands in for a Path. It has no `__fspath__`, so the system cannot take it for one."""
    url = urls.parsed(text)
    if url.scheme in urls.WEB:
        raise ArgumentError(f"cannot change {url.origin}{url.path}: {url.scheme}:// is only for reading")
    if ".." in url.path.split("/"):
        raise ArgumentError(f"cannot open {url.origin}{url.path}: a store does not follow `..`")
    return cast(Path, ObjectPath(url.origin, PurePosixPath("/", url.path.lstrip("/")), url.for_pyarrow()))


@lru_cache(maxsize=32)
def _connected(uri: str, origin: str, settings: tuple[str, ...]) -> tuple[Any, str]:
    """The file system, and the bucket's path in it. Other `settings` get a new client."""
    import pyarrow as pa
    from pyarrow import fs

    try:
        system, root = fs.FileSystem.from_uri(uri)
    except (OSError, NotImplementedError, pa.ArrowException) as error:
        problem = str(error).replace(uri, origin)
        if "libjvm" in problem or "libhdfs" in problem:
            hint = "set JAVA_HOME and HADOOP_HOME, and CLASSPATH to the output of `hadoop classpath --glob`"
            raise UnavailableError(f"{origin} needs Java and Hadoop's libhdfs", hint) from None
        if isinstance(error, NotImplementedError) or "Unrecognized filesystem" in problem:
            raise UnavailableError(f"this build of PyArrow cannot open {origin}", "install PyPI's pyarrow") from None
        raise OSError(problem) from None
    return system, root.rstrip("/")


class Status(NamedTuple):
    st_size: int
    st_mtime_ns: int


@dataclass(frozen=True)
class ObjectPath:
    """An object, or a folder of them. Like `os.DirEntry`, it asks the store once: `absolute` gives one that has not."""

    origin: str
    key: PurePosixPath
    uri: str = field(repr=False)  # it may hold credentials

    def __str__(self) -> str:
        return f"{self.origin}{self.key}"

    def __truediv__(self, name: str) -> ObjectPath:
        return replace(self, key=self.key / name)

    def __reduce__(self) -> tuple[Any, ...]:
        return ObjectPath, (self.origin, self.key, self.uri)

    @property
    def name(self) -> str:
        return self.key.name

    @property
    def suffix(self) -> str:
        return self.key.suffix

    @property
    def parent(self) -> ObjectPath:
        return replace(self, key=self.key.parent)

    def with_name(self, name: str) -> ObjectPath:
        return self.parent / name

    def absolute(self) -> ObjectPath:
        return replace(self)

    def relative_to(self, folder: ObjectPath) -> PurePosixPath:
        return self.key.relative_to(folder.key)

    @contextmanager
    def _reached(self) -> Iterator[tuple[Any, str]]:
        """Gives the file system and the path in it. Every failure is an OSError."""
        keys = tuple(os.environ.get(name, "") for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_PROFILE"))
        system, root = _connected(self.uri, self.origin, keys)
        try:
            yield system, f"{root}{self.key}".rstrip("/") or "/"
        except (OSError, ValueError, NotImplementedError) as error:
            if any(each in str(error) for each in _DENIALS):
                raise PermissionError(errno.EACCES, "access is denied; check the keys and their rights") from None
            raise (error if isinstance(error, OSError) else OSError(str(error))) from None

    @cached_property
    def _info(self) -> Any:
        with self._reached() as (system, path):
            return system.get_file_info(path)

    def exists(self) -> bool:
        return self.is_file() or self.is_dir()

    def is_file(self) -> bool:
        return bool(self._info.is_file)

    def is_dir(self) -> bool:
        return bool(self._info.type.name == "Directory")

    def is_symlink(self) -> bool:
        return False

    def stat(self) -> Status:
        """The time is in whole seconds, since S3 gives fractions in a listing and not otherwise."""
        if not self.exists():
            raise FileNotFoundError(errno.ENOENT, "there is no such object")
        return Status(self._info.size or 0, (self._info.mtime_ns or 0) // 10**9 * 10**9)

    def iterdir(self) -> Iterator[ObjectPath]:
        from pyarrow.fs import FileSelector

        with self._reached() as (system, path):
            listing = system.get_file_info(FileSelector(path, allow_not_found=True))
        for info in listing:
            vars(entry := self / info.base_name)["_info"] = info
            yield entry

    def arrow_file(self) -> Any:
        with self._reached() as (system, path):
            return system.open_input_file(path)

    def open(self, mode: str, buffering: int = -1) -> IO[bytes]:
        """Opens in the mode "rb" or "wb". What was written becomes the object even after a failure."""
        if mode == "rb":
            return io.BufferedReader(Download(self.arrow_file()))
        with self._reached() as (system, path):
            return io.BufferedWriter(Upload(system.open_output_stream(path, compression=None)))

    def write_text(self, text: str, encoding: str) -> None:
        with self.open("wb") as file:
            file.write(text.encode(encoding))

    def mkdir(self) -> None:
        with self._reached() as (system, path):
            if system.type_name not in ("s3", "gcs"):  # which have no true folders
                system.create_dir(path)

    def unlink(self) -> None:
        """Deletes the object, or the folder with all that it holds, if there is one."""
        if (now := self.absolute()).exists():
            with suppress(FileNotFoundError), self._reached() as (system, path):  # an empty folder may linger
                (system.delete_dir if now.is_dir() else system.delete_file)(path)

    def copy(self, target: ObjectPath) -> None:
        """Copies an object within its store."""
        if self.stat().st_size > _LARGEST_COPY:
            with self.open("rb") as source, target.open("wb") as file:
                shutil.copyfileobj(source, file, LARGEST_REQUEST)
            return
        with self._reached() as (system, path), target._reached() as (_, target_path):
            system.copy_file(path, target_path)

    def rename(self, target: ObjectPath) -> None:
        self.copy(target)
        self.unlink()

    @contextmanager
    def edited(self) -> Iterator[Path]:
        """A local file that starts as the object, if there is one, and then replaces it."""
        with tempfile.TemporaryDirectory(prefix="dmlrun-") as folder:
            local = Path(folder, "data")
            if self.absolute().is_file():
                with self.open("rb") as source, local.open("wb") as file:
                    shutil.copyfileobj(source, file, LARGEST_REQUEST)
            yield local
            with local.open("rb") as source, self.open("wb") as file:
                shutil.copyfileobj(source, file, LARGEST_REQUEST)
