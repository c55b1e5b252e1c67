"""A size limit for a direction in which the cluster does not scale. Provider 1.x hid it."""

from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code
from ...terraform.dumps.values import ValuePath, value_at
from ..cluster.planned import PlannedCluster, is_unset
from ..explanation import DifferenceKind, Explanation
from ..fix.guards import Guarded, guard

_FLAGS = {
    "compute_max_instance_size": ("compute_enabled",),
    "compute_min_instance_size": ("compute_enabled", "compute_scale_down_enabled"),
}


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    path = difference.path
    if path[-1] not in _FLAGS or not is_unset(difference.old):
        return None
    if all(value_at(cluster.planned.values, flag) is True for flag in _flags(path)):
        return None
    repair = guard(f"set `{path[-1]}` only while that scaling is on", _while_scaling)
    return Explanation(
        "Atlas keeps no such limit while that kind of compute scaling is off", (repair,)
    )


def _flags(path: ValuePath) -> list[ValuePath]:
    return [(*path[:-1], name) for name in _FLAGS[str(path[-1])]]


def _while_scaling(argument: Guarded) -> Code | None:
    tests = []
    for path in _flags(argument.path):
        if flag := argument.expression_at(path):
            tests.append(code.call("coalesce", flag, code.FALSE))
        elif argument.planned_at(path) is not True:
            return None
    test = tests[0] if len(tests) == 1 else code.binary(tests[0], "&&", tests[1])
    return code.conditional(test, argument.value, NULL)


KIND = DifferenceKind(order=220, explain=explain)
