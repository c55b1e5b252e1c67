"""Builds the replication_specs of an advanced cluster from the arguments of the old resource."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ....findings import Finding, Kind, Severity
from ....hcl.edit import code
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Origin,
    dropped,
    find_blocks,
    find_term,
    with_term,
)
from ....terraform.blocks.set_blocks import deduplicated, may_yield_nothing, without_repeats
from ....terraform.config.refusal import Refusal
from ....terraform.values.known import either
from ....terraform.values.terms import Term, chosen, literal, null_for, or_else, required, unmarked
from ..findings import EMPTY_TOPOLOGY
from ..hardware import Cloud
from ..shards import shard_count
from ..syntax import SYNTAX
from .region_order import in_atlas_order
from .regions import Regions, RootArguments

NO_REGION = Kind(
    "no-region",
    Severity.ERROR,
    "The old resource could leave its region to Atlas. An advanced cluster must name it.",
    "Add provider_region_name with the region that Atlas shows for the cluster, such as"
    ' "US_EAST_1", or a regions_config block for each of its regions. Then run again.',
)


def legacy_cloud(members: Sequence[Member]) -> Cloud:
    names = ("provider_name", "backing_provider_name", "provider_instance_size_name")
    provider, backing, size = (find_term(members, name) for name in names)
    return Cloud(provider or literal(None), backing, size, ("TENANT",))


class LegacySpecs:
    """The result still has `num_shards`, like an advanced cluster written for provider 1.x."""

    def __init__(
        self,
        members: Sequence[Member],
        origin: Origin,
        target: int,
        report: Callable[[Finding], None],
    ) -> None:
        self._members, self._origin, self._target, self._report = members, origin, target, report
        self._root = RootArguments(members, origin)
        self._cloud = legacy_cloud(members)
        self._regions = Regions(self._root, self._cloud, target, report)
        self._written = deduplicated(find_blocks(members, "replication_specs"))

    def zones(self) -> list[Nested]:
        if not self._written:
            return [self._zone(self._with_stated(self._implied_zone()))]
        zones = [self._with_regions(without_repeats(zone, "zone_name")) for zone in self._written]
        if self.may_be_implied:
            from .fallback import zone_or_implied
            from .zone_list import gathered

            implied = self._implied_zone()
            merged = zone_or_implied(zones[0], implied) if len(zones) == 1 else None
            return [self._zone(self._with_stated(merged or gathered(zones, implied)))]
        if all(zone.loops and 0 in zone.loops[0].collection.known.lengths for zone in zones):
            message = "this dynamic block may yield nothing"
            self._report(EMPTY_TOPOLOGY.at(zones[0].origin.location, message))
        if len(zones) > 1:
            from .zone_list import gathered, may_coincide

            zones = [gathered(zones, None)] if may_coincide(zones) else zones
        return [self._zone(zone) for zone in zones]

    @property
    def may_be_implied(self) -> bool:
        """Whether the root arguments may be all that there is."""
        has_region = self._root.term("provider_region_name")
        return not self._written or bool(may_yield_nothing(self._written) and has_region)

    def implied_type(self) -> Term:
        """What Atlas chose for a cluster that had no cluster_type."""
        count = self._root_shards()
        if self._written and not any(zone.loops for zone in self._written):
            if len(self._written) > 1:
                return literal("GEOSHARDED")
            count = shard_count(self._written[0])
        if count.integer:
            return literal("REPLICASET" if count.integer == 1 else "SHARDED")
        is_many = unmarked(code.binary(count.code, ">", code.number(1)), count)
        return chosen(is_many, literal("SHARDED"), literal("REPLICASET"))

    def _with_stated(self, zone: Nested) -> Nested:
        """`--fix` corrects no zone that has a name, and no shared tier. JSON has no comments."""
        is_json = self._origin.file.path.suffix == ".json"
        if is_json or zone.field("zone_name") or self._cloud.is_shared is True:
            return zone
        from .stated import comment_on_stated

        return replace(zone, opening=zone.opening + comment_on_stated(self._members))

    def _root_shards(self) -> Term:
        count = self._root.term("num_shards")
        return or_else(count and null_for(0, count), literal(1))

    def _implied_zone(self) -> Nested:
        """The replication_specs block that the root arguments stand for."""
        members: list[Member] = [self._root.moved("num_shards", "num_shards", self._root_shards())]
        if SYNTAX[self._target].in_blocks:  # Atlas's own name, which 1.x would replace.
            members.append(Field("zone_name", literal("Zone 1"), self._origin))
        members.append(self._implied_region(self._origin))
        return Nested("replication_specs", members, self._origin)

    def _implied_region(self, origin: Origin) -> Nested:
        name, nodes = self._root.term("provider_region_name"), self._root.term("replication_factor")
        if name is None:
            message = "neither provider_region_name nor regions_config says where the cluster runs"
            raise Refusal(NO_REGION.at(origin.location, message))
        if self._written and name.known.may_be_null:  # Whoever lists the regions need not set it.
            name = replace(name, known=either([name.known, literal(None).known]))
        count = or_else(nodes and null_for(0, nodes), literal(3))
        region = self._root.moved("provider_region_name", "region_name", name)
        electable = self._root.moved("replication_factor", "electable_nodes", count)
        members = [region, Field("priority", literal(7), origin), electable]
        return Nested("regions_config", members, region.origin)

    def _with_regions(self, zone: Nested) -> Nested:
        """A zone that lists no region has the one of the root arguments."""
        written = zone.blocks("regions_config")
        if not written:
            return replace(zone, members=[*zone.members, self._implied_region(zone.origin)])
        has_region = self._root.term("provider_region_name")
        if not (has_region and may_yield_nothing(written)):
            return zone
        from .fallback import as_fallback, region_or_implied

        implied = self._implied_region(zone.origin)
        if len(written) == 1 and (merged := region_or_implied(written[0], implied)):
            return zone.changed(lambda member: merged if member is written[0] else member)
        return replace(zone, members=[*zone.members, as_fallback(implied)])

    def _zone(self, zone: Nested) -> Nested:
        ordered = in_atlas_order(zone.blocks("regions_config"), self._target)
        is_only = len(ordered) == 1 and ordered[0].repetitions == 1
        regions = [self._regions.converted(region, is_only) for region in ordered]
        members: list[Member] = []
        for member in zone.members:
            if member.name == "regions_config":
                members, regions = [*members, *regions], []
            elif member.name == "id":
                members.append(dropped(member))
            elif isinstance(member, Field) and member.name == "num_shards":
                members.append(replace(member, term=required(member.term)))
            elif isinstance(member, Field):
                members.append(with_term(member, null_for("", member.term)))
            else:
                members.append(member)
        return self._cloud.with_named_test(
            replace(zone, members=members), self._root.origin_of("provider_name")
        )
