"""Where the traces of a function's arguments lie in its result."""

from collections.abc import Sequence

from ....hcl.syntax.nodes import Object
from ...config.literals import literal_integer, unwrapped
from .mixing import Operand, members, one_of, side_by_side
from .traces import (
    NULL,
    Trace,
    Traces,
    Wildcard,
    derived,
    inside,
    is_list,
    reordered,
    selected,
    unique,
    unnested,
)

# These convert the elements of their arguments to one type.
UNIFYING = frozenset(("distinct", "setproduct", "setunion", "tolist", "tomap", "toset"))
# These compare elements, so every attribute counts.
COMPARING = frozenset(("distinct", "setunion", "toset"))
# These give the same result for any order of the list that they take first.
IGNORING_ORDER = frozenset(
    ("alltrue", "anytrue", "contains", "length", "one", "sort", "sum", "toset")
)


def result_of(function: str, arguments: Sequence[Operand]) -> Traces | None:
    """None if the function cannot be followed."""
    first = arguments[0].traces
    is_collection = all(trace.path or not trace.is_reshaped for trace in first)
    match function:
        case "can" | "issensitive":
            return ()
        case "try" | "coalesce" | "coalescelist":
            return one_of(arguments)
        case "ephemeralasnull" | "nonsensitive" | "sensitive" | "tomap":
            return first
        case "merge":
            return _merged(arguments)
        case "concat":
            return reordered(one_of(arguments))
        case "setunion" | "toset":
            return reordered(one_of(arguments), Wildcard.MEMBER)
        case "distinct" | "reverse" | "slice" | "tolist" | "matchkeys" if _alone(arguments):
            return reordered(first)
        case "chunklist":
            return inside(Wildcard.ITEM, reordered(first))
        case "element":
            return _element(first, literal_integer(arguments[-1].node))
        case "one":
            return (*selected(first, None), Trace(NULL, None))
        case "flatten":
            return inside(Wildcard.ITEM, unnested(first))
        case "setproduct":
            return _product(side_by_side(arguments))
        case "length" if is_collection:
            return ()
        case "keys" if is_collection:
            return derived(trace for trace in first if not trace.path)
        case "values" if is_collection:
            return inside(Wildcard.ITEM, selected(first, None))
        case "zipmap":
            return derived(first) + inside(Wildcard.KEY, selected(arguments[-1].traces, None))
    return None


def _alone(arguments: Sequence[Operand]) -> bool:
    return not any(argument.traces for argument in arguments[1:])


def _element(traces: Traces, position: int | None) -> Traces:
    """`element` wraps around, so only position 0 is sure to mean itself."""
    return selected(traces, 0 if position == 0 else None)


def _product(factors: list[Traces]) -> Traces:
    pairs = (t for n, factor in enumerate(factors) for t in inside(n, selected(factor, None)))
    # It is a set unless every argument is a list.
    are_lists = all(is_list(t) and t.path[0] is not Wildcard.MEMBER for f in factors for t in f)
    return inside(Wildcard.ITEM if are_lists else Wildcard.MEMBER, pairs)


def _merged(arguments: Sequence[Operand]) -> Traces:
    """A key that is written out hides what earlier arguments hold under it."""
    result: list[Trace] = []
    for argument, traces in zip(arguments, side_by_side(arguments), strict=True):
        node = unwrapped(argument.node)
        selectors = [selector for selector, _ in members(node)] if isinstance(node, Object) else []
        keys = {selector for selector in selectors if isinstance(selector, str)}
        kept = (trace for trace in result if not (trace.path and trace.path[0] in keys))
        result = [t if t.path else t._replace(shadowed=t.shadowed | keys) for t in kept]
        is_object = any(trace.is_reshaped and not trace.path for trace in result)
        for trace in traces:
            # `merge(cluster, { env = "prod" })` is still that cluster, and nothing else.
            is_said = is_object and not trace.source and trace.path and trace.path[0] in keys
            if not is_said and (trace.path or trace.view is not NULL):
                result.append(trace)
    return unique(result)
