"""Analytics nodes of another size than the rest, which the old resource could not see."""

from ...atlas.cluster.schema import LEGACY, SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ..cluster.planned import PlannedCluster
from ..cluster.scaling import SIZE, atlas_decides
from ..explanation import DifferenceKind, Explanation
from ..fix.values import live_value


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    path = difference.path
    if cluster.former_type != LEGACY or path[4:] != ("analytics_specs", SIZE):
        return None
    electable = cluster.live_value((*path[:4], SPECS[0], SIZE))
    if electable != difference.new or cluster.is_idle(path) or atlas_decides(cluster.live, path):
        return None
    cause = "The old resource had one size for all nodes, so the rewrite had to assume this one"
    return Explanation(cause, (live_value(cluster, difference),))


KIND = DifferenceKind(order=95, explain=explain)
