"""What each attribute of a mongodbatlas_cluster is read as afterwards."""

from collections.abc import Collection, Sequence
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.code import Code
from ....hcl.edit.loops import LoopVariables
from ....terraform.blocks.members import Member, find_blocks, find_term
from ....terraform.readers.flow.kept import KEPT
from ....terraform.readers.flow.views import (
    EVERYTHING,
    Caveat,
    Leaving,
    Listed,
    Mapper,
    Read,
    Reading,
    Record,
    Unreadable,
    View,
    each,
    gone,
    noted,
    restore,
    same,
)
from ....terraform.values.terms import is_on
from ...context import Context
from ..destinations import Place, destinations
from ..plan_risks import may_have_several_zones
from ..reads.findings import VALUE_CHANGES
from ..reads.shared_reads import (
    ClusterView,
    EncodedId,
    as_local,
    block_reads,
    first_region,
    has_secrets_in_id,
    scaling_setting,
)
from ..schema import NODE_SPECS, SHARED_ARGUMENTS, SHARED_BLOCKS
from ..syntax import SYNTAX, Syntax
from ..topology import fixed_type, span_of
from .container_reads import Containers, containers_of
from .specs import legacy_cloud

_UNCHANGED = SHARED_ARGUMENTS.union(SHARED_BLOCKS, ("cluster_id", "mongo_db_version", "state_name"))
_NO_EQUIVALENT = {
    "mongo_uri_updated": "the nearest is create_date",
    "provider_disk_type_name": "the advanced cluster has disk_size_gb and disk_iops instead",
    "provider_encrypt_ebs_volume": "EBS volumes are always encrypted",
    "provider_encrypt_ebs_volume_flag": "EBS volumes are always encrypted",
    "snapshot_backup_policy": "the mongodbatlas_cloud_backup_schedule data source has the policy",
}
_OLD_SOURCE = (
    "To keep the value, read it from a mongodbatlas_cluster data source with the comment"
    " `# tf-migrate-ignore` above it, which works until the shards differ"
)
_NO_REGION = Caveat(
    VALUE_CHANGES,
    "provider_region_name was empty for a cluster in several regions, and this now gives the region"
    " with the highest priority",
)
_ZONE_ORDER = Caveat(
    VALUE_CHANGES,
    "the zones were a set, and may now come in another order: pick a zone by its zone_name",
)


class _Cluster(ClusterView):
    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        """A dozen old attributes are now those of one region, which then gets a name."""
        rebuilt, region = super().restored(value, names), first_region(value)
        if names is not None and EVERYTHING not in names:
            return rebuilt
        named = as_local(region, "primary_region", only_if_repeated=True)
        return rebuilt.rewritten(lambda part: named if part == region and not part.notes else None)


class _Regions(Listed):
    """regions_config was a set, so only a set of the same objects has its order."""

    was_set = True

    def __init__(self, region: Record, is_single: bool, *, needs_order: bool = True) -> None:
        super().__init__(region, "region")
        self._region, self._is_single = region, is_single
        self._needs_order = needs_order and not is_single

    def in_any_order(self) -> View:
        return _Regions(self._region, self._is_single, needs_order=False)

    def length(self, value: Code) -> Code:
        return code.call("length", value)

    def only(self, value: Code) -> Reading | None:
        return Reading(value.index(0), self.element) if self._is_single else None

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if self._needs_order:
            return Reading(code.call("tolist", self.restored(value, None)).index(key))
        return super().item(value, key, position)

    def mapped(self, value: Code, read: Mapper) -> Code:
        if self._needs_order:
            return each(self.restored(value, None), None, read, name="region")
        return super().mapped(value, read)

    def carried(self, value: Code) -> Reading:
        return Reading(self.restored(value, None)) if self._needs_order else super().carried(value)

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        regions = super().mapped(value, restore)
        return as_local(code.call("toset", regions), "regions_config", KEPT)


