"""One instance of a cluster's block in one plan."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct

from ...atlas.cluster.schema import ADVANCED, LEGACY, SPECS
from ...atlas.cluster.snapshot.differences import Comparison, Difference
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS, TAGS, Nodes, Snapshot
from ...atlas.cluster.snapshot.read import read_snapshot
from ...terraform.blocks.ignore_changes import ignored_paths
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.dumps.plan import ResourceChange
from ...terraform.dumps.values import Pending, ValuePath, same, value_at
from ...terraform.sources.configuration import Instance
from ...terraform.sources.finder import Finder, Source
from ...unprinted import Unprinted
from ..secrets import Secrets
from .regrouping import is_left_to_atlas

DEFAULT_ZONE = "ZoneName managed by Terraform"  # What the provider sends for an omitted name.
FIRST_ZONE = "Zone 1"  # What Atlas calls the zone of a cluster that was made without one.
# The attribute that tells the items of a list apart.
LABELS = {
    SHARDS: "zone_name",
    **dict.fromkeys((REGIONS, "regions_config"), "region_name"),
    **dict.fromkeys(TAGS, "key"),
}
_ALWAYS_CONFIGURED = ("priority", "provider_name", "region_name")


class PlannedCluster(Unprinted, Struct, frozen=True, eq=False, dict=True):
    """Paths are those of a snapshot. In a difference, the old value is Atlas's."""

    change: ResourceChange
    instance: Instance | None  # None if its source is not at hand.
    secrets: Secrets
    drift: ResourceChange | None  # What the refresh changed in the state.
    former_type: str | None  # The type that this plan moves or imports it from.
    root_label: str  # Of its plan, if there are several.
    is_adopted: bool

    @property
    def name(self) -> str:
        address = self.change.address
        return f"{address} in {self.root_label}" if self.root_label else address

    @cached_property
    def live(self) -> Snapshot:
        return self._snapshot(self.change.before)

    @cached_property
    def planned(self) -> Snapshot:
        return self._snapshot(self.change.after)

    @cached_property
    def recorded(self) -> Snapshot:
        """As the state had it before the refresh."""
        return self._snapshot(self.drift.before) if self.drift else self.live

    @property
    def has_blocks(self) -> bool:
        return self.live.has_blocks or self.planned.has_blocks

    @cached_property
    def is_regrouping(self) -> bool:
        """Whether provider 1.x gets one block for each shard, where the state has `num_shards`."""
        return self.change.type == ADVANCED and self.live.is_grouped and not self.planned.is_grouped

    @cached_property
    def is_migrating(self) -> bool:
        """Whether this is its first plan since the rewrite."""
        # Provider 2.x empties a state of 1.x, and leaves it to the refresh to fill it again.
        is_upgraded = bool(self.live.regions and not self.recorded.regions)
        return bool(self.former_type or self.change.importing or is_upgraded or self.is_regrouping)

    @property
    def is_migrated(self) -> bool:
        return self.change.type == ADVANCED and not (self.is_migrating or self.live.is_grouped)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.live, self.planned)

    @cached_property
    def differences(self) -> dict[ValuePath, Difference]:
        """Those that a configuration can cause or cure. Some may be left open by the provider."""
        found: dict[ValuePath, Difference] = {}
        for each in self.comparison.differences:
            if each.is_of_list or not (self._are_alike(each) or self._is_inherited(each)):
                # The old resource has one size, which a snapshot has for all nodes.
                found.setdefault(self.planned.own_path(each.path), each)
        if self.is_migrated and self.planned.is_grouped:
            lists = self.live.values.get(SHARDS), self.planned.values.get(SHARDS)
            found.setdefault((SHARDS,), Difference((SHARDS,), (SHARDS,), *lists))
        return {each.path: each for each in found.values()}

    def has_drifted(self, difference: Difference) -> bool:
        """Whether the refresh found another value than the last apply had left."""
        return not same(value_at(self.recorded.values, difference.old_path), difference.old)

    def is_left_to_atlas(self, difference: Difference) -> bool:
        return self.is_regrouping and is_left_to_atlas(self.live, self.planned, difference)

    def live_value(self, path: ValuePath) -> Any:
        """What Atlas has in place of the planned value at this path."""
        return value_at(self.live.values, self.comparison.old_path(path))

    @cached_property
    def live_shard_by_shard(self) -> Any:
        """As readers will see it: in the resource's own form, with one entry for each shard."""
        own = (self.live.own_path((SHARDS, index)) for index in range(len(self.live.shards)))
        return {**self.change.before, SHARDS: [value_at(self.change.before, at) for at in own]}

    def as_printed(self, difference: Difference) -> tuple[ValuePath, Any, Any]:
        """The path, the live and the planned value, in the resource's own form."""
        live = value_at(self.change.before, self.live.own_path(difference.old_path))
        path = self.planned.own_path(difference.path)
        return path, live, value_at(self.change.after, path)

    def is_secret(self, difference: Difference) -> bool:
        path, live, planned = self.as_printed(difference)
        if difference.is_of_list:
            return self.secrets.hides(path, None)
        return self.secrets.hides_any(path, live) or self.secrets.hides_any(path, planned)

    def is_idle(self, path: ValuePath) -> bool:
        """Whether it is about the hardware of a spec that has no nodes, before or after."""
        both = self.planned.nodes_at(path), self.live.nodes_at(self.comparison.old_path(path))
        return both[0] is not None and all(nodes is None or nodes.is_idle for nodes in both)

    def node_paths(self, name: str) -> Iterator[ValuePath]:
        """Of one setting, such as the size, for all planned nodes."""
        for at, shard in enumerate(self.planned.shards):
            for index, region in enumerate(shard.regions):
                busy = (spec for spec in SPECS if not region.nodes(spec).is_idle)
                yield from ((SHARDS, at, REGIONS, index, spec, name) for spec in busy)

    @cached_property
    def finder(self) -> Finder:
        assert self.instance, "Only a cluster whose source is at hand is located or fixed."
        sets = LABELS if self.change.type == LEGACY else TAGS
        return Finder(self.instance, self.change.after, LABELS, sets)

    @property
    def resource(self) -> Declaration:
        return self.finder.instance.resource

    def source(self, path: ValuePath) -> Source:
        return self.finder.find(self.planned.own_path(path))

    def omits(self, path: ValuePath) -> bool:
        """False if there is no source to show it."""
        return self.instance is not None and self.source(path).is_omitted

    @cached_property
    def ignored(self) -> frozenset[ValuePath]:
        """The entries of `ignore_changes`."""
        body = ignoring_definition(self.resource).block.body if self.instance else None
        return frozenset(ignored_paths(body) if body else ())

    def ignores(self, path: ValuePath) -> bool:
        own = self.planned.own_path(path)
        return any(own[:length] in self.ignored for length in range(len(own) + 1))

    def _snapshot(self, values: Any) -> Snapshot:
        return read_snapshot(self.change.type, values if isinstance(values, dict) else {})

    def _are_alike(self, difference: Difference) -> bool:
        path, live, planned = difference.path, difference.old, difference.new
        if not self.has_blocks or planned is Pending.UNKNOWN or (path[0] in TAGS and path[1:]):
            return False
        if path[-1] in SPECS and self.is_regrouping and isinstance(live or planned, dict):
            return not (live and planned) and Nodes(live or planned).is_idle
        return not live and not planned

    def _is_inherited(self, difference: Difference) -> bool:
        """An omitted or ignored value is planned as whatever stood at its index.

        That follows from a wrong order, which is reported, and goes away with it.
        """
        if not difference.is_displaced or difference.path[-1] in _ALWAYS_CONFIGURED:
            return False
        path, _, planned = self.as_printed(difference)
        return same(value_at(self.change.before, path), planned)


def ignoring_definition(resource: Declaration) -> Definition:
    """The block whose `ignore_changes` is in force. An override's list replaces the original's."""
    listing = [each for each in resource.definitions if ignored_paths(each.block.body)]
    return listing[-1] if listing else resource.definitions[0]


def is_unset(value: Any) -> bool:
    return value in (None, "", [], {})
