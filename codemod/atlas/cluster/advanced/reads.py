"""What each attribute of a 1.x advanced cluster is read as afterwards."""

from collections.abc import Sequence
from functools import partial

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....terraform.blocks.members import Member, Nested, find_blocks, find_term
from ....terraform.config.declarations import Declaration
from ....terraform.readers.flow.views import (
    Caveat,
    Leaving,
    Listed,
    OnlyIn,
    Read,
    Reading,
    Record,
    Single,
    Unreadable,
    View,
    same,
)
from ....terraform.values.terms import unmarked
from ....terraform.values.traits import free_references
from ...context import Context
from ..reads.findings import VALUE_CHANGES
from ..reads.shared_reads import (
    NO_SWITCH,
    PER_SHARD,
    ClusterView,
    EncodedId,
    RemainingOptions,
    block_reads,
    first_region,
    has_secrets_in_id,
    scaling_setting,
)
from ..reads.zone_reads import CountedZones, OneZone, SameZones, Zone, Zones, zone_id
from ..schema import ADVANCED, LEGACY, REGION, SCALING, SCALINGS, SPECS
from ..shards import is_sharded, shard_count
from ..syntax import Syntax
from ..topology import span_of
from .specs import advanced_cloud

_FILLED_IN = Caveat(
    VALUE_CHANGES, "a spec or scaling block that is left out was empty, and now has Atlas's values"
)


def resource_view(members: Sequence[Member], context: Context, in_blocks: bool) -> Record:
    """For a resource that this run converts. The preview of 1.x was not `in_blocks`."""
    zones = find_blocks(members, "replication_specs")
    regions = span_of([region for zone in zones for region in zone.blocks("region_configs")])
    has_one_region = regions.is_limit and regions.most == 1 and not any(z.loops for z in zones)
    specs = _zones_view(zones, context.syntax, in_blocks)
    computed = find_term(members, "replication_specs")
    if computed and "num_shards" in computed.known.each().members:
        specs = Zones(zone_view(context.syntax, in_blocks))
    secrets = has_secrets_in_id(members)
    return cluster_view(
        specs, context.syntax, in_blocks, has_one_region=has_one_region, secrets=secrets
    )


def migrated_view(declaration: Declaration, context: Context, in_blocks: bool) -> Record:
    """For a data source, or a resource whose old specs are no longer there to be seen."""
    zone = zone_view(context.syntax, in_blocks)
    is_data = declaration.keyword == "data"
    switch = find_term(context.preview(declaration), PER_SHARD) if is_data else None
    specs: View = Zones(zone)
    if switch and switch.known.truth:
        specs = SameZones(zone, is_single=False)
    elif switch and switch.known.truth is None:
        message = f"this is one entry for each zone, even where {PER_SHARD} was true"
        specs = Zones(zone, Caveat(VALUE_CHANGES, message))
    elif not is_data:
        message = "this is one entry for each zone: if the cluster had no num_shards, undo the edit"
        specs = Zones(zone, Caveat(VALUE_CHANGES, message))
    may_lack_specs = is_data and context.is_mocked
    secrets = has_secrets_in_id(context.preview(declaration))
    return cluster_view(
        specs,
        context.syntax,
        in_blocks,
        is_data=is_data,
        may_lack_specs=may_lack_specs,
        secrets=secrets,
    )


def cluster_view(
    specs: View,
    syntax: Syntax,
    in_blocks: bool,
    *,
    is_data: bool = False,
    has_one_region: bool = False,
    may_lack_specs: bool = False,
    secrets: bool = False,
) -> Record:
    def identity(cluster: Code) -> Reading:
        old = None if is_data else EncodedId(cluster, {}, secrets)
        return Reading(cluster.attr("cluster_id"), old)

    def disk(cluster: Code) -> Reading:
        size = first_region(cluster).attr("electable_specs", "disk_size_gb")
        return Reading(code.call("try", size, code.NULL) if may_lack_specs else size)

    reads: dict[str, Read] = {"replication_specs": same("replication_specs", specs)}
    if not syntax.keeps_old_attributes:
        reads |= {"id": identity, "disk_size_gb": disk}
        reads |= {PER_SHARD: NO_SWITCH} if is_data else {}
    if not in_blocks:
        reads["advanced_configuration"] = same("advanced_configuration", RemainingOptions())
    else:
        reads |= block_reads(syntax, has_one_region)
    if "bi_connector_config" in reads:
        reads["bi_connector"] = reads["bi_connector_config"]
    view = ClusterView(reads, None, Leaving.WHOLE)
    view.obsolete = ("bi_connector", PER_SHARD)
    return view


