"""Turns a JDBC URL into SQLAlchemy's. No error here quotes the URL, as any part of it may be a stray password."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote

from sqlalchemy.engine import URL, make_url
from sqlalchemy.exc import ArgumentError as UnreadableURL

from dmlrun_runtime.errors import ArgumentError, UnavailableError


class Server(NamedTuple):
    """`properties` has the driver's name for each JDBC property, in lower case. "" is for one that only tunes Java.

    A key `name=value` is for that value alone, and gives `name=value`. Any other property is refused, since to drop
    one that asks for encryption would be unsafe.
    """

    driver: str
    properties: Mapping[str, str]


_POSTGRESQL = Server(
    "postgresql+psycopg",
    {name: name for name in ("sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "options")}
    | {"connecttimeout": "connect_timeout", "logintimeout": "connect_timeout", "applicationname": "application_name"}
    | {"ssl=true": "sslmode=verify-full", "ssl=": "sslmode=verify-full", "currentschema": "search_path"}
    | dict.fromkeys(("ssl=false", "defaultrowfetchsize", "preparethreshold", "tcpkeepalive", "readonly"), ""),
)
_MYSQL = Server(
    "mysql+pymysql",
    dict.fromkeys(("usessl=false", "sslmode=disabled", "useunicode", "characterencoding", "servertimezone"), "")
    | dict.fromkeys(("allowpublickeyretrieval", "autoreconnect", "usecursorfetch", "defaultfetchsize"), ""),
)
_SERVERS = {
    "postgresql": _POSTGRESQL,
    "mysql": _MYSQL,
    "mariadb": _MYSQL._replace(driver="mariadb+pymysql"),
    "sqlserver": Server("mssql+pymssql", {"databasename": "database", "database": "database", "encrypt=false": ""}),
    "oracle": Server("oracle+oracledb", {"sid": "database", "service_name": "service_name"}),
}

_JDBC = re.compile(r"jdbc:([a-z0-9]+):(.*)", re.DOTALL | re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?://(?:(?P<user>[^:/@]*)(?::(?P<password>[^?]*))?@)?(?P<host>[\w.-]*|\[[\w:]+\])(?::(?P<port>\d{1,5}))?(?:/|$))?"
    r"(?P<database>[^/:@]*)"
)
_ORACLE = re.compile(
    r"thin:(?:(?P<user>[^/@]+)/(?P<password>.*))?@(?://)?(?P<host>[^:/@]+(?::\d+)?)"
    r"(?::(?P<sid>\w+)|/(?P<service_name>[\w.]+))"
)
_SEMICOLON_PROPERTY = re.compile(r"\s*([^=;]+)=(?:\{((?:[^}]|\}\})*)\}|([^;]*))")


def connection_url(text: str, user: str, password: str) -> URL:
    """`user` and `password`, unless empty, take the place of those in the URL."""
    if jdbc := _JDBC.fullmatch(text.strip()):
        name, rest = jdbc[1].lower(), jdbc[2]
        url = _sqlite(rest) if name == "sqlite" else _server(name, rest)
    else:
        try:
            url = make_url(text)
        except (UnreadableURL, ValueError):
            raise _malformed() from None
    if url.get_backend_name() == "sqlite":
        return url if jdbc else _sqlite(url.database or "")
    return url.set(username=user or url.username, password=password or url.password)


def _malformed() -> ArgumentError:
    return ArgumentError("cannot read the database's URL", "write jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/NAME")


def _sqlite(rest: str) -> URL:
    """Read-only, so that a mistaken path is an error and not a new database."""
    path = rest.partition("?")[0]
    path = unquote(path.removeprefix("file:")) if path.startswith("file:") else path
    if path in ("", ":memory:"):
        return URL.create("sqlite")
    location = quote(Path(path).absolute().as_posix().lstrip("/"), safe="/:")
    return URL.create("sqlite", database=f"file:/{location}", query={"mode": "ro", "uri": "true"})


def _server(name: str, rest: str) -> URL:
    if name not in _SERVERS:
        hint = f"the JDBC drivers that it maps are sqlite, {', '.join(_SERVERS)}; any SQLAlchemy URL works too"
        raise UnavailableError(f"dmlrun has no driver for jdbc:{name}", hint)
    location, pairs = _split(name, rest)
    if not (address := _ADDRESS.fullmatch(location)):
        raise _malformed()
    settings = {key: unquote(value) for key, value in address.groupdict().items() if value}
    settings |= _translated(name, pairs)
    if schema := settings.pop("search_path", None):
        escaped = re.sub(r"[\\\s]", r"\\\g<0>", schema)
        settings["options"] = f"{settings.get('options', '')} -c search_path={escaped}"
    user, password, host, port, database = (
        settings.pop(key, None) for key in ("user", "password", "host", "port", "database")
    )
    host = (host or "localhost").strip("[]")
    return URL.create(_SERVERS[name].driver, user, password, host, int(port) if port else None, database, settings)


def _split(name: str, rest: str) -> tuple[str, list[tuple[str, str]]]:
    """`//host:port/database`, and the properties."""
    if name == "oracle":
        if not (found := _ORACLE.fullmatch(rest)):
            raise _malformed()
        return f"//{found['host']}", [
            (key, value) for key, value in found.groupdict().items() if value and key != "host"
        ]
    if name == "sqlserver":
        location, _, text = rest.partition(";")
        return location, [
            (key, braced.replace("}}", "}") or bare) for key, braced, bare in _SEMICOLON_PROPERTY.findall(text)
        ]
    location, _, text = rest.partition("?")
    return location, parse_qsl(text, keep_blank_values=True)


def _translated(name: str, pairs: list[tuple[str, str]]) -> dict[str, str]:
    known = {"user": "user", "password": "password", **_SERVERS[name].properties}
    settings: dict[str, str] = {}
    for position, (key, value) in enumerate(pairs, 1):
        if (exact := known.get(f"{key}={value}".lower())) is not None:
            settings = dict(parse_qsl(exact)) | settings
        elif key.lower() not in known:
            hint = f"it takes {', '.join(known)}; a SQLAlchemy URL takes all that its driver does"
            raise ArgumentError(f"property {position} of the jdbc:{name} URL is not one that dmlrun takes", hint)
        elif known[key.lower()]:
            settings[known[key.lower()]] = value
    return settings
