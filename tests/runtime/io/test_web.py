"""Reads from a server on loopback, and keeps what is secret in a URL out of all that is shown."""

import shutil
import ssl
import subprocess
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

import dmlrun
from dmlrun.cli import main
from tests.runtime.io.support import MATRIX, read, write
from tests.support import assert_same

SECRET = "s3cr3t-4711"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if "locked" in self.path and self.headers["Authorization"] != "Basic YW5uOnMzY3IzdC00NzEx":
            self.send_error(401)
        elif "short" in self.path:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n1,2\n")
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the server's certificate")
    pem = tmp_path_factory.mktemp("tls") / "pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", f"{pem}.key", "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, f"{pem}.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", str(pem)
        server.shutdown()


@pytest.fixture
def host(served, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", served[1])
    monkeypatch.setenv("no_proxy", "*")
    return served[0]


@pytest.mark.parametrize("name", ["x.csv.gz", "x y.bin", "x.mtx", "x.parquet", "x.npy", "x.h5", "x"])
def test_a_file_and_its_mtd(host, name):
    write(MATRIX, name)
    assert_same(read(f"https://{host}/{name}?sig=1"), MATRIX)


def test_a_login(host):
    write(MATRIX, "locked.csv")
    assert_same(read(f"https://ann:{SECRET}@{host}/locked.csv"), MATRIX)


@pytest.mark.parametrize(
    ("name", "message"), [("x", "answers 404"), ("locked", "401"), ("short.csv", "before the end")]
)
def test_errors(host, name, message):
    with pytest.raises(dmlrun.DMLError, match=f"cannot read https://{host}/{name}: .*{message}"):
        read(f"https://{host}/{name}?sig={SECRET}")


def test_an_unknown_certificate_is_refused(host, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(dmlrun.DMLError, match="CERTIFICATE_VERIFY_FAILED"):
        read(f"https://{host}/x")


def test_it_is_only_for_reading(host):
    with pytest.raises(dmlrun.DMLError, match="only for reading"):
        write(MATRIX, f"https://{host}/x")


@pytest.mark.parametrize("name", ["x.csv", "absent.csv"])
@pytest.mark.parametrize(
    "path",
    [
        "'https://ann:{secret}@{host}/{name}'",
        "'https://{secret}@{host}/{name}'",
        "'https://{host}/{name}?a=1&sig={secret}'",
        "$url",
        "$base + '?sig=' + word",
        "'https://{host}/{name}?sig=' + $word",
        "'https://ann:' + word + '@{host}/{name}'",
    ],
)
def test_no_secret_is_shown(host, path, name, capsys):
    write(MATRIX, "x.csv")
    path = path.format(secret=SECRET, host=host, name=name)
    script = f"word = $word; if (time() < 0) word = ''; X = read({path}); print(lineage(X + 1))"
    script = script if "word" in path else script.partition("'';")[2]
    arguments = ["-nvargs", f"url=https://{host}/{name}?sig={SECRET}", f"word={SECRET}"]
    arguments.append(f"base=https://{host}/{name}")
    assert main(["-s", script, "-explain", "-stats", "-draw", "plan.dot", *arguments]) == (name != "x.csv")
    drawing = Path("plan.dot").read_text() if name == "x.csv" else ""
    assert SECRET[:6] not in "".join(capsys.readouterr()) + drawing
