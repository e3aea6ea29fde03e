"""Starts a site with the command's flags."""

from __future__ import annotations

import argparse
import os
from typing import NoReturn

_MIB = 2**20


def serve(options: argparse.Namespace) -> NoReturn:
    # Read as NumPy loads. By default idle BLAS threads spin, taking the cores from other work between requests.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # the site says in its own words what went wrong
    from dmlrun.cli.site import server
    from dmlrun.cli.site.workspace import Terms
    from dmlrun_runtime.core import memory
    from dmlrun_runtime.sites.settings import LOOPBACK, Endpoint

    terms = Terms(
        root=options.root.resolve(),
        least_rows=None if options.share_rows else options.min_rows or 2,
        request_bytes=(options.max_request or 256) * _MIB,
        memory_bytes=options.max_memory * _MIB if options.max_memory else memory.capacity() // 2,
    )
    endpoint = Endpoint(LOOPBACK if options.host is None else options.host.strip("[]").lower(), options.worker)
    server.serve(endpoint, terms, options.token_file, options.tls_cert and (options.tls_cert, options.tls_key))
