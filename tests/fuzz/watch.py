"""How the fuzzers notice and describe a fault."""

import re
import signal
import traceback
from contextlib import contextmanager
from typing import NamedTuple


class Fault(NamedTuple):
    error: Exception
    files: dict[str, str]
    settings: str = ""

    def __str__(self):
        files = "".join(f"--- {name}\n{text!r}\n" for name, text in self.files.items())
        trace = "".join(traceback.format_exception(self.error, limit=-2))
        return f"=== {self.settings}\n{files}{trace}"


def signature(error):
    """Tells one kind of fault from another."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    claim = re.sub(r"\d+|mongodbatlas\S*", "", str(error)) if type(error) is AssertionError else ""
    return type(error), frame.filename, frame.lineno, claim[:80]


@contextmanager
def time_limit(seconds=10):
    """Counts processor time, so a busy machine is not taken for a hang."""

    def expire(*_):
        raise TimeoutError(f"still running after {seconds} s")

    previous = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
