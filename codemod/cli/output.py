"""Where a result is printed, whether in colour, and the exit status that follows from it."""

import os
import sys
from typing import TextIO

from msgspec.structs import replace

from ..report import Framing, render
from ..result import Result


def show(
    result: Result,
    format: str,
    framing: Framing,
    *,
    diff: bool = False,
    text_to_stdout: bool = False,
) -> None:
    """Standard output takes a machine format, or else the patch. Text goes to standard error."""
    if format != "text":
        put(render(result, format, framing))
        return
    if diff:
        _show_patch(result)
    stream = sys.stdout if text_to_stdout and not diff else sys.stderr
    report = render(result, format, replace(framing, colour=wants_colour(stream)))
    stream.write(report.encode(stream.encoding, "backslashreplace").decode(stream.encoding))
    stream.flush()


def exit_status(result: Result, *, check: bool = False) -> int:
    if result.failed:
        return 2
    return 1 if result.has_errors or (check and result.files) else 0


def put(text: str) -> None:
    """To standard output, exactly: as UTF-8 in any locale, with line endings as they are."""
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")


def _show_patch(result: Result) -> None:
    from ..report.patch import patch, preview

    if not sys.stdout.isatty():
        sys.stdout.buffer.write(patch(result.files).encode(errors="surrogateescape"))
        sys.stdout.buffer.flush()
    elif result.files:
        put(preview(result.files, colour=wants_colour(sys.stdout)) + "\n")
