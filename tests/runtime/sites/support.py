"""Real site processes on loopback."""

import gc
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count

import numpy as np

import dmlrun
from dmlrun.cli.site import server
from dmlrun.cli.site.approval.scripts import AllowedScript
from dmlrun.cli.site.workspace import Terms
from dmlrun.execution.link.catalogue import SpecCatalogue
from dmlrun_runtime.sites.link import Link
from dmlrun_runtime.sites.settings import SiteAccess, parse_address
from dmlrun_runtime.state.placement import FED

TOKEN = "the tests' token"
_NUMBERS = count()
_ALLOWED = {}


class Site:
    """By default the system chooses its port."""

    def __init__(self, folder, *flags, token=TOKEN, port=0, root=None, prefix=()):
        (folder / "root").mkdir(parents=True, exist_ok=True)
        self.root = root or folder / "root"
        self._log = folder / "log"
        if not {"--allow", "--share-rows"}.intersection(flags):
            flags = (*flags, "--allow-queries")
        command = [*prefix, sys.executable, "-m", "dmlrun", "-w", str(port), "--root", self.root, *flags]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stderr=log, env=os.environ | {"DMLRUN_TOKEN": token})

    @property
    def log(self):
        return self._log.read_text()

    def wait_for(self, pattern, start=0):
        for _ in range(6000):
            if match := re.search(pattern, self.log[start:]):
                return match
            assert self.process.poll() is None, self.log
            time.sleep(0.01)
        raise AssertionError(f"{pattern} is not in {self.log}")

    @property
    def address(self):
        return self.wait_for(r"listening on (127\.0\.0\.1:\d+)")[1]

    def hold(self, data):
        """Saves a matrix or a DataFrame under the root, and gives its address."""
        if isinstance(data, np.ndarray):
            np.save(self.root / (name := f"{next(_NUMBERS)}.npy"), data)
        else:
            name = f"{next(_NUMBERS)}.{'bin' if hasattr(data, 'nnz') else 'parquet'}"
            dmlrun.run("write(X, $1)", {"X": data}, args=[self.root / name])
        return f"{self.address}/{name}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


class ChangingSite(Site):
    """A site in this process, whose allowed script a test can change. Starting a process for each would be slow."""

    def __init__(self, root, shares_rows):
        self.root, self._scripts, self._shares_rows = root, [], shares_rows
        terms = Terms(root, None if shares_rows else 2, 2**28, 2**30)
        self._server = server._Server("grpc+tcp://127.0.0.1:0", terms, self._scripts, TOKEN, [])

    @property
    def address(self):
        return f"127.0.0.1:{self._server.port}"

    def allow(self, script, optimise=True, **arguments):
        (path := self.root / "allowed.dml").write_text(script)
        if (key := (script, self._shares_rows, optimise, *arguments.items())) not in _ALLOWED:  # a pair shares one
            _ALLOWED[key] = AllowedScript(path, arguments, self._shares_rows, optimise)
        self._scripts[:] = [_ALLOWED[key]]
        return self._scripts[0]

    def __exit__(self, *_):
        gc.collect()  # a link that a test has kept would hold the server up
        self._server.shutdown()


def call(parts, kind="matrix"):
    """DML for parts that are each an address, its rows and its columns."""
    addresses = ", ".join(f'"{address}"' for address, _, _ in parts)
    ranges = ", ".join(f"list({rows[0]}, {cols[0]}), list({rows[1]}, {cols[1]})" for _, rows, cols in parts)
    return f'federated(addresses=list({addresses}), ranges=list({ranges}), type="{kind}")'


def tiling(shape, layout):
    """For each part, the number of its site, its rows and its columns. No cut is in the middle."""
    (rows, cols), down, across = shape, shape[0] * 2 // 5, shape[1] * 2 // 5
    top, bottom, left, right = (0, down), (down, rows), (0, across), (across, cols)
    parts = {
        "one": [(0, (0, rows), (0, cols))],
        "rows": [(0, top, (0, cols)), (1, bottom, (0, cols))],
        "columns": [(0, (0, rows), left), (1, (0, rows), right)],
        "ragged": [(1, top, left), (0, top, right), (0, bottom, (0, across + 1)), (1, bottom, (across + 1, cols))],
    }[layout]
    return [part for part in parts if part[1][0] < part[1][1] and part[2][0] < part[2][1]]


def spread(sites, data, layout="rows"):
    """Saves the parts of a matrix or a DataFrame at the sites, and gives the DML that federates them."""
    cells = getattr(data, "iloc", data)
    parts = tiling(data.shape, layout)
    held = [(sites[at].hold(cells[slice(*rows), slice(*cols)]), rows, cols) for at, rows, cols in parts]
    return call(held, "matrix" if cells is data else "frame")


def opening(sites, layout="rows", **data):
    """One line of DML that defines these variables."""
    return "".join(f"{name} = {spread(sites, value, layout)}; " for name, value in data.items())


@contextmanager
def connected(site):
    """The coordinator's end of an exchange, for requests that no script makes."""
    link = Link(SiteAccess(parse_address(site.address)[0]), SpecCatalogue(FED))
    try:
        yield link
    finally:
        link.end_run()
