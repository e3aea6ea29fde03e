"""Tokens, TLS, the root, the opcodes and the limits. Nothing here binds or connects beyond loopback."""

import os
import shutil
import socket
import subprocess

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
from pyarrow import flight

import dmlrun
from dmlrun import cli
from dmlrun.cli.site import server
from dmlrun_runtime.core.errors import LimitError, PrivacyError, SiteError
from dmlrun_runtime.kernels.aggregates import aggregate
from dmlrun_runtime.sites import wire
from dmlrun_runtime.sites.link import fetch
from dmlrun_runtime.sites.settings import SiteAccess, parse_address
from tests.runtime.sites.support import TOKEN, Site, call, connected, opening
from tests.support import SPEC

X = np.arange(1.0, 21).reshape(10, 2)


def total(address):
    return dmlrun.run(f"s = sum({call([(address, (0, 10), (0, 2))])})", outputs=["s"])["s"]


@pytest.fixture
def no_sockets(monkeypatch):
    """Should a refusal be missing, the test fails before anything is bound or sent."""
    monkeypatch.setattr(server, "_Server", lambda *_: pytest.fail("a site would have started"))
    monkeypatch.setattr("dmlrun_runtime.sites.link.Channel", lambda *_: pytest.fail("a site would have been reached"))


@pytest.fixture
def sites_file(tmp_path, monkeypatch):
    monkeypatch.setenv("DMLRUN_SITES", str(tmp_path / "sites.toml"))
    return tmp_path / "sites.toml"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "site.invalid", "192.0.2.1"])
def test_a_site_needs_tls_beyond_loopback(host, tmp_path, no_sockets, capsys):
    assert cli.main(["-w", "0", "--allow-queries", "--root", str(tmp_path), "--host", host]) == 1
    assert "only with TLS" in capsys.readouterr().err


def test_a_site_needs_a_token_that_is_not_under_its_root(tmp_path, no_sockets, monkeypatch, capsys):
    monkeypatch.delenv("DMLRUN_TOKEN")
    assert cli.main(["-w", "0", "--allow-queries", "--root", str(tmp_path)]) == 1
    assert "needs a token" in capsys.readouterr().err
    (tmp_path / "token").write_text("secret")
    assert (
        cli.main(["-w", "0", "--allow-queries", "--root", str(tmp_path), "--token-file", str(tmp_path / "token")]) == 1
    )
    assert "under the root" in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags",
    [
        "-w 0",
        "-w 70000 --root .",
        "-w 0 --share-rows --root . --token x",
        "-w 0 --share-rows --root . --tls-key k",
        "-s x=1 --share-rows",
    ],
)
def test_wrong_flags(flags, no_sockets):
    with pytest.raises(SystemExit, match="2"):
        cli.main(flags.split())


@pytest.mark.parametrize(
    "host", ["site.invalid", "192.0.2.1", "localhost.invalid", "127.0.0.1.invalid", "[2001:db8::1]"]
)
def test_a_script_cannot_send_the_token_to_a_host_of_its_choice(host, no_sockets):
    with pytest.raises(SiteError, match="is not listed, so it is sent no token"):
        dmlrun.run(f"X = {call([('localhost:1/a', (0, 3), (0, 1)), (f'{host}:4040/a', (3, 6), (0, 1))])}")


def test_a_listed_host_is_reached_only_over_tls(sites_file):
    sites_file.write_text('["site.invalid:7"]\ntoken = "its own"\ntimeout = 5\n["192.0.2.1:7"]\n')
    first, second = (SiteAccess(parse_address(f"{host}:7/a")[0]) for host in ("site.invalid", "192.0.2.1"))
    assert (first.tls, first.token, first.timeout, second.tls, second.token) == (True, "its own", 5, True, TOKEN)


@pytest.mark.parametrize("text", ["token = 'secret'", "['a:1']\ntokn = 'secret'", "['a:1']\ntoken = secret"])
def test_a_faulty_file_of_sites_is_named_without_its_tokens(sites_file, no_sockets, text):
    sites_file.write_text(text)
    with pytest.raises(dmlrun.DMLError, match=r"sites\.toml") as caught:
        total("localhost:1/a")
    assert "secret" not in str(caught.value)


