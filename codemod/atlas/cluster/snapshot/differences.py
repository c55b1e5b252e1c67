"""How two snapshots differ, with their shards and regions paired by what they are."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ....terraform.dumps.values import ValuePath, members, same
from ..schema import READ_ONLY
from .model import REGIONS, SHARDS, TAGS, Snapshot


class Difference(Struct, frozen=True):
    """Of one value, or of the order or the length of a list of shards or regions."""

    path: ValuePath  # In the new snapshot.
    old_path: ValuePath
    old: Any
    new: Any
    order: tuple[int, ...] = ()  # If only the order differs: the old index of each new item.
    removed: tuple[int, ...] = ()  # The indexes of old items that the new list lacks.
    added: tuple[int, ...] = ()  # The indexes of new items that the old list lacks.
    is_displaced: bool = False  # It lies in a list whose items have changed places.

    @property
    def is_resized(self) -> bool:
        return bool(self.removed or self.added)

    @property
    def is_of_list(self) -> bool:
        return self.is_resized or bool(self.order)

    def __repr__(self) -> str:
        return f"Difference at {self.path}"  # The values may be secret.


class Comparison:
    """What only Atlas sets, such as an id, is never a difference."""

    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._is_ordered = new.is_ordered
        self._old_paths: dict[ValuePath, ValuePath] = {}
        self.differences = list(self._compare(Difference((), (), old.values, new.values)))

    def old_path(self, path: ValuePath) -> ValuePath:
        """Where the old snapshot has what the new one has at this path."""
        for length in range(len(path), 0, -1):
            if path[:length] in self._old_paths:
                return (*self._old_paths[path[:length]], *path[length:])
        return path

    def _compare(self, here: Difference) -> Iterator[Difference]:
        path, old, new = here.path, here.old, here.new
        if is_read_only(path) or same(old, new):
            return
        if isinstance(old, dict) and isinstance(new, dict):
            for name in {**old, **new}:
                inner = _inside(here, name, name, old.get(name), new.get(name))
                # In a map, an entry that is null is not the same as none.
                is_entry = len(path) == 1 and path[0] in TAGS and (name in old) != (name in new)
                yield from [inner] if is_entry else self._compare(inner)
        elif path[-1] in (SHARDS, REGIONS) and path[0] == SHARDS and members(old) and members(new):
            yield from self._compare_lists(here)
        else:
            yield here

    def _compare_lists(self, here: Difference) -> Iterator[Difference]:
        pairs = _pair(_SHARD_TESTS if here.path == (SHARDS,) else _REGION_TESTS, here.old, here.new)
        self._old_paths |= {(*here.path, new): (*here.old_path, old) for new, old in pairs.items()}
        removed = tuple(sorted(set(range(len(here.old))) - set(pairs.values())))
        added = tuple(index for index in range(len(here.new)) if index not in pairs)
        is_moved = self._is_ordered and any(new != old for new, old in pairs.items())
        if removed or added:
            yield replace(here, removed=removed, added=added)
        elif is_moved:
            yield replace(here, order=tuple(pairs.values()))
        here = replace(here, is_displaced=here.is_displaced or is_moved)
        for new, old in pairs.items():
            yield from self._compare(_inside(here, new, old, here.old[old], here.new[new]))


def is_read_only(path: ValuePath) -> bool:
    return bool(path) and path[0] not in TAGS and path[-1] in READ_ONLY


def _inside(
    outer: Difference, step: str | int, old_step: str | int, old: Any, new: Any
) -> Difference:
    paths = (*outer.path, step), (*outer.old_path, old_step)
    return Difference(*paths, old, new, is_displaced=outer.is_displaced)


def _pair(tests: Sequence[Callable[[Any], str]], old: list[Any], new: list[Any]) -> dict[int, int]:
    """The old index for each new index that has one. The first test that matches decides."""
    pairs: dict[int, int] = {}
    for test in tests:
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for index in sorted(set(range(len(old))) - set(pairs.values())):
            waiting[test(old[index])].append(index)
        for index, item in enumerate(new):
            if index not in pairs and (candidates := waiting[test(item)]):
                pairs[index] = candidates.popleft()
    # Old items that are alike can trade partners, and so are never out of order.
    twins: dict[str, deque[int]] = defaultdict(deque)
    for index in sorted(pairs.values()):
        twins[tests[0](old[index])].append(index)
    return {index: twins[tests[0](old[pairs[index]])].popleft() for index in sorted(pairs)}


def _named(*names: str) -> Callable[[Any], str]:
    return lambda item: repr([item.get(name) for name in names if isinstance(item, dict)])


def _places(shard: Any) -> str:
    regions = members(shard.get(REGIONS) if isinstance(shard, dict) else None)
    return repr(sorted(_REGION_TESTS[0](region) for _, region in regions))


# The last test of each matches anything, and so pairs what was renamed.
_REGION_TESTS = (_named("provider_name", "region_name"), _named("region_name"), _named())
_ZONE = _named("zone_name")
_SHARD_TESTS = (lambda shard: _ZONE(shard) + _places(shard), _ZONE, _places, _named())
