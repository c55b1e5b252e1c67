"""One `regions_config` of the old resource, with the cluster's hardware, as a region config."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ....findings import Finding
from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....hcl.edit.comments import Comments
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Origin,
    Remark,
    dropped,
    find_field,
    find_term,
)
from ....terraform.blocks.write_blocks import is_plain
from ....terraform.values.terms import (
    Term,
    Test,
    all_of,
    chosen,
    is_positive,
    literal,
    only_if,
    or_else,
    unmarked,
)
from ..destinations import Place, destinations
from ..findings import NODES_KEPT
from ..hardware import Cloud, without_idle_limits, written_once
from ..schema import NODE_SPECS
from ..syntax import SYNTAX
from .region_order import name_of


class RootArguments:
    """The arguments that move into replication_specs. Their comments go with the first copy."""

    def __init__(self, members: Sequence[Member], origin: Origin) -> None:
        self._members, self._origin = members, origin
        self._moved: set[str] = set()

    def term(self, name: str) -> Term | None:
        return find_term(self._members, name)

    def origin_of(self, name: str) -> Origin:
        found = find_field(self._members, name)
        return found.origin if found else self._origin

    def moved(self, old_name: str, new_name: str, term: Term) -> Field:
        old, comments = find_field(self._members, old_name), Comments()
        if old and old_name not in self._moved:
            self._moved.add(old_name)
            comments = old.comments
        return Field(new_name, term, self.origin_of(old_name), comments)


class Regions:
    def __init__(
        self, root: RootArguments, cloud: Cloud, target: int, report: Callable[[Finding], None]
    ) -> None:
        self._root, self._cloud, self._report = root, cloud, report
        self._destinations, self._in_blocks = destinations(target), SYNTAX[target].in_blocks

    def converted(self, region: Nested, is_only: bool) -> Nested:
        def kept(name: str, term: Term) -> Field:
            written = next((m for m in region.members if m.name == name), None)
            comments = written.comments if written else Comments()
            return Field(name, term, region.origin, comments)

        unset = chosen(self._cloud.is_shared, literal(7), literal(0))
        remarks = [member for member in region.members if isinstance(member, Remark)]
        leading = remarks[:1] if remarks and remarks[0] is region.members[0] else []
        members: list[Member] = [
            *leading,
            *self._provider(),
            kept("region_name", name_of(region)),
            kept("priority", or_else(region.term("priority"), unset)),
            *self._electable(region, is_only),
            *self._others(region, "read_only_nodes"),
            *self._others(region, "analytics_nodes"),
            *self._scaling(region.origin),
            *remarks[len(leading) :],
        ]
        return replace(region, name="region_configs", members=members)

    def _moved(self, old_name: str, term: Term) -> Field:
        return written_once(self._root.moved(old_name, self._destinations[old_name].name, term))

    def _provider(self) -> list[Field]:
        fields = [self._moved("provider_name", self._root.term("provider_name") or literal(None))]
        backing = self._root.term("backing_provider_name")
        if backing and self._cloud.is_shared is not False:
            fields.append(self._moved("backing_provider_name", self._cloud.shared(backing)))
        return fields

    def _electable(self, region: Nested, is_only: bool) -> list[Member]:
        """A shared tier has this spec too, with nothing but its size."""
        count = region.term("electable_nodes")
        if is_only:  # It cannot be without nodes, so what is not set is left to Atlas.
            count = count or literal(None)
        elif self._cloud.is_shared is False and not _may_have(count):
            return _left_out(region, "electable_nodes")
        else:
            count = or_else(count, literal(0))
        hardware = self._hardware(self._cloud)
        return [_spec(region, "electable_nodes", self._cloud.dedicated(count), hardware)]

    def _others(self, region: Nested, name: str) -> list[Member]:
        """A missing spec means "keep", so a count that can change is written even when it is 0."""
        count = or_else(region.term(name), literal(0))
        present: Test = all_of(self._cloud.is_dedicated, _may_have(count))
        if present is False:
            return _left_out(region, name)
        size, *disk = self._hardware(self._cloud.once_dedicated())
        # The test for a shared tier is needless here, but a guard that has a name can be shared.
        named = {f.name: f for f in self._hardware(self._cloud) if f.term.code.form is Form.NAMED}
        disk = [
            (
                each
                if is_plain(each.term.code)
                else replace(each, term=named.get(each.name, each).term)
            )
            for each in disk
        ]
        has_nodes = is_positive(count)
        # Atlas does not resize analytics nodes while there are none.
        if name == "analytics_nodes" and isinstance(has_nodes, Code) and self._in_blocks:
            present = all_of(present, has_nodes)
            where = (region.field(name) or region).origin.location
            self._report(NODES_KEPT.at(where, "setting analytics_nodes to 0 will not remove them"))
        elif name == "analytics_nodes":
            size = replace(size, term=only_if(has_nodes, size.term))
        condition = present if isinstance(present, Code) else None
        return [replace(_spec(region, name, count, [size, *disk]), condition=condition)]

    def _hardware(self, cloud: Cloud) -> list[Field]:
        """The size comes first."""
        size = self._root.term("provider_instance_size_name") or literal(None)
        fields = []
        for old_name, (place, name) in self._destinations.items():
            term = self._root.term(old_name) if place is Place.SPECS else None
            if term and name == "disk_iops":
                term = cloud.disk_setting(name, only_if(_takes_iops(size), term), ("AWS",))
            elif term and name != "instance_size":
                term = cloud.disk_setting(name, term)
            if term and not term.is_null:
                fields.append(self._moved(old_name, term))
        return fields

    def _scaling(self, origin: Origin) -> list[Member]:
        old_names = {
            name: old_name
            for old_name, (place, name) in self._destinations.items()
            if place is Place.SCALING and self._root.term(old_name)
        }
        if self._cloud.is_shared is True or not old_names:
            return []
        bare = [Field(n, self._root.term(o) or literal(None), origin) for n, o in old_names.items()]
        limited = without_idle_limits(Nested("auto_scaling", bare, origin, is_composed=True))
        fields = [
            self._moved(old_names[m.name], m.term) for m in limited.members if isinstance(m, Field)
        ]
        return [self._cloud.dedicated_block(replace(limited, members=fields))] if fields else []


def _may_have(count: Term | None) -> bool:
    return count is not None and is_positive(count) is not False


def _left_out(region: Nested, name: str) -> list[Member]:
    return [dropped(member) for member in region.members if member.name == name]


def _spec(region: Nested, name: str, count: Term, hardware: Sequence[Field]) -> Nested:
    written = next((member for member in region.members if member.name == name), None)
    nodes: list[Member] = _left_out(region, name)
    if not count.is_null:
        nodes = [
            Field("node_count", count, region.origin, written.comments if written else Comments())
        ]
    members = [*hardware[:1], *nodes, *hardware[1:]]
    return Nested(NODE_SPECS[name], members, region.origin, is_composed=True)


def _takes_iops(size: Term) -> Test:
    if not any("NVME" in seen for seen in size.known.strings):
        return True
    is_nvme = code.call("endswith", size.code, code.string("_NVME"))
    return not size.is_literal and code.negation(unmarked(is_nvme, size))
