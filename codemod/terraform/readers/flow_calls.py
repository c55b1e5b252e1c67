"""What Terraform's functions do with a value that is being followed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...hcl import code
from ...hcl.nodes import Call, Expression, Object
from ..config.literals import literal_string
from ..config.scope import Scope
from .chains import Value
from .traces import (
    Traces,
    Wildcard,
    derived,
    flattened,
    inside,
    one_of,
    reordered,
    selected,
    unique,
)

if TYPE_CHECKING:
    from .flow import Flow

_KEEPING_ELEMENTS = frozenset(
    ("distinct", "nonsensitive", "reverse", "sensitive", "slice", "tolist", "tomap", "toset")
)


def through_function(flow: "Flow", call: Call, scope: Scope, guarded: bool) -> Traces:
    guarded = guarded or call.name in ("can", "try")
    arguments = [(node, flow.visit(node, scope, guarded)) for node in call.arguments]
    everything = unique(trace for _, traces in arguments for trace in traces)
    if not everything:
        return ()
    if call.expands:
        arguments[-1] = (arguments[-1][0], selected(arguments[-1][1], None))
    first = arguments[0][1]
    in_collections = all(trace.path or trace.is_plain_value for trace in first)
    match call.name:
        case "can" | "length":
            return ()
        case "try" | "coalesce" | "coalescelist":
            return one_of(arguments)
        case "concat" | "setunion":
            return one_of([(node, reordered(traces)) for node, traces in arguments])
        case "merge" if (merged := _merged(arguments)) is not None:
            return merged
        case "lookup" if len(arguments) > 1:
            found = _looked_up(flow, call, scope, first)
            return one_of([(call, found), *arguments[2:]]) if found else derived(everything)
        case "element" | "one":
            return selected(first, None)
        case "flatten":
            return flattened(first)
        case "keys" if in_collections:
            return derived(trace for trace in first if not trace.path)
        case "values" if in_collections:
            return inside(Wildcard.ITEM, selected(first, None))
        case "zipmap":
            return derived(first) + inside(Wildcard.KEY, selected(arguments[-1][1], None))
        case name if name in _KEEPING_ELEMENTS:
            return reordered(first)
        case "jsonencode" | "yamlencode":
            flow.encoded.append((call, scope, tuple(t for t in first if not t.is_plain_value)))
        case _:
            flow.lose(everything, call, scope, f"goes into {call.name}(), which cannot be followed")
    return derived(everything)


def _merged(arguments: list[tuple[Expression, Traces]]) -> Traces | None:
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


def _looked_up(flow: "Flow", call: Call, scope: Scope, traces: Traces) -> Traces:
    container, key, *default = call.arguments
    name = literal_string(key)
    editor = flow.draft.editor(scope.file)
    value = Value(editor.quote(container), traces)
    if not value.viewed:
        return selected(traces, name)
    if name is None:
        flow.lose(value.viewed, call, scope, "is read by a key that is not written out")
        return ()
    chain = flow.chain(call, scope, guarded=bool(default))
    found = chain.settle(chain.attribute(value, name), call)
    if found.code.text != value.code.attr(name).text:
        fallback = [editor.quote(node) for node in default]
        chain.write(Value(code.call("try", found.code, *fallback) if default else found.code, ()))
    return found.traces
