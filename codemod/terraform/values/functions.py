"""What some functions hand on from arguments that are known only by their type.

A function needs no entry here: `exact/functions` gives its values, and where its arguments are not
seen its result counts as opaque. An entry only spares guards.
"""

from decimal import Decimal
from math import ceil

from msgspec.structs import replace

from ...hcl.syntax.nodes import Call
from ..config.literals import literal_string
from .known import Contents, Known, computed_from, constant, converted, either, holding, unified

_CONVERSIONS = {"tolist": "list", "toset": "set", "tomap": "map", "distinct": "list"}
# Their result is one of their arguments or elements, and tomorrow it may be another.
CHOOSING = ("try", "coalesce", "coalescelist", "lookup", "element")
_COMBINED_KINDS = {"concat": "tuple", "merge": "mapping", "setunion": "set"}


def result_of(call: Call, arguments: list[Known]) -> Known | None:
    unknown = computed_from(arguments)
    if call.expands and call.name in ("concat", "merge"):
        parts = either([*arguments[:-1], arguments[-1].each()])
        return replace(unknown, members=either([parts, Known()]).members)
    if call.expands or not arguments:
        return None
    first = arguments[0]
    match call.name:
        case "tonumber" | "tostring" | "tobool":
            return converted(first, call.name.removeprefix("to"))
        case "sensitive" | "nonsensitive":
            return replace(first, sensitive=call.name == "sensitive")
        case "try":
            return _with_fallback(arguments)
        case "coalesce":
            return unified(arguments).without(None).without("")
        case "coalescelist":
            return replace(either(arguments), open=True)
        case "lookup" if len(arguments) > 1:
            name = literal_string(call.arguments[1])
            found = first.each() if name is None else first.member(name)
            found, default = replace(found, late=unknown.late or found.late), arguments[2:]
            if first.kind == "map" and (kind := first.each().kind) in ("string", "number", "bool"):
                default = [converted(each, kind) for each in default]
            return _with_fallback([found, *default])
        case "element":
            return replace(first.each(), late=unknown.late)
        case "one":
            return either([first.each(), constant(None)])
        case "tolist" | "toset" | "tomap" | "distinct":
            # Duplicates may go, so a length of two or more is only a bound.
            shrinks = call.name in ("toset", "distinct") and max(first.lengths, default=0) > 1
            return replace(first, kind=_CONVERSIONS[call.name], open=first.open or shrinks)
        case "values" | "reverse":
            elements = Contents(element=first.each if first.members.has_elements else None)
            return replace(first, kind="tuple", members=elements)
        case "slice" | "sort" | "compact" | "matchkeys":
            return replace(unknown, members=holding(first.each()))
        case "zipmap" if len(arguments) == 2:
            return replace(unknown, members=holding(arguments[1].each()))
        case "length" if first.lengths and not first.seen - {None}:
            return replace(
                unknown,
                seen=frozenset(map(Decimal, first.lengths)),
                open=first.open,
                kind="number",
                all_shown=first.all_shown,
            )
        case "range" if len(arguments) == 1:
            return indexes(first)
        case "keys":
            names = replace(unknown, seen=first.keys | first.members.names, kind="string")
            return replace(unknown, kind="list", lengths=first.lengths, members=holding(names))
        case "concat" | "merge" | "setunion":
            return _combined(call.name, arguments, unknown)
        case "flatten":
            return _flattened(first, unknown)
    return None


def indexes(count: Known) -> Known:
    """`range(count)`"""
    lengths = frozenset(abs(ceil(number)) for number in count.numbers)
    result = replace(computed_from([count], "range"), members=holding(Known(kind="number")))
    return replace(result, lengths=lengths, open=count.open, all_shown=count.all_shown)


def _with_fallback(options: list[Known]) -> Known:
    """A fallback stands for what is absent, and lets null through. It is seen there, if all is."""
    *tried, fallback = options
    is_seen = (each.kind is None and each.is_complete and not each.opaque for each in tried)
    present = (replace(o, nullable=False) if s else o for o, s in zip(tried, is_seen, strict=True))
    return either([*present, fallback])


def _flattened(nested: Known, unknown: Known) -> Known | None:
    longest, all_shown = 1, True
    while nested.kind in ("list", "set", "tuple", "range") and nested.element:
        longest *= max(nested.lengths, default=1)
        all_shown &= nested.is_complete
        nested = nested.each()
    if nested.kind != "object":  # Anything else might hold more lists.
        return None
    lengths, members = frozenset([longest]), holding(nested)
    return replace(unknown, kind="tuple", lengths=lengths, members=members, all_shown=all_shown)


def _combined(function: str, arguments: list[Known], unknown: Known) -> Known:
    mixed = either(arguments)
    longest = sum(max(argument.lengths, default=0) for argument in arguments)
    exact = function == "concat" and all(argument.length is not None for argument in arguments)
    may_be_empty = all(0 in argument.lengths for argument in arguments)
    is_object = function == "merge" and mixed.kind == "object"
    if is_object:
        longest = len(mixed.members)
    is_list = function == "concat" and mixed.kind == "list"
    return replace(
        unknown,
        kind=mixed.kind if is_object or is_list else _COMBINED_KINDS[function],
        lengths=frozenset([*([longest] if longest else []), *([0] if may_be_empty else [])]),
        open=not exact,
        members=mixed.members,
        all_shown=mixed.is_complete,
    )
