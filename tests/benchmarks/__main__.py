"""Time Boundary Lab against other libraries. docs/performance.md gives the method."""

import argparse
import importlib
import sys
import time
import warnings

from engine.parallel import use_one_blas_thread
from tests.benchmarks import contest

USUAL = ("solvers", "models", "awkward", "validation", "commands", "breadth", "window")
GROUPS = (*USUAL, "scaling")


def main():
    parser = argparse.ArgumentParser(prog="dev.py bench", description=__doc__)
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}; all but scaling"
    )
    parser.add_argument("--seed", type=int, default=0, help="makes the data")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the rows that hold this")
    parser.add_argument("--rounds", type=int, default=contest.Plan.rounds)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    contest.Plan.only, contest.Plan.rounds = options.only, options.rounds
    use_one_blas_thread()
    for name in options.groups or USUAL:
        began = time.perf_counter()
        group = importlib.import_module(f"tests.benchmarks.{name}")
        print(f"\n### {name.capitalize()}\n")
        with warnings.catch_warnings(action="ignore"):  # Peers warn at each loose tolerance.
            group.report(options.seed)
        print(f"{name} took {time.perf_counter() - began:.0f} s", file=sys.stderr)
    if contest.unequal:
        sys.exit("\n".join(["ACCURACY WAS NOT EQUAL:", *contest.unequal]))


if __name__ == "__main__":
    main()
