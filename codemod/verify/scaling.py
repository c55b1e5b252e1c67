"""What auto-scaling decides, and the two ways of leaving that to Atlas."""

from typing import Any

from ..atlas.cluster.schema import SCALINGS, SPECS
from ..terraform.dumps.plan import ResourceChange
from ..terraform.dumps.values import ValuePath, at_every_index, value_at
from .clusters import DISKS, SHARDS, SIZES, field, has_no_nodes, items, regions_of

FLAG = "use_effective_fields"
_COMPUTE, _DISK = "compute_enabled", "disk_gb_enabled"


def is_scaled(cluster: Any) -> bool:
    """Whether Terraform may see sizes that auto-scaling has chosen."""
    is_hidden = field(cluster, FLAG) is True and _has_effective_fields(cluster)
    return _is_on(cluster, _COMPUTE, _DISK) and not is_hidden


def atlas_decides(cluster: Any, path: ValuePath) -> bool:
    return _is_on(cluster, _COMPUTE) if path[-1] in SIZES else _is_on(cluster, _COMPUTE, _DISK)


def paths_to_ignore(change: ResourceChange, differing: list[ValuePath]) -> list[ValuePath]:
    """Those paths in every shard and region with such nodes, since any may be scaled next."""
    patterns = {tuple(0 if isinstance(step, int) else step for step in path) for path in differing}
    found = {path for pattern in patterns for path in at_every_index(change.after, pattern)}
    idle = {p for p in found if p[0] == SHARDS and has_no_nodes(value_at(change.after, p[:5]))}
    return sorted((found - idle).union(differing), key=_reading_order)


def turns_on(change: ResourceChange) -> bool:
    return not field(change.before, FLAG) and field(change.after, FLAG) is True


def is_only_recorded(change: ResourceChange, path: ValuePath) -> bool:
    """With `use_effective_fields`, Atlas notes the size and disk of nodes that it scales."""
    if len(path) != 6 or path[4] not in SPECS or path[5] not in SIZES + DISKS:
        return False
    block = SCALINGS[path[4] == "analytics_specs"]
    return all(
        _has_effective_fields(side) and has_scaling(value_at(side, (*path[:4], block)))
        for side in (change.before, change.after)
    )


def has_scaling(block: Any) -> bool:
    return any(field(block, flag) is True for flag in (_COMPUTE, _DISK))


def _has_effective_fields(cluster: Any) -> bool:
    """The provider's documentation says that the flag does nothing for several shards."""
    return len(items(cluster, SHARDS)) == 1


def _is_on(cluster: Any, *flags: str) -> bool:
    blocks = [field(region, block) for region in regions_of(cluster) for block in SCALINGS]
    return any(
        field(cluster, f"auto_scaling_{flag}") or any(field(block, flag) for block in blocks)
        for flag in flags
    )


def _reading_order(path: ValuePath) -> list[int]:
    places = (SPECS.index(step) if step in SPECS else step for step in path)
    return [place for place in places if isinstance(place, int)]
