"""How many shards and regions a cluster has, as far as that can be told."""

from collections.abc import Sequence

from msgspec import Struct

from ...terraform.blocks.members import Member, Nested, find_field
from ...terraform.config.refusal import Refusal
from .findings import TOO_MANY_PATHS
from .live import Live
from .shards import expand_shards

# Where a caller that was not scanned sets a count, ignore_changes is padded at least this far.
USUAL_SHARDS = 4
USUAL_REGIONS = 3
MOST_COVERED = 100  # Shards, and regions, that ignore_changes lists.

Region = frozenset[str]  # The names of the blocks in it.


class Span(Struct, frozen=True):
    least: int
    most: int
    is_limit: bool  # Otherwise `most` is only the most that the configuration shows.
    is_complete: bool  # No environment has more today.

    @property
    def is_exact(self) -> bool:
        return self.is_limit and self.least == self.most


def span_of(blocks: Sequence[Nested]) -> Span:
    """How many blocks these stand for in all."""
    least = most = 0
    is_limit = is_complete = True
    for block in blocks:
        low = high = 1
        for known in (loop.collection.known for loop in block.loops):
            low *= 0 if known.open else min(known.lengths, default=0)
            high *= max(known.lengths, default=1)
            is_limit &= not known.open
            is_complete &= known.is_complete
        least, most = least + low, most + high
    return Span(least, max(most, not is_limit), is_limit, is_complete)


def fixed_type(members: Sequence[Member]) -> str | None:
    cluster_type = find_field(members, "cluster_type")
    return cluster_type.term.known.string if cluster_type else None


class Topology:
    """`zones` are the replication specs as written for 1.x, with their `num_shards`."""

    def __init__(self, zones: Sequence[Nested], cluster_type: str | None, live: Live) -> None:
        self._zones, self._live = zones, live
        self._shards = expand_shards(zones, "dynamic")
        self._is_replica_set = cluster_type == "REPLICASET"
        self.padding: dict[str, int] = {}  # The bounds relied on, by what they count.

    def shards(self) -> list[list[Region]]:
        """The regions of each shard. Where positions are not fixed, each has all that it may."""
        span = span_of(self._shards)
        if span.most <= MOST_COVERED and all(span_of([zone]).is_exact for zone in self._shards):
            return [self._regions([z]) for z in self._shards for _ in range(span_of([z]).most)]
        return [self._regions(self._shards)] * self._shard_bound()

    def shards_of(self, position: int) -> tuple[range, bool]:
        """The shards that an old spec may have become, and whether others are among them."""
        layouts = {tuple(zone.shards for zone in each.zones) for each in self._live.clusters}
        counts = layouts.pop() if self._live.is_everywhere and len(layouts) == 1 else ()
        if len(counts) > max(position, 1):
            return range(sum(counts[:position]), sum(counts[: position + 1])), False
        if any(zone.loops for zone in self._zones[: position + 1]):
            return range(position, max(self._shard_bound(), position + 1)), len(counts) != 1
        if position >= len(self._zones):
            return range(0), False
        before, own = span_of(self._shards[:position]), span_of([self._shards[position]])
        start = max(before.least, position)
        is_last = position == len(self._zones) - 1
        covers_others = not before.is_exact or not (own.is_exact or is_last)
        if before.is_limit and own.is_limit and before.most + own.most <= MOST_COVERED:
            return range(start, before.most + own.most), covers_others
        return range(start, max(self._shard_bound(), start + 1)), covers_others

    def _shard_bound(self) -> int:
        if self._is_replica_set:
            return 1
        fixed = sum(each.most for zone in self._shards if (each := span_of([zone])).is_exact)
        running = [len(cluster.shards) for cluster in self._live.clusters]
        return self._bound("shards", [span_of(self._shards)], running, fixed + USUAL_SHARDS)

    def _regions(self, zones: Sequence[Nested]) -> list[Region]:
        lists = [zone.blocks("region_configs") for zone in zones]
        if len(lists) == 1 and not any(region.loops for region in lists[0]):
            return [_blocks_in([region]) for region in lists[0]]
        running = [len(zone.regions) for each in self._live.clusters for zone in each.zones]
        most = self._bound("regions", list(map(span_of, lists)), running, USUAL_REGIONS)
        return [_blocks_in([region for regions in lists for region in regions])] * most

    def _bound(self, what: str, spans: list[Span], running: list[int], usual: int) -> int:
        seen = max(span.most for span in spans)
        is_limit = all(span.is_limit for span in spans)
        seen = seen if is_limit else max([seen, *running])
        is_shown = all(span.is_complete for span in spans)
        if seen > MOST_COVERED:
            message = f"ignore_changes would have to list {seen} {what}, of at most {MOST_COVERED}"
            raise Refusal(TOO_MANY_PATHS.at(self._zones[0].origin.location, message))
        if is_shown or (self._live.is_everywhere and any(running)):
            return seen
        self.padding[what] = max(seen, usual)
        return self.padding[what]


def _blocks_in(regions: Sequence[Nested]) -> Region:
    return frozenset(m.name for region in regions for m in region.members if isinstance(m, Nested))
