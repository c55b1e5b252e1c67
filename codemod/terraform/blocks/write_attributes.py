"""Writes blocks as attributes: objects, lists of objects and `for` expressions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from ...hcl import code
from ...hcl.code import NULL, Code, Form, join, lines
from ...hcl.comments import Comments, opened
from ..values.terms import Test, all_of
from .members import Field, Loop, Member, Nested, Remark
from .shapes import Shape
from .write_blocks import descending, is_plain, write_assignment, write_body
from .write_maps import write_map

# Lets a rule wrap the finished list of blocks of one type.
Finish = Callable[[Sequence[Nested], Code], Code]


class AttributeWriter:
    def __init__(self, finish: Finish | None = None) -> None:
        self._finish = finish

    def assignment(self, blocks: Sequence[Nested], shape: Shape) -> Code:
        """`name = value` for all the blocks of one type."""
        comments = Comments()
        if len(blocks) == 1 and shape.form != "pairs":
            comments, blocks = blocks[0].comments, [replace(blocks[0], comments=Comments())]
        if shape.form == "pairs":
            comments, value = write_map(blocks)
        elif shape.form == "list":
            value = self.list_of(blocks, shape)
        elif len(blocks) == 1 and (single := self._single(blocks[0], shape)):
            comments += Comments(sum((loop.comments.all for loop in blocks[0].loops), ()))
            value = single
        else:
            value = code.call("one", self.list_of(blocks, shape))
        return write_assignment(code.key(blocks[0].name), value, comments)

    def list_of(self, blocks: Sequence[Nested], shape: Shape) -> Code:
        lists: list[Code] = []
        # Beside copies of one block, each block gets its own list, so that they can be reordered.
        apart = any(loop.collection.known.kind == "range" for b in blocks for loop in b.loops)
        for is_static, group in groupby(blocks, lambda b: not b.loops and b.condition is None):
            if not is_static:
                lists += [self._repeated(block, shape) for block in group]
                continue
            for run in [[block] for block in group] if apart else [list(group)]:
                lists.append(lines("[", *write_body(run, lambda b: self._element(b, shape)), "]"))
        value = lists[0]
        if len(lists) > 1:
            value = lines("concat(", *(join(each, ",") for each in lists), ")")
        return self._finish(blocks, value) if self._finish else value

    def _single(self, block: Nested, shape: Shape) -> Code | None:
        """The object itself, or `test ? object : null`, where that says the same."""
        value = self._object(block, shape)
        test: Test = block.condition or True
        for loop in block.loops:
            if loop.toggle is None or not _is_short(loop.toggle[1], value, loop):
                return None
            value = loop.variables.filled(value, code.number(0), loop.toggle[1])
            test = all_of(test, loop.toggle[0])
        return code.conditional(test, value, NULL) if isinstance(test, Code) else value

    def _element(self, block: Field | Nested, shape: Shape) -> Code:
        assert isinstance(block, Nested)
        return block.comments.around(join(self._object(block, shape), ","))

    def _repeated(self, block: Nested, shape: Shape) -> Code:
        if not block.loops:
            element = self._object(block, shape)
            clause = join("for _ in [1] : ", element, " if ", block.condition or "true")
            return lines("[", block.comments.around(clause), "]")
        *outer, inner = block.loops
        opening = inner.comments.beside + block.opening
        element = self._object(replace(block, opening=opening), shape)
        test = join(" if ", block.condition) if block.condition else join()
        collection = inner.collection.code
        if inner.descending_by:
            entry = inner.variables.clause(collection, inner.descending_by, " => ", element, test)
            return descending(block.comments.around(lines(*inner.comments.above, entry)))
        # `terraform fmt` would align the first members with an equals sign in the collection.
        gap = ["\n"] if _ends_in_object(collection) else []
        clause = lines(
            *inner.comments.above, inner.variables.clause(collection, *gap, element, test)
        )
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


def _gathered(members: Sequence[Member]) -> list[Member]:
    """Only the first block of each type, which stands for them all."""
    first: dict[str, Member] = {}
    return [
        member
        for member in members
        if isinstance(member, Field | Remark) or first.setdefault(member.name, member) is member
    ]


def _is_short(element: Code, content: Code, loop: Loop) -> bool:
    """Whether a toggle's element reads well when written in place of each use."""
    return is_plain(element) or not content.roles(loop.variables)


def _ends_in_object(collection: Code) -> bool:
    objects = (node for node in collection.walk() if node.form is Form.OBJECT and node.operands)
    return not collection.is_multiline and any(objects)
