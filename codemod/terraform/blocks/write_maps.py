"""Writes blocks of `key` and `value` as one map, which is null when it has no entries."""

from collections.abc import Sequence
from itertools import groupby

from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code, Form, join, lines
from ...hcl.edit.comments import Comments, remark
from ...hcl.edit.loops import LoopVariables
from ..config.refusal import INVALID_INPUT, Refusal
from ..values.known import Known
from ..values.terms import Term, chosen, literal
from .locals import as_local
from .members import Nested, Remark
from .set_blocks import may_repeat
from .write_blocks import is_plain, write_assignment

_MAPS = ("map", "mapping", "object")


def write_map(blocks: Sequence[Nested]) -> tuple[Comments, Code]:
    """The map, and the comments that belong on its assignment."""
    if len(blocks) == 1 and blocks[0].loops:
        return _all_comments(blocks[0]), _null_if_empty(blocks, _repeated(blocks[0]))
    heading = Comments()
    if not blocks[0].loops and not any(block.comments.above for block in blocks[1:]):
        heading = Comments(blocks[0].comments.above)  # It speaks of them all.
    maps: list[tuple[Comments, Code]] = []
    for is_static, group in groupby(blocks, lambda block: not block.loops):
        if is_static:
            maps.append((Comments(), _static(list(group), heading)))
        else:
            maps += [(_all_comments(block), _repeated(block)) for block in group]
    arguments = (comments.around(join(each, ",")) for comments, each in maps)
    value = maps[0][1] if len(maps) == 1 else lines("merge(", *arguments, ")")
    return heading, _null_if_empty(blocks, value)


def _static(blocks: list[Nested], heading: Comments) -> Code:
    entries: list[Code] = []
    values: dict[Code, Code] = {}
    for block in blocks:
        key, value, comments = _key(block), _value(block), _all_comments(block)
        comments = Comments(comments.above[len(heading.above) :], comments.beside)
        heading = Comments()
        written = key.code
        if key.is_literal and key.known.string:
            written = code.key(key.known.string)
        elif not key.is_literal and written.form not in (Form.TEMPLATE, Form.GROUP):
            written = join("(", written.inline(), ")")
        else:
            written = written.inline()
        if key.code not in values:
            values[key.code] = value.code
            entries.append(write_assignment(written, value.code, comments))
        elif values[key.code] == value.code:  # The blocks were a set.
            entries += [lines(*comments.all)] if comments.all else []
        else:
            message = f"{block.name} gives {key.code.text} two values, and a map holds only one"
            raise Refusal(INVALID_INPUT.at(block.origin.location, message))
    return lines("{", *entries, "}")


def _repeated(block: Nested) -> Code:
    (loop,) = block.loops
    key, value, collection = _key(block), _value(block), loop.collection
    roles = [term.code.roles(loop.variables) for term in (key, value)]
    is_verbatim = (key.code, value.code) == (loop.variables.key, loop.variables.value)
    if is_verbatim and _is_map(collection.known):
        return collection.code.inline()
    source = collection.code
    if may_repeat(block, key.known) and set.union(*roles) <= {"value"}:
        source = code.call("distinct", source)
    entry = (
        LoopVariables("value", "key") if {"key"} in roles and not loop.iterator else loop.variables
    )
    named = [loop.variables.filled(c, entry.key, entry.value) for c in (key.code, value.code)]
    return entry.to_map(source, named[0], named[1])


def _is_map(collection: Known) -> bool:
    """A set has keys too, but cannot be assigned to a map."""
    has_names = bool(collection.members.names or collection.keys)
    return collection.kind in _MAPS or (collection.kind is None and has_names)


def _null_if_empty(blocks: Sequence[Nested], value: Code) -> Code:
    if not all(any(loop.may_be_empty for loop in block.loops) for block in blocks):
        return value
    source = blocks[0].loops[0].collection.code if len(blocks) == 1 else None
    if not source or not is_plain(source):
        local = as_local(value, blocks[0].origin, blocks[0].name)
        is_short = source and len(source.text) <= 45 and not source.comments
        source, value = (local, local) if local else (source if is_short else None, value)
    if source:
        is_empty = code.binary(code.call("length", source), "==", code.number(0))
        return code.conditional(is_empty, NULL, value)
    whole = LoopVariables(blocks[0].name)
    has_entries = code.binary(code.call("length", whole.value), ">", code.number(0))
    clause = whole.clause(code.tuple_of(value), whole.value, " if ", has_entries)
    return lines("one([", remark("Null when empty, which is how Atlas reports it."), clause, "])")


def _key(block: Nested) -> Term:
    return block.term("key") or literal("")


def _value(block: Nested) -> Term:
    """The plugin SDK sent "" for null. `coalesce` would fail on both."""
    value = block.term("value") or literal(None)
    if None not in value.known.seen:
        return value
    return chosen(value.is_null or code.binary(value.code, "==", NULL), literal(""), value)


def _all_comments(block: Nested) -> Comments:
    comments = Comments(block.comments.above + block.opening)
    for loop in block.loops:
        comments += loop.comments
    for member in block.members:
        comments += Comments(member.comments.all) if isinstance(member, Remark) else member.comments
    comments += Comments(beside=block.comments.beside)
    if len(comments.beside) < 2:
        return Comments(tuple(sorted(comments.above, key=lambda c: c.start)), comments.beside)
    return Comments(tuple(sorted(comments.all, key=lambda comment: comment.start)))
