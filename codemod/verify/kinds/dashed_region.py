"""A region such as "US-EAST-1", which the old resource respelled."""

from ...atlas.cluster.schema import LEGACY
from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit import code
from ...hcl.edit.code import Code
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    live, planned = difference.old, difference.new
    if difference.path[-1] != "region_name" or live != str(planned).replace("-", "_"):
        return None
    repair = guard(f'spell the region "{live}"', _with_underscores, live)
    return Explanation(
        f"`{LEGACY}` turned dashes into underscores, and its successor does not", (repair,)
    )


def _with_underscores(argument: Guarded) -> Code:
    return code.call("replace", argument.value, code.string("-"), code.string("_"))


KIND = DifferenceKind(order=280, explain=explain)
