"""Arguments whose value provider 1.x left to Atlas when they were omitted, and 2.x does not."""

from collections.abc import Sequence

from ..terraform.blocks.ignore_changes import ignored_paths, replace_ignored
from ..terraform.config.declarations import Declaration
from ..terraform.readers.rewrite.draft import Draft


def ignore_too(draft: Draft, resource: Declaration, names: Sequence[str]) -> None:
    """Adds them to the ignore_changes that is in force, which is that of the last override."""
    listing = (each for each in reversed(resource.definitions) if ignored_paths(each.block.body))
    block = next(listing, resource.definitions[0])
    editor = draft.edit(resource, block.file, block.location)
    replace_ignored(editor, block.block.body, {}, [(name,) for name in names])
