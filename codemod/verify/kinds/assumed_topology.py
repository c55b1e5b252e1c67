"""A cluster that grew in Atlas, in what its old resource did not mention.

Without a state, the rewrite had to write one shard of three nodes in one region.
"""

from ...atlas.cluster.schema import LEGACY, SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS
from ...terraform.config.literals import literal_integer, literal_string
from ...terraform.sources.segments import unguarded
from ..cluster.planned import FIRST_ZONE, PlannedCluster
from ..cluster.types import SERVERLESS
from ..cluster.wording import item_names
from ..explanation import DifferenceKind, Explanation
from ..findings import SHARD_COUNT
from ..fix.repair import Repair
from ..fix.shards import add_regions, correct_count
from ..fix.values import live_value


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if not (cluster.instance and _was_left_to_atlas(cluster)):
        return None
    path, has_more = difference.path, difference.removed and not difference.added
    cause = "The old resource left this to Atlas, so the rewrite had to assume it"
    # A count in `range` was the author's `num_shards`.
    if path == (SHARDS,) and has_more and all(e.is_single for e in cluster.source(path).segments):
        words = f"list {len(difference.old)} shards"
        return Explanation(cause, (Repair(words, correct_count),), kind=SHARD_COUNT)
    if path[2:] == (REGIONS,) and has_more:
        words = f"list the regions {item_names(cluster, path, difference.old)}"
        return Explanation(cause, (Repair(words, add_regions),))
    if _is_assumed_value(cluster, difference):
        return Explanation(cause, (live_value(cluster, difference),))
    return None


def _was_left_to_atlas(cluster: PlannedCluster) -> bool:
    """The old provider named every zone that it sent. Atlas names it where there was none."""
    shards = cluster.planned.shards
    is_plain = bool(shards) and all(len(shard.regions) == 1 for shard in shards)
    is_unnamed = cluster.omits((SHARDS, 0, "zone_name")) and all(
        shard.zone == FIRST_ZONE for shard in cluster.live.shards
    )
    return is_plain and (
        cluster.former_type == SERVERLESS or (cluster.former_type == LEGACY and is_unnamed)
    )


def _is_assumed_value(cluster: PlannedCluster, difference: Difference) -> bool:
    written = cluster.source(difference.path).value
    if difference.path == ("cluster_type",):
        return written is not None and literal_string(written) == "REPLICASET"
    is_nodes = difference.path[4:] == (SPECS[0], "node_count")
    return is_nodes and written is not None and literal_integer(unguarded(written)) == 3


KIND = DifferenceKind(order=90, explain=explain)
