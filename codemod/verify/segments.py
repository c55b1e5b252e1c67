"""Takes a list apart into the pieces of source that yield its items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..hcl.nodes import (
    Block,
    Body,
    Call,
    Conditional,
    Expression,
    For,
    Keyword,
    Node,
    Object,
    Tuple,
    Variable,
)
from ..terraform.config.literals import unwrapped


@dataclass(frozen=True)
class Segment:
    """Yields a run of items, all from one object or block."""

    node: Node  # All of it, as it would be moved.
    item: Expression | Body | None  # None if the items are built somewhere else.
    parent: Node | None = None  # What it stands in, if its place there decides its order.
    is_single: bool = False
    counter: Expression | None = None  # The N in `range(N)`, if it yields exactly that many.
    is_sorted: bool = False  # Terraform decides the order, whatever the source says.


def block_segments(body: Body, blocks: Sequence[Block]) -> list[Segment]:
    return [_block_segment(body, block) for block in blocks]


def _block_segment(body: Body, block: Block) -> Segment:
    if block.name != "dynamic":
        return Segment(block, block.body, body, is_single=True)
    content = next((inner.body for inner in block.body.blocks("content")), None)
    for_each = block.body.attribute("for_each")
    return Segment(block, content, body, counter=_counter(for_each.value) if for_each else None)


def segments(node: Expression, *, flat: bool = False) -> list[Segment]:
    """Under `flatten`, lists within the list are part of it."""
    match unwrapped(node):
        case Tuple(items=items) as parent:
            return _joined(parent, items, _flattened if flat else _element)
        case Call(name="concat", arguments=lists, expands=False) as parent:
            return _joined(parent, lists, lambda each: segments(each, flat=flat))
        case Call(name="flatten", arguments=[inner]):
            return segments(inner, flat=True)
        case Call(name="tolist", arguments=[inner]):
            return segments(inner, flat=flat)
        case Call(name="distinct", arguments=[inner]):
            return _filtered(segments(inner, flat=flat))
        case Call(name="reverse" | "values" | "toset", arguments=[inner]):
            return [replace(each, parent=None, is_sorted=True) for each in segments(inner)]
        case For() as loop:
            return _loop(loop, flat)
        case Conditional() as choice if branch := _only_branch(choice):
            return _filtered(segments(branch, flat=flat))
    return [Segment(node, None)]


def as_object(node: Expression) -> Object | None:
    """The object that this yields whenever it is not null."""
    match unwrapped(node):
        case Object() as found:
            return found
        case Conditional() as choice if branch := _only_branch(choice):
            return as_object(branch)
        case Call(name="one", arguments=[For(key=None, value=value)]):
            return as_object(value)
    return None


def _joined(
    parent: Node, children: Sequence[Expression], split: Callable[[Expression], list[Segment]]
) -> list[Segment]:
    found = []
    for child in children:
        parts = split(child)
        found += [replace(parts[0], node=child, parent=parent)] if len(parts) == 1 else parts
    return found


def _element(node: Expression) -> list[Segment]:
    return [Segment(node, node, is_single=True)]


def _flattened(node: Expression) -> list[Segment]:
    return _element(node) if as_object(node) else segments(node, flat=True)


def _loop(loop: For, flat: bool) -> list[Segment]:
    if isinstance(loop.value, Variable) and loop.value.name == loop.value_name:
        passed = segments(loop.collection)
        return _filtered(passed) if loop.condition else passed
    inner = _flattened(loop.value) if flat else _element(loop.value)
    if len(inner) != 1:
        return [Segment(loop, None)]
    is_exact = inner[0].is_single and loop.condition is None
    return [Segment(loop, inner[0].item, counter=_counter(loop.collection) if is_exact else None)]


def _filtered(parts: list[Segment]) -> list[Segment]:
    return [replace(part, is_single=False, counter=None) for part in parts]


def _counter(collection: Expression) -> Expression | None:
    match unwrapped(collection):
        case Call(name="range", arguments=[count], expands=False):
            return count
    return None


def _only_branch(choice: Conditional) -> Expression | None:
    """The one that is neither null nor an empty list."""

    def is_nothing(node: Expression) -> bool:
        return isinstance(node, Keyword) or (isinstance(node, Tuple) and not node.items)

    branches = [each for each in (choice.then, choice.otherwise) if not is_nothing(unwrapped(each))]
    return branches[0] if len(branches) == 1 else None
