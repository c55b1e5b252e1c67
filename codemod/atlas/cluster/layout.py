"""What is known of an advanced cluster's replication_specs, whichever syntax they are in."""

from collections.abc import Sequence
from functools import cached_property

from ...terraform.blocks.members import Field, Member, Nested, find_blocks, find_term
from ...terraform.values.known import Contents, Known, either, holding
from .shards import expand_shards
from .topology import fixed_type, span_of

_LISTS = ("region_configs", "regions_config")
_SCALING_SWITCHES = ("compute_enabled", "disk_gb_enabled")


class Layout:
    def __init__(self, members: Sequence[Member]) -> None:
        """`members` are those of the resource."""
        written = find_term(members, "replication_specs")
        blocks = expand_shards(find_blocks(members, "replication_specs"), "dynamic")
        self.specs = written.known if written else _listed(blocks)
        self.is_replica_set = fixed_type(members) == "REPLICASET"

    @property
    def most_shards(self) -> int:
        return 1 if self.is_replica_set else max(self.specs.lengths, default=1)

    @property
    def most_regions(self) -> int:
        return max(self._region_lists.lengths, default=1)

    @property
    def is_counted(self) -> bool:
        """Whether no environment has more shards or regions than are seen."""
        lists = [self._region_lists, *([] if self.is_replica_set else [self.specs])]
        return all(each.lengths and each.is_complete for each in lists)

    @cached_property
    def regions(self) -> list[Known]:
        """Each way in which a region is written."""
        return self._region_lists.each().alternatives

    def all_scale(self, block: str, *, surely: bool = False) -> bool:
        """Whether every region has this kind of auto-scaling switched on, or may have."""

        def scales(region: Known) -> bool:
            scaling = region.member(block)
            switches = [scaling.members[s].truth for s in _SCALING_SWITCHES if s in scaling.members]
            if surely:
                return True in switches and not scaling.may_be_null
            return block in region.members and any(each is not False for each in switches)

        return all(map(scales, self.regions))

    def has_fixed_and_scaling_sizes(self) -> bool:
        """Whether some regions may scale their size, while the author sets that of others."""
        scalings = (region.member("auto_scaling").members for region in self.regions)
        switches = (scaling.get("compute_enabled") for scaling in scalings)
        return len({bool(switch and switch.truth is not False) for switch in switches}) > 1

    def may_have_nodes(self, spec: str) -> bool:
        specs = (region.members[spec] for region in self.regions if spec in region.members)
        counts = (each.members["node_count"] for each in specs if "node_count" in each.members)
        return any(any(count.numbers) or not count.is_complete for count in counts)

    @cached_property
    def _region_lists(self) -> Known:
        shard = self.specs.each()
        return shard.member(next((name for name in _LISTS if name in shard.members), _LISTS[0]))


def _listed(blocks: Sequence[Nested]) -> Known:
    span = span_of(blocks)
    return Known(
        lengths=frozenset([span.most]),
        open=not span.is_limit,
        kind="tuple",
        members=holding(either(map(_object, blocks))) if blocks else Contents(),
        all_shown=span.is_complete,
    )


def _object(block: Nested) -> Known:
    def member(name: str) -> Known | None:
        if term := block.term(name):
            return term.known
        blocks = block.blocks(name)
        if not blocks:
            return None
        return _listed(blocks) if name in _LISTS else either(map(_object, blocks))

    names = [m.name for m in block.members if isinstance(m, Nested)]
    names += [m.name for m in block.members if isinstance(m, Field) and not m.term.is_null]
    return Known(kind="object", members=Contents(names, member))
