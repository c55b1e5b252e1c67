"""Gives a declaration, and the references to it, its new type and name."""

from collections.abc import Sequence

from ....findings import Kind, Severity
from ....hcl.edit import code
from ....hcl.syntax.literals import is_identifier
from ....hcl.syntax.nodes import Expression, GetAttr, Index, Node, Traversal
from ...config.module import SourceFile
from ...config.refusal import INVALID_INPUT, Refusal
from .draft import Conversion, Draft

NAME_TAKEN = Kind(
    "name-taken",
    Severity.NOTE,
    "The name was in use for the new type, so another was chosen.",
    "Rename it if you like, together with its `moved` or `import` block, before the first apply.",
)


def relabel(draft: Draft, conversion: Conversion) -> None:
    """Give each block of a declaration its new type and name."""
    declaration, name = conversion.declaration, conversion.new_name
    if not is_identifier(declaration.name):
        raise Refusal(INVALID_INPUT.at(declaration.location, "the name is not an identifier"))
    for definition in declaration.definitions:
        editor = draft.edit(declaration, definition.file, definition.location)
        editor.relabel(definition.block.labels[0], conversion.new_type)
        editor.relabel(definition.block.labels[1], name)
    if name != declaration.name:
        message = f"{conversion.new_type}.{declaration.name} is taken, so this is {name}"
        draft.report(declaration, NAME_TAKEN.at(declaration.location, message))


def rename_reference(
    draft: Draft, conversion: Conversion, node: Expression, steps: Sequence[Node], file: SourceFile
) -> None:
    """Give a reference the new type and name. `steps` end with those that spell the old ones."""
    if not conversion.is_renamed or not isinstance(node, Traversal):
        return
    declaration = conversion.declaration
    editor = draft.edit(declaration, file, file.locate(node))
    parts = [node.base, *steps][-2:]
    renames = [(declaration.type, conversion.new_type), (declaration.name, conversion.new_name)]
    for part, (old, new) in zip(parts, renames, strict=True):
        if old == new:
            continue
        if isinstance(part, Index):
            editor.replace(part.key, code.string(new))
        elif isinstance(part, GetAttr):
            before = editor.quote(node, node.steps.index(part))
            editor.replace_span(node.start, part.end, before.attr(new))
        else:
            editor.replace_span(part.start, part.end, code.variable(new))
