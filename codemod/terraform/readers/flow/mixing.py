"""Traces for expressions that join several values, such as a conditional, a tuple or `merge`.

A read of the result may meet any of them. So if one changes, those that do not get a trace too.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ....hcl.syntax.nodes import Expression, Keyword, Object, Tuple
from ...config.literals import literal_string, unwrapped
from ...config.scope import Scope, through_locals
from .traces import NULL, OTHER, Selector, Trace, Traces, Wildcard, inside, may_be_same, unique
from .views import View


class Operand(Struct, frozen=True):
    node: Expression
    scope: Scope
    traces: Traces


def side_by_side(operands: Sequence[Operand], other: View = OTHER) -> list[Traces]:
    """The traces of each operand. If one changes, the rest get traces with the view `other`."""
    if not any(_is_followed(operand.traces) for operand in operands):
        return [operand.traces for operand in operands]
    return [
        each.traces
        + (() if _is_followed(each.traces) else unchanging(each.node, each.scope, other))
        for each in operands
    ]


def one_of(operands: Sequence[Operand], other: View = OTHER) -> Traces:
    return unique(trace for traces in side_by_side(operands, other) for trace in traces)


def unchanging(node: Expression, scope: Scope, other: View = OTHER) -> Traces:
    """The traces of a value that holds nothing that changes."""
    return unique(_written(through_locals(node, scope)[0], other, levels=2))


def members(node: Tuple | Object) -> list[tuple[Selector, Expression]]:
    if isinstance(node, Tuple):
        return list(enumerate(node.items))
    keys = (literal_string(item.key) for item in node.items)
    return [
        (Wildcard.KEY if key is None else key, item.value)
        for key, item in zip(keys, node.items, strict=True)
    ]


def is_nothing(node: Expression) -> bool:
    match unwrapped(node):
        case Keyword(value=None) | Tuple(items=[]) | Object(items=[]):
            return True
    return False


def of_unlike_types(traces: Traces) -> Traces:
    """The traces that change shape at a path where another value keeps its shape."""
    others = {trace.path for trace in traces if trace.view is OTHER and not trace.shadowed}
    return tuple(
        trace
        for trace in traces
        if trace.is_reshaped and any(_leads_to(path, trace.path) for path in others)
    )


def _leads_to(start: tuple[Selector, ...], path: tuple[Selector, ...]) -> bool:
    return len(start) <= len(path) and all(map(may_be_same, start, path))


def _is_followed(traces: Traces) -> bool:
    return any(trace.source and not trace.is_derived for trace in traces)


def _written(node: Expression, other: View, levels: int) -> Iterator[Trace]:
    node = unwrapped(node)
    if isinstance(node, Keyword) and node.value is None:
        yield Trace(NULL, None)
    elif isinstance(node, Object) and not node.items:
        yield Trace(NULL, None, is_empty=True)
    elif isinstance(node, Tuple | Object) and (levels or not node.items):
        for selector, member in members(node):
            yield from inside(selector, _written(member, other, levels - 1))
    else:
        yield Trace(other, None)
