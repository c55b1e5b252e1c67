"""Why a text is not HCL, and where."""

from collections.abc import Iterator
from contextlib import contextmanager


class HclSyntaxError(Exception):
    """Line and column count from 1, as in `Document.position`."""

    def __init__(self, line: int, column: int, cause: str, source_line: str) -> None:
        super().__init__(line, column, cause, source_line)
        self.line = line
        self.column = column
        self.cause = cause
        self.source_line = source_line

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self.cause}"


class SyntaxFault(Exception):
    """A syntax error known only by its offset. `located` turns it into an `HclSyntaxError`."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(offset, cause)
        self.offset = offset
        self.cause = cause


@contextmanager
def located(text: str) -> Iterator[None]:
    try:
        yield
    except SyntaxFault as refusal:
        offset = refusal.offset
        start = text.rfind("\n", 0, offset) + 1 or int(text.startswith("\ufeff"))
        source_line = text[start:].partition("\n")[0].removesuffix("\r")
        line = text.count("\n", 0, offset) + 1
        raise HclSyntaxError(line, max(offset - start, 0) + 1, refusal.cause, source_line) from None
