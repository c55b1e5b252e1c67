"""Puts changed members back where the old ones stood, leaving the rest of a block as it is."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from ...hcl.edit.code import Code, join
from ...hcl.edit.comments import paragraphs_of
from ...hcl.edit.edits import Editor
from ...hcl.syntax.nodes import Attribute, Block, Body, Item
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

    def fold(self, old: Sequence[Member], new: Code) -> None:
        """Remove these members for a new paragraph, which takes the place of one that they filled.

        If they filled none, or only the first, it follows the arguments that stay.
        """
        items = {member.origin.item for member in old if not isinstance(member, Remark)}
        carried = set(new.comments)
        filled = [
            paragraph[0].node
            for paragraph in paragraphs_of(self.editor.document, self.body)[1:]
            if all(each.node in items and {*each.comments.all} <= carried for each in paragraph)
        ]
        if filled and (place := filled[-1]):
            self.remove(m for m in old if not isinstance(m, Remark) and m.origin.item is not place)
            self.editor.replace_item(self.body, place, new)
        else:
            self.remove(old)
            self.add_after_arguments(new)

    def has_room_beside(self, item: Item, name: str) -> bool:
        """Whether an argument of this name would leave the equals sign of `item` where it is."""
        return self.editor.document.source(item).find("=") > len(name)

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
