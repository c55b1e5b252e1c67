"""What each attribute of a 1.x advanced cluster is read as afterwards."""

from collections.abc import Mapping, Sequence
from functools import partial

from ....hcl import code
from ....hcl.code import Code
from ....hcl.loops import LoopVariables
from ....terraform.blocks.members import Member, Nested, find_blocks
from ....terraform.readers.views import (
    Caveat,
    Evidence,
    Leaving,
    Listed,
    NullWhenEmpty,
    Pairs,
    Read,
    Reading,
    Record,
    Single,
    Traced,
    View,
    gone,
    noted,
    same,
)
from ...context import Context
from ..plan_risks import may_have_several_zones
from ..read_findings import VALUE_CHANGES
from ..schema import OPTIONS_GONE_IN_2, REGION, SCALING, SCALINGS, SPECS
from ..shards import is_sharded, shard_count
from ..syntax import SYNTAX, Syntax
from ..zone_reads import FixedZones, SameZones, Zone, Zones
from .specs import advanced_cloud

_ZONE_ATTRIBUTES = ("container_id", "external_id", "zone_id", "zone_name")


class EncodedId(Traced):
    """The `id` of a 1.x resource, which encodes several names and is not the cluster's id."""

    def __init__(self, cluster: Code, more: Mapping[str, Code]) -> None:
        names = {"cluster_id": "cluster_id", "cluster_name": "name", "project_id": "project_id"}
        parts = code.object_of({**{key: cluster.attr(n) for key, n in names.items()}, **more})
        part = LoopVariables("value", "key")
        key, value = (code.call("base64encode", each) for each in (part.key, part.value))
        encoded = part.to_list(parts, code.string(key, ":", value))
        super().__init__(code.call("join", code.string("-"), encoded))

    def carried(self, value: Code) -> Reading:
        message = "the old id encoded several names, and cluster_id is Atlas's own id"
        return Reading(noted(value, Caveat(VALUE_CHANGES, message)), self)


class ZoneId(Traced):
    """A zone's id, read where the id of a replication spec was."""

    def restored(self, value: Code, names: object) -> Code:
        return noted(value, self.caveat_elsewhere())

    def argument_name(self, owner_type: str, path: tuple[str, ...]) -> str | None:
        is_copy_setting = path == ("copy_settings", "replication_spec_id")
        is_schedule = owner_type == "mongodbatlas_cloud_backup_schedule"
        return "zone_id" if is_schedule and is_copy_setting else None

    def caveat_elsewhere(self) -> Caveat:
        return Caveat(VALUE_CHANGES, "this was a replication spec's id, and is now a zone_id")


ZONE_ID = ZoneId()


def zone_id(zone: Code) -> Reading:
    return Reading(noted(zone.attr("zone_id"), Evidence.OLD), ZONE_ID)


def first_region(cluster: Code) -> Code:
    return cluster.attr("replication_specs").index(0).attr("region_configs").index(0)


def scaling_setting(name: str, scaling: Code) -> Reading:
    """Where auto_scaling may be missing, as it is for a tenant."""
    off = code.join("false" if name.endswith("enabled") else '""')
    return Reading(code.call("try", scaling.attr(name), off))


def block_reads(syntax: Syntax) -> dict[str, Read]:
    """The blocks outside replication_specs, which both cluster types have."""
    links = {
        name: gone(f"{name} has no equivalent: read private_endpoint")
        for name in ("aws_private_link", "aws_private_link_srv")
    }
    if syntax.in_blocks:
        return {"connection_strings": same("connection_strings", Listed(_record(links)))}
    strings = _record({**links, "private_endpoint": same("private_endpoint", NullWhenEmpty())})
    message = "in this value, private_endpoint is now null where it was an empty list"
    strings.detail = Caveat(VALUE_CHANGES, message)
    options = _record({name: gone(f"provider 2.x has no {name}") for name in OPTIONS_GONE_IN_2})
    return {
        "connection_strings": same("connection_strings", Single(strings)),
        "advanced_configuration": same("advanced_configuration", Single(options)),
        "bi_connector_config": same("bi_connector_config", Single()),
        "pinned_fcv": same("pinned_fcv", Single(optional=True)),
        "tags": same("tags", Pairs()),
        "labels": same("labels", Pairs()),
    }


