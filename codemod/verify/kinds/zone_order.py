"""The same zones in another order. The old resource had them in a set."""

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import SHARDS
from ...findings import Kind, Severity
from ...hcl.edit.rearrange import Declined
from ..cluster.planned import PlannedCluster
from ..cluster.wording import item_names
from ..explanation import DifferenceKind, Explanation
from ..findings import MAKE_THE_EDIT
from ..fix.order import reorder
from ..fix.repair import Edits, Repair
from ..fix.sharing import Sharing
from ..fix.zone_keys import order_by_keys

ZONE_ORDER = Kind(
    "plan-reorders-zones",
    Severity.ERROR,
    "Zones are listed in another order than Atlas keeps, so shards would be rewritten.",
    MAKE_THE_EDIT,
)


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path != (SHARDS,):
        return None
    if not difference.order:
        return _of_new_zone(cluster, difference)
    words = f"list the zones in the order {item_names(cluster, difference.path, difference.old)}"
    cause = "Shards are compared by position, and only Atlas knows the order of zones"
    return Explanation(cause, (Repair(words, _reorder),), kind=ZONE_ORDER)


def _of_new_zone(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    """A map puts a new key wherever it sorts."""
    known = {shard.zone for shard in cluster.live.shards}
    added = {cluster.planned.shards[index].zone for index in difference.added}
    if (
        not added
        or added & known
        or difference.removed
        or difference.added[0] >= len(difference.old)
    ):
        return None
    cause = "A new zone comes before those that Atlas has, so their shards would be rewritten"
    return Explanation(cause, (Repair("list the new zone last", _put_last),), kind=ZONE_ORDER)


def _put_last(cluster: PlannedCluster, _: Difference, sharing: Sharing) -> Edits:
    if edits := order_by_keys(cluster, sharing):
        return edits
    raise Declined("it is where you have put it in the list")


def _reorder(cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> Edits:
    return order_by_keys(cluster, sharing) or reorder(cluster, difference, sharing)


KIND = DifferenceKind(order=70, explain=explain)
