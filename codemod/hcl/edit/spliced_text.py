"""A text with edits pasted in as given, which remembers what is new and where the old came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from functools import cached_property

from msgspec import Struct

_INDENTATION = r"\ufeff?[ \t]*"

Words = tuple[str, ...]


class Splice(Struct, gc=False):
    """Puts `text` in the place of `start:end`."""

    start: int
    end: int
    text: str


class SplicedText:
    """If earlier edits made `old_text`, `kept_lines` has the words of each line that they kept."""

    def __init__(
        self, old_text: str, splices: Iterable[Splice], kept_lines: Container[Words] | None = None
    ) -> None:
        self.old_text, self._kept_lines = old_text, kept_lines
        if old_text.startswith("\ufeff"):
            splices = (Splice(each.start or 1, each.end or 1, each.text) for each in splices)
        self.splices = sorted(splices, key=lambda splice: (splice.start, splice.end))
        self._starts: list[int] = []  # The span of each splice's text in the draft.
        self._ends: list[int] = []
        pieces: list[str] = []
        position = length = 0
        for splice in self.splices:
            start, end, text = splice.start, splice.end, splice.text
            if not position <= start <= end <= len(old_text):
                raise ValueError(f"the splice {start}:{end} overlaps another or leaves the text")
            pieces += old_text[position:start], text
            self._starts.append(length + start - position)
            length = self._starts[-1] + len(text)
            self._ends.append(length)
            position = end
        self.text = "".join(pieces) + old_text[position:]
        self.has_crlf = "\r\n" in old_text
        self._new_lines: dict[int, bool] = {}

    @cached_property
    def first_indent(self) -> str | None:
        """That of the first item in a top-level block of the old text."""
        found = re.search(r"(?m)^\ufeff?\w.*\{\s*\n([ \t]+)\w", self.old_text)
        return found[1] if found else None

    def _splice_before(self, offset: int) -> int:
        """The index of the last splice that starts at or before an offset, or -1."""
        return bisect_right(self._starts, offset) - 1

    def is_new(self, offset: int) -> bool:
        index = self._splice_before(offset)
        return index >= 0 and offset < self._ends[index]

    def end_of_new(self, offset: int) -> int:
        """Where the text of the splice at an offset ends. Outside one, that is the offset."""
        index = self._splice_before(offset)
        return max(self._ends[index], offset) if index >= 0 else offset

    def is_new_gap(self, start: int, end: int) -> bool:
        """Whether the space between two tokens holds new text, or is empty and inside some."""
        index = self._splice_before(start)
        if index >= 0 and self._starts[index] < start < self._ends[index]:
            return True
        if start == end:
            return self.is_new(start - 1) and self.is_new(start)
        return any(map(self.is_new, range(start, end)))

    def is_on_new_line(self, offset: int) -> bool:
        """Whether new text comes first on this line, or broke an old one at either end of it."""
        start = self._line_starts[bisect_right(self._line_starts, offset) - 1]
        if start not in self._new_lines:
            indentation = re.compile(_INDENTATION).match(self.text, start)
            assert indentation
            first, end = indentation.end(), self.text.find("\n", start)
            words = tuple(self.text[start : end if end >= 0 else None].split())
            self._new_lines[start] = (
                self.is_new_gap(start, first + 1)
                or self._was_mid_line(start)
                or self._breaks_old_line(end)
                or (self._kept_lines is not None and words not in self._kept_lines)
            )
        return self._new_lines[start]

    def _breaks_old_line(self, offset: int) -> bool:
        """Whether this line ending is new, and stands where the old line went on."""
        old = self.old_offset(offset)
        return self.is_new(offset) and self.old_text[old : old + 1] not in "\r\n"

    def old_offset(self, offset: int) -> int:
        """Where a character came from. New text comes from the start of its splice."""
        index = self._splice_before(offset)
        if index < 0:
            return offset
        splice, past = self.splices[index], offset - self._ends[index]
        return splice.start if past < 0 else splice.end + past

    def wants_carriage_return(self, offset: int) -> bool:
        """Whether this line feed is new, and was put into a line that ends in CRLF."""
        if not (self.has_crlf and self.is_new(offset)):
            return False
        feeds = self._old_line_feeds
        feed = feeds[min(bisect_left(feeds, self.old_offset(offset)), len(feeds) - 1)]
        return self.old_text.endswith("\r", 0, feed)

    def _was_mid_line(self, line_start: int) -> bool:
        old = self.old_offset(line_start)
        return self.is_new(line_start - 1) and self.old_text[old - 1 : old] not in "\n\ufeff"

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(feed + 1 for feed in _line_feeds(self.text))]

    @cached_property
    def _old_line_feeds(self) -> list[int]:
        return _line_feeds(self.old_text)


def _line_feeds(text: str) -> list[int]:
    return [match.start() for match in re.finditer("\n", text)]
