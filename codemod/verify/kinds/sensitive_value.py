"""A difference in a sensitive value. A more exact cause would give the value away."""

from ...atlas.cluster.snapshot.differences import Difference
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if not cluster.is_secret(difference):
        return None
    path = cluster.planned.own_path(difference.path)
    public = cluster.secrets.public_part(path)
    return Explanation(
        "It differs from what Atlas has",
        advice="if Atlas is right, correct it where the sensitive value is set",
        topic=public if public != path else None,
    )


KIND = DifferenceKind(order=20, explain=explain)
