"""What a mongodbatlas_cluster leaves to Atlas, and an advanced cluster has to state.

The old resource accepts any shards, nodes and regions that it does not mention. A cluster that was
grown in the Atlas UI therefore has an empty plan, and only its state shows how large it is.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from ....findings import Finding
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Origin,
    find_blocks,
    find_field,
    find_term,
)
from ....terraform.config.refusal import Refusal
from ....terraform.values.terms import literal
from ..findings import ASSUMED_TOPOLOGY, STATES_DISAGREE, TOPOLOGY_FROM_STATE
from ..live import Live
from ..schema import NODE_SPECS, SPECS
from ..snapshot.model import Zone
from .specs import legacy_cloud

_USUAL = {"num_shards": 1, "replication_factor": 3}


def assumptions(members: Sequence[Member], origin: Origin, live: Live) -> list[Finding]:
    """A note on what is taken to be Atlas's default, unless the states show it."""
    if live.is_everywhere or legacy_cloud(members).is_shared is True:
        return []
    zones = find_blocks(members, "replication_specs")
    assumed = []
    if not find_field(members, "replication_factor") and not _has_regions(zones):
        assumed.append("3 nodes")
    cluster_type = find_term(members, "cluster_type")
    is_replica_set = cluster_type and cluster_type.known.string == "REPLICASET"
    if not (zones or find_field(members, "num_shards") or is_replica_set):
        assumed.append("1 shard")
    message = f"{' and '.join(assumed)} assumed, so the plan would undo any growth in Atlas"
    return [ASSUMED_TOPOLOGY.at(origin.location, message)] if assumed else []


def from_states(
    members: Sequence[Member], origin: Origin, live: Live
) -> tuple[list[Member], list[Finding]]:
    """The members with what the states add. Raises Refusal unless that fits every instance."""
    zones = find_blocks(members, "replication_specs")
    clusters = [each for each in live.clusters if each.zones and each.zones[0].regions]
    if not clusters or _has_regions(zones) or legacy_cloud(members).is_shared is True:
        return list(members), []
    options = {_Growth(members, each.zones, each.cluster_type, origin) for each in clusters}
    growth, *others = sorted(options, key=lambda option: option.words, reverse=True)
    if others:
        message = (
            f"one instance has {growth.words}, which another has not and the code does not say"
        )
        raise Refusal(STATES_DISAGREE.at(origin.location, message))
    if not growth.words:
        return list(members), []
    message = f"the state has {growth.words}"
    if not live.is_everywhere:
        message += ", and the environments whose states were not given would get that too"
        raise Refusal(STATES_DISAGREE.at(origin.location, message))
    return growth.members, [TOPOLOGY_FROM_STATE.at(origin.location, message)]


def _has_regions(zones: Sequence[Nested]) -> bool:
    return any(zone.blocks("regions_config") for zone in zones)


class _Growth:
    """How one running cluster goes beyond the defaults, in what the members leave out."""

    def __init__(
        self, members: Sequence[Member], zones: Sequence[Zone], kind: str, origin: Origin
    ) -> None:
        self.members, self._origin = list(members), origin
        self._said: list[str] = []
        written = find_blocks(members, "replication_specs")
        first, *other_regions = zones[0].regions
        electable, *other_nodes = (first.nodes(spec).number for spec in SPECS)
        is_plain = len(zones) == 1 and not (other_regions or any(other_nodes))
        if is_plain and find_field(members, "provider_region_name"):
            self._add("replication_factor", electable or 3)
            if not written:
                self._add("num_shards", zones[0].shards)
        elif not written:
            self.members += [self._zone(zone, len(zones) == 1) for zone in zones]
        elif len(written) == len(zones) == 1:
            whole = replace(written[0], members=[*written[0].members, *self._regions(zones[0])])
            self.members = [whole if member is written[0] else member for member in members]
        is_implied = kind == ("SHARDED" if zones[0].shards > 1 else "REPLICASET")
        if kind and not is_implied and not find_field(members, "cluster_type"):
            self._add("cluster_type", kind)

    @property
    def words(self) -> str:
        return ", ".join(self._said)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Growth) and self.words == other.words

    def __hash__(self) -> int:
        return hash(self.words)

    def _add(self, name: str, value: str | int) -> None:
        if value != _USUAL.get(name) and not find_field(self.members, name):
            others = (member for member in self.members if member.name != name)
            self.members = [*others, self._field(name, value)]
            self._said.append(f"{name} = {value}")

    def _zone(self, zone: Zone, is_only: bool) -> Nested:
        shards = find_field(self.members, "num_shards") if is_only else None
        if not shards:
            self._said.append(f"num_shards = {zone.shards} in {zone.name}")
        members: list[Member] = [
            shards or self._field("num_shards", zone.shards),
            self._field("zone_name", zone.name),
            *self._regions(zone),
        ]
        return Nested("replication_specs", members, self._origin)

    def _regions(self, zone: Zone) -> list[Nested]:
        blocks = []
        for region in sorted(zone.regions, key=lambda each: each.name):
            counts = [region.nodes(spec).number for spec in SPECS]
            fields = [self._field("region_name", region.name)]
            fields += map(self._field, ("priority", *NODE_SPECS), (region.priority, *counts))
            blocks.append(Nested("regions_config", fields, self._origin))
            nodes = "+".join(map(str, counts)).removesuffix("+0").removesuffix("+0")
            self._said.append(f"{nodes} nodes in {region.name} at priority {region.priority}")
        return blocks

    def _field(self, name: str, value: str | int) -> Field:
        return Field(name, literal(value), self._origin)
