"""Writes blocks as attributes: objects, lists of objects and `for` expressions."""

from collections.abc import Callable, Sequence
from itertools import groupby

from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code, Form, join, lines
from ...hcl.edit.comments import Comments, opened, remark
from ..values.simplify import choice
from .members import Field, Member, Nested, Remark
from .optional_blocks import without_loop
from .set_blocks import once_if
from .shapes import Shape
from .write_blocks import descending, write_assignment, write_body

_COMPACT_WIDTH = 70  # Of a collection whose loop opens on the line of its argument.

# Lets a rule wrap the finished list of blocks of one type.
Finish = Callable[[Sequence[Nested], Code], Code]


class AttributeWriter:
    def __init__(self, finish: Finish | None = None) -> None:
        self._finish = finish

    def assignment(self, blocks: Sequence[Nested], shape: Shape) -> Code:
        """`name = value` for all the blocks of one type."""
        if shape.form == "pairs":
            from .write_maps import write_map

            comments, value = write_map(blocks)
            return write_assignment(code.key(blocks[0].name), value, comments)
        comments = Comments()
        if len(blocks) == 1:
            block = without_loop(blocks[0]) if shape.form == "single" else blocks[0]
            comments, blocks = block.comments, [replace(block, comments=Comments())]
        if shape.form == "list":
            value = self.list_of(blocks, shape)
        elif len(blocks) > 1 or blocks[0].loops:
            value = code.call("one", self.list_of(blocks, shape))
        else:
            if lone := _lone_argument(blocks[0]):
                value, comments = (
                    code.object_of({lone.name: lone.term.code}),
                    comments + lone.comments,
                )
            else:
                value = self._object(blocks[0], shape)
            value = choice(blocks[0].condition, value, NULL) if blocks[0].condition else value
        return write_assignment(code.key(blocks[0].name), value, comments)

    def list_of(self, blocks: Sequence[Nested], shape: Shape) -> Code:
        if note := blocks[-1].fallback_note:
            parts = blocks[:-1], [replace(blocks[-1], fallback_note="")]
            written, fallback = (self.list_of(part, shape) for part in parts)
            return with_fallback(written, fallback, note)
        lists: list[Code] = []
        # Beside copies of one block, each block gets its own list, so that they can be reordered.
        apart = any(loop.collection.known.kind == "range" for b in blocks for loop in b.loops)
        for is_static, group in groupby(blocks, lambda b: not b.loops and b.condition is None):
            run = list(group)
            if not is_static:
                lists += [self._repeated(block, shape) for block in run]
            elif apart:
                lists += [self._listed([block], shape) for block in run]
            else:
                lists.append(self._listed(run, shape))
        value = lists[0]
        if len(lists) > 1:
            value = lines("concat(", *(join(each, ",") for each in lists), ")")
        return self._finish(blocks, value) if self._finish else value

    def _listed(self, blocks: Sequence[Nested], shape: Shape) -> Code:
        def element(block: Field | Nested) -> Code:
            assert isinstance(block, Nested)
            return block.comments.around(join(self._object(block, shape), ","))

        if len(blocks) == 1 and not blocks[0].comments.all:
            return code.tuple_of(self._object(blocks[0], shape))
        return lines("[", *write_body(blocks, element), "]")

    def _repeated(self, block: Nested, shape: Shape) -> Code:
        *outer, inner = block.loops or [once_if(block.condition or code.TRUE)]
        element = self._object(replace(block, opening=inner.comments.beside + block.opening), shape)
        test = join(" if ", block.condition) if block.loops and block.condition else join()
        collection, above = inner.collection.code, inner.comments.above
        if inner.descending_by:
            entry = inner.variables.clause(collection, inner.descending_by, " => ", element, test)
            return descending(block.comments.around(lines(*above, entry)))
        if _is_short(collection) and not (outer or above or block.comments.all):
            return join("[", inner.variables.clause(collection, element, test), "]")
        # `terraform fmt` would align the first members with an equals sign in the collection.
        gap = ["\n"] if _ends_in_object(collection) else []
        clause = lines(*above, inner.variables.clause(collection, *gap, element, test))
        for loop in reversed(outer):
            listed = lines(opened("[", loop.comments.beside), clause, "]")
            clause = lines(
                *loop.comments.above, loop.variables.clause(loop.collection.code, listed)
            )
        value = lines("[", block.comments.around(clause), "]")
        return code.call("flatten", value) if outer else value

    def _object(self, block: Nested, shape: Shape) -> Code:
        def write(member: Field | Nested) -> Code:
            if isinstance(member, Field):
                return write_assignment(code.key(member.name), member.term.code, member.comments)
            namesakes = block.blocks(member.name)
            return self.assignment(namesakes, shape.blocks[member.name])

        body = write_body(_gathered(block.members), write)
        if not body and not block.opening:
            return join("{}")
        return lines(opened("{", block.opening), *body, "}")


def with_fallback(listed: Code, fallback: Code, note: str) -> Code:
    return lines("coalescelist(", join(listed, ","), remark(note), join(fallback, ","), ")")


def _lone_argument(block: Nested) -> Field | None:
    """All that a composed block holds, if that can share a line with its braces."""
    match [each for each in block.members if not isinstance(each, Remark) or each.comments.all]:
        case [Field() as lone] if block.is_composed and not block.opening:
            return None if lone.term.code.is_multiline or lone.term.code.comments else lone
    return None


def _gathered(members: Sequence[Member]) -> list[Member]:
    """Only the first block of each type, which stands for them all."""
    first: dict[str, Member] = {}
    return [
        member
        for member in members
        if isinstance(member, Field | Remark) or first.setdefault(member.name, member) is member
    ]


def _is_short(collection: Code) -> bool:
    is_named = collection.form is Form.NAMED
    return is_named or (not collection.is_multiline and len(collection.text) <= _COMPACT_WIDTH)


def _ends_in_object(collection: Code) -> bool:
    objects = (node for node in collection.walk() if node.form is Form.OBJECT and node.operands)
    return collection.form is not Form.NAMED and not collection.is_multiline and any(objects)
