"""Downloads a file and its .mtd. A server need not serve ranges, or the same bytes twice, so a copy stands in."""

from __future__ import annotations

import shutil
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from string import punctuation
from typing import cast
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote
from urllib.request import Request, build_opener

from dmlrun_runtime.core.errors import FileError
from dmlrun_runtime.core.sources import reading
from dmlrun_runtime.io.files.atomic import Location, mtd_of
from dmlrun_runtime.io.files.remote.paths import ObjectPath
from dmlrun_runtime.io.files.remote.urls import URL

_PATIENCE = 60  # seconds of silence
_NO_MTD = (400, 401, 403, 404, 410)  # a signature is for one name alone


@contextmanager
def received(url: URL) -> Iterator[Location]:
    shown = cast(Path, ObjectPath(url.origin, PurePosixPath(url.path or "/"), ""))
    with reading(shown), tempfile.TemporaryDirectory(prefix="dmlrun-") as folder:
        _download(url, data := Path(folder, "data"))
        has_mtd = bool(shown.name) and _download(url._replace(path=f"{url.path}.mtd"), mtd_of(data), is_mtd=True)
        yield Location(shown, data, mtd_of(data) if has_mtd else None, is_copy=True)


def _download(url: URL, target: Path, is_mtd: bool = False) -> bool:
    address = url.origin + quote(url.path + (url.query and f"?{url.query}"), safe=punctuation)
    request = Request(address, headers={"User-Agent": "dmlrun"})
    if url.login:
        login = unquote(url.login if ":" in url.login else f"{url.login}:")
        request.add_unredirected_header("Authorization", f"Basic {b64encode(login.encode()).decode()}")
    try:
        # On newer Pythons, the opener that `urlopen` keeps would go on trusting the certificates of its first use.
        with build_opener().open(request, timeout=_PATIENCE) as response, target.open("wb") as file:
            if is_mtd and response.headers.get_content_type() == "text/html":  # some servers have a page for any name
                return False
            shutil.copyfileobj(response, file)
            if not response.length:
                return True
        problem = "the connection closed before the end"
    except HTTPError as error:
        error.close()
        if is_mtd and error.code in _NO_MTD:
            return False
        problem = f"the server answers {error.code} {error.reason.partition(' - ')[0]}"  # the rest quotes a URL
    except URLError as error:
        problem = str(error.reason)
    except (HTTPException, ValueError):  # their messages may quote the query
        problem = "the server's answer is cut short or malformed"
    raise FileError(f"cannot read {url.origin}{url.path}: {problem}")
