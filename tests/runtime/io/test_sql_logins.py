"""No login leaves in the clear where the URL or its default forbids it. The servers are stand-ins on loopback."""

import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from dmlrun_runtime.core.errors import DatabaseError
from tests.support import value_of

USER = "annabel"


def mysql_packet(number, body):
    return struct.pack("<I", len(body) | number << 24) + body


def mysql_greeting(offers_tls, plugin=b"mysql_native_password"):
    abilities = 0x8200 | 0x800 * offers_tls  # protocol 4.1 and its passwords
    body = b"\x0a8.0.0\0" + bytes(4) + b"12345678\0" + struct.pack("<HBHHB", abilities, 45, 2, 8, 21) + bytes(10)
    return mysql_packet(0, body + b"123456789012\0" + plugin + b"\0")


def sql_server_without_tls():
    """The answer to PRELOGIN, with a version and ENCRYPT_NOT_SUP."""
    body = struct.pack(">BHHBHHB", 0, 11, 6, 1, 17, 1, 0xFF) + b"\x10\0\0\0\0\0" + b"\x02"
    return struct.pack(">BBHHBB", 4, 1, 8 + len(body), 0, 1, 0) + body


def attempt(url, greeting=b"", answer=b""):
    """The error, and what the client sent next after the server's words."""

    def serve():
        with server.accept()[0] as peer, suppress(ConnectionError):
            server.close()
            peer.settimeout(20)
            peer.sendall(greeting)
            if answer:
                peer.recv(2**16)
                peer.sendall(answer)
            return peer.recv(2**16)
        return b""

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        server.settimeout(20)
        url, sent = url.replace("HOST", f"127.0.0.1:{server.getsockname()[1]}"), pool.submit(serve)
        with pytest.raises(DatabaseError, match="cannot connect") as caught:
            value_of("sql(url, user, 'secret', 'SELECT 1')", url=url, user=USER)
        return caught.value.message, sent.result()


@pytest.mark.parametrize(
    ("url", "offers_tls", "is_clear"),
    [
        ("jdbc:mysql://HOST/d", True, False),
        ("jdbc:mysql://HOST/d", False, True),
        ("jdbc:mysql://HOST/d?useSSL=false", True, True),
        ("jdbc:mysql://HOST/d?sslMode=REQUIRED", False, False),
        ("jdbc:mariadb://HOST/d?useSsl=true", False, False),
    ],
)
def test_mysql(url, offers_tls, is_clear):
    pytest.importorskip("pymysql")
    assert (USER.encode() in attempt(url, mysql_greeting(offers_tls))[1]) == is_clear


@pytest.mark.parametrize("server", ["mysql", "mariadb"])
@pytest.mark.parametrize(
    ("plugin", "request_", "properties", "reply"),
    [
        (b"caching_sha2_password", b"\x01\x04", "", b""),
        (b"caching_sha2_password", b"\x01\x04", "?allowPublicKeyRetrieval=false", b""),
        (b"caching_sha2_password", b"\x01\x04", "?allowPublicKeyRetrieval=true", mysql_packet(3, b"\x02")),
        (b"sha256_password", b"\x01a key", "", b""),
        (b"mysql_native_password", b"\xfemysql_clear_password\0", "?allowPublicKeyRetrieval=true", b""),
    ],
)
def test_mysql_without_tls_keeps_the_password(server, plugin, request_, properties, reply):
    pytest.importorskip("pymysql")
    message, sent = attempt(
        f"jdbc:{server}://HOST/d{properties}", mysql_greeting(False, plugin), mysql_packet(2, request_)
    )
    assert sent == reply and ("TLS" in message) == (not reply)


def test_mysql_encrypts_the_password_with_a_known_key(tmp_path):
    pytest.importorskip("pymysql")
    rsa = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.rsa")
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = rsa.generate_private_key(65537, 2048).public_key()
    (path := tmp_path / "key.pem").write_bytes(key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo))
    greeting = mysql_greeting(False, b"caching_sha2_password")
    sent = attempt(f"jdbc:mysql://HOST/d?serverRSAPublicKeyFile={path}", greeting, mysql_packet(2, b"\x01\x04"))[1]
    assert len(sent) == 4 + 2048 // 8


def test_a_silent_mysql_server_is_given_up():
    pytest.importorskip("pymysql")
    assert "timed out" in attempt("jdbc:mysql://HOST/d?connectTimeout=100")[0]


def test_sql_server_must_encrypt_by_default():
    pytest.importorskip("mssql_python")
    pytest.importorskip("sqlalchemy.dialects.mssql.mssqlpython")
    message, sent = attempt("jdbc:sqlserver://HOST;loginTimeout=5", answer=sql_server_without_tls())
    assert sent == b"" and "ncryption" in message
