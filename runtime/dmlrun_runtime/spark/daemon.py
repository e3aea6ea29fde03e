"""PySpark's own daemon, tuned for many short tasks. Spark runs it if `spark.python.daemon.module` names it."""

from __future__ import annotations

import socket
from importlib import import_module
from typing import Any


def main() -> None:
    from pyspark import daemon

    serve = daemon.worker

    def serve_promptly(connection: socket.socket, *others: Any) -> Any:
        # The JVM sends a task in two writes, and holds back the second until the first is acknowledged: 40 ms later.
        if connection.family != getattr(socket, "AF_UNIX", None):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if hasattr(socket, "TCP_QUICKACK"):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return serve(connection, *others)

    daemon.worker = serve_promptly
    import_module("dmlrun_runtime.banded.moving")  # once, for all the workers that it forks
    daemon.manager()


if __name__ == "__main__":
    main()