def advanced_zone(syntax: Syntax, in_blocks: bool = True, may_be_shared: bool = False) -> Zone:
    if syntax.in_blocks:
        return Zone({}, (*_ZONE_ATTRIBUTES, "id", "region_configs"))
    if not in_blocks:
        return Zone({"id": zone_id}, (*_ZONE_ATTRIBUTES, "region_configs"))
    reads = {name: same(name, Single(optional=True)) for name in (*SPECS, *SCALINGS)}
    if may_be_shared:
        settings = _record({name: partial(scaling_setting, name) for name in SCALING.arguments})
        reads |= {name: same(name, Single(settings, optional=True)) for name in SCALINGS}
    regions = Listed(Record(reads, REGION.arguments, Leaving.RESTORE), "region")
    return Zone(
        {"id": zone_id, "region_configs": same("region_configs", regions)}, _ZONE_ATTRIBUTES
    )


def advanced_view(zones: View, syntax: Syntax, *, is_data: bool, in_blocks: bool = True) -> Record:
    reads: dict[str, Read] = {"replication_specs": same("replication_specs", zones)}

    def identity(cluster: Code) -> Reading:
        cluster_id = noted(cluster.attr("cluster_id"), Evidence.OLD)
        return Reading(cluster_id, None if is_data else EncodedId(cluster, {}))

    def disk(cluster: Code) -> Reading:
        size = first_region(cluster).attr("electable_specs", "disk_size_gb")
        return Reading(noted(size, Evidence.OLD))

    if not syntax.keeps_old_attributes:
        reads |= {"id": identity, "disk_size_gb": disk}
    if in_blocks and not syntax.in_blocks:
        reads |= block_reads(syntax)
        reads["bi_connector"] = reads["bi_connector_config"]
    return Record(reads, None, Leaving.WARN)


def resource_view(members: Sequence[Member], context: Context, in_blocks: bool) -> Record:
    syntax = SYNTAX[context.options.target]
    zones = _zones_view(find_blocks(members, "replication_specs"), syntax, in_blocks)
    return advanced_view(zones, syntax, is_data=False, in_blocks=in_blocks)


def _zones_view(zones: Sequence[Nested], syntax: Syntax, in_blocks: bool) -> View:
    regions = (region for each in zones for region in each.blocks("region_configs"))
    may_be_shared = any(advanced_cloud(region).is_shared is not False for region in regions)
    zone = advanced_zone(syntax, in_blocks, may_be_shared)
    is_static = not any(each.loops for each in zones)
    if not any(map(is_sharded, zones)):
        return SameZones(zone, is_single=is_static and len(zones) == 1)
    counts = [shard_count(each).integer for each in zones]
    if is_static and (len(zones) == 1 or None not in counts):
        return FixedZones(zone, [None] if len(zones) == 1 else counts)
    seen = {number for each in zones for number in shard_count(each).known.numbers}
    if seen == {1} and not may_have_several_zones(zones, None):
        # One zone has several specs only where each is a single shard.
        message = "this is one entry for each shard, even where num_shards is above 1"
        return SameZones(zone, False, Caveat(VALUE_CHANGES, message))
    names = [name.code.text if (name := each.term("zone_name")) else "" for each in zones]
    message = "shards are grouped by zone_name, so specs that shared one now count as one"
    is_exact = is_static and len(set(names)) == len(names)
    return Zones(zone, None if is_exact else Caveat(VALUE_CHANGES, message))


def _record(reads: Mapping[str, Read]) -> Record:
    return Record(reads, None, Leaving.PASS)
