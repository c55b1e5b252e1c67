"""`use_effective_fields` is turned on, which is harmless by itself."""

from ...atlas.cluster.snapshot.differences import Difference
from ...findings import Kind, Severity
from ..cluster.planned import PlannedCluster
from ..cluster.scaling import EFFECTIVE_FIELDS, turns_on_effective_fields
from ..explanation import DifferenceKind, Explanation

TURNED_ON = Kind(
    "harmless-effective-fields",
    Severity.NOTE,
    "`use_effective_fields` is turned on, and the cluster keeps its hardware.",
    "Terraform shows an update. Atlas notes the configured sizes, and keeps the scaled ones.",
)


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path == (EFFECTIVE_FIELDS,) and turns_on_effective_fields(cluster):
        return Explanation("The cluster keeps the hardware that it has", kind=TURNED_ON)
    return None


KIND = DifferenceKind(order=40, explain=explain)
