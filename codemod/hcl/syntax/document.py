"""A parsed file."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from msgspec import Struct

from ...unprinted import Unprinted
from .nodes import Body, Comment, Node

_START = attrgetter("start")


class Document(Unprinted, Struct, eq=False, dict=True):
    text: str  # Exactly as read, with any BOM and carriage returns.
    body: Body
    comments: list[Comment]  # In source order, including those inside interpolations.

    def source(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def comments_between(self, start: int, end: int) -> list[Comment]:
        first = bisect_left(self.comments, start, key=_START)
        if first == len(self.comments) or self.comments[first].start >= end:
            return []
        return self.comments[first : bisect_left(self.comments, end, first, key=_START)]

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1. Columns count code points, and a BOM is not one."""
        line = bisect_right(self._line_starts, offset)
        bom = line == 1 and offset > 0 and self.text.startswith("\ufeff")
        return line, offset - self._line_starts[line - 1] + 1 - bom

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]])]
