"""A value that only the apply will tell."""

from ...atlas.cluster.snapshot.differences import Difference
from ...terraform.dumps.values import Pending
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.new is not Pending.UNKNOWN:
        return None
    return Explanation(
        "Only the apply will tell this value, so it may be any",
        advice="give it a value that is known when planning, or apply what it depends on first",
        topic=Pending.UNKNOWN,
    )


KIND = DifferenceKind(order=10, explain=explain)
