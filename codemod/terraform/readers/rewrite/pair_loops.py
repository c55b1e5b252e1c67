"""A loop over a set of `key` and `value` objects, which has become a map.

`for tag in x.tags : tag.key => tag.value` becomes `for key, value in x.tags : key => value`.
"""

from ....hcl.edit import code
from ....hcl.edit.edits import Editor
from ....hcl.edit.loops import unused_name
from ....hcl.syntax.nodes import For
from ...config.literals import step_key
from ...config.scope import Scope, references
from ..flow.views import Pairs
from .read_edit import ReadEdit, Value


def loop_over_map(loop: For, scope: Scope, pairs: Value, editor: Editor, edit: ReadEdit) -> bool:
    """Whether it could be rewritten so. `edit` is that of the collection."""
    view = pairs.traces[0].view
    if not isinstance(view, Pairs) or len(pairs.traces) != 1 or loop.key_name:
        return False
    if editor.document.comments_between(loop.start, loop.collection.start):
        return False
    uses = [
        (node, reference.rest)
        for node, reference in references(loop, scope)
        if reference.binding and reference.binding.collection is loop.collection
    ]
    names = {name: unused_name(name, editor.quote(loop)) for name in ("key", "value")}
    if not all(steps and step_key(steps[0]) in names for _, steps in uses):
        return False
    for node, steps in uses:
        name = names[str(step_key(steps[0]))]
        editor.replace_span(node.start, steps[0].end, code.variable(name))
    start = loop.start + 1  # The bracket stays, with any line break after it.
    head = editor.document.text[start : loop.collection.start]
    start += len(head) - len(head.lstrip())
    clause = code.join(f"for {names['key']}, {names['value']} in ")
    editor.replace_span(start, loop.collection.start, clause)
    edit.write(Value(view.entries(pairs.code), pairs.traces))
    return True
