"""A version without its ".0", which provider 1.x added."""

from typing import Any

from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard, null_if


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    if difference.path != ("mongo_db_major_version",) or difference.old != f"{difference.new}.0":
        return None
    repair = guard(
        f'spell the version "{difference.old}"', _with_fraction, difference.old, _is_short
    )
    return Explanation("Provider 2.x compares the version as text", (repair,))


def _is_short(version: Any) -> bool:
    return isinstance(version, str) and version.isdecimal()


def _with_fraction(argument: Guarded) -> Code:
    spelled = code.call("format", code.string("%.1f"), argument.value)
    return null_if(code.binary(argument.value, "==", NULL), spelled)


KIND = DifferenceKind(order=270, explain=explain)
