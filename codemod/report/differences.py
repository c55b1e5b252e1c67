"""Which lines differ between two texts, in close to linear time.

difflib alone is quadratic or worse on Terraform, where most lines repeat. So a long stretch is
first cut at lines that pair up by count, as patience diff does, and difflib gets the pieces.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import NamedTuple

_SMALL_STRETCH = 200 * 200
_MOST_CUTS = 8  # A stretch that is still long after so many rounds is replaced whole.

Pair = tuple[int, int]


class LineDifference(NamedTuple):
    """Indexes of old lines, and of the new lines that replace them."""

    old: range
    new: range


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Only a line feed ends one, as in git and HCL."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def differences(old: list[str], new: list[str]) -> list[LineDifference]:
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    inner = _matches(old[head:old_end], new[head:new_end], _MOST_CUTS)
    pairs = [*((i, i) for i in range(head)), *((head + i, head + j) for i, j in inner)]
    return list(_between(pairs, old_end, new_end))


def _shared_length(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _between(pairs: list[Pair], old_length: int, new_length: int) -> Iterator[LineDifference]:
    old_start = new_start = 0
    for old_end, new_end in [*pairs, (old_length, new_length)]:
        if old_start < old_end or new_start < new_end:
            yield LineDifference(range(old_start, old_end), range(new_start, new_end))
        old_start, new_start = old_end + 1, new_end + 1


def _matches(old: list[str], new: list[str], cuts: int) -> list[Pair]:
    if len(old) * len(new) <= _SMALL_STRETCH:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return [(block.a + i, block.b + i) for block in blocks for i in range(block.size)]
    anchors = _longest_rising(_likely_pairs(old, new)) if cuts else []
    if not anchors:
        return []
    pairs = list(anchors)
    for gone, come in _between(anchors, len(old), len(new)):
        inner = _matches(old[gone.start : gone.stop], new[come.start : come.stop], cuts - 1)
        pairs += [(gone.start + i, come.start + j) for i, j in inner]
    return sorted(pairs)


def _likely_pairs(old: list[str], new: list[str]) -> list[Pair]:
    """Pair each line's occurrences in order, trusting those that are as many on both sides."""
    old_places, new_places = _places(old), _places(new)
    shared = [
        (places, new_places[line]) for line, places in old_places.items() if line in new_places
    ]
    balanced = [(left, right) for left, right in shared if len(left) == len(right)]
    return sorted(
        pair for left, right in balanced or shared for pair in zip(left, right, strict=False)
    )


def _places(lines: list[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for index, line in enumerate(lines):
        places.setdefault(line, []).append(index)
    return places


def _longest_rising(pairs: list[Pair]) -> list[Pair]:
    """The most pairs that do not cross each other."""
    ends: list[Pair] = []  # For each length, the lowest pair that ends a run so long.
    previous: dict[Pair, Pair | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = []
    link = ends[-1] if ends else None
    while link:
        run.append(link)
        link = previous[link]
    return run[::-1]
