"""The flags of the command. They are SystemDS's, with one dash or two, and a few more."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from functools import partial
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from dmlrun_runtime.core.errors import did_you_mean
from dmlrun_runtime.core.text import parse_double, parse_integer

_EXAMPLES = """\
examples:
  dmlrun -f train.dml -nvargs data=X.csv rounds=10
  dmlrun -s 'print(sum(seq(1, $1)))' -args 100
  dmlrun -f train.dml -stats -draw plan.svg

A flag takes one dash or two. Standard output carries only what the program prints."""
_EXPLAIN_LEVELS = ("hops", "runtime", "recompile_hops", "recompile_runtime", "codegen", "codegen_recompile")
# SystemDS's modes of -lineage: whether each turns reuse on or off, or None if it has no effect.
_LINEAGE_MODES: dict[str, bool | None] = {
    **dict.fromkeys(("reuse", "reuse_full", "reuse_partial", "reuse_multilevel", "reuse_hybrid"), True),
    "none": False,
    **dict.fromkeys(("dedup", "estimate", "debugger", "policy_lru", "policy_costnsize", "policy_dagheight")),
}
_SCRIPTS = (".dml", ".inst")
_OF_A_SITE = ("root", "allow", "allow_queries", "share_rows", "min_rows", "host", "tls_cert", "tls_key", "token_file",
              "max_runs", "max_request", "max_memory")  # fmt: skip
_CHOICE = """\
a site needs to be told what it may run:
  --allow FILE...   only these scripts, with the -nvargs or -args given here.
                    `dmlrun FILE --preview` shows what a script would take
  --allow-queries   any script, but only aggregates leave. This trusts the coordinator with the rows,
                    which crafted queries can work out
  --share-rows      any script, and rows may leave"""
# SystemDS's flags for what dmlrun does not have, with how many values each takes.
_WITHOUT_EFFECT = {
    **dict.fromkeys(("debug", "mem", "checkPrivacy", "noFedRuntimeConversion", "sparseIntermediate"), 0),
    **dict.fromkeys(("ngrams", "fedStats", "oocStats", "oocLogEvents", "federatedCompilation"), "*"),
    **dict.fromkeys(("fedMonitoringAddress", "monitorId"), "?"),
}
_VALUE_IS_OPTIONAL = ("explain", "stats", "gpu", "lineage", *(name for name, n in _WITHOUT_EFFECT.items() if n))


def _positive(text: str) -> int:
    if (number := parse_integer(text)) is None or number < 1:
        raise argparse.ArgumentTypeError(f"expected a positive integer, found {text!r}")
    return number


def _count(text: str) -> int:
    return 0 if text == "0" else _positive(text)


def _port(text: str) -> int:
    if (number := parse_integer(text)) is None or not 0 <= number < 2**16:
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, found {text!r}")
    return number


def _flag(to: argparse._ActionsContainer, name: str, **options: Any) -> None:
    to.add_argument(f"-{name}", f"--{name}", **options)


class _Help(argparse.RawDescriptionHelpFormatter):
    def _format_action_invocation(self, action: argparse.Action) -> str:
        """One spelling of each flag."""
        return f"{action.option_strings[0]} {self._format_args(action, action.dest.upper())}".strip()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dmlrun",
        usage="dmlrun [[-f] FILE | -s TEXT | -w PORT] [flags]",
        description="Runs a DML script, or a FILE.inst of SystemDS's runtime instructions.\n"
        "With neither, it opens a prompt, or runs what is piped to it.",
        epilog=_EXAMPLES,
        formatter_class=_Help,
        allow_abbrev=False,
        add_help=False,
    )
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # or -1e-3 would be a flag
    parser.add_argument("path", nargs="?", type=Path, help=argparse.SUPPRESS)

    group = parser.add_argument_group("what to run")
    program = group.add_mutually_exclusive_group()
    program.add_argument("-f", "--file", type=Path, help="a script or an instruction file")
    program.add_argument("-s", "--script", metavar="TEXT", help="DML text")
    program.add_argument("-w", "--worker", metavar="PORT", nargs="?", const=4040, type=_port, help="start a site")
    _flag(group, "nvargs", nargs="+", default=[], action="extend", metavar="NAME=VALUE", help="values for $NAME")
    _flag(group, "args", nargs="+", default=[], action="extend", metavar="VALUE", help="values for $1, $2...")
    _flag(group, "dialect", choices=("2.0", "3.4"), default="3.4", help="the SystemDS release that wrote FILE.inst")

    group = parser.add_argument_group("how to run it")
    _flag(group, "seed", type=int, metavar="N", help="make every unseeded random call repeat from run to run")
    _flag(group, "threads", type=_positive, metavar="N", help="use at most this many cores")
    _flag(
        group,
        "exec",
        choices=("singlenode", "hybrid", "spark", "disk"),
        default="hybrid",
        type=str.lower,
        help="hybrid, the default, streams from disk what does not fit in memory, or puts it on a given Spark",
    )
    _flag(group, "ooc", action="store_true", help="stream from disk what does not fit, even if a Spark is given")
    _flag(
        group,
        "gpu",
        nargs="?",
        const=True,
        default=False,
        choices=["force"],
        help="use the GPU where it pays, or wherever it can",
    )
    _flag(group, "config", type=Path, metavar="FILE", help="SystemDS's XML settings; those with no effect are named")
    _flag(group, "no-optimise", action="store_true", help="turn off rewrites, inlining and fusion")
    lineage = "reuse_full reuses small results too, and none nothing; alone, it traces lineage"
    _flag(group, "lineage", nargs="*", type=str.lower, choices=_LINEAGE_MODES, metavar="MODE", help=lineage)

    group = parser.add_argument_group("what to report")
    _flag(group, "check", action="store_true", help="report mistakes in the script without running it")
    _flag(group, "preview", action="store_true", help="show what the script would take from a site, without running it")
    levels = {"const": "runtime", "choices": _EXPLAIN_LEVELS, "type": str.lower, "metavar": "LEVEL"}
    _flag(group, "explain", nargs="?", **levels, help="print the plan, the same at every level")
    _flag(group, "stats", nargs="?", type=_count, const=10, metavar="ROWS", help="print the time by opcode and by line")
    _flag(group, "draw", type=Path, metavar="FILE", help="draw the plan, with its times, to a .svg, .pdf, .png or .dot")
    group.add_argument("-quiet", "--quiet", "-q", action="store_true", help="show no progress and no notices")
    _flag(group, "version", action="store_true", help="print the version")
    group.add_argument("-help", "--help", "-h", action="help", help="print this")

    _add_site_flags(parser)

    for name, values in _WITHOUT_EFFECT.items():
        taking = {"nargs": values} if values else {"action": "store_true"}
        _flag(parser, name, help=argparse.SUPPRESS, default=argparse.SUPPRESS, **taking)
    return parser


def _add_site_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a site (-w)", "Its token comes from DMLRUN_TOKEN or --token-file.")
    flag = partial(_flag, group)
    flag("root", type=Path, metavar="DIR", help="the only folder that it reads")
    flag("allow", nargs="+", action="extend", type=Path, metavar="FILE", help="run only these scripts")
    flag(
        "allow-queries",
        action="store_true",
        default=None,
        help="run any script, trusting the coordinator with the rows",
    )
    flag("share-rows", action="store_true", default=None, help="let rows leave the site, and not only aggregates")
    flag("min-rows", type=_positive, metavar="N", help="the fewest rows that an aggregate may rest on (2)")
    flag("max-runs", type=_positive, metavar="N", help="how many runs of the allowed scripts it serves (any number)")
    flag("host", metavar="ADDRESS", help="where to listen (127.0.0.1); beyond loopback it needs TLS")
    flag("tls-cert", type=Path, metavar="FILE", help="its certificate chain, as PEM")
    flag("tls-key", type=Path, metavar="FILE", help="the certificate's private key, as PEM")
    flag("token-file", type=Path, metavar="FILE", help="a file that holds its token")
    flag("max-request", type=_positive, metavar="MIB", help="the largest request (256)")
    flag("max-memory", type=_positive, metavar="MIB", help="all the memory that it may take (half the machine's)")


def _check_site_flags(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.preview:
        if not (options.allow or options.file or options.path):
            parser.error("--preview needs a script: dmlrun FILE --preview")
    elif options.worker is None:
        if given := [name for name in _OF_A_SITE if getattr(options, name) is not None]:
            parser.error(f"--{given[0].replace('_', '-')} is for a site, which -w starts")
    elif options.root is None:
        parser.error("a site needs --root DIR, the only folder that it reads")
    elif not (options.allow or options.allow_queries or options.share_rows):
        parser.error(_CHOICE)
    elif options.allow and options.allow_queries:
        parser.error("--allow refuses all other scripts, so it does not go with --allow-queries")
    elif options.max_runs and not options.allow:
        parser.error("--max-runs counts the runs of allowed scripts, so it needs --allow")
    elif (options.tls_cert is None) != (options.tls_key is None):
        parser.error("--tls-cert and --tls-key go together")


def _argument(text: str) -> float | int | bool | str:
    number = parse_integer(text)
    number = parse_double(text) if number is None else number  # type: ignore[assignment]
    return {"TRUE": True, "FALSE": False}.get(text, text) if number is None else number


def _with_script_named(argv: Sequence[str]) -> list[str]:
    """In `-stats train.dml`, the script is no value of the flag."""
    words = [*argv[:1]]
    for before, word in pairwise(argv):
        may_be_swallowed = before.startswith("-") and before.lstrip("-") in _VALUE_IS_OPTIONAL
        words += ["-f", word] if may_be_swallowed and word.endswith(_SCRIPTS) else [word]
    return words


def _refuse_unknown_flags(parser: argparse.ArgumentParser, words: Sequence[str]) -> None:
    """argparse would take `-sed` as `-s ed`."""
    known = parser._option_string_actions
    for word in takewhile("--".__ne__, words):
        name = word.partition("=")[0]
        if re.fullmatch(r"--?[A-Za-z][A-Za-z_-]+\d*", name) and name not in known:
            parser.error(f"there is no flag {name}; {did_you_mean(name, known) or '-help lists them'}")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """Gives the flags, and `arguments` for the script, the flags `without_effect`, and whether -lineage `reuses`."""
    parser = _parser()
    words = sys.argv[1:] if argv is None else argv
    _refuse_unknown_flags(parser, words)
    options, extra = parser.parse_known_args(_with_script_named(words))
    if options.path and (options.file or options.script is not None or options.worker is not None):
        extra.insert(0, str(options.path))
    if extra:
        hint = "; a script's arguments go after -nvargs or -args" * (not extra[0].startswith("-"))
        parser.error(f"unrecognized arguments: {' '.join(extra)}{hint}")
    _check_site_flags(parser, options)
    if options.ooc and options.exec == "hybrid":
        options.exec = "singlenode"
    options.file = options.file or options.path
    last = options.nvargs[-1] if options.nvargs else ""
    if not options.file and options.script is None and last.endswith(_SCRIPTS) and "=" not in last:
        options.file = Path(options.nvargs.pop())
    options.without_effect = [f"-{name}" for name in _WITHOUT_EFFECT if name in options]
    options.reuses = None
    for mode in options.lineage or ():
        if _LINEAGE_MODES[mode] is None:
            options.without_effect.append(f"-lineage {mode}")
        else:
            options.reuses = _LINEAGE_MODES[mode]
    options.arguments = {str(at): _argument(text) for at, text in enumerate(options.args, 1)}
    for pair in options.nvargs:
        name, equals, text = pair.partition("=")
        if not name or not equals:
            parser.error(f"-nvargs takes NAME=VALUE, but is given {pair!r}")
        options.arguments[name] = _argument(text)
    return options
