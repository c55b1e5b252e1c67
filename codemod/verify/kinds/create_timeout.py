"""`delete_on_create_timeout`, which a move, an upgrade and an import all lose."""

from ...atlas.cluster.snapshot.differences import Difference
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.ignoring import ignoring
from ..fix.values import live_value


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path != ("delete_on_create_timeout",) or difference.old is not None:
        return None
    cause = "It matters only at creation, and the new state does not have it"
    repairs = (ignoring(cluster, [difference.path]),)
    if difference.new is True and not cluster.change.importing:
        cause += ". Provider 2.x has true as its default"
        return Explanation(cause, (live_value(cluster, difference), *repairs))
    return Explanation(cause, repairs)


KIND = DifferenceKind(order=60, explain=explain)
