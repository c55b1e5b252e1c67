"""A shard or a region is added to a cluster that runs other hardware than the code says.

`ignore_changes` keeps only what the state has, so the new nodes get the configured size and disk.
The old resource had one size, and gave them the running one.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from ...atlas.cluster.snapshot.differences import Difference
from ...findings import Kind, Severity
from ...terraform.dumps.values import ValuePath, value_at
from ..cluster.planned import PlannedCluster
from ..cluster.scaling import DISK, SIZE, could_have_scaled, magnitude
from ..explanation import DifferenceKind, Explanation
from ..fix.literals import only_literal, spells
from ..fix.values import live_value

UNSCALED_NODES = Kind(
    "plan-adds-unscaled-nodes",
    Severity.ERROR,
    "A new shard or region gets the configured size or disk, while the others have been scaled.",
    "Configure the running size before you add it. `--fix` makes the edits that it says it can.",
)


def search(cluster: PlannedCluster) -> Iterator[tuple[Difference, Explanation]]:
    added = {(*each.path, index) for each in cluster.differences.values() for index in each.added}
    for name in (SIZE, DISK) if added else ():
        paths = list(cluster.node_paths(name))
        new = [path for path in paths if {path[:2], path[:4]} & added]
        kept = [path for path in paths if not {path[:2], path[:4]} & added]
        for path in new:
            if (found := _beside_scaled(cluster, path, kept)) and not cluster.is_secret(found):
                yield found, _explanation(cluster, found)


def _beside_scaled(
    cluster: PlannedCluster, path: ValuePath, kept: list[ValuePath]
) -> Difference | None:
    """Against the largest of the nodes in its zone, or in any zone if that is new."""
    zones = [shard.zone for shard in cluster.planned.shards]
    is_analytics = path[4] == "analytics_specs"
    alike = [each for each in kept if (each[4] == "analytics_specs") == is_analytics]
    near = [each for each in alike if zones[int(each[1])] == zones[int(path[1])]]
    largest = max(near or alike, key=lambda each: magnitude(cluster.live_value(each)), default=None)
    if largest is None:
        return None
    old_path, planned = cluster.comparison.old_path(largest), value_at(cluster.planned.values, path)
    running = cluster.live_value(largest)
    found = Difference(path, old_path, running, planned)
    was_raised = cluster.ignores(largest) and 0 < magnitude(planned) < magnitude(running)
    return found if was_raised or could_have_scaled(cluster, found) else None


def _explanation(cluster: PlannedCluster, difference: Difference) -> Explanation:
    path, name = difference.path, difference.path[-1]
    values = [
        cluster.secrets.show(path, each).strip('"') for each in (difference.new, difference.old)
    ]
    found = Explanation(
        "`ignore_changes` does not apply to what the state does not have yet",
        (live_value(cluster, difference),),
        kind=UNSCALED_NODES,
        topic=name,
        summary=f"the new nodes get `{name}` {values[0]}, beside others that run {values[1]}",
    )
    if cluster.instance and _is_chosen(cluster, difference):
        return replace(
            found,
            cause="They are configured so",
            repairs=(),
            adoption=found.repairs[0],
            is_ordinary=True,
        )
    return found


def _is_chosen(cluster: PlannedCluster, difference: Difference) -> bool:
    """Whether the new nodes have a literal of their own, which says what no other does."""
    own = only_literal(cluster, difference.path)
    others = (
        path for path in cluster.node_paths(str(difference.path[-1])) if cluster.live_value(path)
    )
    literals = [each.written for path in others if (each := only_literal(cluster, path))]
    return bool(own and literals) and not any(
        spells(e.scope.file, e.node, difference.new) for e in literals
    )


KIND = DifferenceKind(order=120, search=search)
