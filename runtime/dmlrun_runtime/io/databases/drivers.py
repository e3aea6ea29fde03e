"""Turns the properties of each JDBC driver into the settings of a Python one, with no less protection by default."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine, NullPool, create_engine, event
from sqlalchemy.engine import URL

from dmlrun_runtime.core.errors import ArgumentError, UnavailableError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.io.databases import mysql_login

_MILLISECOND = 1e-3
_YEAR = 365 * 24 * 3600  # seconds, the longest that PyMySQL waits
_LONGEST_POLL = 2**31 // 1000  # seconds; psycopg 3.1 waits for all of its time-out in one call


class Target(NamedTuple):
    url: URL
    arguments: Mapping[str, Any] = {}  # of the driver's `connect`, which a URL cannot hold
    attributes: Mapping[str, Any] = {}  # to set on the driver's connection
    connect: Callable[..., Any] | None = None  # in place of the driver's own


def engine_for(target: Target) -> Engine:
    engine = create_engine(target.url, poolclass=NullPool, connect_args=dict(target.arguments))
    if target.arguments and engine.driver == "pymysql" and engine.dialect.loaded_dbapi.VERSION < (1, 2):
        problem = "this database needs PyMySQL 1.2, as earlier versions go on without TLS even where it is required"
        raise UnavailableError(problem, install_hint("sql"))

    def connect(dialect: Any, record: Any, positional: list[Any], named: dict[str, Any]) -> Any:
        if engine.driver == "mssqlpython" and not target.url.database:  # it refuses the empty name that it is given
            positional = [positional[0].replace(";Database=;", ";", 1)]
        connection = (target.connect or dialect.connect)(*positional, **named)
        for name, value in target.attributes.items():
            setattr(connection, name, value)
        if engine.name in ("mysql", "mariadb"):  # they commit a DROP by themselves, and some tables have no rollback
            connection.cursor().execute("SET SESSION TRANSACTION READ ONLY")
        return connection

    event.listen(engine, "do_connect", connect)
    return engine


class Properties:
    """The properties of a URL, by name in any case. No error quotes one, as any may be a stray password."""

    def __init__(self, server: str, pairs: Iterable[tuple[str, str]]) -> None:
        self._server = server
        self._given = {key.strip().lower(): (position, value) for position, (key, value) in enumerate(pairs, 1)}
        self._known: list[str] = []

    def text(self, *names: str) -> str | None:
        """The value of the first of these that is there."""
        self._known += names
        return next((self._given[name.lower()][1] for name in names if name.lower() in self._given), None)

    def _wrong(self, name: str, wanted: str) -> ArgumentError:
        return ArgumentError(f"{name} in the jdbc:{self._server} URL must be {wanted}")

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        if (value := self.text(name)) is None:
            return None
        if (word := value.strip().lower()) not in choices:
            raise self._wrong(name, f"one of {', '.join(filter(None, choices))}")
        return word

    def flag(self, name: str) -> bool | None:
        word = self.choice(name, ("true", "false", "yes", "no", ""))
        return None if word is None else word in ("true", "yes", "")

    def seconds(self, name: str, unit: float = 1, default: float = math.inf) -> float:
        """A time-out. Zero, or -1, is none."""
        if (value := self.text(name)) is None:
            return default
        if not re.fullmatch(r"-1|[0-9]{1,10}", value.strip()):
            raise self._wrong(name, f"a whole number of {'seconds' if unit == 1 else 'milliseconds'}")
        return min(int(value) * unit, _YEAR) if int(value) > 0 else math.inf

    def check_none_is_left(self) -> None:
        """Refuses an unknown property, as to drop one that asks for protection would be unsafe."""
        known = {name.lower() for name in self._known}
        for key, (position, _) in self._given.items():
            if key not in known:
                hint = f"it takes {', '.join(self._known)}; a SQLAlchemy URL takes all that its driver does"
                raise ArgumentError(
                    f"property {position} of the jdbc:{self._server} URL is not one that dmlrun takes", hint
                )


def _in_units(seconds: float, unit: float = 1) -> int:
    """Converts a time-out to whole units, for a driver to which 0 is no limit."""
    return 0 if seconds == math.inf else min(math.ceil(round(seconds / unit, 3)), 2**31 - 1)


def _stated(**settings: Any) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}


def _postgresql(url: URL, given: Properties) -> Target:
    given.text("defaultRowFetchSize", "prepareThreshold", "tcpKeepAlive", "readOnly")  # these only tune Java
    factories = [f"org.postgresql.ssl.{name}factory" for name in ("libpq", "nonvalidating", "defaultjavassl")]
    factory, wants_tls = given.choice("sslfactory", factories), given.flag("ssl")
    mode = given.choice("sslmode", ("disable", "allow", "prefer", "require", "verify-ca", "verify-full"))
    if mode is None and wants_tls:
        mode = "require" if factory == factories[1] else "verify-full"
    elif mode is None and os.environ.get("PGSSLMODE") in ("disable", "allow"):  # only libpq reads it
        mode = "prefer"
    options, silence = [given.text("options")], _in_units(given.seconds("socketTimeout"), _MILLISECOND)
    if schema := given.text("currentSchema"):
        options.append("-c search_path=" + re.sub(r"[\\\s]", r"\\\g<0>", schema))
    if silence:  # libpq has no limit on a read, so the server ends a slow query, and the system a dead connection
        options.append(f"-c statement_timeout={silence}")
    login = min(given.seconds("connectTimeout", default=10), given.seconds("loginTimeout"))
    settings = _stated(
        sslmode=mode,
        sslrootcert=given.text("sslrootcert") or ("system" if factory == factories[2] else None),
        **{name: given.text(name) for name in ("sslcert", "sslkey", "sslpassword")},
        gssencmode=given.choice("gssEncMode", ("disable", "prefer", "require")),
        channel_binding=given.choice("channelBinding", ("disable", "prefer", "require")),
        application_name=given.text("ApplicationName"),
        options=" ".join(filter(None, options)) or None,
    )
    arguments = {"connect_timeout": _in_units(min(login, _LONGEST_POLL))}
    arguments |= {"tcp_user_timeout": silence, "keepalives_idle": math.ceil(silence * _MILLISECOND)} if silence else {}
    return Target(url.set(drivername="postgresql+psycopg", query=settings), arguments)


def _mysql(url: URL, given: Properties) -> Target:
    use, require, verify = map(given.flag, ("useSSL", "requireSSL", "verifyServerCertificate"))
    legacy = "disabled" if use is False else "verify_ca" if verify else "required" if require else "preferred"
    mode = given.choice("sslMode", ("disabled", "preferred", "required", "verify_ca", "verify_identity")) or legacy
    return _pymysql(url.set(drivername="mysql+pymysql"), given, mode)


def _mariadb(url: URL, given: Properties) -> Target:
    modes = {"disable": "disabled", "disabled": "disabled", "trust": "required"}
    modes |= {"verify-ca": "verify_ca", "verify-full": "verify_identity"}
    use, trust, any_host = map(given.flag, ("useSSL", "trustServerCertificate", "disableSslHostnameVerification"))
    legacy = "required" if trust else "verify_ca" if any_host else "verify_identity"
    mode = modes.get(
        given.choice("sslMode", modes) or "", legacy if use else "preferred" if use is None else "disabled"
    )
    return _pymysql(url.set(drivername="mariadb+pymysql"), given, mode)


def _pymysql(url: URL, given: Properties, mode: str) -> Target:
    """Makes PyMySQL's settings. `mode` is that of TLS, as MySQL names it."""
    given.text("useUnicode", "characterEncoding", "serverTimezone", "autoReconnect")
    given.text("useCursorFetch", "defaultFetchSize")  # these only tune Java
    authority = given.text("serverSslCert")
    login, silence = (min(given.seconds(name, _MILLISECOND), _YEAR) for name in ("connectTimeout", "socketTimeout"))
    # PyMySQL's own limit ends once the socket is open, so the one on reads has to cover the login.
    arguments: dict[str, Any] = {"connect_timeout": login if login < _YEAR else 30, "read_timeout": min(login, silence)}
    arguments["write_timeout"] = silence
    if mode == "disabled":
        arguments["ssl_disabled"] = True
    elif mode != "preferred":
        arguments["ssl"] = _tls_context(mode, authority)
    if key_file := given.text("serverRSAPublicKeyFile"):
        try:
            arguments["server_public_key"] = Path(key_file).read_bytes()
        except (OSError, ValueError):
            raise ArgumentError("serverRSAPublicKeyFile in the URL is not the path of a file") from None
    connect = partial(mysql_login.connect, bool(given.flag("allowPublicKeyRetrieval")))
    return Target(url, arguments, {"_read_timeout": silence}, connect)


