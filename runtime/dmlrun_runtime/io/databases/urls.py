"""Turns a JDBC URL into what to connect to. No error quotes the URL, as any part of it may be a stray password."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote

from sqlalchemy.engine import URL, make_url
from sqlalchemy.exc import ArgumentError as UnreadableURL

from dmlrun_runtime.core.errors import ArgumentError, UnavailableError
from dmlrun_runtime.io.databases.drivers import SERVERS, Properties, Target

_JDBC = re.compile(r"jdbc:([a-z0-9]+):(.*)", re.DOTALL | re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?://(?:(?P<user>[^:/@]*)(?::(?P<password>[^?]*))?@)?(?P<host>[\w.-]*|\[[\w:]+\])(?::(?P<port>\d{1,5}))?(?:/|$))?"
    r"(?P<database>[^/:@]*)"
)
_ORACLE = re.compile(
    r"thin:(?:(?P<user>[^/@]+)/(?P<password>.*))?@(?:(?:(?P<protocol>tcps?):)?//)?"
    r"(?P<host>[^:/@]+(?::\d+)?)(?::(?P<sid>\w+)|/(?P<service_name>[\w.]+))(?:\?(?P<properties>[^@]*))?"
)
_SEMICOLON_PROPERTY = re.compile(r"\s*([^=;]+)=(?:\{((?:[^}]|\}\})*)\}|([^;]*))")


def target_of(text: str, user: str, password: str) -> Target:
    """Reads a JDBC or SQLAlchemy URL. `user` and `password`, unless empty, take the place of those in it."""
    if jdbc := _JDBC.fullmatch(text.strip()):
        name, rest = jdbc[1].lower(), jdbc[2]
        target = Target(_sqlite(rest)) if name == "sqlite" else _server(name, rest)
    else:
        try:
            target = Target(make_url(text))
        except (UnreadableURL, ValueError):
            raise _malformed() from None
    if (url := target.url).get_backend_name() == "sqlite":
        return target if jdbc else Target(_sqlite(url.database or ""))
    return target._replace(url=url.set(username=user or url.username, password=password or url.password))


def _malformed() -> ArgumentError:
    return ArgumentError("cannot read the database's URL", "write jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/NAME")


def _sqlite(rest: str) -> URL:
    """Makes a read-only URL, so that a mistaken path is an error and not a new database."""
    path = rest.partition("?")[0]
    path = unquote(path.removeprefix("file:")) if path.startswith("file:") else path
    if path in ("", ":memory:"):
        return URL.create("sqlite")
    location = quote(Path(path).absolute().as_posix().lstrip("/"), safe="/:")
    return URL.create("sqlite", database=f"file:/{location}", query={"mode": "ro", "uri": "true"})


def _server(name: str, rest: str) -> Target:
    if name not in SERVERS:
        hint = f"the JDBC drivers that it maps are sqlite, {', '.join(SERVERS)}; any SQLAlchemy URL works too"
        raise UnavailableError(f"dmlrun has no driver for jdbc:{name}", hint)
    location, pairs = _split(name, rest)
    if not (address := _ADDRESS.fullmatch(location)):
        raise _malformed()
    parts, given = {key: unquote(value) for key, value in address.groupdict().items() if value}, Properties(name, pairs)
    user, password = (given.text(key) or parts.get(key) for key in ("user", "password"))
    host, port = parts.get("host", "localhost").strip("[]"), int(parts["port"]) if "port" in parts else None
    target = SERVERS[name](URL.create(name, user, password, host, port, parts.get("database")), given)
    given.check_none_is_left()
    return target


def _split(name: str, rest: str) -> tuple[str, list[tuple[str, str]]]:
    """Splits a URL into `//host:port/database` and the properties."""
    if name == "oracle":
        if not (found := _ORACLE.fullmatch(rest)):
            raise _malformed()
        named = [
            (key, value) for key, value in found.groupdict().items() if value and key not in ("host", "properties")
        ]
        return f"//{found['host']}", [*parse_qsl(found["properties"] or "", keep_blank_values=True), *named]
    if name == "sqlserver":
        location, _, text = rest.partition(";")
        return location, [
            (key, braced.replace("}}", "}") or bare) for key, braced, bare in _SEMICOLON_PROPERTY.findall(text)
        ]
    location, _, text = rest.partition("?")
    return location, parse_qsl(text, keep_blank_values=True)
