"""The same regions in another order."""

from ...atlas.cluster.snapshot.differences import Difference
from ...findings import Kind, Severity
from ...terraform.dumps.values import value_at
from ..cluster.planned import PlannedCluster
from ..cluster.wording import item_names
from ..explanation import DifferenceKind, Explanation
from ..findings import MAKE_THE_EDIT
from ..fix.order import reorder
from ..fix.repair import Repair

REGION_ORDER = Kind(
    "plan-reorders-regions",
    Severity.ERROR,
    "Regions are listed in another order than Atlas keeps.",
    MAKE_THE_EDIT,
)


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if not difference.order:
        return None
    words = f"list the regions in the order {item_names(cluster, difference.path, difference.old)}"
    live = (value_at(difference.old, (index, "priority")) for index in difference.order)
    if list(live) == [value_at(each, ("priority",)) for each in difference.new]:
        cause = "Regions are compared by position, and Atlas has its own order for equal priorities"
        return Explanation(cause, (Repair(words, reorder),), kind=REGION_ORDER)
    if cluster.is_migrated:
        return None
    advice = f"if Atlas is right, {words}, with those priorities"
    return Explanation(
        "The regions have other priorities in Atlas", advice=advice, kind=REGION_ORDER
    )


KIND = DifferenceKind(order=80, explain=explain)
