"""What a cluster resource asks of Atlas, in one form, so that two spellings of it are equal.

The functions named in comments are those of provider 1.41.1.
"""

import re
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...atlas.cluster.snapshot.model import REGIONS, SHARDS, TAGS, Snapshot
from ...atlas.cluster.snapshot.read import read_snapshot
from ...terraform.dumps.values import ValuePath, leaves
from ..evaluation.arguments import Arguments, Invalid, Place
from .forms import ADVANCED, LEGACY, RETIRED_OPTIONS, Form

NODE_SPECS = ("electable_specs", "read_only_specs", "analytics_specs")
SCALINGS = ("auto_scaling", "analytics_auto_scaling")
EXPIRY = "change_stream_options_pre_and_post_images_expire_after_seconds"
PROVIDERS_ZONE = "ZoneName managed by Terraform"
ATLAS_ZONE = "Zone 1"  # Its name if no replication_specs are sent.

_MOST_SHARDS = 50
# Creating a cluster sends the same request whether these are false or not set.
_OFF_UNLESS_SET = (
    *("backup_enabled", "pit_enabled", "paused", "termination_protection_enabled"),
    *("redact_client_log_data", "global_cluster_self_managed_sharding"),
)
_WITHOUT_SUCCESSOR = (
    *("legacy_backup_enabled", "provider_disk_type_name", "provider_encrypt_ebs_volume"),
    *("provider_region_name", "replication_factor", "num_shards", "disk_size_gb", "id"),
)
_ZERO_IS_UNSET = (
    "oplog_size_mb",
    "oplog_min_retention_hours",
    "transaction_lifetime_limit_seconds",
)
_OLDEST_VERSIONS = {EXPIRY: 7, "default_max_time_ms": 8}

Plain = dict[str, Any]


class Request(Struct, frozen=True):
    form: Form
    arguments: Arguments
    written: Plain  # In the resource's own names, as the provider receives it.
    snapshot: Snapshot

    @property
    def sent(self) -> list[ValuePath]:
        """Each value that it sets, also where that equals setting none."""
        values = _in_one_form(self.form, self.arguments, self.written, PROVIDERS_ZONE).values
        return [path for path, value in leaves(dict(values)) if value is not None]

    @property
    def leaves_topology_to_atlas(self) -> bool:
        zones = self.written.get(SHARDS) or [{}]
        is_listed = not isinstance(zones, list) or all(z.get("regions_config") for z in zones)
        return self.form is Form.LEGACY and not is_listed

    @property
    def is_impossible(self) -> bool:
        """Whether a free tier has a paid size or several regions, as made-up values may do."""
        return any(
            (region.provider == "TENANT") != (size in ("M0", "M2", "M5"))
            or (region.provider == "TENANT" and not region.values.get("backing_provider_name"))
            or (region.provider == "TENANT" and len(self.snapshot.regions) > 1)
            for region in self.snapshot.regions
            for size in [region.nodes(NODE_SPECS[0]).values.get("instance_size")]
            if size
        )

    def place_of(self, path: ValuePath) -> Place:
        return self.arguments.place_of(self.snapshot.own_path(path))

    def is_secret(self, path: ValuePath) -> bool:
        if not self.arguments.has_secrets:
            return False
        if path[0] in TAGS:  # A key may be the secret.
            return self.arguments.is_secret(path[:1])
        paths = [(SHARDS, 0, "num_shards"), path] if path == (SHARDS,) else [path]
        return any(self.arguments.is_secret(self.snapshot.own_path(each)) for each in paths)


def request_of(form: Form, arguments: Arguments, written: Plain, unnamed_zone: str) -> Request:
    """Provider 2.x keeps the name of a zone that has none in the code. Raises Invalid."""
    snapshot = _in_one_form(form, arguments, written, unnamed_zone)
    values = dict(snapshot.values)
    for shard in _objects(values[SHARDS]):
        for region in _objects(shard.get(REGIONS)):
            _settle_region(region, form)
    _settle_root(values, form, arguments)
    return Request(form, arguments, written, replace(snapshot, values=values))


