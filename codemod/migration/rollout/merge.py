"""Merges two edited versions of a text, of whose common ancestor only checksums are kept."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct


class Conflict(Struct, frozen=True):
    """The lines, from 1, at which each side has its own edit."""

    ours: int
    theirs: int


class _Edit(NamedTuple):
    start: int  # With `end`, the lines of the ancestor that it replaces.
    end: int
    sums: tuple[str, ...]
    lines: list[str]
    line: int  # Where it stands in its own side.


def checksums(text: str) -> list[str]:
    """One for each line, without its ending, since git may check a file out with others."""
    lines = (line.rstrip("\r\n").encode(errors="surrogateescape") for line in _lines(text))
    return [f"{crc32(line):08x}" for line in lines]


def merge(ancestor: list[str], ours: str, theirs: str) -> str | Conflict:
    if checksums(theirs) in (ancestor, checksums(ours)):
        return ours
    if checksums(ours) == ancestor:
        return theirs
    own, lines = _edits(ancestor, ours), _lines(ours)
    for edit in reversed(_edits(ancestor, theirs)):
        if rival := next((each for each in own if _collide(each, edit)), None):
            if rival[:3] != edit[:3]:
                return Conflict(rival.line, edit.line)
            continue
        above = (each for each in own if each.end <= edit.start)
        shift = sum(len(each.lines) - (each.end - each.start) for each in above)
        lines[edit.start + shift : edit.end + shift] = edit.lines
    ending = "\r\n" if "\r\n" in ours else "\n"
    ended = (line if line.endswith("\n") else line + ending for line in lines[:-1])
    return "".join([*ended, *lines[-1:]])


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _edits(ancestor: list[str], text: str) -> list[_Edit]:
    sums, lines = checksums(text), _lines(text)
    steps = SequenceMatcher(None, ancestor, sums, autojunk=False).get_opcodes()
    return [
        _Edit(start, end, tuple(sums[first:last]), lines[first:last], first + 1)
        for tag, start, end, first, last in steps
        if tag != "equal"
    ]


def _collide(first: _Edit, second: _Edit) -> bool:
    """As in git, also edits that only touch: their order may matter."""
    return first.start <= second.end and second.start <= first.end
