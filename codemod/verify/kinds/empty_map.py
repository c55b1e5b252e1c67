"""Tags or labels with no entry. The old blocks were simply absent."""

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import TAGS
from ...hcl.edit import code
from ...hcl.edit.code import Code
from ...hcl.edit.loops import LoopVariables
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard, null_if


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path[0] not in TAGS or (difference.old, difference.new) != (None, {}):
        return None
    repair = guard(
        f"make `{difference.path[0]}` null when it is empty",
        _null_if_empty,
        alters=lambda tags: tags == {},
    )
    return Explanation(
        "Provider 2.x reads no entries as null, which differs from an empty map", (repair,)
    )


def _null_if_empty(argument: Guarded) -> Code:
    """`length` fails on null, which a name may hold. A long value is not written twice."""
    value, zero = argument.value, code.number(0)
    if len(value.text) <= 40 and not value.is_multiline:
        length = code.call("try", code.call("length", value), zero)
        return null_if(code.binary(length, "==", zero), value)
    loop = LoopVariables(str(argument.path[0]))
    has_entries = code.binary(code.call("try", code.call("length", loop.value), zero), ">", zero)
    return code.call("one", loop.to_list(code.tuple_of(value), loop.value, has_entries))


KIND = DifferenceKind(order=200, explain=explain)