def test_a_wrong_token_is_refused_and_never_shown(guarded, monkeypatch, sites_file):
    site = guarded[0]
    address = site.hold(X)
    sites_file.write_text("")
    monkeypatch.setenv("DMLRUN_TOKEN", "a guess")
    with pytest.raises(SiteError, match=f"the site {site.address} refused the token") as caught:
        total(address)
    site.wait_for("refused a call")
    assert [text for text in ("a guess", TOKEN) if text in site.log + str(caught.value)] == []
    (sites_file.parent / "first.token").write_text(TOKEN + "\n")
    sites_file.write_text(f'["{site.address}"]\ntoken_file = "first.token"')
    assert total(address.replace("127.0.0.1", "localhost")) == 210


def test_no_method_answers_without_a_token(guarded):
    with flight.connect(f"grpc://{guarded[0].address}") as client:
        for method in (client.list_flights, client.list_actions, lambda: client.do_action("any")):
            with pytest.raises(flight.FlightUnauthenticatedError):
                list(method())


def test_a_proxy_never_sees_the_token(guarded, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("grpc_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_grpc_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("DMLRUN_SITE_TIMEOUT", "10")
        assert total(guarded[0].hold(X)) == 210


@pytest.mark.skipif(not shutil.which("openssl"), reason="it needs openssl to make certificates")
def test_tls(tmp_path, sites_file):
    for name in ("site", "other"):
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=site -addext subjectAltName=DNS:localhost"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run([*request.split(), *files], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "token").write_text("from a file")
    flags = [
        "--tls-cert",
        tmp_path / "site.pem",
        "--tls-key",
        tmp_path / "site.key",
        "--token-file",
        tmp_path / "token",
    ]
    with Site(tmp_path, *flags) as site:
        address = site.hold(X).replace("127.0.0.1", "localhost")
        entry = f'["{site.address}"]\ntoken_file = "token"\n'
        for setting in ("", 'certificate = "other.pem"'):
            sites_file.write_text(entry + setting)
            with pytest.raises(SiteError, match="cannot reach the site localhost"):
                total(address)
        sites_file.write_text(entry + 'certificate = "site.pem"')
        assert total(address) == 210


def test_a_site_reads_only_under_its_root(sharing):
    site = sharing[0]
    root, outside = site.root, site.root.parent / "outside"
    (root / "parts").mkdir()
    (root / ".staged.csv.dmlrun").mkdir()
    outside.mkdir()
    for path in (outside / "x.csv", root / "x.csv", root / "described.csv", root / "staged.csv"):
        np.savetxt(path, X, delimiter=",")
    for path in (outside / "x.mtd", root / "parts.mtd", root / ".staged.csv.dmlrun/mtd"):
        path.write_text('{"format": "csv"}')
    links = {"link.csv": "x.csv", "folder": "", "parts/part-0": "x.csv", "described.csv.mtd": "x.mtd"}
    for name, target in (links | {".staged.csv.dmlrun/data": "x.csv"}).items():
        (root / name).symlink_to(outside / target)
    (root / "inner.csv").symlink_to(root / "x.csv")
    os.mkfifo(root / "pipe.csv")
    escapes = [
        "../outside/x.csv",
        outside / "x.csv",
        "link.csv",
        "folder/x.csv",
        "parts",
        "described.csv",
        "staged.csv",
    ]
    for name in (*escapes, "pipe.csv", "absent.csv", ".", "n" * 300):
        with pytest.raises(dmlrun.DMLError, match=r"there is no file .* under the site's root"):
            total(f"{site.address}/{name}")
    assert [total(f"{site.address}/{name}") for name in ("x.csv", "inner.csv", "parts/../x.csv")] == [210] * 3


def test_a_folder_of_partitions_cannot_lead_outside_the_root(sharing):
    site = sharing[0]
    (folder := site.root / "table.parquet/k=0").mkdir(parents=True)
    pd.DataFrame(X[:, 1:]).to_parquet(folder / "0")
    assert total(f"{site.address}/table.parquet") == X[:, 1:].sum()
    (folder / "0").rename(site.root.parent / "0")
    (folder / "0").symlink_to(site.root.parent / "0")
    with pytest.raises(dmlrun.DMLError, match="there is no file"):
        total(f"{site.address}/table.parquet")


@pytest.mark.parametrize("privacy", ["public", "private-aggregate", "private"])
def test_a_site_heeds_the_privacy_in_a_mtd(privacy, guarded, sharing):
    for site, allowed in ((guarded[0], ("public", "private-aggregate")), (sharing[0], ("public",))):
        np.save(site.root / f"{privacy}.npy", X)
        (site.root / f"{privacy}.npy.mtd").write_text(f'{{"format": "npy", "privacy": "{privacy}"}}')
        if privacy in allowed:
            assert total(f"{site.address}/{privacy}.npy") == 210
        else:
            with pytest.raises(dmlrun.DMLError, match=f"the .mtd of {privacy}.npy"):
                total(f"{site.address}/{privacy}.npy")


def test_an_hdf5_file_cannot_lead_outside_the_root(sharing):
    h5py = pytest.importorskip("h5py")
    site = sharing[0]
    plain, raw = site.root.parent / "plain.h5", site.root.parent / "cells"
    X.tofile(raw)
    for path in (plain, site.root / "plain.h5"):
        with h5py.File(path, "w") as file:
            file["x"] = X
    with h5py.File(site.root / "stored.h5", "w") as file:
        file.create_dataset("x", X.shape, X.dtype, external=str(raw))
    with h5py.File(site.root / "virtual.h5", "w") as file:
        layout = h5py.VirtualLayout(X.shape, X.dtype)
        layout[:] = h5py.VirtualSource(plain, "x", X.shape)
        file.create_virtual_dataset("x", layout)
    with h5py.File(site.root / "linked.h5", "w") as file:
        file["x"], file["group"] = h5py.ExternalLink(plain, "x"), h5py.ExternalLink(plain, "/")
        file["soft"] = h5py.SoftLink("/group/x")
    shutil.copy(site.root / "stored.h5", site.root / "renamed")
    (site.root / "renamed.mtd").write_text('{"format": "hdf5"}')
    for name in ("stored.h5", "virtual.h5", "renamed"):
        with pytest.raises(dmlrun.DMLError, match="its cells in other files"):
            total(f"{site.address}/{name}")
    for dataset in ("x", "group/x", "soft"):
        (site.root / "linked.h5.mtd").write_text(f'{{"format": "hdf5", "dataset": "{dataset}"}}')
        with pytest.raises(dmlrun.DMLError, match="has no dataset"):
            total(f"{site.address}/linked.h5")
    assert total(f"{site.address}/plain.h5") == 210


def test_a_site_runs_only_computing_opcodes(sharing, tmp_path):
    effects = [op for op in SPEC.opcodes.values() if op.effects or op.link != "kernel"]
    assert {"write", "sql", "eval"} <= {*map(str, effects)}
    scripts = [op.example["dml"] for op in effects if op.example and "dml" in op.example]
    lines = [line.strip() for script in scripts for line in dmlrun.compile(script).explain().splitlines()]
    texts = [line for line in lines if any(line.startswith(f"CP°{op}°") for op in effects)]
    texts += [
        f"CP°write°v1·MATRIX·FP64°{tmp_path}/x·SCALAR·STRING·true°text·SCALAR·STRING·true°·SCALAR·STRING·true",
        "CP°_map°v1·FRAME·STRING°x -> x·SCALAR·STRING·true°0·SCALAR·INT64·true°r·FRAME·STRING",
        "FED°fedinit°matrix·SCALAR·STRING·true°v1·LIST·UNKNOWN°v1·LIST·UNKNOWN°r·MATRIX·FP64",
        "SPARK°r'°v1·MATRIX·FP64°r·MATRIX·FP64",
    ]
    assert {"sql", "eval", "load", "save"} <= {text.split("°")[1] for text in texts}
    with connected(sharing[0]) as link:
        held = link.put(X)
        for text in texts:
            link.waiting.append((text, ()))
            link.ask([])
            with pytest.raises(PrivacyError, match="a site does not run"):
                link.answer([])
        assert (fetch([held])[0] == X).all()
    assert list(tmp_path.iterdir()) == []


def test_requests_are_limited_in_size_and_memory(tmp_path):
    with Site(tmp_path, "--max-request", "1", "--max-memory", "20") as site:
        start = opening([site], "one", X=np.arange(1e5).reshape(-1, 1))
        with pytest.raises(LimitError, match=f"{site.address}: a message of 1,6.* past the limit of 1,048,576"):
            dmlrun.run(start + "print(sum(cbind(X, X) * rand(rows=1e5, cols=2)))")
        for script in (
            "print(max(X %*% matrix(1, 1, 1e5)))",
            "L = list(); for (i in 1:30) L = append(L, X + i); print(sum(X)); print(length(L))",
        ):
            with pytest.raises(LimitError, match=f"{site.address}: this needs more than the site's 20 MiB"):
                dmlrun.run(start + script)
        with connected(site) as link, pytest.raises(LimitError, match="20 MiB"):
            fetch([link.run(aggregate.of_all, "uak+", link.put(scipy.sparse.csr_array((3, 10**7))))])
        # What a variable held is free again once the variable has gone.
        assert dmlrun.run(start + "for (i in 1:1500) X = X + 1; s = min(X)", outputs=["s"]) == {"s": 1500}


def exchange(site):
    client = flight.connect(f"grpc://{site.address}")
    options = flight.FlightCallOptions(headers=[(b"authorization", f"Bearer {TOKEN}".encode())], timeout=60)
    return client.do_exchange(flight.FlightDescriptor.for_command(wire.PROTOCOL), options)


def test_bad_requests_do_not_bring_a_site_down(guarded):
    site, one = guarded[0], np.ones(1)
    writer, reader = exchange(site)
    writer.begin(wire.SCHEMA)
    steps = [
        ("CP°+°nonsense", []),
        ("CP°+°a·MATRIX·FP64°b·MATRIX·FP64°c·MATRIX·FP64", []),
        ("CP°uapartial°1·SCALAR·FP64·true°c·MATRIX·FP64°none", []),
        (["put", "a", ["dense", 9, 9, None]], [one]),
        (["put", "a", ["dense", -1, 1, None]], [one]),
        (["put", "a", ["constant", 2**30, 2**30, 1.0]], []),
        (["put", "a", ["sparse", 1, 2, None]], [one, np.array([10**8]), np.array([0, 1])]),
        (["put", "a", ["sparse", 2, 2, None]], [one[:0], np.array([], int), np.array([0, 10**8, 0])]),
        (["put", "a", ["frame", 5, 1, [[False], None, None, None]]], [one, one > 1]),
        (["read", "a", "\0", "matrix", 1, 1], []),
        (["read", "a", site.hold(X).partition("/")[2], "scalar", 1, 1], []),
        ({"python": "object"}, []),
    ]
    for body, arrays in [*(({"steps": [step], "fetch": []}, cells) for step, cells in steps), (None, []), ({}, [])]:
        wire.send(writer, body, arrays)
        reply = wire.receive(reader, 2**20).body
        assert "Traceback" not in str(reply["error"])
    writer.close()
    for head in (b"\xff not JSON", b'[{}, [["O", 1]]]', b"[" * 100_000):
        writer, reader = exchange(site)
        writer.write_metadata(pa.py_buffer(head))
        with pytest.raises(StopIteration):
            reader.read_chunk()
        writer.close()
    with socket.create_connection(tuple(parse_address(site.address)[0])) as raw:
        raw.sendall(b"GET / HTTP/1.0\r\n\r\n")
    assert total(site.hold(X)) == 210


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ('list("localhost:1/a"), list(list(0, 0))', "two ranges for each"),
        ('list("localhost:1/a"), list(0, 5)', "a list of two numbers"),
        ('list("localhost:1/a"), list(list(3, 0), list(3, 2))', "empty or negative"),
        ('list("localhost:1/a", "localhost:1/b"), list(list(0, 0), list(3, 2), list(2, 0), list(5, 2))', "overlap"),
        ('list("localhost:1"), list(list(0, 0), list(3, 2))', "names no file"),
        ('list("me@localhost:1/a"), list(list(0, 0), list(3, 2))', "not of the form"),
        ('list("localhost:99999/a"), list(list(0, 0), list(3, 2))', "not of the form"),
        ('list("localhost:1/a"), list(list(0, 0), list(3, 2)), "tensor"', 'the type "matrix" or "frame"'),
        ('seq(1, 2), list("localhost:1"), list(list(0, 0), list(3, 2)), "matrix"', "but local_matrix is a 2x1"),
    ],
)
def test_wrong_arguments_reach_no_site(arguments, problem, no_sockets):
    with pytest.raises(dmlrun.DMLError, match=problem):
        dmlrun.run(f"X = federated({arguments})")


def test_a_range_must_fit_its_file(guarded):
    with pytest.raises(dmlrun.DMLError, match="is 9x2, but its range is 10x2"):
        total(guarded[0].hold(X[:9]))
