"""Blocks that formed a set, computed when absent, on their way to becoming a list."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.code import Code, Form
from ...hcl.edit.loops import LoopVariables
from ..values.known import Known
from ..values.terms import Term
from ..values.traits import free_references
from .members import Field, Loop, Nested, Remark, terms_in


def deduplicated(blocks: Sequence[Nested]) -> list[Nested]:
    """Blocks that formed a set, in which one that is written twice counts once."""
    if len(blocks) < 2:
        return list(blocks)
    first: dict[object, Nested] = {}
    for block in blocks:
        first.setdefault(id(block) if block.loops else _content(block), block)
    return list(first.values())


def _content(member: Field | Nested, loops: tuple[Loop, ...] = ()) -> object:
    """What a block says, whichever loop's variables it says that with."""
    if isinstance(member, Nested):
        inside = (*loops, *member.loops)
        inner = (_content(each, inside) for each in member.members if not isinstance(each, Remark))
        sources = (_anonymous(loop.collection.code, loops) for loop in member.loops)
        return member.name, frozenset(inner), tuple(sources)
    return member.name, _anonymous(member.term.code, loops)


def _anonymous(value: Code, loops: Sequence[Loop]) -> Code:
    for depth, loop in enumerate(loops):
        value = loop.variables.filled(value, *(code.variable(f"{depth}.{n}") for n in "kv"))
    return value


def may_yield_nothing(blocks: Sequence[Nested]) -> bool:
    """Today, or after an edit to a local or a variable that does not spell out the elements."""

    def may_be_empty(loop: Loop) -> bool:
        is_edited_elsewhere = any(free_references(loop.collection.code))
        return loop.may_be_empty or (is_edited_elsewhere and not loop.is_filled)

    return all(block.loops and may_be_empty(block.loops[0]) for block in blocks)


def once_if(test: Code) -> Loop:
    once = code.conditional(test, code.tuple_of(code.number(1)), code.tuple_of())
    return Loop(LoopVariables("_"), Term(once, Known(lengths=frozenset([0, 1]), open=False)))


def may_repeat(block: Nested, label: Known) -> bool:
    """Whether a block's loop should go over `distinct` elements. `label` tells its blocks apart.

    `distinct` needs elements of one type, so anything but a list gets it only for a reason.
    """
    collection = block.loops[0].collection.known
    if _would_spread_secret(block):
        return _is_seen_to_repeat(collection, label)
    if collection.kind not in ("tuple", None) or collection.members:
        return collection.kind == "list"
    are_pairs = collection.kind == "tuple" and collection.each().members.keys() == {"key", "value"}
    return (collection.open and are_pairs) or _is_seen_to_repeat(collection, label)


def _is_seen_to_repeat(collection: Known, label: Known) -> bool:
    return 0 < len(label.seen) < max(collection.lengths, default=0)


def _would_spread_secret(block: Nested) -> bool:
    """`distinct` makes a whole list sensitive if anything in one of its elements is."""
    collection = block.loops[0].collection.known
    element = collection.each()
    parts = [element, *element.members.values()]
    return not collection.sensitive and any(part.sensitive for part in parts)


def without_repeats(block: Nested, name: str) -> Nested:
    """A set absorbs a block that a dynamic block repeats, and a list does not.

    `name` is the argument that usually tells the blocks apart.
    """
    if not block.loops:
        return block
    (loop,) = block.loops
    collection, roles = loop.collection, block.roles(loop.variables)
    if not roles and (collection.known.open or max(collection.known.lengths, default=0) > 1):
        length = code.call("length", collection.code)
        once = once_if(code.binary(length, ">", code.number(0))).collection
        return replace(block, loops=(replace(loop, collection=once),))
    if roles != {"value"}:
        return block
    label = block.term(name)
    if label and _would_spread_secret(block) and not may_repeat(block, label.known):
        return block
    is_labelled = label is not None and bool(label.code.roles(loop.variables))
    values = None if is_labelled else _parts_read(block, loop)
    if values is None and collection.known.kind in ("list", "map"):
        is_map = collection.known.kind == "map"
        values = code.call("values", collection.code) if is_map else collection.code
    if values is None:
        return block
    distinct = replace(collection, code=code.call("distinct", values))
    return replace(block, loops=(replace(loop, collection=distinct),))


def _parts_read(block: Nested, loop: Loop) -> Code | None:
    """The elements cut down to what the block reads, where several may differ only in the rest."""
    known, element = loop.collection.known, loop.collection.known.each()
    content = code.tuple_of(*(term.code for term in terms_in(block.members)))
    names = loop.variables.attributes_read(content)
    if max(known.lengths, default=0) < 2 or names is None or not names < element.members.keys():
        return None
    if any(node.form is Form.CALL and node.name in ("try", "can") for node in content.walk()):
        return None  # Some elements may lack what is read.
    item = LoopVariables(loop.variables.value_name)
    parts = code.object_of({name: item.value.attr(name) for name in sorted(names)})
    return item.to_list(loop.collection.code, parts)
