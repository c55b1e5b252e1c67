"""`ignore_changes` leaves a size to Atlas in some shards and regions, and not in others."""

from collections.abc import Iterator

from ...atlas.cluster.snapshot.differences import Difference
from ...findings import Kind, Severity
from ...terraform.dumps.values import ValuePath
from ..cluster.planned import PlannedCluster
from ..cluster.scaling import SCALED, keeps_scaling
from ..explanation import DifferenceKind, Explanation
from ..fix.ignoring import ignoring

UNPROTECTED = Kind(
    "plan-leaves-scaling-unprotected",
    Severity.WARNING,
    "`ignore_changes` does not cover every shard and region that Atlas scales, so a later plan"
    " would take some of them back to the configured size.",
    "Add the paths. `--fix` does so.",
)


def search(cluster: PlannedCluster) -> Iterator[tuple[Difference, Explanation]]:
    for name in SCALED if cluster.ignored else ():
        paths = [path for path in cluster.node_paths(name) if keeps_scaling(cluster, path)]
        # Analytics nodes are a choice of their own. Read-only nodes go with the electable ones.
        listed = {_is_analytics(path) for path in paths if cluster.ignores(path)}
        missing = [
            path
            for path in paths
            if _is_analytics(path) in listed and not (cluster.ignores(path) or cluster.omits(path))
        ]
        if missing and not any(path in cluster.differences for path in missing):
            explanation = Explanation(
                "Auto-scaling is on there too",
                (ignoring(cluster, missing),),
                kind=UNPROTECTED,
                summary=f"`{name}` is ignored for only some of the nodes",
            )
            yield Difference(missing[0], missing[0], None, None), explanation


def _is_analytics(path: ValuePath) -> bool:
    return path[4] == "analytics_specs"


KIND = DifferenceKind(order=130, search=search)
