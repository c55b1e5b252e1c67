"""`num_shards` comes back, after the state has listed the shards one by one."""

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import SHARDS
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..findings import SHARD_COUNT


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path != (SHARDS,) or not (cluster.is_migrated and cluster.planned.is_grouped):
        return None
    return Explanation(
        "The state lists shards one by one, and the provider refuses to group them again",
        advice="repeat the block for each shard, as `tf-migrate rewrite` does",
        kind=SHARD_COUNT,
    )


KIND = DifferenceKind(order=100, explain=explain)
