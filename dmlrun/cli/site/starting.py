"""Starts a site with the command's flags."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from dmlrun.cli.site.approval.scripts import AllowedScript

_MIB = 2**20


def _scripts(paths: list[Path], options: argparse.Namespace) -> list[AllowedScript]:
    from dmlrun.cli.site.approval.scripts import AllowedScript

    return [AllowedScript(path, options.arguments, bool(options.share_rows), not options.no_optimise) for path in paths]


def preview(options: argparse.Namespace) -> None:
    from dmlrun.cli.site.approval.preview import described

    print("\n\n".join(map(described, _scripts(options.allow or [options.file], options))))


def serve(options: argparse.Namespace) -> NoReturn:
    # Read as NumPy loads. By default idle BLAS threads spin, taking the cores from other work between requests.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # the site says in its own words what went wrong
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # its own allocator maps memory that the ceiling cannot count
    from dmlrun.cli.site import server
    from dmlrun.cli.site.workspace import Terms
    from dmlrun_runtime.core import memory
    from dmlrun_runtime.sites.settings import LOOPBACK, Endpoint

    terms = Terms(
        root=options.root.resolve(),
        least_rows=None if options.share_rows else options.min_rows or 2,
        request_bytes=(options.max_request or 256) * _MIB,
        memory_bytes=options.max_memory * _MIB if options.max_memory else memory.capacity() // 2,
        runs=options.max_runs and iter(range(1, options.max_runs + 1)),
    )
    endpoint = Endpoint(LOOPBACK if options.host is None else options.host.strip("[]").lower(), options.worker)
    tls = options.tls_cert and (options.tls_cert, options.tls_key)
    server.serve(endpoint, terms, _scripts(options.allow or [], options), options.token_file, tls)
