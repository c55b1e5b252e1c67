"""Nodes, a disk or scaling on a tenant or Flex cluster. Provider 1.x did not compare them."""

from ...atlas.cluster.schema import SCALINGS, SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit.code import Code
from ..cluster.planned import PlannedCluster, is_unset
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard, null_if


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    path = difference.path
    tiers = cluster.live.region_at(difference.old_path), cluster.planned.region_at(path)
    is_hardware = path[4:5] and path[4] in SPECS + SCALINGS
    if not (is_hardware and is_unset(difference.old) and all(r.is_shared_tier for r in tiers)):
        return None
    repair = guard(f"keep `{path[-1]}` only for a dedicated cluster", _only_if_dedicated)
    return Explanation("Atlas does not report this for a tenant or Flex cluster", (repair,))


def _only_if_dedicated(argument: Guarded) -> Code | None:
    test = argument.is_shared_tier()
    return test and null_if(test, argument.value)


KIND = DifferenceKind(order=240, explain=explain)
