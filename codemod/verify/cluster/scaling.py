"""What auto-scaling decides."""

import re
from decimal import Decimal
from typing import Any

from ...atlas.cluster.schema import SCALINGS, SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS, Snapshot
from ...terraform.dumps.values import Pending, ValuePath, value_at
from .planned import PlannedCluster

EFFECTIVE_FIELDS = "use_effective_fields"
SIZE, DISK = "instance_size", "disk_size_gb"
SCALED = (SIZE, DISK, "disk_iops")
_COMPUTE, _STORAGE = "compute_enabled", "disk_gb_enabled"
_FIRST_NODES = (SHARDS, 0, REGIONS, 0, SPECS[0])


def atlas_decides(cluster: Snapshot, path: ValuePath) -> bool:
    """Whether the value at this path is one that Atlas scales, and that Terraform then sees."""
    path = (*_FIRST_NODES, DISK) if path == (DISK,) else path  # Provider 1.x has it at the root.
    if cluster.nodes_at(path) is None or path[-1] not in SCALED or _hides_scaling(cluster):
        return False
    region = cluster.region_at(path)
    if path[-1] == SIZE:
        return region.scales(str(path[4]), _COMPUTE)
    # All nodes have the same disk, which also grows to fit a larger size.
    return any(region.scales(spec, flag) for spec in SPECS for flag in (_COMPUTE, _STORAGE))


def keeps_scaling(cluster: PlannedCluster, path: ValuePath) -> bool:
    """Whether Atlas decides the value after the apply. Settings that the plan leaves open stay."""
    region = cluster.planned.region_at(_FIRST_NODES if path == (DISK,) else path)
    if region.values.get(SCALINGS[0]) is Pending.UNKNOWN:
        return atlas_decides(cluster.live, cluster.comparison.old_path(path))
    return atlas_decides(cluster.planned, path)


def could_have_scaled(cluster: PlannedCluster, difference: Difference) -> bool:
    """Whether auto-scaling can lead from the planned value to the one that Atlas has."""
    live, planned, path = magnitude(difference.old), magnitude(difference.new), difference.old_path
    if not (live and planned and atlas_decides(cluster.live, path)):
        return False
    if path[-1] != SIZE:
        return live > planned
    scaling = cluster.live.region_at(path).scaling(str(path[4]))
    if live < planned:
        return scaling.get("compute_scale_down_enabled") is True
    return live > planned


def magnitude(value: Any) -> int | Decimal:
    """Orders disks, and sizes such as M30, R40 and M40_NVME. It is 0 for anything else."""
    if isinstance(value, str):
        return int(digits[0]) if (digits := re.search(r"\d{1,4}", value)) else 0
    return value if isinstance(value, int | Decimal) else 0


def turns_on_effective_fields(cluster: PlannedCluster) -> bool:
    before, after = (each.values.get(EFFECTIVE_FIELDS) for each in (cluster.live, cluster.planned))
    return not before and after is True


def is_only_recorded(cluster: PlannedCluster, path: ValuePath) -> bool:
    """With `use_effective_fields`, Atlas notes the size and disk of nodes that it scales."""
    if cluster.planned.nodes_at(path) is None or path[-1] not in SCALED:
        return False
    block = SCALINGS[1] if path[4] == "analytics_specs" else SCALINGS[0]
    return all(
        len(side.shards) == 1 and has_scaling(side.region_at(path).values.get(block))
        for side in (cluster.live, cluster.planned)
    )


def has_scaling(block: Any) -> bool:
    return any(value_at(block, (flag,)) is True for flag in (_COMPUTE, _STORAGE))


def _hides_scaling(cluster: Snapshot) -> bool:
    """The provider's documentation says that the flag does nothing for several shards."""
    return cluster.values.get(EFFECTIVE_FIELDS) is True and len(cluster.shards) == 1
