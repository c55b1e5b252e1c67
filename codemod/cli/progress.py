"""Shows on standard error that a long run is alive."""

import sys
from contextlib import suppress
from time import monotonic

from ..report.colour import Colour, painter
from ..report.wording import printable
from .output import is_terminal, wants_colour

_QUIET_SECONDS = 0.5
_WIDTH = 30
_CLEAR_LINE = "\r\x1b[K"


def say(step: str) -> None:
    """For steps that take seconds each. One write, since several threads report."""
    with suppress(OSError):  # Nobody is reading, which is no reason to stop the work.
        sys.stderr.write(painter(wants_colour(sys.stderr))(Colour.DIM, printable(step)) + "\n")
        sys.stderr.flush()


class ProgressBar:
    """It appears only on a terminal, and only once a run has taken a while."""

    def __init__(self) -> None:
        self._start = monotonic()
        self._enabled = is_terminal(sys.stderr)
        self._shown = ""

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *exception: object) -> None:
        self._draw("")

    def update(self, done: int, total: int) -> None:
        if self._enabled and done < total and monotonic() - self._start >= _QUIET_SECONDS:
            bar = "#" * (_WIDTH * done // total)
            self._draw(f"Rewriting [{bar:-<{_WIDTH}}] {100 * done // total}%")

    def _draw(self, line: str) -> None:
        if line != self._shown:
            self._shown = line
            print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
