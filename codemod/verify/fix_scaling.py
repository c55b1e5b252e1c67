"""Leaves an auto-scaled size to Atlas, by adding its paths to `ignore_changes`."""

from collections.abc import Sequence
from functools import partial

from ..hcl.rearrange import Declined, Revise
from ..terraform.blocks.ignore_changes import ignored_paths, rewrite_ignored
from ..terraform.config.declarations import Declaration, Definition
from ..terraform.dumps.plan import ValuePath, value_at
from .differences import Reordered, Resized
from .instances import FileEdit, PlannedInstance
from .scaling import atlas_decides


def is_ignored(resource: Declaration, path: ValuePath) -> bool:
    entries = ignored_paths(_in_force(resource).block.body)
    return any(path[: len(entry)] == entry for entry in entries)


def check_ignoring(
    resource: Declaration, paths: Sequence[ValuePath], instances: list[PlannedInstance]
) -> None:
    """An ignored size can no longer be changed, in any instance of the block."""
    missing = [path for path in paths if not is_ignored(resource, path)]
    # Then its author has chosen so already, and the list is only too short.
    entries = ignored_paths(_in_force(resource).block.body)
    is_extended = any(entry[-1:] == paths[0][-1:] for entry in entries)
    for other in instances:
        is_reached = any(value_at(other.change.after, path) for path in missing)
        if is_reached and not is_extended and not atlas_decides(other.change.after, paths[0]):
            raise Declined(f"{other.name} shares this code, and does not scale by itself")


def has_settled_positions(instance: PlannedInstance) -> bool:
    return not any(isinstance(d, Reordered | Resized) for d in instance.comparison.differences)


def ignore(resource: Declaration, paths: Sequence[ValuePath]) -> FileEdit:
    definition = _in_force(resource)
    missing = [path for path in dict.fromkeys(paths) if not is_ignored(resource, path)]
    edit = partial(rewrite_ignored, translate=lambda path, _: [path], extra=missing)
    return definition.file, Revise(definition.block.body, edit)


def _in_force(resource: Declaration) -> Definition:
    """An override's list replaces the original's."""
    listing = [each for each in resource.definitions if ignored_paths(each.block.body)]
    return listing[-1] if listing else resource.definitions[0]
