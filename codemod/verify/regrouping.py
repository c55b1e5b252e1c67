"""Provider 1.x, when `num_shards = N` has become N repeated blocks.

The state still holds one block per zone, so Terraform plans the rest as additions.
"""

from typing import Any

from ..atlas.cluster.schema import ADVANCED, SCALINGS, SPECS
from ..terraform.dumps.plan import ResourceChange
from ..terraform.dumps.values import Pending, ValuePath, leaves, same, value_at
from .clusters import SHARDS, field, has_no_nodes, items, regions_of

_MOST_SHARDS = 1000  # Far above what Atlas allows: a bound for a damaged plan.


def is_regrouping(change: ResourceChange) -> bool:
    return (
        change.type == ADVANCED
        and is_grouped(items(change.before, SHARDS))
        and not is_grouped(items(change.after, SHARDS))
    )


def is_grouped(shards: list[Any]) -> bool:
    return any(_count(shard) > 1 for shard in shards)


def ungrouped(cluster: dict[str, Any]) -> dict[str, Any]:
    """The cluster as it runs, with one item for each shard."""
    groups = items(cluster, SHARDS)
    shards = [
        {**group, "num_shards": 1} if _count(group) > 1 else group
        for group in groups
        for _ in range(_count(group))
    ]
    return {**cluster, SHARDS: shards}


def mixes_up_shards(change: ResourceChange) -> bool:
    """Whether a shard keeps the id that another one had at its index. The id is sent to Atlas."""
    live = items(ungrouped(change.before), SHARDS)
    ids = [field(shard, "external_id") for shard in items(change.after, SHARDS)]
    return any(
        isinstance(planned, str) and planned not in ("", field(shard, "external_id"))
        for shard, planned in zip(live, ids, strict=False)
    )


def is_left_to_atlas(change: ResourceChange, path: ValuePath, live: Any, region: Any) -> bool:
    """Whether a value that an added block omits comes out as the live shard has it."""
    if len(path) < 5 or path[0] != SHARDS or int(path[1]) < len(items(change.before, SHARDS)):
        return False
    if value_at(change.after, path) not in (None, [], Pending.UNKNOWN):
        return False
    name = path[-1]
    if name in SPECS:
        return has_no_nodes(live)
    if name in SCALINGS:
        # The provider copies the first such block to every region that has none.
        blocks = (field(each, str(name)) for each in regions_of(change.after))
        first = next((block for block in blocks if isinstance(block, list) and block), None)
        return same(first, live) or not any(flag for _, flag in leaves([first, live]))
    if name in ("disk_iops", "ebs_volume_type"):
        return bool(field(field(region, str(path[4])), "ebs_volume_type") != "PROVISIONED")
    # All shards have the same disk size, and a setting that is off is sent as off.
    return name == "disk_size_gb" or (path[4] in SCALINGS and not live)


def _count(shard: Any) -> int:
    count = field(shard, "num_shards")
    return count if isinstance(count, int) and 1 <= count <= _MOST_SHARDS else 1
