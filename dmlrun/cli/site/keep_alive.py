"""TCP keep-alive for a site's connections. PyArrow's server takes no gRPC options, so they go on its socket."""

from __future__ import annotations

import os
import socket
from contextlib import suppress
from math import ceil

_PROBES = 5  # that go unanswered before a coordinator counts as dead


def probe_connections(port: int, seconds: float) -> None:
    """Each connection inherits this from the listening socket.

    A coordinator's system answers the probes, so one that is only busy or suspended keeps its variables.
    """
    interval = ceil(seconds)
    options = {
        "TCP_KEEPIDLE": interval,
        "TCP_KEEPINTVL": interval,
        "TCP_KEEPCNT": _PROBES,
        "TCP_USER_TIMEOUT": 1000 * interval * (_PROBES + 1),  # the same, while an answer is on its way
    }
    for descriptor in os.listdir("/dev/fd") if os.path.isdir("/dev/fd") else ():
        with suppress(OSError):  # it is no socket
            found = socket.socket(fileno=int(descriptor))
            try:
                if found.family in (socket.AF_INET, socket.AF_INET6) and found.getsockname()[1] == port:
                    found.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                    for name in options.keys() & vars(socket):
                        found.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), options[name])
            finally:
                found.detach()
