"""Where each argument of mongodbatlas_cluster goes. Reads and ignore_changes go by it too."""

from enum import Enum, auto
from typing import NamedTuple

from ...terraform.blocks.shapes import Shape
from .schema import LEGACY_BLOCKS, SHARED_ARGUMENTS


class Place(Enum):
    ROOT = auto()
    REGION = auto()  # Every region of every shard.
    SPECS = auto()  # Every spec of those regions.
    ELECTABLE = auto()
    SCALING = auto()
    SHARDS = auto()  # The number of replication specs.
    NOWHERE = auto()


class Destination(NamedTuple):
    place: Place
    name: str = ""

    @property
    def is_in_specs(self) -> bool:
        return self.place not in (Place.ROOT, Place.NOWHERE)


_DESTINATIONS = {
    "cloud_backup": Destination(Place.ROOT, "backup_enabled"),
    "provider_backup_enabled": Destination(Place.ROOT, "backup_enabled"),
    "provider_name": Destination(Place.REGION, "provider_name"),
    "backing_provider_name": Destination(Place.REGION, "backing_provider_name"),
    "provider_region_name": Destination(Place.REGION, "region_name"),
    "provider_instance_size_name": Destination(Place.SPECS, "instance_size"),
    "replication_factor": Destination(Place.ELECTABLE, "node_count"),
    "disk_size_gb": Destination(Place.SPECS, "disk_size_gb"),
    "provider_disk_iops": Destination(Place.SPECS, "disk_iops"),
    "provider_volume_type": Destination(Place.SPECS, "ebs_volume_type"),
    "auto_scaling_disk_gb_enabled": Destination(Place.SCALING, "disk_gb_enabled"),
    "auto_scaling_compute_enabled": Destination(Place.SCALING, "compute_enabled"),
    "auto_scaling_compute_scale_down_enabled": Destination(
        Place.SCALING, "compute_scale_down_enabled"
    ),
    "provider_auto_scaling_compute_min_instance_size": Destination(
        Place.SCALING, "compute_min_instance_size"
    ),
    "provider_auto_scaling_compute_max_instance_size": Destination(
        Place.SCALING, "compute_max_instance_size"
    ),
    "num_shards": Destination(Place.SHARDS),
    # This one meant the retired continuous backup. The new argument of that name does not.
    "backup_enabled": Destination(Place.NOWHERE),
    "provider_disk_type_name": Destination(Place.NOWHERE),
    "provider_encrypt_ebs_volume": Destination(Place.NOWHERE),
}

LEGACY_CLUSTER = Shape(
    "single",
    SHARED_ARGUMENTS.union(_DESTINATIONS),
    LEGACY_BLOCKS,
    required=("project_id", "name", "provider_name", "provider_instance_size_name"),
)


def destinations(target: int) -> dict[str, Destination]:
    if target == 2:
        return _DESTINATIONS
    # At the root, one ignore_changes path covers every shard.
    return {**_DESTINATIONS, "disk_size_gb": Destination(Place.ROOT, "disk_size_gb")}
