"""Takes a list apart into the pieces of source that yield its items."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.syntax.nodes import (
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
from ..config.literals import unwrapped
from ..config.scope import Scope, through_locals


class Segment(Struct, frozen=True):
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


def segments(node: Expression, scope: Scope, *, flat: bool = False) -> list[Segment]:
    """Under `flatten`, lists within the list are part of it."""
    match _in_file(node, scope):
        case Tuple(items=items) as parent:
            return _joined(parent, items, lambda each: _item(each, scope, flat))
        case Call(name="concat", arguments=lists, expands=False) as parent:
            return _joined(parent, lists, lambda each: segments(each, scope, flat=flat))
        case Call(name="flatten", arguments=[inner]):
            return segments(inner, scope, flat=True)
        case Call(name="tolist", arguments=[inner]):
            return segments(inner, scope, flat=flat)
        case Call(name="distinct", arguments=[inner]):
            return _filtered(segments(inner, scope, flat=flat))
        case Call(name="reverse" | "values" | "toset", arguments=[inner]):
            return [replace(each, parent=None, is_sorted=True) for each in segments(inner, scope)]
        case For() as loop:
            return _loop(loop, scope, flat)
        case Conditional() as choice if branch := _only_branch(choice):
            return _filtered(segments(branch, scope, flat=flat))
    return [Segment(node, None)]


def as_object(node: Expression, scope: Scope) -> Object | None:
    """The object that this yields whenever it is not null."""
    match _in_file(node, scope):
        case Object() as found:
            return found
        case Conditional() as choice if branch := _only_branch(choice):
            return as_object(branch, scope)
        case Call(name="one", arguments=[For(key=None, value=value)]):
            return as_object(value, scope)
    return None


def unguarded(node: Expression) -> Expression:
    """The `"M30"` of `nodes > 0 ? "M30" : null`."""
    choice = unwrapped(node)
    if isinstance(choice, Conditional):
        for branch, other in ((choice.then, choice.otherwise), (choice.otherwise, choice.then)):
            if isinstance(null := unwrapped(other), Keyword) and null.value is None:
                return unguarded(branch)
    return node


def _joined(
    parent: Node, children: Sequence[Expression], split: Callable[[Expression], list[Segment]]
) -> list[Segment]:
    found = []
    for child in children:
        parts = split(child)
        found += [replace(parts[0], node=child, parent=parent)] if len(parts) == 1 else parts
    return found


def _in_file(node: Expression, scope: Scope) -> Expression:
    """What a local stands for, if it is written in the same file."""
    found, its_scope = through_locals(node, scope)
    return found if its_scope.file is scope.file else unwrapped(node)


def _item(node: Expression, scope: Scope, flat: bool) -> list[Segment]:
    if flat and not as_object(node, scope):
        return segments(node, scope, flat=True)
    return [Segment(node, node, is_single=True)]


def _loop(loop: For, scope: Scope, flat: bool) -> list[Segment]:
    if isinstance(loop.value, Variable) and loop.value.name == loop.value_name:
        passed = segments(loop.collection, scope)
        return _filtered(passed) if loop.condition else passed
    inner = _item(loop.value, scope, flat)
    if len(inner) != 1:
        return [Segment(loop, None)]
    if any(part.is_sorted for part in segments(loop.collection, scope)):
        return [Segment(loop, inner[0].item, is_sorted=True)]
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