def _tls_context(mode: str, authority: str | None) -> Any:
    import ssl

    try:
        context = ssl.create_default_context(cafile=authority)
    except (OSError, ValueError):
        raise ArgumentError("serverSslCert in the URL is not the path of a certificate in the PEM format") from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # MySQL's own certificates fail it, and Java takes them
    context.check_hostname = mode == "verify_identity"
    context.verify_mode = ssl.CERT_NONE if mode == "required" else ssl.CERT_REQUIRED
    return context


def _sqlserver(url: URL, given: Properties) -> Target:
    """pymssql cannot check a certificate, so Microsoft's driver serves unless the URL asks for no encryption."""
    url = url.set(database=given.text("databaseName", "database"))
    encrypt = given.choice("encrypt", ("true", "yes", "mandatory", "strict", "false", "no", "optional"))
    trust, name = given.flag("trustServerCertificate"), given.text("hostNameInCertificate")
    certificate = given.text("serverCertificate")
    login = _in_units(given.seconds("loginTimeout", default=30))
    query = _in_units(min(given.seconds("queryTimeout"), given.seconds("socketTimeout", _MILLISECOND)))
    if encrypt in ("false", "no", "optional"):
        return Target(url.set(drivername="mssql+pymssql"), {"login_timeout": login, "timeout": query})
    settings = _stated(
        Encrypt="strict" if encrypt == "strict" else "yes",
        TrustServerCertificate="yes" if trust and encrypt != "strict" else "no",
        HostNameInCertificate=name,
        ServerCertificate=certificate,
    )
    return Target(url.set(drivername="mssql+mssqlpython", query=settings), {"timeout": login}, {"timeout": query})


