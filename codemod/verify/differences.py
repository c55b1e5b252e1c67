"""How a planned cluster differs from the live one, with shards and regions paired by meaning."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..atlas.cluster.schema import SPECS
from ..terraform.dumps.plan import ResourceChange
from ..terraform.dumps.values import Pending, ValuePath, same, value_at
from .clusters import NAMED_BY, SHARDS, TAGS, has_blocks, has_no_nodes, is_read_only, is_set
from .pairing import pair
from .regrouping import is_grouped, is_left_to_atlas, is_regrouping, ungrouped

_ALWAYS_CONFIGURED = ("priority", "provider_name", "region_name")


@dataclass(frozen=True, repr=False)
class Difference:
    path: ValuePath  # Indexes are those of the planned value, and so of the configuration.
    live_path: ValuePath
    live: Any
    planned: Any


@dataclass(frozen=True, repr=False)
class Reordered(Difference):
    order: tuple[int, ...]  # Where Atlas has each planned item.


@dataclass(frozen=True, repr=False)
class Resized(Difference):
    missing: tuple[int, ...]  # Live items that the plan lacks.
    extra: tuple[int, ...]  # Planned items that are not live.


class Comparison:
    """The differences of one cluster that a configuration can cause or cure."""

    def __init__(self, change: ResourceChange) -> None:
        self.change = change
        self.is_regrouping = is_regrouping(change)
        self.live = ungrouped(change.before) if self.is_regrouping else change.before
        self._has_blocks = has_blocks(change)
        self._live_paths: dict[ValuePath, ValuePath] = {}
        # Unknown values that are harmless only if the source leaves them to the provider.
        self.left_open: list[Difference] = []
        self.differences = list(self._compare((), (), shifted=False))

    def live_path(self, path: ValuePath) -> ValuePath:
        """Where the live cluster has what the plan has at this path."""
        for length in range(len(path), 0, -1):
            if path[:length] in self._live_paths:
                return (*self._live_paths[path[:length]], *path[length:])
        return path

    def _compare(
        self, path: ValuePath, live_path: ValuePath, shifted: bool
    ) -> Iterator[Difference]:
        live, planned = value_at(self.live, live_path), value_at(self.change.after, path)
        if same(live, planned) or is_read_only(path) or self._are_alike(path, live, planned):
            return
        here = Difference(path, live_path, live, planned)
        if isinstance(live, dict) and isinstance(planned, dict):
            for name in {**live, **planned}:
                inner = (*path, name), (*live_path, name)
                if path and path[-1] in TAGS and (name in live) != (name in planned):
                    yield Difference(*inner, live.get(name), planned.get(name))
                else:
                    yield from self._compare(*inner, shifted)
        elif isinstance(live, list) and isinstance(planned, list) and live and planned:
            yield from self._compare_lists(here, shifted)
        elif self._is_left_to_atlas(here):
            self.left_open += [here] if planned is Pending.UNKNOWN else []
        elif not (shifted and self._is_inherited(here)):
            yield here

    def _compare_lists(self, lists: Difference, shifted: bool) -> Iterator[Difference]:
        path, live_path, live, planned = lists.path, lists.live_path, lists.live, lists.planned
        name = str(path[-1])
        if name not in NAMED_BY:
            if len(live) == len(planned) == 1 and isinstance(live[0], dict):
                yield from self._compare((*path, 0), (*live_path, 0), shifted)
            else:
                yield lists
            return
        pairs = pair(name, live, planned)
        self._live_paths |= {(*path, new): (*live_path, old) for new, old in pairs.items()}
        missing = tuple(sorted(set(range(len(live))) - set(pairs.values())))
        extra = tuple(index for index in range(len(planned)) if index not in pairs)
        moved = not is_set(self.change, name) and any(new != old for new, old in pairs.items())
        if missing or extra:
            yield Resized(path, live_path, live, planned, missing, extra)
            if name == SHARDS and is_grouped(planned):
                return  # A group is not to be compared with a single shard.
        elif moved:
            yield Reordered(path, live_path, live, planned, tuple(pairs.values()))
        for new, old in pairs.items():
            yield from self._compare((*path, new), (*live_path, old), shifted or moved)

    def _are_alike(self, path: ValuePath, live: Any, planned: Any) -> bool:
        if not self._has_blocks or planned is Pending.UNKNOWN:
            return False
        if path and path[-1] in SPECS and self.is_regrouping:
            return not (live and planned) and has_no_nodes(live or planned)
        return not live and not planned

    def _is_inherited(self, difference: Difference) -> bool:
        """An omitted or ignored value is planned as whatever stood at its index.

        That follows from a wrong order, which is reported, and goes away with it.
        """
        standing = value_at(self.change.before, difference.path)
        return difference.path[-1] not in _ALWAYS_CONFIGURED and same(standing, difference.planned)

    def _is_left_to_atlas(self, difference: Difference) -> bool:
        region = value_at(self.live, difference.live_path[:4])
        return self.is_regrouping and is_left_to_atlas(
            self.change, difference.path, difference.live, region
        )
