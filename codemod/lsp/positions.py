"""Places and edits in a text, counted as the editor counts them."""

import re
from bisect import bisect_right
from itertools import accumulate

from lsprotocol.types import Position, Range, TextEdit
from pygls.workspace import PositionCodec

from ..findings import Location
from ..report.differences import differences, split_lines


class EditorText:
    """HCL ends a line at a line feed and counts code points. The protocol also ends one at a
    lone carriage return, and counts the units that the editor chose, usually UTF-16."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._text = text
        self._codec = codec
        self._lines = split_lines(text)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self._editor_starts = self._starts if text.endswith("\n") else self._starts[:-1] or [0]
        if "\r" in text:
            self._editor_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

    def first_line_of(self, location: Location) -> Range:
        """Underlining a whole resource would bury its code."""
        index = min(max(location.line - 1, 0), len(self._lines))
        line = self._lines[index].rstrip("\r\n") if index < len(self._lines) else ""
        start = self._starts[index] + line.startswith("\ufeff")
        end = self._starts[index] + len(line)
        if location.end_column and location.end_line == location.line:
            end = min(end, start + location.end_column - 1)
        return self._range(min(start + max(location.column - 1, 0), end), end)

    def edits_to(self, after: str) -> list[TextEdit]:
        if re.search(r"\r(?!\n)", self._text):
            # Not every editor counts that as a line's end, but all agree on the whole text.
            return [TextEdit(self._range(0, len(self._text)), after)]
        new = split_lines(after)
        edits = []
        for gone, come in differences(self._lines, new):
            # Neovim adds a blank line to text that starts past the last line, so start on it.
            back = int(0 < gone.start == len(self._lines))
            replaced = self._range(self._starts[gone.start - back], self._starts[gone.stop])
            edits.append(TextEdit(replaced, "".join(new[come.start - back : come.stop])))
        return edits

    def _range(self, start: int, end: int) -> Range:
        return Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> Position:
        line = bisect_right(self._editor_starts, offset) - 1
        lead = self._text[self._editor_starts[line] : offset]
        return Position(line, self._codec.client_num_units(lead))