class LegacyReads(Struct, frozen=True):
    """The defaults are for a cluster of which nothing is known, as behind a data source."""

    target: int
    is_data: bool = True
    is_mocked: bool = False  # By a test, where a data source then has no regions.
    has_one_zone: bool = False
    shows_several_regions: bool = False
    containers: Containers = Containers()
    may_be_tenant: bool = True
    has_scaling: bool = False
    has_secrets: bool = False
    sets_continuous_backup: bool = False

    @property
    def syntax(self) -> Syntax:
        return SYNTAX[self.target]

    @property
    def _may_lack_specs(self) -> bool:
        return self.is_mocked and self.is_data

    def build(self) -> Record:
        zones = cache(self.zones)  # Few read them, and those that do must meet the same view.
        reads: dict[str, Read] = {
            **block_reads(self.syntax, self.has_one_zone and self.containers.has_one_region),
            **{old: partial(self._moved, *to) for old, to in destinations(self.target).items()},
            **{
                n: gone(f"{n} has no equivalent: {why}. {_OLD_SOURCE}")
                for n, why in _NO_EQUIVALENT.items()
            },
            "id": self._id,
            "backup_enabled": self._continuous_backup,
            "bi_connector": self._bi_connector,
            "container_id": self._container_id,
            "mongo_uri": self._mongo_uri,
            "mongo_uri_with_options": partial(self._connection, "standard"),
            "srv_address": partial(self._connection, "standard_srv"),
            "replication_factor": self._replication_factor,
            "replication_specs": lambda cluster: Reading(
                cluster.attr("replication_specs"), zones()
            ),
        }
        view = _Cluster(reads, _UNCHANGED, Leaving.WHOLE)
        view.obsolete = (
            "bi_connector",
            "cloud_backup" if self.is_data else "provider_backup_enabled",
        )
        return view

    def _inside(self, value: Code, block: str, name: str) -> Code:
        return self.syntax.single(value, block).attr(name)

    def _in_specs(self, value: Code) -> Reading:
        return Reading(code.call("try", value, code.NULL) if self._may_lack_specs else value)

    def _moved(self, place: Place, name: str, cluster: Code) -> Reading:
        region = first_region(cluster)
        if place is Place.ROOT:
            return Reading(cluster.attr(name))
        if name == "region_name" and self.shows_several_regions:
            return Reading(noted(region.attr(name), _NO_REGION))
        if place is Place.REGION:
            return self._in_specs(region.attr(name))
        if place is Place.SHARDS:
            first = self.zones().item(cluster.attr("replication_specs"), code.number(0), 0)
            shards = first.view.attribute(first.code, "num_shards") if first.view else first
            return self._in_specs(shards.code)
        if place is not Place.SCALING:
            return self._in_specs(self._inside(region, "electable_specs", name))
        # A tenant has no auto_scaling, and 1.x leaves out a block that is not configured.
        if self.may_be_tenant or (self.syntax.in_blocks and not self.has_scaling):
            return scaling_setting(name, self.syntax.single(region, "auto_scaling"))
        return Reading(self._inside(region, "auto_scaling", name))

    def _id(self, cluster: Code) -> Reading:
        if self.is_data:
            return Reading(cluster.attr("id" if self.syntax.keeps_old_attributes else "cluster_id"))
        provider = {"provider_name": first_region(cluster).attr("provider_name")}
        return Reading(cluster.attr("cluster_id"), EncodedId(cluster, provider, self.has_secrets))

    def _continuous_backup(self, cluster: Code) -> Reading:
        """Atlas has retired it. The new attribute of the same name means cloud backup."""
        if self.sets_continuous_backup:
            raise Unreadable("backup_enabled meant continuous backup: read cloud_backup instead")
        return Reading(code.FALSE)

    def _bi_connector(self, cluster: Code) -> Reading:
        read = partial(self._inside, cluster, "bi_connector_config")
        enabled = code.call("tostring", read("enabled"))
        old = code.object_of({"enabled": enabled, "read_preference": read("read_preference")})
        return Reading(as_local(old, "bi_connector", only_if_repeated=True))

    def _connection(self, name: str, cluster: Code) -> Reading:
        return Reading(self._inside(cluster, "connection_strings", name))

    def _mongo_uri(self, cluster: Code) -> Reading:
        standard = self._connection("standard", cluster).code
        hosts = code.call("split", code.string("/?"), standard).index(0)
        return Reading(as_local(hosts, "mongo_uri", only_if_repeated=True))

    def _container_id(self, cluster: Code) -> Reading:
        may_be_empty = self.may_be_tenant and (self.is_mocked or self.syntax.in_blocks)
        return self.containers.read(cluster, may_fail=may_be_empty, is_mocked=self.is_mocked)

    def _nodes(self, region: Code, spec: str) -> Code:
        count = code.call("try", self._inside(region, spec, "node_count"), code.number(0))
        if self.may_be_tenant and spec == "electable_specs":  # It has three, and does not say so.
            is_tenant = code.binary(region.attr("provider_name"), "==", code.string("TENANT"))
            return code.conditional(is_tenant, code.number(3), count)
        return count

    def _replication_factor(self, cluster: Code) -> Reading:
        if self.containers.has_one_region and not self.may_be_tenant:
            return Reading(self._inside(first_region(cluster), "electable_specs", "node_count"))
        region = LoopVariables("region")
        regions = cluster.attr("replication_specs").index(0).attr("region_configs")
        counts = region.to_list(regions, self._nodes(region.value, "electable_specs"))
        total = self._in_specs(code.call("sum", counts)).code
        return Reading(as_local(total, "electable_nodes", only_if_repeated=True))

    def _regions(self) -> "_Regions":
        def nodes(spec: str) -> Read:
            return lambda region: Reading(self._nodes(region, spec))

        reads = {name: nodes(spec) for name, spec in NODE_SPECS.items()}
        region = Record(reads, ("priority", "region_name"), Leaving.RESTORE)
        return _Regions(region, self.containers.has_one_region)

    def zones(self) -> View:
        from ..reads.zone_reads import OneZone, Zone, Zones, zone_id

        reads: dict[str, Read] = {"regions_config": same("region_configs", self._regions())}
        if self.syntax.in_blocks and self.is_data:  # It still groups shards by zone.
            return Listed(Record(reads, ("id", "num_shards", "zone_name"), Leaving.RESTORE), "spec")
        zone = Zone(reads, ("id", "zone_name"))
        if not self.syntax.keeps_old_attributes:
            zone = Zone({**reads, "id": zone_id}, ("zone_name",))
        order = None if self.is_data else _ZONE_ORDER
        zones = OneZone(zone) if self.has_one_zone else Zones(zone, order)
        zones.was_set = not self.is_data
        return zones


def legacy_view(members: Sequence[Member], context: Context) -> Record:
    zones = find_blocks(members, "replication_specs")
    has_one_zone = not zones or not may_have_several_zones(zones, fixed_type(members))
    regions = span_of([region for zone in zones for region in zone.blocks("regions_config")])
    reads = LegacyReads(
        context.options.target,
        is_data=False,
        is_mocked=context.is_mocked,
        has_one_zone=has_one_zone,
        shows_several_regions=regions.most > 1,
        containers=containers_of(members, has_one_zone),
        may_be_tenant=legacy_cloud(members).is_shared is not False,
        has_scaling=any(member.name.startswith("auto_scaling") for member in members),
        has_secrets=has_secrets_in_id(members),
        sets_continuous_backup=is_on(find_term(members, "backup_enabled")) is not False,
    )
    return shared_view(reads)


@cache
def shared_view(reads: LegacyReads) -> Record:
    """Views are large, and there are few different ones."""
    view = reads.build()
    unknown = Containers(may_change=reads.containers.may_change)
    general = LegacyReads(reads.target, reads.is_data, reads.is_mocked, containers=unknown)
    view.general = replace(general, has_secrets=reads.has_secrets).build()
    return view
