"""The flags of a site. Every command loads this module, so it imports the site only to start one."""

from __future__ import annotations

import argparse
import os
from functools import partial
from pathlib import Path
from typing import NoReturn

_MIB = 2**20
_OF_A_SITE = (
    "root",
    "share_rows",
    "min_rows",
    "host",
    "tls_cert",
    "tls_key",
    "token_file",
    "max_request",
    "max_memory",
)


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise ValueError
    return int(text)


def add_flags(parser: argparse.ArgumentParser) -> None:
    from dmlrun.flags import _flag, _positive  # it imports this module

    group = parser.add_argument_group("a site (-w)", "Its token comes from DMLRUN_TOKEN or --token-file.")
    flag = partial(_flag, group)
    flag("root", type=Path, metavar="DIR", help="the only folder that it reads")
    flag("share-rows", action="store_true", default=None, help="let rows leave the site, and not only aggregates")
    flag("min-rows", type=_positive, metavar="N", help="the fewest rows that an aggregate may rest on (2)")
    flag("host", metavar="ADDRESS", help="where to listen (127.0.0.1); beyond loopback it needs TLS")
    flag("tls-cert", type=Path, metavar="FILE", help="its certificate chain, as PEM")
    flag("tls-key", type=Path, metavar="FILE", help="the certificate's private key, as PEM")
    flag("token-file", type=Path, metavar="FILE", help="a file that holds its token")
    flag("max-request", type=_positive, metavar="MIB", help="the largest request (256)")
    flag("max-memory", type=_positive, metavar="MIB", help="the memory for all variables (half of the machine's)")


def check_flags(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.worker is None:
        if given := [name for name in _OF_A_SITE if getattr(options, name) is not None]:
            parser.error(f"--{given[0].replace('_', '-')} is for a site, which -w starts")
    elif options.root is None:
        parser.error("a site needs --root DIR, the only folder that it reads")
    elif (options.tls_cert is None) != (options.tls_key is None):
        parser.error("--tls-cert and --tls-key go together")


def serve(options: argparse.Namespace) -> NoReturn:
    # Read as NumPy loads. By default idle BLAS threads spin, taking the cores from other work between requests.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # the site says in its own words what went wrong
    from dmlrun.site import server
    from dmlrun.site.workspace import Terms
    from dmlrun_runtime import memory
    from dmlrun_runtime.sites.settings import LOOPBACK, Endpoint

    terms = Terms(
        root=options.root.resolve(),
        least_rows=None if options.share_rows else options.min_rows or 2,
        request_bytes=(options.max_request or 256) * _MIB,
        memory_bytes=options.max_memory * _MIB if options.max_memory else memory.capacity() // 2,
    )
    endpoint = Endpoint(LOOPBACK if options.host is None else options.host.strip("[]").lower(), options.worker)
    server.serve(endpoint, terms, options.token_file, options.tls_cert and (options.tls_cert, options.tls_key))