def _oracle(url: URL, given: Properties) -> Target:
    service, is_tls = given.text("service_name"), given.choice("protocol", ("tcp", "tcps")) == "tcps"
    url = url.set(drivername="oracle+oracledb", database=given.text("sid"), query=_stated(service_name=service))
    login = min(
        given.seconds("oracle.net.CONNECT_TIMEOUT", _MILLISECOND),
        *map(given.seconds, ("connect_timeout", "transport_connect_timeout")),
    )
    arguments = _stated(
        tcp_connect_timeout=login if login < math.inf else None,
        ssl_server_dn_match=given.flag("ssl_server_dn_match"),
        wallet_location=given.text("wallet_location"),
        dsn=f"tcps://{url.host}:{url.port or 1521}/{service}" if is_tls else None,
    )
    if is_tls and not service:
        raise ArgumentError("tcps needs the name of a service", "write jdbc:oracle:thin:@tcps://HOST:PORT/SERVICE")
    silence = _in_units(given.seconds("oracle.jdbc.ReadTimeout", _MILLISECOND), _MILLISECOND)
    return Target(url, arguments, {"call_timeout": silence} if silence else {})


SERVERS: dict[str, Callable[[URL, Properties], Target]] = {
    "postgresql": _postgresql,
    "mysql": _mysql,
    "mariadb": _mariadb,
    "sqlserver": _sqlserver,
    "oracle": _oracle,
}
