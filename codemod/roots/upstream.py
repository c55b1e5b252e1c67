"""Which roots come before which. No root keeps a set of all those, as a chain may be long."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Links = Mapping[Path, set[Path]]  # For each root, those that it reads or is applied after.


def upstream_of(folders: Iterable[Path], links: Links, last: Container[Path] = ()) -> set[Path]:
    """All that their links lead to. The walk goes no further than a folder in `last`."""
    reached: set[Path] = set()
    pending = list(folders)
    while pending:
        new = links.get(pending.pop(), set()) - reached
        reached |= new
        pending += (each for each in new if each not in last)
    return reached


class Upstreams:
    """Of every root at once, with the root itself. Each is a number, with one bit for a folder."""

    def __init__(self, links: Links, producers: Container[Path]) -> None:
        self._folders = list(set(links).union(*links.values()))
        with suppress(CycleError):  # Any order is right, and this one is quick.
            others = {folder: before - {folder} for folder, before in links.items()}
            self._folders = list(TopologicalSorter(others).static_order())
        bits = {folder: 1 << number for number, folder in enumerate(self._folders)}
        self._producers = sum(bit for folder, bit in bits.items() if folder in producers)
        self._found: dict[Path, int] = {}
        for folder in self._folders:
            found = bits[folder]
            for each in upstream_of([folder], links, last=self._found):
                found |= self._found.get(each, bits[each])
            self._found[folder] = found

    def count(self, folder: Path) -> int:
        return self._found[folder].bit_count()

    def producers(self, folder: Path) -> Iterator[Path]:
        left = self._found[folder] & self._producers
        while left:
            number = left.bit_length() - 1
            left ^= 1 << number
            yield self._folders[number]
