"""Finds and extends the ignore_changes of a resource, which leaves a value as Atlas has it."""

from collections.abc import Sequence

from ..terraform.blocks.ignore_changes import ignored_paths, replace_ignored
from ..terraform.config.declarations import Declaration, Definition
from ..terraform.readers.rewrite.draft import Draft


def listing_of(resource: Declaration) -> Definition | None:
    """The block whose ignore_changes is in force, which is the last that has one."""
    return next((b for b in reversed(resource.definitions) if ignored_paths(b.block.body)), None)


def ignore_too(draft: Draft, resource: Declaration, names: Sequence[str]) -> None:
    block = listing_of(resource) or resource.definitions[0]
    editor = draft.edit(resource, block.file, block.location)
    replace_ignored(editor, block.block.body, {}, [(name,) for name in names])
