"""A snapshot in a few words, for the reviewer's table."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from itertools import groupby
from typing import Any

from ....result import ClusterOutline
from ....terraform.dumps.values import ValuePath, value_at
from ..schema import SPECS
from .model import REGIONS, SHARDS, Region, Snapshot

Mask = Callable[[ValuePath, Any], Any]


class _Seen(dict[ValuePath, Any]):
    """The value at each path, or whatever stands for a part that encloses it and cannot be seen."""

    def __init__(self, cluster: Snapshot, mask: Mask) -> None:
        self[()], self._mask = cluster.values, mask

    def __missing__(self, path: ValuePath) -> Any:
        value = self[path[:-1]]
        if isinstance(value, (dict, list)):
            held = value_at(value, path[-1:])
            value = held if held is None else self._mask(path, held)
        self[path] = value
        return value


def outline(cluster: Snapshot, mask: Mask = lambda _, value: value) -> ClusterOutline:
    """`mask` gives each value back, or something to show in place of a secret."""
    seen = _Seen(cluster, mask)

    def nodes(regions: Sequence[tuple[ValuePath, Region]], spec: str) -> str:
        counts = [seen[*at, spec, "node_count"] for at, region in regions]
        known = sum(count for count in counts if isinstance(count, (int, Decimal)))
        others = (count for count in counts if not isinstance(count, (int, Decimal)))
        total = _distinct([known or None, *others], " + ")
        return total and f"{total} {spec.removesuffix('_specs').replace('_', '-')}"

    if not isinstance(whole := seen[(SHARDS,)], list | None):
        return ClusterOutline(*[_word(whole)] * 5)
    shards = [
        [((SHARDS, index, REGIONS, at), each) for at, each in enumerate(s.regions or [Region({})])]
        for index, s in enumerate(cluster.shards)
    ]
    regions = [region for shard in shards for region in shard]
    names = (_word(seen[SHARDS, index, "zone_name"]) for index in range(len(shards)))
    zones = [(name, len(list(run))) for name, run in groupby(names)]
    counts = _distinct(seen[SHARDS, index, "num_shards"] for index in range(len(shards)))
    sizes = [
        seen[*at, spec, "instance_size"]
        for at, region in regions
        for spec in SPECS
        if not isinstance(region.values.get(spec), dict) or not region.nodes(spec).is_idle
    ]
    return ClusterOutline(
        zones=_distinct(
            f"{name} ({n})" if name and n > 1 and zones[1:] else name for name, n in zones
        ),
        shards=counts or _word(len(shards) or None),
        regions=_distinct(seen[*at, "region_name"] for at, _ in regions),
        nodes=_distinct(
            (" + ".join(filter(None, (nodes(shard, spec) for spec in SPECS))) for shard in shards),
            " / ",
        ),
        size=_distinct(sizes) or _distinct(r.provider for _, r in regions if r.is_shared_tier),
    )


def _word(value: Any) -> str:
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return "" if value is None else str(value.value if isinstance(value, Enum) else value)


def _distinct(values: Iterable[Any], separator: str = ", ") -> str:
    return separator.join(dict.fromkeys(filter(None, map(_word, values))))
