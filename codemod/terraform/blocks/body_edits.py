"""Puts changed members back where the old ones stood, leaving the rest of a block as it is."""

from collections.abc import Iterable
from itertools import takewhile

from ...hcl.edit.code import Code, join
from ...hcl.edit.edits import Editor
from ...hcl.syntax.nodes import Attribute, Block, Body
from .members import Field, Member, Nested, Remark


class BodyEditor:
    def __init__(self, editor: Editor, body: Body) -> None:
        self.editor, self.body = editor, body

    def update(self, old: Field, new: Member) -> None:
        """Rename an argument, change its value or remove it."""
        item = old.origin.item
        if not isinstance(item, Attribute) or item not in self.body.items:
            return
        if not isinstance(new, Field):
            self.editor.remove_item(self.body, item)
            return
        if new.name != old.name:
            self.editor.rename(item, new.name)
        if new.term.code != old.term.code:
            self.editor.replace_span(item.value.start, item.value.end, new.term.code)

    def replace(self, old: Iterable[Member], new: Code) -> None:
        """Write the new text in place of the first of these members, and remove the others."""
        origins = (member.origin for member in old if not isinstance(member, Remark))
        items = dict.fromkeys(origin.item for origin in origins)
        for position, item in enumerate(item for item in items if item and item in self.body.items):
            if position == 0:
                self.editor.replace_item(self.body, item, new)
            else:
                self.editor.remove_item(self.body, item)

    def remove(self, old: Iterable[Member]) -> None:
        self.replace(old, join())

    def remove_inside(self, block: Nested, name: str) -> None:
        """Remove an argument of one of this body's blocks, and touch nothing else in that."""
        item = block.origin.item
        if isinstance(item, Block) and item in self.body.items:
            inner = item.body.blocks("content")[0].body if block.loops else item.body
            if argument := inner.attribute(name):
                self.editor.remove_item(inner, argument)

    def add_after_arguments(self, new: Code) -> None:
        """Add a paragraph after the last argument that stays and comes before any block."""
        leading = takewhile(lambda item: isinstance(item, Attribute), self.body.items)
        kept = (item for item in leading if item not in self.editor.removed)
        arguments = [item for item in kept if item.name != "depends_on"]
        if arguments:
            self.editor.insert_after(self.body, arguments[-1], new, spaced=True)
        elif gone := [item for item in self.body.items if item in self.editor.removed]:
            self.editor.replace_item(self.body, gone[0], new)
        else:
            self.editor.append(self.body, new, spaced=True)
