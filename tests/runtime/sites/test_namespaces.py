"""A coordinator and two sites, each in a network namespace of its own behind a router, with TLS, tokens and delay."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.runtime.sites.support import Site, call

HOSTS = {"coordinator": "10.18.1.2", "north": "10.18.2.2", "south": "10.18.3.2"}
PORT, MIDDLEBOX_PORT = 8001, 8002
IDLE = 2.5  # seconds, after which the middlebox before south drops a connection
RNG = np.random.default_rng(0)
DATA = RNG.random((60, 4))


def namespace(name):
    return f"dmlrun-test-{os.getpid()}-{name}"


def inside(name):
    return ["ip", "netns", "exec", namespace(name)]


def ip(name, command):
    subprocess.run(["ip", "-n", namespace(name), *command.split()], check=True)


@pytest.fixture(scope="module")
def network():
    """Its namespaces have no link to any other."""
    if not all(map(shutil.which, ("ip", "tc", "openssl"))):
        pytest.skip("it needs iproute2 and openssl")
    with ExitStack() as made:
        for name in ("router", *HOSTS):
            added = subprocess.run(["ip", "netns", "add", namespace(name)], capture_output=True, text=True)
            if added.returncode:
                pytest.skip(f"no network namespace can be made here: {added.stderr}")
            made.callback(subprocess.run, ["ip", "netns", "delete", namespace(name)], check=True)
            ip(name, "link set lo up")
        subprocess.run([*inside("router"), "sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward"], check=True)
        for name, host in HOSTS.items():
            gateway = host.removesuffix("2") + "1"
            ip("router", f"link add name {name} type veth peer name uplink netns {namespace(name)}")
            for where, device, address in (("router", name, gateway), (name, "uplink", host)):
                ip(where, f"address add {address}/24 dev {device}")
                ip(where, f"link set dev {device} up")
            ip(name, f"route add default via {gateway}")
        # Where the kernel has no netem, the middlebox's delay is the only one.
        subprocess.run(
            [*inside("router"), *["tc", "qdisc", "add", "dev", "north", "root", "netem", "delay", "20ms"]],
            capture_output=True,
        )
        yield


class Sites:
    def __init__(self, folder, running):
        self.folder, self.addresses, listed = folder, {}, ""
        for at, (name, port) in enumerate({"north": PORT, "south": MIDDLEBOX_PORT}.items()):
            host, key, certificate = HOSTS[name], folder / f"{name}.key", folder / f"{name}.pem"
            request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=site"
            files = ["-addext", f"subjectAltName=IP:{host}", "-keyout", key, "-out", certificate]
            subprocess.run([*request.split(), *files], check=True, capture_output=True)
            flags = "--host", host, "--tls-cert", certificate, "--tls-key", key
            prefix = [*inside(name), "env", "DMLRUN_SITE_KEEP_ALIVE=1"]
            site = running.enter_context(Site(folder / name, *flags, token=name, port=PORT, prefix=prefix))
            setattr(self, name, site)
            np.save(site.root / "data.npy", DATA[30 * at : 30 * at + 30])
            listed += f'["{host}:{port}"]\ntoken = "{name}"\ncertificate = "{name}.pem"\n'
            self.addresses[name] = f"{host}:{port}/data.npy"
        (folder / "sites.toml").write_text(listed)
        (folder / "swapped.toml").write_text(listed.replace('token = "north"', 'token = "south"'))
        relay = [Path(__file__).with_name("middlebox.py"), HOSTS["south"], MIDDLEBOX_PORT, PORT, 0.01, IDLE]
        middlebox = running.enter_context(started([*inside("south"), sys.executable, *map(str, relay)]))
        assert middlebox.stdout.readline() == "ready\n"
        for site in (self.north, self.south):
            site.wait_for("listening on .* with TLS")

    def coordinator(self, script, timeout=30, keep_alive=0.2, listed="sites.toml", only=None):
        addresses = [self.addresses[only]] if only else self.addresses.values()
        parts = [(address, (30 * at, 30 * at + 30), (0, 4)) for at, address in enumerate(addresses)]
        settings = {"SITES": self.folder / listed, "SITE_TIMEOUT": timeout, "SITE_KEEP_ALIVE": keep_alive}
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        environment |= {f"DMLRUN_{name}": str(value) for name, value in settings.items()}
        command = [*inside("coordinator"), sys.executable, "-u", "-m", "dmlrun", "-s", f"X = {call(parts)}\n{script}"]
        return started(command, env=environment)


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def sites(network, tmp_path_factory):
    with ExitStack() as running:
        yield Sites(tmp_path_factory.mktemp("sites"), running)


def test_training_gives_the_local_answer_and_a_token_serves_one_site(sites):
    script = "w = lmCG(X=X[, 1:3], y=X[, 4], reg=0, tol=1e-12, verbose=FALSE); print(toString(w, decimal=12))"
    with sites.coordinator(script) as run, sites.coordinator(script, listed="swapped.toml") as swapped:
        printed, errors = run.communicate()
        assert f"the site {HOSTS['north']}:{PORT} refused the token" in swapped.communicate()[1]
    assert (run.returncode, errors) == (0, "")
    np.testing.assert_allclose([*map(float, printed.split())], np.linalg.lstsq(DATA[:, :3], DATA[:, 3])[0], rtol=1e-8)


@pytest.fixture(scope="module")
def outage(sites):
    """North's link is cut while south takes long over a step. They are at once so that their waits overlap."""
    start, counting = len(sites.north.log), "for (i in 1:{}) {{ X = X + 1; print(sum(X)) }}".format
    with (
        sites.coordinator(counting(10**6), timeout=IDLE + 1.5, only="north") as cut,
        sites.coordinator(counting(10**6), timeout=IDLE + 1.5, only="south", keep_alive=3600) as silent,
        sites.coordinator(counting(10**6), only="south") as kept,
    ):
        runs = SimpleNamespace(cut=cut, silent=silent, kept=kept, start=start)
        runs.first = [float(run.stdout.readline()) for run in (cut, silent, kept)]
        ip("router", f"route add blackhole {HOSTS['north']}/32")  # neither end is told
        sites.south.process.send_signal(signal.SIGSTOP)  # to a coordinator, that is a step which takes long
        time.sleep(IDLE + 0.5)
        sites.south.process.send_signal(signal.SIGCONT)
        yield runs


def test_a_link_that_is_cut(sites, outage):
    printed = [outage.first[0], *map(float, outage.cut.stdout)]
    np.testing.assert_allclose(printed, DATA[:30].sum() + 120 * np.arange(1, len(printed) + 1))
    assert outage.cut.wait() == 1
    problem = f"the site {HOSTS['north']}:{PORT} did not answer within 4 seconds"
    assert re.search(rf":2:\d+: error: {problem}", outage.cut.stderr.read())
    peer = sites.north.wait_for(r"(\S+) reads", outage.start)[1]
    sites.north.wait_for(f"{re.escape(peer)} has gone; variables now take 0 bytes", outage.start)


def test_a_long_step_survives_a_middlebox_only_by_keep_alive(sites, outage):
    assert f"the site {HOSTS['south']}:{MIDDLEBOX_PORT} did not answer" in outage.silent.communicate()[1]
    start = len(sites.south.log)
    sites.south.wait_for(r"took .*\n.*took .*\n.*took", start)  # the other run is still at work
    outage.kept.kill()
    printed = [outage.first[2], *map(float, outage.kept.stdout)]
    np.testing.assert_allclose(printed, DATA[30:].sum() + 120 * np.arange(1, len(printed) + 1))
