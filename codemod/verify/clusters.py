"""What `verify` knows of the shape of a cluster in a plan."""

from collections.abc import Hashable
from typing import Any

from ..atlas.cluster.schema import ADVANCED, LEGACY, READ_ONLY, SPECS
from ..terraform.dumps.plan import ResourceChange
from ..terraform.dumps.values import ValuePath, members, value_at

TYPES = (LEGACY, ADVANCED, "mongodbatlas_flex_cluster", "mongodbatlas_serverless_instance")

SHARDS = "replication_specs"
REGIONS = ("region_configs", "regions_config")
TAGS = ("tags", "labels")
SIZES = ("instance_size", "provider_instance_size_name")
DISKS = ("disk_size_gb", "disk_iops", "provider_disk_iops")
DEFAULT_ZONE = "ZoneName managed by Terraform"

# The attribute that tells the items of a list apart.
NAMED_BY = {
    SHARDS: "zone_name",
    **dict.fromkeys(REGIONS, "region_name"),
    **dict.fromkeys(TAGS, "key"),
}


def is_cluster(change: ResourceChange) -> bool:
    return change.mode == "managed" and change.type in TYPES


def is_read_only(path: ValuePath) -> bool:
    return bool(path) and path[0] not in TAGS and path[-1] in READ_ONLY


def is_set(change: ResourceChange, name: str | int) -> bool:
    """Whether this list is a set to Terraform, so that its order in the plan means nothing."""
    return name in TAGS or change.type == LEGACY


def items(value: Any, *names: str) -> list[Any]:
    """The items of the lists of these names."""
    return [item for name in names for _, item in members(value_at(value, (name,)))]


def field(value: Any, name: str) -> Any:
    """A member of an object, or of the one object in a list, as provider 1.x has them."""
    return value_at(value, (0, name) if isinstance(value, list) else (name,))


def regions_of(cluster: Any) -> list[Any]:
    return [region for shard in items(cluster, SHARDS) for region in items(shard, *REGIONS)]


def has_blocks(change: ResourceChange) -> bool:
    """Whether the provider is one with nested blocks, to which null, "", 0 and false are alike."""
    regions = regions_of(change.before) + regions_of(change.after)
    specs = [value_at(region, (name,)) for region in regions for name in SPECS]
    return change.type == LEGACY or any(isinstance(spec, list) for spec in specs)


def has_no_nodes(spec: Any) -> bool:
    return not spec or field(spec, "node_count") == 0


def identity(value: Any) -> Hashable | None:
    """What names a cluster in Atlas, whatever its address."""
    names = (field(value, "project_id"), field(value, "name"))
    return names if all(isinstance(name, str) for name in names) else None


def settable(value: Any, path: ValuePath) -> Any:
    """The part of a value from the state that a configuration could hold."""
    if isinstance(value, list):
        return [settable(item, (*path, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    return {
        name: settable(member, (*path, name))
        for name, member in value.items()
        if not is_read_only((*path, name)) and (path[0] in TAGS or member not in (None, "", []))
    }
