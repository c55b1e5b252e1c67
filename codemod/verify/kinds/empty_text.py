"""A "" that provider 1.x took for "not set"."""

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import TAGS
from ...hcl.edit import code
from ...hcl.edit.code import Code
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard, null_if


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.new != "" or difference.path[0] in TAGS or cluster.has_blocks:
        return None
    # Later, "" may be an edit that is meant to clear a value.
    if not (cluster.is_migrating or difference.old is None):
        return None
    repair = guard(f'make `{difference.path[-1]}` null when it is ""', _null_if_empty)
    return Explanation('Provider 2.x takes "" as a value, where 1.x took it as unset', (repair,))


def _null_if_empty(argument: Guarded) -> Code:
    return null_if(code.binary(argument.value, "==", code.string("")), argument.value)


KIND = DifferenceKind(order=260, explain=explain)