def _in_one_form(form: Form, arguments: Arguments, written: Plain, unnamed_zone: str) -> Snapshot:
    own = dict(written)
    if "bi_connector" in own:
        own["bi_connector_config"] = own.pop("bi_connector")
    if form is Form.SERVERLESS:
        own = _as_flex(own)
    elif form is Form.LEGACY:
        _fill_in_legacy(own, arguments)
    for zone in _objects(own.get(SHARDS)):
        count = zone.get("num_shards")
        if isinstance(count, Decimal) and not 0 < count <= _MOST_SHARDS:
            raise Invalid(f"num_shards is not from 1 to {_MOST_SHARDS}", arguments.place)
    snapshot = read_snapshot(LEGACY if form is Form.LEGACY else ADVANCED, _copied(own))
    values, origins = dict(snapshot.values), dict(snapshot.origins)
    snapshot = replace(snapshot, values=values, origins=origins)
    if not values.get(SHARDS) or not all(z.get(REGIONS, True) for z in _objects(values[SHARDS])):
        raise Invalid("the cluster has no region", arguments.place_of((SHARDS,)))

    for number, shard in enumerate(_objects(values[SHARDS])):
        shard.pop("id", None)
        if "regions_config" in shard:  # It is not known.
            shard[REGIONS] = shard.pop("regions_config")
        shard.setdefault("zone_name", PROVIDERS_ZONE if form.has_blocks else unnamed_zone)
        if form is Form.LEGACY:
            origins |= _root_origins(written, (SHARDS, number), snapshot)
        for position, region in enumerate(_objects(shard.get(REGIONS))):
            if values.get("disk_size_gb"):  # expandRegionConfigSpec lets the root's size win.
                for spec in (
                    s for s in NODE_SPECS if region.get(s) and isinstance(region[s], dict)
                ):
                    region[spec]["disk_size_gb"] = values["disk_size_gb"]
                    at = SHARDS, number, REGIONS, position, spec, "disk_size_gb"
                    origins[at] = ("disk_size_gb",)
    for name in _WITHOUT_SUCCESSOR:
        values.pop(name, None)
    return snapshot


def _as_flex(own: Plain) -> Plain:
    """Atlas has made each serverless instance a Flex cluster, unless it chose another tier."""
    region = {
        "provider_name": "FLEX",
        "backing_provider_name": own.get("provider_settings_backing_provider_name"),
        "region_name": own.get("provider_settings_region_name"),
        "priority": Decimal(7),
    }
    kept = ("project_id", "name", "termination_protection_enabled", "tags")
    flex = {name: own[name] for name in kept if name in own}
    return flex | {"cluster_type": "REPLICASET", SHARDS: [{REGIONS: [region]}]}


def _fill_in_legacy(own: Plain, arguments: Arguments) -> None:
    """The root arguments stand for the blocks that are missing."""
    only_region = {
        "region_name": own.get("provider_region_name"),
        "priority": Decimal(7),
        "electable_nodes": own.get("replication_factor") or Decimal(3),
    }
    zones = own.get(SHARDS) or [{"num_shards": own.get("num_shards") or 1, "zone_name": ATLAS_ZONE}]
    if isinstance(zones, list):
        zones = [{**z, "regions_config": z.get("regions_config") or [only_region]} for z in zones]
        is_sharded = zones[0].get("num_shards", 1) != 1
        implied = "GEOSHARDED" if zones[1:] else "SHARDED" if is_sharded else "REPLICASET"
        own.setdefault("cluster_type", implied)
    for zone in _objects(zones):
        regions = zone["regions_config"] = _copied(zone["regions_config"])
        for region in _objects(regions):
            name = region.get("region_name")
            if name is None:
                raise Invalid("the cluster has no region", arguments.place)
            region["region_name"] = name.replace("-", "_") if isinstance(name, str) else name
            region.setdefault("priority", Decimal(0))  # expandRegionsConfig
        if len({each["region_name"] for each in _objects(regions)}) < len(_objects(regions)):
            message = "a region is listed twice with different values"
            raise Invalid(message, arguments.place_of((SHARDS,)))
    own[SHARDS] = zones
    if own.pop("provider_backup_enabled", None):
        own["cloud_backup"] = True


def _root_origins(written: Plain, shard: ValuePath, read: Snapshot) -> dict[ValuePath, ValuePath]:
    zones = written.get(SHARDS)
    origins: dict[ValuePath, ValuePath] = {}
    if not zones:
        origins[*shard, "num_shards"] = ("num_shards",)
    if not zones or not zones[read.own_path(shard)[1]].get("regions_config"):
        origins[*shard, REGIONS, 0, "region_name"] = ("provider_region_name",)
        origins[*shard, REGIONS, 0, NODE_SPECS[0], "node_count"] = ("replication_factor",)
    if "provider_backup_enabled" in written:
        origins[("backup_enabled",)] = ("provider_backup_enabled",)
    return origins


