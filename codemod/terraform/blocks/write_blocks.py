"""Writes members as arguments, blocks and dynamic blocks."""

from collections.abc import Callable, Iterable

from ...hcl.edit import code
from ...hcl.edit.code import Code, Form, Piece, join, lines
from ...hcl.edit.comments import Comments, is_code, opened
from ...hcl.edit.loops import unused_name
from .members import Field, Loop, Member, Nested, Remark, terms_in


def write_body(members: Iterable[Member], write: Callable[[Field | Nested], Code]) -> list[Piece]:
    """One entry per member, with an empty one for each blank line that survives."""
    written: list[Piece] = []
    blank = False
    for member in members:
        blank = blank or member.spaced
        text = lines(*member.comments.all) if isinstance(member, Remark) else write(member)
        if text.pieces:
            written += ["", text] if blank and written else [text]
            # Without a blank line, a remark would seem to describe what follows.
            blank = isinstance(member, Remark) and not is_code(member.comments.all[-1])
    return written


def write_assignment(name: Code, value: Code, comments: Comments) -> Code:
    value = value.assignable()
    return comments.around(join(name, " = ", value, precedence=value.precedence))


def descending(entries: Code) -> Code:
    """A map sorts its entries by key, which is the only way to sort objects."""
    return lines("reverse(values({", entries, "}))")


def is_plain(value: Code) -> bool:
    """Whether it is only names and literals, and so reads well when it is repeated."""
    plain = (Form.LITERAL, Form.VARIABLE, Form.ATTRIBUTE, Form.INDEX, Form.TUPLE)
    is_simple = all(node.form in plain for node in value.walk())
    return is_simple and not value.is_multiline and not value.comments


def write_blocks(members: Iterable[Member]) -> Code:
    return lines(*write_body(members, _write))


def _write(member: Field | Nested) -> Code:
    if isinstance(member, Field):
        return write_assignment(join(member.name), member.term.code, member.comments)
    is_dynamic = member.loops or member.condition is not None
    head = opened("content {" if is_dynamic else f"{member.name} {{", member.opening)
    content = lines(head, *write_body(member.members, _write), "}")
    return member.comments.around(_dynamic(member, content) if is_dynamic else content)


def _dynamic(block: Nested, content: Code) -> Code:
    wanted = next((loop.iterator for loop in block.loops if loop.iterator), block.name)
    name = unused_name(wanted, content) if block.loops else block.name
    comments = sum((loop.comments for loop in block.loops), Comments())
    if block.condition is not None:
        for_each = code.conditional(block.condition, code.tuple_of(code.number(1)), code.tuple_of())
    else:
        for_each, content = _single_loop(block, code.variable(name), content)
    header = [write_assignment(join("for_each"), for_each, comments)]
    if name != block.name:
        header.append(join("iterator = ", code.variable(name)))
    return lines(f'dynamic "{block.name}" {{', *header, content, "}")


def _single_loop(block: Nested, iterator: Code, content: Code) -> tuple[Code, Code]:
    """A dynamic block has one loop, so inner loops become repeats of the outer one's elements."""
    outer, *repeats = block.loops
    variables, collection = outer.variables, outer.collection.code
    if outer.descending_by:
        entry = variables.clause(collection, outer.descending_by, " => ", variables.value)
        collection = descending(entry)
    if repeats:
        element = variables.value
        if content.roles(variables) - {"value"} or _may_be_list(outer, block):
            element = code.object_of({"key": variables.key, "value": variables.value})
            iterator = iterator.attr("value")
        for loop in reversed(repeats):
            element = loop.variables.to_list(loop.collection.code, element)
        collection = lines("flatten([", variables.clause(collection, element), "])")
    spelled = {"key": iterator.attr("key"), "value": iterator.attr("value"), "pair": iterator}
    return collection, content.filled(variables, spelled)


def _may_be_list(loop: Loop, block: Nested) -> bool:
    """`flatten` would take such an element apart."""
    kind = loop.collection.known.each().kind
    if kind is not None or not block.roles(loop.variables):
        return kind in ("list", "set", "tuple", "range")
    steps = (node for term in terms_in([block]) for node in term.code.walk())
    return not any(
        n.form is Form.ATTRIBUTE and n.operands[0] == loop.variables.value for n in steps
    )
