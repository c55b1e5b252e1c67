"""How many shards and regions a cluster has, as far as that can be told."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...terraform.blocks.members import Member, Nested, find_field
from .live import LiveCluster
from .shards import expand_shards

# Where a count is not fixed, ignore_changes is padded at least this far.
USUAL_SHARDS = 4
USUAL_REGIONS = 3

Region = frozenset[str]  # The names of the blocks in it.


@dataclass(frozen=True)
class Span:
    least: int
    most: int
    is_limit: bool  # Otherwise `most` is only the most that the configuration shows.

    @property
    def is_exact(self) -> bool:
        return self.is_limit and self.least == self.most


def span_of(blocks: Sequence[Nested]) -> Span:
    """How many blocks these stand for in all."""
    least = most = 0
    is_limit = True
    for block in blocks:
        low = high = 1
        for known in (loop.collection.known for loop in block.loops):
            low *= 0 if known.open else min(known.lengths, default=0)
            high *= max(max(known.lengths, default=1), int(known.open))
            is_limit &= not known.open
        least, most = least + low, most + high
    return Span(least, most, is_limit)


def fixed_type(members: Sequence[Member]) -> str | None:
    cluster_type = find_field(members, "cluster_type")
    return cluster_type.term.known.string if cluster_type else None


class Topology:
    """`zones` are the replication specs as written for 1.x, with their `num_shards`."""

    def __init__(
        self, zones: Sequence[Nested], cluster_type: str | None, live: Sequence[LiveCluster]
    ) -> None:
        self._zones, self._live = zones, [cluster for cluster in live if cluster.shards]
        self._shards = expand_shards(zones, "dynamic")
        self._is_replica_set = cluster_type == "REPLICASET"
        self.padding: dict[str, int] = {}  # The bounds relied on, by what they count.

    def shards(self) -> list[list[Region]]:
        """The regions of each shard. Where positions are not fixed, each has all that it may."""
        if all(span_of([zone]).is_exact for zone in self._shards):
            return [self._regions([z]) for z in self._shards for _ in range(span_of([z]).most)]
        return [self._regions(self._shards)] * self._shard_bound()

    def shards_of(self, position: int) -> tuple[range, bool]:
        """The shards that an old spec may have become, and whether others are among them."""
        if len(self._live) == 1 and position < len(counts := self._live[0].shards):
            return range(sum(counts[:position]), sum(counts[: position + 1])), False
        if any(zone.loops for zone in self._zones[: position + 1]):
            return range(position, max(self._shard_bound(), position + 1)), True
        if position >= len(self._zones):
            return range(0), False
        before, own = span_of(self._shards[:position]), span_of([self._shards[position]])
        start = max(before.least, position)
        is_last = position == len(self._zones) - 1
        is_shared = not before.is_exact or not (own.is_exact or is_last)
        if before.is_limit and own.is_limit:
            return range(start, before.most + own.most), is_shared
        return range(start, max(self._shard_bound(), start + 1)), is_shared

    def _shard_bound(self) -> int:
        span = span_of(self._shards)
        if self._is_replica_set:
            return 1
        if self._live:
            return max(sum(cluster.shards) for cluster in self._live)
        fixed = sum(each.most for zone in self._shards if (each := span_of([zone])).is_exact)
        return (
            span.most if span.is_limit else self._padded("shards", span.most, fixed + USUAL_SHARDS)
        )

    def _regions(self, zones: Sequence[Nested]) -> list[Region]:
        lists = [zone.blocks("region_configs") for zone in zones]
        if len(lists) == 1 and not any(region.loops for region in lists[0]):
            return [_blocks_in([region]) for region in lists[0]]
        spans = [span_of(regions) for regions in lists]
        most = max(span.most for span in spans)
        if not all(span.is_limit for span in spans):
            known = [cluster.most_regions for cluster in self._live]
            most = max(known) if known else self._padded("regions", most, USUAL_REGIONS)
        return [_blocks_in([region for regions in lists for region in regions])] * most

    def _padded(self, what: str, seen: int, usual: int) -> int:
        self.padding[what] = min(max(seen, usual), 100)
        return self.padding[what]


def _blocks_in(regions: Sequence[Nested]) -> Region:
    return frozenset(m.name for region in regions for m in region.members if isinstance(m, Nested))
