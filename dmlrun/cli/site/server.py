"""A site's Flight server. Each exchange is one coordinator's run, with variables that no other exchange can name."""

from __future__ import annotations

import hmac
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import pyarrow as pa
from pyarrow import flight

from dmlrun.cli.site.approval.checking import Checker
from dmlrun.cli.site.approval.scripts import AllowedScript
from dmlrun.cli.site.budget import Budget
from dmlrun.cli.site.ceiling import Ceiling, ceiling_of
from dmlrun.cli.site.exchange import Exchange
from dmlrun.cli.site.keep_alive import probe_connections
from dmlrun.cli.site.log import log, write_for_ever
from dmlrun.cli.site.stream import Stream
from dmlrun.cli.site.workspace import SiteWorkspace, Terms
from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import FileError, SiteError
from dmlrun_runtime.core.sources import read_source
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.sites import wire
from dmlrun_runtime.sites.settings import Endpoint, keep_alive_seconds, token_from
from dmlrun_runtime.state.session import Session


class _TokenCheck(flight.ServerMiddlewareFactory):  # type: ignore[misc]
    """It runs before every call, of whatever method."""

    def __init__(self, token: str) -> None:
        self._expected = f"Bearer {token}".encode()

    def start_call(self, info: Any, headers: dict[str, list[str]]) -> None:
        given = "".join(headers.get("authorization", ())).encode(errors="replace")
        if not hmac.compare_digest(given, self._expected):
            log("refused a call without the right token")
            raise flight.FlightUnauthenticatedError("the token is missing or wrong")


class _Server(flight.FlightServerBase):  # type: ignore[misc]
    def __init__(
        self,
        uri: str,
        terms: Terms,
        scripts: Sequence[AllowedScript],
        token: str,
        certificates: list[tuple[str, str]],
        ceiling: Ceiling | None = None,
    ) -> None:
        self._terms = terms
        self._scripts = scripts
        self._budget = Budget(terms.memory_bytes)
        self._ceiling = ceiling or Ceiling()
        super().__init__(uri, tls_certificates=certificates, middleware={"token": _TokenCheck(token)})

    def list_actions(self, context: Any) -> list[Any]:
        """A coordinator calls it to keep its connection alive."""
        return []

    def do_exchange(self, context: Any, descriptor: Any, reader: Any, writer: Any) -> None:
        if descriptor.command != wire.PROTOCOL:
            raise flight.FlightServerError(f"this site speaks {wire.PROTOCOL.decode()!r}")
        peer = context.peer()
        workspace = SiteWorkspace(self._terms, self._budget, self._ceiling, peer)
        exchange = Exchange(workspace, Stream(reader, writer, self._ceiling), context.is_cancelled)
        log(f"{peer} has come")
        try:
            writer.begin(wire.SCHEMA)
            with Session().active():
                self._ceiling.take_thread()
                exchange.serve(Checker(self._scripts, exchange) if self._scripts else None)
        except (StopIteration, flight.FlightError, OSError):
            pass  # the coordinator has gone
        except Exception as error:  # Flight would send its traceback
            log(f"{peer} sent what is no message: {error!r}")
        finally:
            workspace.close()
            log(f"{peer} has gone; variables now take {self._budget.used:,} bytes")


def serve(
    endpoint: Endpoint,
    terms: Terms,
    scripts: Sequence[AllowedScript],
    token_file: Path | None,
    tls: tuple[Path, Path] | None,
) -> NoReturn:
    """`tls` has the files of the certificate and its key. A site changes no data, so a signal may end it at once."""
    if not (tls or endpoint.is_loopback):
        raise SiteError(f"a site listens on {endpoint.host!r} only with TLS", "give it --tls-cert and --tls-key")
    if not terms.root.is_dir():
        raise FileError(f"the root {terms.root} is not a folder")
    for secret in (token_file, tls and tls[1]):
        if secret and secret.resolve().is_relative_to(terms.root):
            raise SiteError(f"{secret} is under the root, where a coordinator could read it", "keep it elsewhere")
    token = token_from(token_file)
    certificates = [(read_source(tls[0]).text, read_source(tls[1]).text)] if tls else []
    keep_alive = keep_alive_seconds()
    memory.limit_to(terms.memory_bytes)
    if JitPolicy.mode == "auto":  # a site lives long enough to gain, and so rounds alike whatever it ran before
        JitPolicy.mode = "always"
    ceiling = ceiling_of(terms.memory_bytes)
    try:
        server = _Server(endpoint.uri(bool(tls)), terms, scripts, token, certificates, ceiling)
    except (pa.ArrowException, flight.FlightError):
        hint = "is the port in use" + (", or do the certificate and the key not fit?" if tls else "?")
        raise SiteError(f"cannot listen on {endpoint}", hint) from None
    probe_connections(server.port, keep_alive)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sharing = "rows" if terms.least_rows is None else f"aggregates of {terms.least_rows} rows or more"
    runs = f"only {', '.join(script.name for script in scripts)}" if scripts else "any script"
    address = f"{endpoint._replace(port=server.port)}{' with TLS' * bool(tls)}"
    log(f"listening on {address}; it runs {runs}; {sharing} may leave")
    write_for_ever()
