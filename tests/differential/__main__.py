"""Compares random programs' answers with SystemDS's, or with those that they give unoptimised."""

import argparse
import re
import sys
from collections import Counter
from functools import partial

from dmlrun_runtime.core import parallel
from tests.differential import recorded, systemds
from tests.differential.comparing import optimisation_difference, outcome, printed_difference
from tests.differential.programs import STYLES, program
from tests.differential.shrinking import shrunk
from tests.runtime.core.parallel.threads import on_threads

SAME, DIFFERENT = "the same", "different"
ITS_OPTIMISER = "the same only once SystemDS's optimiser is off"
REFUSED = "refused by SystemDS, which mistakes a size"
MISTAKEN_SIZES = re.compile(r"FAILED .*(diag can either|Dimensions do not match for matrix multiplication)")


def against_systemds(answer, script, _):
    """Where SystemDS disagrees with itself, the script as it is written decides."""
    got = outcome(script)[0]
    if difference := printed_difference(outcome(script, sparse=True)[0], got):
        return DIFFERENT, f"stored sparse, {difference}"
    if not (difference := printed_difference(got, answer(script))):
        return SAME, ""
    as_written = answer(script, optimise=False)
    if remaining := printed_difference(got, as_written):
        return REFUSED if MISTAKEN_SIZES.search(as_written) and "FAILED" not in got else DIFFERENT, remaining
    return ITS_OPTIMISER, difference


def against_unoptimised(script, variables):
    still_set = [name for name in variables if re.search(rf"^{name} =", script, re.M)]
    difference = optimisation_difference(script, still_set)
    return DIFFERENT if difference else SAME, difference


def survey(judge, style, seeds, shrink):
    verdicts = Counter()
    for seed in seeds:
        script, variables = program(seed, style)
        verdict, difference = judge(script, variables)
        verdicts[verdict] += 1
        if verdict != SAME:
            print(f"seed {seed} is {verdict}: {difference}", flush=True)
        if verdict != SAME and shrink:

            def still_differs(text, verdict=verdict, variables=variables):
                return "FAILED" not in outcome(text, optimise=False)[0] and judge(text, variables)[0] == verdict

            print(shrunk(script, still_differs), flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    return verdicts[DIFFERENT] > 0


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("style", choices=STYLES, help="systemds needs Java; the others test the optimisations")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--shrink", action="store_true", help="print each program that differs, cut down")
    parser.add_argument("--record", action="store_true", help="keep SystemDS's answers as the test suite's sample")
    parser.add_argument("--threads", type=int, default=parallel.cores(), help="even if there are fewer cores")
    options = parser.parse_args()
    with on_threads(options.threads):
        return compare(options)


def compare(options):
    seeds = range(options.seed, options.seed + options.count)
    if options.style != "systemds":
        return survey(against_unoptimised, options.style, seeds, options.shrink)
    with systemds.started() as answer:
        if options.record:
            scripts = (program(seed, options.style)[0] for seed in seeds)
            return recorded.save({script: answer(script, optimise=False) for script in scripts})
        return survey(partial(against_systemds, answer), options.style, seeds, options.shrink)


sys.exit(main())
