"""A SeaweedFS server on loopback, with dummy keys. Clients get its endpoint and a region, so they ask no other host."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

KEY, SECRET, READER = "dummy-key", "dummy/Secret+4711", "dummy-reader"
_PORTS = [f"-{server}.port{kind}" for server in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


@contextmanager
def s3_server(folder):
    """Sets the variables that a client needs, and gives a file system for the bucket `data`."""
    if not (weed := shutil.which("weed")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("SeaweedFS's `weed` is not on the PATH")
    rights = {KEY: ["Admin", "Read", "Write", "List"], READER: ["Read", "List"]}
    users = [
        {"name": k, "credentials": [{"accessKey": k, "secretKey": SECRET}], "actions": v} for k, v in rights.items()
    ]
    (folder / "users.json").write_text(json.dumps({"identities": users}))
    with ExitStack() as stack:
        ports = {flag: stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for flag in _PORTS}
    flags = [f"{flag}={port}" for flag, port in ports.items()]
    flags += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none", "-dir=."]
    flags += ["-s3", "-s3.config=users.json", "-s3.port.iceberg=0", "-volume.max=20", "-master.volumeSizeLimitMB=64"]
    flags += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-volume.minFreeSpace=0"]
    settings = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['-s3.port']}",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    own = {"HOME": str(folder), "TMPDIR": str(folder), "AWS_EC2_METADATA_DISABLED": "true"}
    own["WEED_MASTER_VOLUME_GROWTH_COPY_1"] = "1"  # a new server waits 15 s before it makes a second volume
    with (folder / "log").open("w") as log, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in settings.items():
            patch.setenv(name, value)
        server = subprocess.Popen([weed, "server", *flags], cwd=folder, env=own, stdout=log, stderr=log)
        try:
            yield _bucket(server, ports["-s3.port"], folder)
        finally:
            server.kill()
            server.wait()
            for flag in [flag for flag in _PORTS if flag.endswith("grpc")]:  # it has no setting for their place
                Path(f"/tmp/seaweedfs-{flag[1:].partition('.')[0]}-grpc-{ports[flag]}.sock").unlink(missing_ok=True)


def _bucket(server, port, folder):
    from pyarrow import fs

    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            login = {"access_key": KEY, "secret_key": SECRET, "region": "us-east-1", "allow_bucket_creation": True}
            system = fs.S3FileSystem(endpoint_override=f"127.0.0.1:{port}", scheme="http", **login)
            system.create_dir("data")
            with system.open_output_stream("data/ready") as stream:
                stream.write(b"1")
            return fs.SubTreeFileSystem("data", system)
        time.sleep(0.1)
    pytest.fail(f"SeaweedFS did not start:\n{(folder / 'log').read_text()[-2000:]}")
