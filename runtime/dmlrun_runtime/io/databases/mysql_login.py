"""Without TLS, PyMySQL gives the password to any server that asks in the right way. The JDBC drivers do not."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from dmlrun_runtime.core.errors import DatabaseError


def connect(takes_any_key: bool, /, **arguments: Any) -> Any:
    """Logs in. `takes_any_key` lets the server name the key that the password is encrypted with."""
    base: Any = import_module("pymysql").Connection

    class Connection(base):  # type: ignore[misc]
        _key = None

        @property
        def server_public_key(self) -> Any:
            """PyMySQL looks at it only if it has no TLS and must send the password itself."""
            if self.password and not (takes_any_key or arguments.get("server_public_key")):
                hint = "use TLS, or give serverRSAPublicKeyFile or allowPublicKeyRetrieval=true in the URL"
                raise DatabaseError("cannot connect to the database: it has no TLS, and its key is not known", hint)
            return arguments.get("server_public_key") or self._key

        @server_public_key.setter
        def server_public_key(self, key: Any) -> None:
            self._key = key

        def _process_auth(self, plugin: bytes, *rest: Any) -> Any:
            if plugin == b"mysql_clear_password" and not self._secure:
                raise DatabaseError(
                    "cannot connect to the database: it asks for the password as plain text, without TLS"
                )
            return super()._process_auth(plugin, *rest)

    return Connection(**arguments)
