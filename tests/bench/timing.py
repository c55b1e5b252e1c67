"""Times whole processes and calls."""

import os
import subprocess
import sys
from statistics import median
from time import perf_counter

# A child starts with its parent's peak memory, so the parent must be a small, fresh process.
_PEAK_OF_CHILD = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def seconds(call, *arguments):
    start = perf_counter()
    call(*arguments)
    return perf_counter() - start


def run(*command, stdin=b"", folder=None, status=0):
    done = subprocess.run(command, input=stdin, capture_output=True, env=_environment(), cwd=folder)
    if done.returncode != status:
        printed = (done.stderr or done.stdout).decode()
        sys.exit(f"{command[:5]} exited with {done.returncode}:\n{printed}")
    return done.stdout


def peak_mib(runner, *command):
    peak = int(runner(sys.executable, "-c", _PEAK_OF_CHILD, *command))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def medians(rounds, *timers):
    """The timers take turns, so that a change in the machine's load falls on all alike."""
    samples = [[timer() for timer in timers] for _ in range(rounds)]
    return [median(column) for column in zip(*samples, strict=True)]


def _environment():
    """An installed package has its bytecode, so a checkout must be let write it too."""
    return {**os.environ, "CHECKPOINT_DISABLE": "1", "PYTHONDONTWRITEBYTECODE": ""}
