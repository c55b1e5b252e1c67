"""A value that was worked out exactly, or in part, and where its text is written."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..findings import Location

Quoting = Literal["none", "heredoc", "quotes", "bare-yaml"]
WILDCARD = "\0"  # In a pattern, any text.


class HostFile(NamedTuple):
    path: str
    text: str

    def position(self, offset: int) -> tuple[int, int]:
        line_start = self.text.rfind("\n", 0, offset) + 1
        bom = line_start == 0 and offset > 0 and self.text.startswith("\ufeff")
        return self.text.count("\n", 0, offset) + 1, offset - line_start + 1 - bom


class Passage(NamedTuple):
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


class Snippet(NamedTuple):
    """Part of a string. It differs from its passage if that is an escape or a dropped indent."""

    text: str
    passage: Passage | None = None
    quoting: Quoting = "none"
    indent: str = ""  # What `<<-` takes from each line.


class Insertion(NamedTuple):
    """A `${...}` in a string."""

    value: "Resolved"
    passage: Passage
    quoting: Quoting
    indent: str


class Unsettled(Enum):
    UNKNOWN = "unknown"


class NotResolved(Exception):
    """Only a real run could tell."""


class Missing(Exception):
    """Terragrunt would surely fail here too, which `try` and `can` take as an answer."""


@dataclass(frozen=True, slots=True, eq=False)
class Resolved:
    data: "None | bool | Decimal | str | list[Resolved] | Mapping[str, Resolved] | Unsettled"
    literal: Passage | None = None  # Where it is written out in full.
    parts: tuple[Snippet | Insertion, ...] = ()  # Of a string, even if some are unknown.
    is_partial: bool = False  # A map that may have other keys.
    is_set: bool = False

    @property
    def is_known(self) -> bool:
        return self.data is not Unsettled.UNKNOWN

    @property
    def string(self) -> str | None:
        """As it reads inside a template."""
        if isinstance(self.data, bool):
            return str(self.data).lower()
        if isinstance(self.data, Decimal):
            return f"{self.data.normalize():f}"
        return self.data if isinstance(self.data, str) else None

    @property
    def members(self) -> Mapping[str, "Resolved"]:
        return self.data if isinstance(self.data, Mapping) else {}

    @property
    def items(self) -> list["Resolved"]:
        return self.data if isinstance(self.data, list) else []

    def get(self, name: str) -> "Resolved":
        """Null if the member is surely absent."""
        if name in self.members:
            return self.members[name]
        return UNKNOWN if self.is_partial or not self.is_known else NULL

    @property
    def pattern(self) -> str:
        """The string, with a wildcard for each part that is unknown."""
        if self.string is not None or not self.parts:
            return WILDCARD if self.string is None else self.string
        texts = (p.text if isinstance(p, Snippet) else p.value.pattern for p in self.parts)
        return "".join(texts)

    def plain(self) -> Any:
        """In Python's own types. Raises NotResolved unless all of it is known."""
        if not self.is_known or self.is_partial:
            raise NotResolved
        if isinstance(self.data, Mapping):
            return {name: member.plain() for name, member in self.data.items()}
        return [item.plain() for item in self.data] if isinstance(self.data, list) else self.data


UNKNOWN = Resolved(Unsettled.UNKNOWN)
NULL = Resolved(None)


def from_plain(data: Any) -> Resolved:
    if isinstance(data, Resolved):
        return data
    if isinstance(data, dict):
        return Resolved({name: from_plain(member) for name, member in data.items()})
    if isinstance(data, list | tuple):
        return Resolved([from_plain(item) for item in data])
    return Resolved(Decimal(data) if type(data) is int else data)


class LazyMembers(Mapping[str, Resolved]):
    """Each is worked out when it is first read. One that needs itself is unknown."""

    def __init__(self, recipes: Mapping[str, Callable[[], Resolved]]) -> None:
        self._recipes = recipes
        self._values: dict[str, Resolved] = {}

    def __getitem__(self, name: str) -> Resolved:
        if name not in self._values:
            recipe = self._recipes[name]
            self._values[name] = UNKNOWN
            self._values[name] = recipe()
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._recipes

    def __iter__(self) -> Iterator[str]:
        return iter(self._recipes)

    def __len__(self) -> int:
        return len(self._recipes)


def merged(*maps: Resolved, deep: bool = False) -> Resolved:
    """Later members win. A deep merge also merges their maps, and joins their lists."""
    members: dict[str, Resolved] = {}
    is_partial = False
    for each in maps:
        if each.is_partial or not each.is_known:
            members, is_partial = dict.fromkeys(members, UNKNOWN), True
        for name, member in each.members.items():
            members[name] = _deeply(members[name], member) if deep and name in members else member
    return Resolved(members, is_partial=is_partial)


def _deeply(old: Resolved, new: Resolved) -> Resolved:
    if isinstance(new.data, Mapping):
        return merged(old, new, deep=True)
    if isinstance(new.data, list):
        return Resolved(old.items + new.data) if old.is_known else UNKNOWN
    return new
