"""A size or a disk that Atlas has scaled, and that the plan would take back."""

from functools import lru_cache

from ...atlas.cluster.schema import SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...findings import Kind, Severity
from ...terraform.dumps.values import ValuePath
from ..cluster.planned import PlannedCluster
from ..cluster.regrouping import is_in_added_block
from ..cluster.scaling import SCALED, could_have_scaled, keeps_scaling
from ..explanation import DifferenceKind, Explanation
from ..fix.ignoring import ignoring
from ..fix.values import live_value

AUTO_SCALED = Kind(
    "plan-undoes-scaling",
    Severity.ERROR,
    "Atlas has scaled the cluster, and the plan takes it back to the configured size.",
    "`lifecycle.ignore_changes` leaves the size to Atlas from now on. The live value settles only "
    "this plan. `--fix` makes the edits that it says it can.",
)


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    path = difference.path
    if not _is_scaled(cluster, difference):
        return None
    cause = "Auto-scaling is on, so Atlas has probably scaled the cluster"
    copy = live_value(cluster, difference)
    if cluster.is_regrouping and _is_in_added_blocks(cluster, path[-1]):
        cause += ", and `ignore_changes` cannot protect a shard that the state does not list yet"
        return Explanation(cause, (copy,), kind=AUTO_SCALED, topic=path[-1])
    ignore = ignoring(cluster, _paths_to_ignore(cluster, path[-1]))
    if cluster.is_migrating or cluster.has_drifted(difference):
        return Explanation(cause, (ignore, copy), kind=AUTO_SCALED, topic=path[-1])
    return Explanation(
        "The state has this value too, so either the code was changed or Atlas scaled earlier",
        adoption=copy,
        advice=f"if Atlas scaled it, {ignore.words}",
        kind=AUTO_SCALED,
        topic=path[-1],
        is_ordinary=cluster.is_migrated,
    )


def _is_scaled(cluster: PlannedCluster, difference: Difference) -> bool:
    """A plan that turns scaling off means its size."""
    return keeps_scaling(cluster, difference.path) and could_have_scaled(cluster, difference)


@lru_cache(maxsize=len(SCALED))
def _scaled_paths(cluster: PlannedCluster, name: str | int) -> list[ValuePath]:
    found = (each for each in cluster.differences.values() if each.path[-1] == name)
    return [
        each.path for each in found if _is_scaled(cluster, each) and not cluster.omits(each.path)
    ]


def _is_in_added_blocks(cluster: PlannedCluster, name: str | int) -> bool:
    return any(is_in_added_block(cluster.live, path) for path in _scaled_paths(cluster, name))


@lru_cache(maxsize=len(SCALED))
def _paths_to_ignore(cluster: PlannedCluster, name: str) -> list[ValuePath]:
    """In every shard and region with such nodes, since any may be scaled next."""
    differing = _scaled_paths(cluster, name)
    if (name,) in differing:  # Provider 1.x has one disk size, at the root.
        return [(name,)]
    specs = {path[4] for path in differing} or {SPECS[0]}
    busy = (path for path in cluster.node_paths(name) if path[4] in specs)
    return sorted({*busy, *differing}, key=lambda path: (path[:4], SPECS.index(str(path[4]))))


KIND = DifferenceKind(order=110, explain=explain)
