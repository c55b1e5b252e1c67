"""Where the text of a value is written."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from ....findings import Location

if TYPE_CHECKING:
    from .value import Value

Quoting = Literal["none", "heredoc", "quotes", "bare-yaml"]


class HostFile(Struct, frozen=True):
    path: str
    text: str

    def position(self, offset: int) -> tuple[int, int]:
        line_start = self.text.rfind("\n", 0, offset) + 1
        bom = line_start == 0 and offset > 0 and self.text.startswith("\ufeff")
        return self.text.count("\n", 0, offset) + 1, offset - line_start + 1 - bom


class Passage(Struct, frozen=True):
    file: HostFile
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def location(self) -> Location:
        start, end = self.file.position(self.start), self.file.position(self.end)
        return Location(Path(self.file.path), *start, *end)


class Snippet(Struct, frozen=True):
    """Part of a string. It differs from its passage if that is an escape or a dropped indent."""

    text: str
    passage: Passage | None = None
    quoting: Quoting = "none"
    indent: str = ""  # What `<<-` takes from each line.


class Insertion(Struct, frozen=True):
    """A `${...}` in a string."""

    value: "Value"
    passage: Passage
    quoting: Quoting
    indent: str


class Origin(Struct, frozen=True):
    literal: Passage | None = None  # Where the value is written out in full.
    parts: tuple[Snippet | Insertion, ...] = ()  # Of a string, even if some are unknown.
