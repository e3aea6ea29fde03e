"""Where a coordinator may connect, and with which token.

A script names the addresses, and need not be trusted with the token. So a host beyond loopback is reached only if the
user's own file of sites lists it, and only over TLS.
"""

from __future__ import annotations

import ipaddress
import os
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from dmlrun_runtime.core.errors import ArgumentError, FileError, SiteError, did_you_mean
from dmlrun_runtime.core.sources import read_source
from dmlrun_runtime.core.text import parse_double

TOKEN, SITES, TIMEOUT = "DMLRUN_TOKEN", "DMLRUN_SITES", "DMLRUN_SITE_TIMEOUT"
KEEP_ALIVE = "DMLRUN_SITE_KEEP_ALIVE"
DEFAULT_PORT = 4040
LOOPBACK = "127.0.0.1"

_DEFAULT_TIMEOUT = "60"  # seconds
_DEFAULT_KEEP_ALIVE, _LONGEST_KEEP_ALIVE = "20", 3600.0
_LONGEST_TIMEOUT = 1e6
_ADDRESS = re.compile(r"(\[[0-9A-Fa-f:.]+\]|[A-Za-z0-9][A-Za-z0-9.-]*)(?::([0-9]{1,5}))?(?:/(.*))?", re.S)
_KEYS: dict[str, Any] = {"token": str, "token_file": str, "certificate": str, "timeout": int | float}


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        """No name is looked up, since what it stands for can change."""
        try:
            return ipaddress.ip_address(self.numeric().host).is_loopback
        except ValueError:
            return False

    def numeric(self) -> Endpoint:
        return self._replace(host=LOOPBACK) if self.host == "localhost" else self

    def uri(self, tls: bool) -> str:
        return f"grpc+{'tls' if tls else 'tcp'}://{self.numeric()}"


class SiteAccess:
    """How to reach one site. It is no tuple, whose text would show the token."""

    def __init__(self, endpoint: Endpoint) -> None:
        entry, folder = _entry(endpoint)
        if entry is None and not endpoint.is_loopback:
            hint = f'list it as ["{endpoint}"] in the file that {SITES} names'
            raise SiteError(f"the site {endpoint} is beyond loopback and is not listed, so it is sent no token", hint)
        entry = entry or {}
        self.endpoint = endpoint
        self.token = token_from(folder / entry["token_file"] if "token_file" in entry else None, entry.get("token"))
        self.certificate = read_source(folder / entry["certificate"]).text if "certificate" in entry else None
        self.tls = self.certificate is not None or not endpoint.is_loopback
        seconds = entry.get("timeout", parse_double(os.environ.get(TIMEOUT) or _DEFAULT_TIMEOUT) or 0.0)
        if not seconds > 0:
            raise ArgumentError(f"the time-out for the site {endpoint} must be a positive number of seconds")
        self.timeout = float(min(seconds, _LONGEST_TIMEOUT))
        self.keep_alive = keep_alive_seconds()


def keep_alive_seconds() -> float:
    """The longest that either end leaves a connection silent."""
    if not (seconds := parse_double(os.environ.get(KEEP_ALIVE) or _DEFAULT_KEEP_ALIVE) or 0.0) > 0:
        raise ArgumentError(f"{KEEP_ALIVE} must be a positive number of seconds")
    return min(seconds, _LONGEST_KEEP_ALIVE)


def parse_address(text: str) -> tuple[Endpoint, str]:
    """The site and the path of `host:port/path`."""
    match = _ADDRESS.fullmatch(text)
    if match is None or not 0 < (port := int(match[2] or DEFAULT_PORT)) < 2**16:
        raise ArgumentError(f"the address {text[:200]!r} is not of the form host:port/file")
    return Endpoint(match[1].strip("[]").lower(), port), match[3] or ""


def token_from(file: Path | None, given: str | None = None) -> str:
    token = (read_source(file).text if file else os.environ.get(TOKEN, "") if given is None else given).strip()
    if not token:
        raise SiteError(f"{file} holds no token" if file else "a site needs a token, and there is none", f"set {TOKEN}")
    if not (token.isascii() and token.isprintable()):
        raise SiteError("a token must be one line of printable ASCII")
    return token


def _entry(endpoint: Endpoint) -> tuple[dict[str, Any] | None, Path]:
    """The site's table in the file of sites, and the folder that its paths start from."""
    if not os.environ.get(SITES):
        return None, Path()
    path = Path(os.environ[SITES])
    try:
        tables = tomllib.loads(read_source(path).text)
    except tomllib.TOMLDecodeError as error:
        raise FileError(f"{path} is not TOML: {error}") from None
    found = None
    for address, table in tables.items():
        if not isinstance(table, dict):
            raise FileError(f"{path}: {address} is not the table of a site", 'each starts with ["host:port"]')
        for key, value in table.items():
            if not isinstance(value, _KEYS.get(key, ())):
                hint = did_you_mean(key, _KEYS.keys() - {key}) or f"a site takes {', '.join(_KEYS)}"
                raise FileError(f"{path}: the setting {key} of {address} is unknown or of the wrong type", hint)
        if parse_address(address)[0].numeric() == endpoint.numeric():
            found = table
    return found, path.parent
