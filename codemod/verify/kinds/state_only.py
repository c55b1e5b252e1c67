"""An argument that lives only in the state, and that Atlas never sees."""

from ...atlas.cluster.snapshot.differences import Difference
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..findings import STATE_ONLY
from ..fix.values import live_value


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path[0] not in ("retain_backups_enabled", "timeouts") or cluster.is_migrated:
        return None
    if cluster.change.importing:
        cause = "It lives only in the state, and an import cannot restore it"
        return Explanation(cause, kind=STATE_ONLY)
    cause = "It lives only in the state, so it must stay exactly as it was written"
    return Explanation(cause, adoption=live_value(cluster, difference))


KIND = DifferenceKind(order=50, explain=explain)