def _settle_region(region: Plain, form: Form) -> None:
    provider, on_1 = region.get("provider_name"), form.has_blocks
    is_shared = provider in ("TENANT", "FLEX")
    if on_1 and not is_shared and isinstance(provider, str):
        region.pop("backing_provider_name", None)
    if form is Form.LEGACY and is_shared and not region["priority"]:
        region["priority"] = Decimal(7)
    for name in NODE_SPECS:
        spec = region.get(name)
        if not isinstance(spec, dict):
            continue
        if on_1:
            _drop_unsent_hardware(spec, provider, form)
        if "NVME" in str(spec.get("instance_size")):
            spec.pop("disk_iops", None)
        if is_shared and name == NODE_SPECS[0]:
            spec.pop("disk_size_gb", None)  # The tier decides it.
            region[name] = {"instance_size": spec.get("instance_size")} if on_1 else spec
        elif not spec.get("node_count") or (is_shared and on_1):
            del region[name]
    for name in SCALINGS:
        scaling = region.get(name)
        if isinstance(scaling, dict) and (on_1 or not is_shared):
            region[name] = {} if is_shared else _settled_scaling(scaling, on_1)
    _drop_empty(region)


def _drop_unsent_hardware(spec: Plain, provider: object, form: Form) -> None:
    """expandProviderSetting and expandRegionConfigSpec."""
    with_iops = ("AWS",) if form is Form.LEGACY else ("AWS", "AZURE")
    for name, clouds in (("disk_iops", with_iops), ("ebs_volume_type", ("AWS",))):
        if isinstance(provider, str) and provider not in clouds:
            spec.pop(name, None)
    for name in ("disk_size_gb", "disk_iops"):
        if spec.get(name) == 0:
            del spec[name]


def _settled_scaling(scaling: Plain, on_1: bool) -> Plain:
    """Atlas keeps no limit for a direction that is off. Provider 1.x hid that, and 2.x does not."""
    scaling = {name: value for name, value in scaling.items() if value is not False}
    if on_1 and not scaling.get("compute_enabled"):
        scaling.pop("compute_max_instance_size", None)
    if on_1 and not (scaling.get("compute_enabled") and scaling.get("compute_scale_down_enabled")):
        scaling.pop("compute_min_instance_size", None)
    return scaling


def _settle_root(values: Plain, form: Form, arguments: Arguments) -> None:
    for name in _OFF_UNLESS_SET:
        if values.get(name) is False:
            del values[name]
    version = values.get("mongo_db_major_version")
    if isinstance(version, str) and not re.fullmatch(r"\d+(\.\d*)?", version):
        place = arguments.place_of(("mongo_db_major_version",))
        raise Invalid("mongo_db_major_version is not a version", place)
    if isinstance(version, str) and form.has_blocks and "." not in version:
        values["mongo_db_major_version"] = f"{version}.0"  # FormatMongoDBMajorVersion
    if isinstance(options := values.get("advanced_configuration"), dict):
        _settle_options(options, version, form, arguments)
    if isinstance(connector := values.get("bi_connector_config"), dict):
        enabled = connector.pop("enabled", None)
        connector |= {"enabled": enabled == "true" or enabled} if enabled != "false" else {}
        values["bi_connector_config"] = {name: each for name, each in connector.items() if each}
    if values.get("delete_on_create_timeout") is True:
        del values["delete_on_create_timeout"]  # The default of provider 2.x.
    # These are not computed, so a plan tells an empty one from none.
    kept = {name: values.pop(name) for name in (*TAGS, "timeouts") if values.get(name) is not None}
    _drop_empty(values)
    for name, pairs in kept.items():
        is_pairs = form.has_blocks and isinstance(pairs, dict)
        values[name] = {key: each or "" for key, each in pairs.items()} if is_pairs else pairs


def _settle_options(options: Plain, version: object, form: Form, arguments: Arguments) -> None:
    for name, oldest in _OLDEST_VERSIONS.items():
        if name in options and isinstance(version, str) and float(version) < oldest:
            if not form.has_blocks:
                place = arguments.place_of(("advanced_configuration", name))
                raise Invalid(f"provider 2.x refuses {name} before MongoDB {oldest}.0", place)
            del options[name]
    unset: Plain = {**dict.fromkeys(_ZERO_IS_UNSET, 0), EXPIRY: -1}
    unset |= {"default_max_time_ms": 0} if form.has_blocks else {}
    unset["custom_openssl_cipher_config_tls12"] = []
    never_sent = ("default_max_time_ms",) if form is Form.LEGACY else ()  # expandProcessArgs
    for name, value in list(options.items()):
        if name in (*RETIRED_OPTIONS, *never_sent) or value == unset.get(name):
            del options[name]


def _drop_empty(holder: Plain) -> None:
    for name in [name for name, value in holder.items() if value is None or value == {}]:
        del holder[name]


def _objects(value: object) -> list[Plain]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _copied(member) for name, member in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value
