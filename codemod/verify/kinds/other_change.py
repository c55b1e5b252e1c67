"""Any other difference: someone changed the cluster in Atlas, or changed the code.

The migration did not cause it, so `--fix` leaves it unless the cluster is adopted.
"""

from msgspec.structs import replace

from ...atlas.cluster.schema import LEGACY
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import SHARDS
from ..cluster.planned import PlannedCluster, is_unset
from ..cluster.wording import item_names
from ..explanation import DifferenceKind, Explanation
from ..findings import CLUSTER_CHANGED, SHARD_COUNT
from ..fix.repair import Repair
from ..fix.shards import add_regions, correct_count
from ..fix.values import live_value


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation:
    kind = (
        SHARD_COUNT if difference.path == (SHARDS,) and difference.is_resized else CLUSTER_CHANGED
    )
    found = Explanation(
        _cause(cluster, difference), adoption=_adoption(cluster, difference), kind=kind
    )
    if not cluster.is_migrated:
        return found
    if difference.is_resized and _shifts_others(difference):
        cause = "It is not the last in its list, so Terraform would rewrite those that follow it"
        return replace(found, cause=cause, advice="add and remove only at the end of the list")
    return replace(found, is_ordinary=True)


def _cause(cluster: PlannedCluster, difference: Difference) -> str:
    if difference.path == (SHARDS,) and is_unset(difference.new):
        return "Atlas filled in this block, and the provider plans to remove it as it is omitted"
    if cluster.is_migrated:
        if not cluster.has_drifted(difference):
            return "This is an ordinary change, and no part of a migration"
        return "It was changed outside Terraform since the last apply"
    if difference.path == ("backup_enabled",) and difference.old and cluster.former_type == LEGACY:
        return f"Backups are on in Atlas, which `{LEGACY}` did not notice with `cloud_backup` off"
    return "Either it was changed in Atlas, or the code has an edit that was not applied yet"


def _adoption(cluster: PlannedCluster, difference: Difference) -> Repair | None:
    path = difference.path
    if difference.is_resized:
        what, make = ("shards", correct_count) if path == (SHARDS,) else ("regions", add_regions)
        words = f"list the {what} {item_names(cluster, path, difference.old)}"
        return Repair(words, make, copies_atlas=True)
    # Half of a change in priorities would leave the regions out of order.
    is_half = path[-1] == "priority" and path[3:4] != difference.old_path[3:4]
    return None if is_half or difference.order else live_value(cluster, difference)


def _shifts_others(difference: Difference) -> bool:
    kept = len(difference.old) - len(difference.removed)
    return any(index < kept for index in (*difference.removed, *difference.added))


KIND = DifferenceKind(order=1000, explain=explain)