def zone_view(syntax: Syntax, in_blocks: bool, written: Sequence[Nested] = ()) -> Zone:
    """`written` are the regions of a resource, if they are there to be seen."""
    if syntax.in_blocks:
        return Zone({}, None)
    if not in_blocks:
        return Zone({"id": zone_id}, None)
    settings = None
    if any(advanced_cloud(region).is_shared is not False for region in written):
        defaults = {name: partial(scaling_setting, name) for name in SCALING.arguments}
        settings = Record(defaults, None, Leaving.PASS)
    reads: dict[str, Read] = {"backing_provider_name": _backing_provider}
    for name in (*SPECS, *SCALINGS):
        caveat = None if all(_always_has(region, name) for region in written) else _FILLED_IN
        element = settings if name in SCALINGS else None
        reads[name] = same(name, Single(element, optional=True, caveat=caveat))
    # The regions of a data source have new attributes, which a rebuild has to leave out.
    regions = Listed(
        Record(reads, None if written else REGION.arguments, Leaving.RESTORE), "region"
    )
    return Zone({"id": zone_id, "region_configs": same("region_configs", regions)}, None)


def _always_has(region: Nested, name: str) -> bool:
    return any(not (block.loops and block.loops[0].may_be_empty) for block in region.blocks(name))


def _backing_provider(region: Code) -> Reading:
    """A dedicated region had "" here, and now has null."""
    name = region.attr("backing_provider_name")
    if region.form is not Form.VARIABLE:  # An address is too long to be written twice.
        return Reading(code.call("join", code.string(""), name.splat()))
    return Reading(code.conditional(code.binary(name, "==", code.NULL), code.string(""), name))


def _zones_view(zones: Sequence[Nested], syntax: Syntax, in_blocks: bool) -> View:
    regions = [region for each in zones for region in each.blocks("region_configs")]
    zone = zone_view(syntax, in_blocks, regions)
    is_static = not any(each.loops for each in zones)
    if not any(map(is_sharded, zones)):
        return SameZones(zone, is_single=is_static and len(zones) == 1)
    if is_static and len(zones) == 1:
        return OneZone(zone)
    if counted := _counted_zones(zone, zones, is_static):
        return counted
    # The counts cannot be named outside the resource, so only the names are left.
    names = [each.term("zone_name") for each in zones]
    is_unnamed = any(name is None or None in name.known.seen for name in names)
    if is_unnamed and span_of(zones).most > 1:
        why = "the specs that it had cannot be told apart. Give each a zone_name that is never null"
        return Zones(zone, Unreadable(why))
    message = "shards are grouped by zone_name, so specs that shared one now count as one"
    is_exact = is_static and len({name.code for name in names if name}) == len(names)
    return Zones(zone, None if is_exact else Caveat(VALUE_CHANGES, message))


def _counted_zones(zone: Zone, zones: Sequence[Nested], is_static: bool) -> CountedZones | None:
    """None if the counts differ between instances, or are read from a cluster."""
    scope = zones[0].origin.scope
    if not scope or not scope.owner or any(len(each.loops) > 1 for each in zones):
        return None
    lists = [_counts(zones, is_static, is_marked) for is_marked in (True, False)]
    references = list(free_references(lists[0]))
    types = {names[names[0] == "data"] for names in references}
    if not types.isdisjoint(("count", "each", ADVANCED, LEGACY, f"{ADVANCED}s", f"{LEGACY}s")):
        return None
    if not is_static:
        why = "The number of shards in each of the replication_specs that provider 1.x had."
        lists = [code.named(each, f"{scope.owner.name}_shard_counts", why) for each in lists]
    return CountedZones(zone, lists[0], lists[1], OnlyIn(scope.module) if references else None)


def _counts(zones: Sequence[Nested], is_static: bool, is_marked: bool) -> Code:
    def count(zone: Nested) -> Code:
        term = shard_count(zone)
        if term.integer is not None:
            return code.number(term.integer)
        number = term.code if term.known.kind == "number" else code.call("tonumber", term.code)
        return number if is_marked else unmarked(number, term)

    def listed(zone: Nested) -> Code:
        if not zone.loops:
            return code.tuple_of(count(zone))
        return zone.loops[0].variables.to_list(zone.loops[0].collection.code, count(zone))

    if is_static:
        return code.tuple_of(*map(count, zones))
    return code.call("concat", *map(listed, zones)) if zones[1:] else listed(zones[0])
