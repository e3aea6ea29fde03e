"""Splits a URL into what may be shown and what a client needs. No error quotes a login or a query."""

from __future__ import annotations

import os
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from dmlrun_runtime.core.errors import ArgumentError

WEB = ("https", "http")
_STORES = {"s3": "s3", "s3a": "s3", "gs": "gs", "abfs": "abfs", "abfss": "abfss", "hdfs": "hdfs"}  # as PyArrow has them
# A secret key may hold a slash, and a `?` that no `name=` follows is a wildcard.
_URL = re.compile(
    r"(?P<scheme>[^:]*)://(?:(?P<login>[^/?]*|[^:/@]*:(?!\d+/)[^@?]*)@)?(?P<host>[^/?]*)"
    r"(?P<path>.*?)(?:\?(?P<query>[\w.-]+=.*))?",
    re.DOTALL,
)


class URL(NamedTuple):
    scheme: str
    login: str
    host: str
    path: str
    query: str

    @property
    def origin(self) -> str:
        """The start of the URL as messages give it. Azure puts the container where a login would be."""
        is_container = self.scheme.startswith("abfs") and self.login and ":" not in self.login
        return f"{self.scheme}://{self.login + '@' if is_container else ''}{self.host}"

    def for_pyarrow(self) -> str:
        """The URI of the bucket. It has S3's endpoint and region, so that executors use those of the driver."""
        scheme, query = _STORES[self.scheme], self.query
        if scheme == "s3":
            query = urlencode(_s3_settings() | dict(parse_qsl(query)))
        login = ":".join(quote(unquote(each), safe="") for each in self.login.split(":", 1))
        host = self.host or ("default" if scheme == "hdfs" else "")
        return f"{scheme}://{login and login + '@'}{host}/{query and '?' + query}"


def _s3_settings() -> dict[str, str]:
    """With neither an endpoint nor a region, PyArrow asks AWS for the bucket's region."""
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL") or ""
    scheme, _, host = endpoint.rstrip("/").rpartition("://")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    settings = {"scheme": scheme, "endpoint_override": host, "region": region}
    return {name: value for name, value in settings.items() if value}


def parsed(text: str) -> URL:
    found = _URL.fullmatch(text)
    if not found or (scheme := found["scheme"].lower()) not in (*_STORES, *WEB):
        schemes = ", ".join(f"{each}://" for each in (*_STORES, *WEB))
        raise ArgumentError(f"cannot open {text.partition('://')[0][:20]}:// paths", f"use a local path, or {schemes}")
    url = URL(scheme, found["login"] or "", found["host"], found["path"], found["query"] or "")
    if scheme in WEB:
        path, _, query = text[found.start("path") :].partition("#")[0].partition("?")
        url = url._replace(path=path, query=query)
    if not re.fullmatch(r"(?:[\w.-]+|\[[\w:]+\])(?::\d+)?", url.host) and (url.host or scheme != "hdfs"):
        raise ArgumentError(f"this {scheme}:// URL names no bucket or host", f"write {scheme}://NAME/PATH")
    return url
