"""Adds paths to `ignore_changes`."""

from collections.abc import Iterable, Sequence
from functools import partial

from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit.rearrange import Declined, Revise
from ...terraform.blocks.ignore_changes import rewrite_ignored
from ...terraform.config.declarations import Declaration
from ...terraform.dumps.values import ValuePath, spell_paths, value_at
from ..cluster.planned import PlannedCluster, ignoring_definition
from ..cluster.scaling import SCALED, keeps_scaling
from .repair import Edits, FileEdit, Repair, Stale
from .sharing import Sharing


def ignoring(cluster: PlannedCluster, paths: Sequence[ValuePath]) -> Repair:
    own = list(dict.fromkeys(map(cluster.planned.own_path, paths)))
    return Repair(f"add to `ignore_changes` {spell_paths(own)}", partial(_make, tuple(paths)))


def ignore(resource: Declaration, paths: Iterable[ValuePath]) -> FileEdit:
    definition = ignoring_definition(resource)
    extra = list(dict.fromkeys(paths))
    edit = partial(rewrite_ignored, translate=lambda path, _: [path], extra=extra)
    return definition.file, Revise(definition.block.body, edit)


def _is_listed(cluster: PlannedCluster, path: ValuePath) -> bool:
    """Whether `ignore_changes` has this setting for any shard or region."""
    name = cluster.planned.own_path(path)[-1:]
    return any(entry[-1:] == name for entry in cluster.ignored)


def _make(
    paths: tuple[ValuePath, ...], cluster: PlannedCluster, difference: Difference, sharing: Sharing
) -> Edits:
    if cluster.ignores(difference.path):
        raise Stale()
    if any(each.order or each.is_displaced for each in cluster.comparison.differences):
        raise Declined("the paths depend on the order of shards and regions, so mend that first")
    # If the author has chosen to ignore this setting, the list is only too short.
    if paths[0][-1] in SCALED and not _is_listed(cluster, paths[0]):
        others = sharing.instances[cluster.resource]
        sharing.once(("all scale", cluster.resource, paths), lambda: _check_scaling(others, paths))
    return Edits(to_ignore=[cluster.planned.own_path(p) for p in paths if not cluster.ignores(p)])


def _check_scaling(instances: list[PlannedCluster], paths: Sequence[ValuePath]) -> None:
    """An ignored size can no longer be changed, in any instance of the block."""
    for other in instances:
        reached = (path for path in paths if value_at(other.planned.values, path))
        if not all(keeps_scaling(other, path) or other.is_idle(path) for path in reached):
            raise Declined(f"{other.name} shares this code, and does not scale by itself")
