"""On provider 1.x, an added shard takes over what another zone had at its index."""

from ...atlas.cluster.snapshot.differences import Difference
from ...terraform.dumps.values import same, value_at
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.values import live_value


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    path, _, planned = cluster.as_printed(difference)
    standing = value_at(cluster.change.before, path)
    if not (cluster.is_regrouping and standing and same(standing, planned)):
        return None
    cause = "What is omitted or ignored is taken from the zone that stood at this index"
    repair = live_value(cluster, difference)
    return Explanation(cause, (repair,) if cluster.omits(difference.path) else (), repair)


KIND = DifferenceKind(order=290, explain=explain)
