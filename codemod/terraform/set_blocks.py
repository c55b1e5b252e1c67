"""Blocks that formed a set, computed when absent, on their way to becoming a list."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..hcl import code
from ..hcl.code import Code
from ..hcl.loops import LoopVariables
from .known import Known
from .members import Field, Loop, Nested, Remark
from .terms import Term, all_of


def deduplicated(blocks: Iterable[Nested]) -> list[Nested]:
    """Blocks that formed a set, in which one that is written twice counts once."""
    first: dict[object, Nested] = {}
    for block in blocks:
        first.setdefault(id(block) if block.loops else _content(block), block)
    return list(first.values())


def _content(member: Field | Nested) -> object:
    if isinstance(member, Field):
        return member.name, member.term.code.text
    inner = (_content(each) for each in member.members if not isinstance(each, Remark))
    return member.name, frozenset(inner), tuple(loop.collection.code.text for loop in member.loops)


def emptiness(blocks: Sequence[Nested]) -> Code | None:
    """The test for dynamic blocks yielding nothing, unless they always yield something."""
    loops = [block.loops[0] for block in blocks if block.loops]
    if not loops or len(loops) < len(blocks):
        return None
    if not all(loop.collection.known.may_be_empty for loop in loops):
        return None
    lengths = (code.call("length", loop.collection.code) for loop in loops)
    test = all_of(*(code.binary(length, "==", code.number(0)) for length in lengths))
    return test if isinstance(test, Code) else None


def once_if(test: Code) -> Loop:
    once = code.conditional(test, code.join("[1]"), code.join("[]"))
    return Loop(LoopVariables("_"), Term(once, Known(lengths=frozenset([0, 1]), open=False)))


def without_repeats(block: Nested) -> Nested:
    """A set absorbs a block that a dynamic block repeats, and a list does not."""
    if not block.loops:
        return block
    (loop,) = block.loops
    collection, roles = loop.collection, block.roles(loop.variables)
    if not roles and (collection.known.open or max(collection.known.lengths, default=0) > 1):
        length = code.call("length", collection.code)
        once = once_if(code.binary(length, ">", code.number(0))).collection
        return replace(block, loops=(replace(loop, collection=once, toggle=None),))
    if roles != {"value"} or collection.known.kind not in ("list", "map"):
        return block
    values = (
        code.call("values", collection.code) if collection.known.kind == "map" else collection.code
    )
    distinct = replace(collection, code=code.call("distinct", values))
    return replace(block, loops=(replace(loop, collection=distinct),))
