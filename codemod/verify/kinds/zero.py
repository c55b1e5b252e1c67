"""A 0 that provider 1.x took for "not set"."""

from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit import code
from ...hcl.edit.code import Code
from ...terraform.dumps.values import same
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard, null_if

# No cluster has 0 of these, so 0 cannot be meant.
_NEVER_ZERO = ("disk_size_gb", "disk_iops")


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    is_unmeant = difference.path[-1] in _NEVER_ZERO or difference.old is None
    if not (same(difference.new, 0) and is_unmeant) or cluster.has_blocks:
        return None
    repair = guard(f"make `{difference.path[-1]}` null when it is 0", _null_if_zero)
    return Explanation("Provider 2.x takes 0 as a value, where 1.x took it as unset", (repair,))


def _null_if_zero(argument: Guarded) -> Code:
    """`"0" == 0` is false, and `-var` gives text to a variable without a type."""
    value = argument.value
    number = value if argument.declared_type == "number" else code.call("tonumber", value)
    return null_if(code.binary(number, "==", code.number(0)), value)


KIND = DifferenceKind(order=250, explain=explain)
