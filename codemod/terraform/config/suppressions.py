"""`# tf-migrate-ignore: reason`, which speaks for its own line or for the next line of code."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...findings import Location
from .module import SourceFile

_MARKER = r"(?:#|//|/\*)\s*tf-migrate-ignore\s*(?::|$|\*/)"
_NEXT_LINE = r".*\n[ \t]*"


class Suppressions:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self._lines: set[tuple[Path, int]] = set()
        for file in files:
            if "tf-migrate-ignore" in file.document.text:
                places = (file.locate_span(offset, offset) for offset in _covered(file))
                self._lines.update((place.path, place.line) for place in places)

    def cover(self, location: Location) -> bool:
        return (location.path, location.line) in self._lines


def _covered(file: SourceFile) -> Iterable[int]:
    """An offset in each line that a marker speaks for."""
    document = file.document
    text, comments = document.text, document.comments
    for position, comment in enumerate(comments):
        if not re.match(_MARKER, comment.text):
            continue
        yield comment.start
        if text[text.rfind("\n", 0, comment.start) + 1 : comment.start].strip("\ufeff \t"):
            continue
        end = comment.end
        for later in comments[position + 1 :]:
            if text[end : later.start].strip():
                break
            end = later.end
        if code := re.compile(_NEXT_LINE).match(text, end):
            yield code.end()
