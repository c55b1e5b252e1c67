"""Leaves an auto-scaled size to Atlas, by adding its paths to `ignore_changes`."""

from collections.abc import Sequence
from functools import partial

from ..hcl.edit.rearrange import Declined, Revise
from ..terraform.blocks.ignore_changes import ignored_paths, rewrite_ignored
from ..terraform.config.declarations import Declaration, Definition
from ..terraform.dumps.values import ValuePath, value_at
from .differences import Difference, Reordered, Resized
from .fix_values import STALE
from .instances import FileEdit, PlannedInstance
from .scaling import atlas_decides


def why_not_ignored(
    instance: PlannedInstance, paths: Sequence[ValuePath], instances: list[PlannedInstance]
) -> str | None:
    """An ignored size can no longer be changed, in any instance of the block."""
    entries = ignored_paths(_in_force(instance.tracer.site.resource).block.body)
    if any(entry[-1:] == paths[0][-1:] for entry in entries):
        return None  # Its author has chosen so already, and the list is only too short.
    for other in instances:
        is_reached = any(value_at(other.change.after, path) for path in paths)
        if is_reached and not atlas_decides(other.change.after, paths[0]):
            return f"{other.name} shares this code, and does not scale by itself"
    return None


def check_paths(instance: PlannedInstance, differences: list[Difference]) -> None:
    if any(_is_ignored(instance.tracer.site.resource, each.path) for each in differences):
        raise Declined(STALE)
    if any(isinstance(each, Reordered | Resized) for each in instance.comparison.differences):
        raise Declined("the paths depend on the list of shards and regions, so mend that first")


def ignore(resource: Declaration, paths: Sequence[ValuePath]) -> FileEdit:
    definition = _in_force(resource)
    missing = [path for path in dict.fromkeys(paths) if not _is_ignored(resource, path)]
    edit = partial(rewrite_ignored, translate=lambda path, _: [path], extra=missing)
    return definition.file, Revise(definition.block.body, edit)


def _is_ignored(resource: Declaration, path: ValuePath) -> bool:
    entries = ignored_paths(_in_force(resource).block.body)
    return any(path[: len(entry)] == entry for entry in entries)


def _in_force(resource: Declaration) -> Definition:
    """An override's list replaces the original's."""
    listing = [each for each in resource.definitions if ignored_paths(each.block.body)]
    return listing[-1] if listing else resource.definitions[0]
