"""Where the traces of a function's arguments lie in its result."""

from dataclasses import replace

from ...hcl.nodes import Expression, Object
from ..config.literals import literal_string
from .traces import (
    Traces,
    Wildcard,
    derived,
    inside,
    one_of,
    reordered,
    selected,
    unique,
    unnested,
)

Arguments = list[tuple[Expression, Traces]]


def result_of(function: str, arguments: Arguments) -> Traces | None:
    """None if the function cannot be followed."""
    first = arguments[0][1]
    in_collections = all(trace.path or trace.is_plain_value for trace in first)
    match function:
        case "can" | "length":
            return ()
        case "try" | "coalesce" | "coalescelist":
            return one_of(arguments)
        case "concat" | "setunion":
            return one_of([(node, reordered(traces)) for node, traces in arguments])
        case "merge":
            return _merged(arguments)
        case "element" | "one":
            return selected(first, None)
        case "flatten":
            return inside(Wildcard.ITEM, unnested(first))
        case "keys" if in_collections:
            return derived(trace for trace in first if not trace.path)
        case "values" if in_collections:
            return inside(Wildcard.ITEM, selected(first, None))
        case "zipmap":
            return derived(first) + inside(Wildcard.KEY, selected(arguments[-1][1], None))
        case "distinct" | "reverse" | "slice" | "tolist" | "toset":
            return reordered(first)
        case "nonsensitive" | "sensitive" | "tomap":
            return first
    return None


def _merged(arguments: Arguments) -> Traces | None:
    """None if a changing object is merged with one whose attributes are not written out."""
    if all(trace.path or trace.is_plain_value for _, traces in arguments for trace in traces):
        return unique(trace for _, traces in arguments for trace in traces)
    (_, first), *later = arguments
    names: set[str | None] = set()
    for node, _ in later:
        names |= {literal_string(i.key) for i in node.items} if isinstance(node, Object) else {None}
    if None in names:
        return None
    shadowed = frozenset(name for name in names if name)
    kept = [replace(trace, shadowed=trace.shadowed | shadowed) for trace in first]
    return unique([*kept, *(trace for _, traces in later for trace in traces)])
