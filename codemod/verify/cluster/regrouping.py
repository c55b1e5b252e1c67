"""Provider 1.x, when `num_shards = N` has become N repeated blocks.

The state still holds one block per zone, so Terraform plans the rest as additions.
"""

from ...atlas.cluster.schema import SCALINGS, SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import SHARDS, Snapshot
from ...terraform.dumps.values import Pending, ValuePath, leaves, same


def mixes_up_shards(live: Snapshot, planned: Snapshot) -> bool:
    """Whether a shard keeps the id that another one had at its index. The id is sent to Atlas."""
    ids = ([shard.values.get("external_id") for shard in each.shards] for each in (live, planned))
    pairs = zip(*ids, strict=False)
    return any(isinstance(new, str) and new not in ("", old) for old, new in pairs)


def is_in_added_block(live: Snapshot, path: ValuePath) -> bool:
    return len(path) > 1 and path[0] == SHARDS and int(path[1]) >= len(live.groups)


def is_left_to_atlas(live: Snapshot, planned: Snapshot, difference: Difference) -> bool:
    """Whether a value that an added block omits comes out as the live shard has it."""
    path, region = difference.path, live.region_at(difference.old_path)
    if len(path) < 5 or not is_in_added_block(live, path):
        return False
    if difference.new not in (None, Pending.UNKNOWN):
        return False
    name = str(path[-1])
    if name in SPECS:
        return region.nodes(name).is_idle
    if name in SCALINGS:
        # The provider copies the first such block to every region that has none.
        blocks = (each.values.get(name) for each in planned.regions)
        first = next((block for block in blocks if isinstance(block, dict)), None)
        both = [first, difference.old]
        return same(*both) or not any(flag for _, flag in leaves(both))
    if name in ("disk_iops", "ebs_volume_type"):
        return region.nodes(str(path[4])).values.get("ebs_volume_type") != "PROVISIONED"
    # All shards have the same disk size, and a setting that is off is sent as off.
    return name == "disk_size_gb" or (path[4] in SCALINGS and not difference.old)
