"""A backing provider on a dedicated cluster. Provider 1.x did not send it."""

from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code
from ..cluster.planned import PlannedCluster, is_unset
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    path = difference.path
    if path[4:] != ("backing_provider_name",) or not is_unset(difference.old):
        return None
    if cluster.planned.region_at(path).is_shared_tier:
        return None
    repair = guard("keep `backing_provider_name` only for a tenant or Flex", _only_if_shared)
    return Explanation(
        "Atlas keeps a backing provider only for a tenant or Flex cluster", (repair,)
    )


def _only_if_shared(argument: Guarded) -> Code | None:
    test = argument.is_shared_tier()
    return test and code.conditional(test, argument.value, NULL)


KIND = DifferenceKind(order=230, explain=explain)
