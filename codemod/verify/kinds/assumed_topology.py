"""A cluster that grew in Atlas, in what its old resource did not mention.

Without a state, the rewrite had to write one shard of three nodes in one region.
"""

from ...atlas.cluster.legacy.stated import Default, stated_in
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
    if path == (SHARDS,) and has_more and _is_count_assumed(cluster):
        words = f"list {len(difference.old)} shards"
        repair = Repair(words, correct_count, copies_atlas=True)
        return Explanation(cause, (repair,), kind=SHARD_COUNT)
    if path[2:] == (REGIONS,) and has_more:
        words = f"list the regions {item_names(cluster, path, difference.old)}"
        return Explanation(cause, (Repair(words, add_regions, copies_atlas=True),))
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
    if difference.path == ("cluster_type",):
        # The type follows the count, so it stays with one that a person chose.
        is_same_count = len(cluster.live.shards) == len(cluster.planned.shards)
        return _is_type_assumed(cluster) and (is_same_count or _is_count_assumed(cluster))
    written = cluster.source(difference.path).value
    is_nodes = difference.path[4:] == (SPECS[0], "node_count")
    is_three = is_nodes and written is not None and literal_integer(unguarded(written)) == 3
    return is_three and not _may_be_stated(cluster, Default.THREE_NODES)


def _is_count_assumed(cluster: PlannedCluster) -> bool:
    """A count in `range` was the author's `num_shards`, and a replica set has one shard."""
    if cluster.planned.values.get("cluster_type") == "REPLICASET" and not _is_type_assumed(cluster):
        return False
    is_single = all(each.is_single for each in cluster.source((SHARDS,)).segments)
    return is_single and not _may_be_stated(cluster, Default.ONE_SHARD)


def _is_type_assumed(cluster: PlannedCluster) -> bool:
    source = cluster.source(("cluster_type",))
    is_default = source.value is not None and literal_string(source.value) == "REPLICASET"
    is_stated = source.file.is_override or _may_be_stated(cluster, Default.REPLICA_SET)
    return is_default and not is_stated


def _may_be_stated(cluster: PlannedCluster, default: Default) -> bool:
    """JSON has no comment to say so. A serverless instance could state none of them."""
    if cluster.former_type == SERVERLESS:
        return False
    blocks = [(each.file, each.block) for each in cluster.resource.definitions]
    comments = (c for file, at in blocks for c in file.document.comments_between(at.start, at.end))
    return any(file.path.suffix == ".json" for file, _ in blocks) or default in stated_in(comments)


KIND = DifferenceKind(order=90, explain=explain)
