"""Gives references the new type and name of what they refer to."""

from collections.abc import Sequence

from ....hcl.edit import code
from ....hcl.syntax.nodes import Expression, GetAttr, Index, Node, Traversal
from ...config.module import SourceFile
from .draft import Conversion, Draft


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
