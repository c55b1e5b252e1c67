"""A tag or label whose value is null, which Atlas does not keep."""

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import TAGS
from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code
from ...hcl.edit.loops import LoopVariables
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path[0] not in TAGS or cluster.has_blocks:
        return None
    planned = difference.new.values() if isinstance(difference.new, dict) else [difference.new]
    if difference.old is not None or any(each is not None for each in planned):
        return None
    repair = guard(f"leave out the `{difference.path[0]}` that are null", _without_nulls)
    return Explanation("Atlas keeps no entry for a null value", (repair,))


def _without_nulls(argument: Guarded) -> Code:
    """`merge` takes null, as a loop does not."""
    entry = LoopVariables("value", "key")
    has_value = code.binary(entry.value, "!=", NULL)
    return entry.to_map(
        code.call("merge", argument.value, code.join("{}")), entry.key, entry.value, has_value
    )


KIND = DifferenceKind(order=210, explain=explain)
