"""Writes random 1.x modules, and with a judge checks what the rewrite makes of them."""

import argparse
import shutil
import sys
from collections import Counter
from pathlib import Path

from .mixtures import random_mixture
from .modules import random_module
from .trial import Verdict, trial, write

parser = argparse.ArgumentParser(prog="python -m tests.generated", description=__doc__)
parser.add_argument("folder", type=Path, help="gets each module, or with --judge each that fails")
parser.add_argument("first", type=int, help="the first seed")
parser.add_argument("last", type=int, help="the last seed")
parser.add_argument(
    "--judge",
    help="a program that takes BEFORE AFTER --target 2, and exits 0 if they mean the same,"
    " 1 if they differ and 2 if BEFORE is invalid",
)
arguments = parser.parse_args()

counts = Counter()
for seed in range(arguments.first, arguments.last + 1):
    files = random_mixture(seed) if seed % 3 else random_module(seed)
    folder = arguments.folder.resolve() / f"seed-{seed:04}"
    shutil.rmtree(folder, ignore_errors=True)
    if not arguments.judge:
        has_child = any(name.endswith("/main.tf") for name in files)
        write(folder, files | {"targets": "2\n" if has_child else "1 2\n"})
        continue
    verdict, reason = trial(seed, files, folder, arguments.judge)
    counts[verdict] += 1
    if verdict is Verdict.RIGHT:
        shutil.rmtree(folder)
    else:
        print(f"seed {seed}: {verdict}: {reason.strip()}", flush=True)
if arguments.judge:
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict))
sys.exit(bool(counts[Verdict.WRONG] or counts[Verdict.INVALID]))
