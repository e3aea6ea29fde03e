"""One Flight exchange with a site. It has a thread of its own, so that sites work at once and a wait can end."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

import pyarrow as pa
from pyarrow import flight

from dmlrun_runtime.core import memory
from dmlrun_runtime.core.errors import SiteError
from dmlrun_runtime.kernels.frames.arrow import Array
from dmlrun_runtime.sites import wire
from dmlrun_runtime.sites.settings import TIMEOUT, SiteAccess

_CLOSING_SECONDS = 1.0
_DETAIL_LENGTH = 200


class Channel:
    def __init__(self, access: SiteAccess) -> None:
        self.sent = self.received = self.requests = 0
        self.access = access
        self._requests: SimpleQueue[tuple[int, Any, Sequence[Array]] | None] = SimpleQueue()
        self._replies: SimpleQueue[tuple[int, wire.Message] | SiteError] = SimpleQueue()
        self._deadline = 0.0
        self.failure: SiteError | None = None
        self._reader: Any = None
        self._thread = threading.Thread(target=self._converse, name=f"dmlrun-site-{access.endpoint}", daemon=True)
        self._thread.start()

    def ask(self, body: Any, arrays: Sequence[Array]) -> None:
        self.requests += 1
        self._deadline = monotonic() + self.access.timeout
        self._requests.put((self.requests, body, arrays))

    def answer(self) -> wire.Message:
        """To the last request. Those to earlier ones, which an error at another site left unread, are dropped."""
        site = f"the site {self.access.endpoint}"
        while self.failure is None:
            try:
                reply = self._replies.get(timeout=max(0.0, self._deadline - monotonic()))
            except Empty:
                problem = f"{site} did not answer within {self.access.timeout:g} seconds"
                reply = SiteError(problem, f"if its work takes longer, raise {TIMEOUT}")
            if isinstance(reply, SiteError):
                self.failure = reply
            elif reply[0] == self.requests:
                return reply[1]
        raise SiteError(self.failure.message, self.failure.hint)

    def close(self) -> None:
        """The site drops this coordinator's variables as the exchange ends."""
        self.failure = self.failure or SiteError(f"the run that used the site {self.access.endpoint} is over")
        self._requests.put(None)
        if self._reader is not None:
            self._reader.cancel()
            if self._thread is not threading.current_thread():  # the collector may run in any thread
                self._thread.join(_CLOSING_SECONDS)

    def _converse(self) -> None:
        try:
            headers = [(b"authorization", f"Bearer {self.access.token}".encode())]
            with self._client() as client, self._kept_alive(client, headers):
                descriptor = flight.FlightDescriptor.for_command(wire.PROTOCOL)
                writer, self._reader = client.do_exchange(descriptor, flight.FlightCallOptions(headers=headers))
                with writer:  # closing it raises the reason for which the site ended the exchange
                    writer.begin(wire.SCHEMA)
                    while request := self._requests.get():
                        self.sent += wire.send(writer, *request[1:])
                        reply = wire.receive(self._reader, memory.capacity())
                        self.received += reply.size
                        self._replies.put((request[0], reply))
                        del request, reply
        except Exception as error:
            self._replies.put(self._explained(error))

    @contextmanager
    def _kept_alive(self, client: Any, headers: list[tuple[bytes, bytes]]) -> Iterator[None]:
        """Makes an empty call on the exchange's connection now and then, so that no firewall or proxy finds it idle.

        gRPC's own pings will not do: PyArrow's server hangs up on more than one in five minutes.
        """
        seconds, ended = self.access.keep_alive, threading.Event()
        options = flight.FlightCallOptions(headers=headers, timeout=_CLOSING_SECONDS)

        def beat() -> None:
            while not ended.wait(seconds):
                with suppress(flight.FlightError, pa.ArrowException):  # the exchange reports a lost site
                    client.list_actions(options)

        thread = threading.Thread(target=beat, name=f"dmlrun-keep-alive-{self.access.endpoint}", daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def _client(self) -> Any:
        access = self.access
        return flight.FlightClient(
            access.endpoint.uri(access.tls),
            tls_root_certs=access.certificate and access.certificate.encode(),
            override_hostname=access.endpoint.host if access.endpoint.numeric() != access.endpoint else None,
            # A proxy that the environment names would take the token beyond loopback. Runs that shared
            # a connection would also share the wait that follows a failure.
            generic_options=[
                ("grpc.enable_http_proxy", int(not access.endpoint.is_loopback)),
                ("grpc.use_local_subchannel_pool", 1),
            ],
        )

    def _explained(self, error: Exception) -> SiteError:
        site = f"the site {self.access.endpoint}"
        if isinstance(error, flight.FlightUnauthenticatedError):
            return SiteError(f"{site} refused the token")
        if not isinstance(error, flight.FlightError | pa.ArrowException | StopIteration):
            return SiteError(f"{site} gave an answer that cannot be read: {error}")
        detail = str(error).partition("with message: ")[2] or str(error) or "it ended the exchange"
        detail = detail.partition(". gRPC client debug")[0].rpartition("; last error: ")[2][:_DETAIL_LENGTH]
        if "Threadpool Exhausted" in detail or "MemoryError" in detail:
            return SiteError(f"{site} has no memory for another coordinator just now", "try again later")
        if self.received:
            return SiteError(f"{site} was lost: {detail}")
        trust = "is its certificate trusted here" if self.access.tls else "if it has TLS, is its certificate listed"
        hint = f"is it running, and {trust}?"
        return SiteError(f"cannot reach {site}: {detail}", hint)
