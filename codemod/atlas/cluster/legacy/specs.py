"""Builds the replication_specs of an advanced cluster from the arguments of the old resource."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ....findings import Finding
from ....hcl import code
from ....hcl.code import Code
from ....hcl.comments import Comments
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Origin,
    Remark,
    dropped,
    find_blocks,
    find_field,
    find_term,
    with_term,
)
from ....terraform.blocks.set_blocks import deduplicated, emptiness, once_if, without_repeats
from ....terraform.config.refusal import INVALID_INPUT, Refusal
from ....terraform.values.known import computed_from, either
from ....terraform.values.terms import Term, Test, all_of, is_positive, literal, null_for, or_else
from ..destinations import Place, destinations
from ..findings import EMPTY_TOPOLOGY, NODES_KEPT
from ..hardware import Cloud, without_idle_limits
from ..schema import NODE_SPECS
from ..shards import shard_count
from .region_order import in_atlas_order, name_of, priority_of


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
        self._members, self._origin, self._report = members, origin, report
        self._target, self._destinations = target, destinations(target)
        self._cloud = legacy_cloud(members)
        self._quoted: set[str] = set()  # Root arguments whose comments have moved already.

    def zones(self) -> list[Nested]:
        written = deduplicated(find_blocks(self._members, "replication_specs"))
        if not written:
            return [self._implied_zone(self._root_shards())]
        zones = [self._zone(without_repeats(zone, "zone_name")) for zone in written]
        if is_empty := emptiness(written):
            if self._root("provider_region_name"):
                count = code.conditional(is_empty, self._root_shards().code, code.number(0))
                known = replace(self._root_shards().known, open=True)
                zones.append(self._implied_zone(Term(count, known)))
            elif all(0 in zone.loops[0].collection.known.lengths for zone in written):
                message = "this dynamic block may yield nothing"
                self._report(EMPTY_TOPOLOGY.at(written[0].origin.location, message))
        return zones

    @property
    def may_be_implied(self) -> bool:
        """Whether the root arguments may be all that there is."""
        written = find_blocks(self._members, "replication_specs")
        return not written or bool(emptiness(written) and self._root("provider_region_name"))

    def implied_type(self) -> Term:
        """What Atlas chose for a cluster that had no cluster_type."""
        written = deduplicated(find_blocks(self._members, "replication_specs"))
        count = self._root_shards()
        if written and not any(zone.loops for zone in written):
            if len(written) > 1:
                return literal("GEOSHARDED")
            count = shard_count(written[0])
        if count.is_literal:
            return literal("REPLICASET" if count.integer == 1 else "SHARDED")
        is_many = code.binary(count.code, ">", code.number(1))
        choice = code.conditional(is_many, code.string("SHARDED"), code.string("REPLICASET"))
        return Term(choice, computed_from([count.known], "string"))

    def _root(self, name: str) -> Term | None:
        return find_term(self._members, name)

    def _moved(self, old_name: str, term: Term, new_name: str | None = None) -> Field:
        """A root argument in its new place. Its comments go with the first copy."""
        old, comments = find_field(self._members, old_name), Comments()
        if old and old_name not in self._quoted:
            self._quoted.add(old_name)
            comments = old.comments
        name = new_name or self._destinations[old_name].name
        return Field(name, term, old.origin if old else self._origin, comments)

    def _root_shards(self) -> Term:
        count = self._root("num_shards")
        return or_else(count and null_for(0, count), literal(1))

    def _implied_zone(self, shards: Term) -> Nested:
        members: list[Member] = [self._moved("num_shards", shards, "num_shards")]
        if self._target == 1:  # Atlas's own name, which the default of 1.x would replace.
            members.append(Field("zone_name", literal("Zone 1"), self._origin))
        members.append(self._region(self._implied_region(self._origin), is_only=True))
        return Nested("replication_specs", members, self._origin)

    def _implied_region(self, origin: Origin) -> Nested:
        name, nodes = self._root("provider_region_name"), self._root("replication_factor")
        if name is None:
            message = "neither provider_region_name nor regions_config says where the cluster runs"
            raise Refusal(INVALID_INPUT.at(origin.location, message))
        count = or_else(nodes and null_for(0, nodes), literal(3))
        members = [
            self._moved("provider_region_name", name),
            Field("priority", literal(7), origin),
            self._moved("replication_factor", count, "electable_nodes"),
        ]
        return Nested("regions_config", members, origin)

    def _zone(self, zone: Nested) -> Nested:
        written = zone.blocks("regions_config")
        sources = written or [self._implied_region(zone.origin)]
        is_empty = emptiness(written) if self._root("provider_region_name") else None
        if is_empty and all(0 in region.loops[0].collection.known.lengths for region in written):
            sources = [
                *written,
                replace(self._implied_region(zone.origin), loops=(once_if(is_empty),)),
            ]
        ordered = in_atlas_order(sources, self._target)
        is_only = len(ordered) == 1 and ordered[0].repetitions == 1
        regions = [self._region(region, is_only) for region in ordered]
        members: list[Member] = []
        for member in zone.members:
            if member.name == "regions_config":
                members, regions = [*members, *regions], []
            elif member.name == "id":
                members.append(dropped(member))
            elif isinstance(member, Field) and member.name == "num_shards":
                # It was required here, so it cannot have been null.
                members.append(replace(member, term=_not_null(member.term)))
            elif isinstance(member, Field):
                members.append(with_term(member, null_for("", member.term)))
            else:
                members.append(member)
        return replace(zone, members=[*members, *regions])

    def _region(self, region: Nested, is_only: bool) -> Nested:
        def kept(name: str, term: Term) -> Field:
            written = next((m for m in region.members if m.name == name), None)
            comments = written.comments if written else Comments()
            return Field(name, term, region.origin, comments)

        priority = priority_of(region)
        if self._cloud.is_shared is True and not region.field("priority"):
            priority = literal(7)
        remarks = [member for member in region.members if isinstance(member, Remark)]
        leading = remarks[:1] if remarks and remarks[0] is region.members[0] else []
        members: list[Member] = [
            *leading,
            *self._provider(),
            kept("region_name", name_of(region)),
            kept("priority", priority),
        ]
        votes = is_only or is_positive(priority) is True
        for name in NODE_SPECS:
            members += self._nodes(region, name, votes and name == "electable_nodes")
        members += [*self._scaling(), *remarks[len(leading) :]]
        return replace(region, name="region_configs", members=members)

    def _provider(self) -> list[Field]:
        fields = [self._moved("provider_name", self._root("provider_name") or literal(None))]
        backing = self._root("backing_provider_name")
        if backing and self._cloud.is_shared is not False:
            term = self._cloud.shared(backing)
            fields.append(self._moved("backing_provider_name", term))
        return fields

    def _nodes(self, region: Nested, name: str, has_nodes: bool) -> list[Member]:
        """The spec for one kind of node. One without nodes is left out, which no plan minds."""
        written = next((m for m in region.members if m.name == name), None)
        count = region.term(name) or literal(0)
        is_electable = name == "electable_nodes"
        present: Test = is_positive(count)
        if is_electable and (self._cloud.is_shared is True or (has_nodes and not count.is_literal)):
            present = True
        elif not is_electable:
            present = all_of(self._cloud.is_dedicated, present)
        elif isinstance(present, Code) and isinstance(self._cloud.is_shared, Code):
            present = code.binary(self._cloud.is_shared, "||", present)
        if present is False:
            return [dropped(written)] if written else []
        if written and isinstance(present, Code) and not count.is_literal and not is_electable:
            where = (
                written.origin.location if isinstance(written, Field) else region.origin.location
            )
            self._report(NODES_KEPT.at(where, f"{name} is not a literal"))
        comments = written.comments if written else Comments()
        counted = self._cloud.dedicated(count) if is_electable else count
        size, *disk = self._hardware(guarded=is_electable)
        nodes: Member = Field("node_count", counted, region.origin, comments)
        if counted.is_null:
            nodes = Remark(Comments(comments.all))
        condition = present if isinstance(present, Code) else None
        return [Nested(NODE_SPECS[name], [size, nodes, *disk], region.origin, condition=condition)]

    def _hardware(self, guarded: bool) -> list[Field]:
        cloud = self._cloud if guarded else self._cloud.once_dedicated()
        size = self._root("provider_instance_size_name") or literal(None)
        fields = []
        for old_name, (place, name) in self._destinations.items():
            term = self._root(old_name) if place is Place.SPECS else None
            if term and name == "disk_iops":
                term = cloud.disk_setting(name, _unless_nvme(size, term), ("AWS",))
            elif term and name != "instance_size":
                term = cloud.disk_setting(name, term)
            if term and not term.is_null:
                fields.append(self._moved(old_name, term))
        return fields

    def _scaling(self) -> list[Member]:
        names = {
            name: old_name
            for old_name, (place, name) in self._destinations.items()
            if place is Place.SCALING and self._root(old_name)
        }
        if self._cloud.is_shared is True or not names:
            return []
        bare = [
            Field(n, self._root(old) or literal(None), self._origin) for n, old in names.items()
        ]
        limited = without_idle_limits(Nested("auto_scaling", bare, self._origin))
        fields = [
            self._moved(names[m.name], m.term) for m in limited.members if isinstance(m, Field)
        ]
        return [self._cloud.dedicated_block(replace(limited, members=fields))] if fields else []


def _not_null(term: Term) -> Term:
    return term if term.is_null else replace(term, known=term.known.without(None))


def _unless_nvme(size: Term, iops: Term) -> Term:
    if not any("NVME" in seen for seen in size.known.strings):
        return iops
    if size.known.string:
        return literal(None)
    is_nvme = code.call("endswith", size.code, code.string("_NVME"))
    known = either([iops.known, literal(None).known])
    return Term(code.conditional(is_nvme, code.NULL, iops.code), known)
