"""The provider's default name for a zone that Atlas calls something else."""

from msgspec.structs import replace

from ...atlas.cluster.snapshot.differences import Difference
from ..cluster.planned import DEFAULT_ZONE, FIRST_ZONE, PlannedCluster
from ..cluster.scaling import EFFECTIVE_FIELDS, turns_on_effective_fields
from ..explanation import DifferenceKind, Explanation
from ..fix.values import live_value


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path[-1] != "zone_name" or difference.new != DEFAULT_ZONE:
        return None
    cause = "This is the provider's default for `zone_name`, and Atlas has another name"
    if is_switching := turns_on_effective_fields(cluster):
        cause = f"While `{EFFECTIVE_FIELDS}` changes, the provider sends this for an omitted name"
    repair = live_value(cluster, difference)
    # Any other name was given by a person, in Atlas or in code that has since been changed.
    is_ours = is_switching or (difference.old == FIRST_ZONE and not cluster.is_migrated)
    # Atlas gives every cluster the same first name.
    own = replace(repair, copies_atlas=difference.old != FIRST_ZONE)
    return Explanation(cause, (own,) if is_ours else (), repair)


KIND = DifferenceKind(order=300, explain=explain)
