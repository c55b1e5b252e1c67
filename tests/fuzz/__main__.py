"""Runs a fuzzer for a given time: `python -m tests.fuzz syntax --minutes 10`."""

import argparse
import sys
import time
from collections import Counter
from random import Random

from .rules import fuzz_rules
from .syntax import fuzz_syntax
from .watch import Fault, signature

FUZZERS = {"syntax": fuzz_syntax, "rules": fuzz_rules}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz")
    parser.add_argument("target", choices=FUZZERS)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--seed", type=int, default=int(time.time()))
    arguments = parser.parse_args()
    print(f"seed {arguments.seed}", flush=True)

    deadline = time.monotonic() + 60 * arguments.minutes
    counts, faults = Counter(), Counter()
    for outcome in FUZZERS[arguments.target](Random(arguments.seed)):
        if isinstance(outcome, Fault):
            kind = signature(outcome.error)
            faults[kind] += 1
            if faults[kind] <= 3:
                print(outcome, flush=True)
        else:
            counts[outcome] += 1
        if time.monotonic() > deadline:
            break
    for outcome, count in [*counts.most_common(), ("faults", faults.total())]:
        print(f"{count:8} {outcome}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
