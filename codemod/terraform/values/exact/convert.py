"""Terraform's conversions between types, and the collections whose elements share one type."""

from collections.abc import Iterable, Mapping

from .errors import EvaluationError, Inexact
from .numbers import parse_number
from .types import ANY, Type, converts, element_type, unified, without_optional
from .value import (
    MappingValue,
    SequenceValue,
    Value,
    bool_of,
    null_of,
    number_of,
    object_of,
    string_of,
    tuple_of,
    unknown,
)

_BOOLS = {"true": True, "1": True, "false": False, "0": False}


def convert(value: Value, target: Type) -> Value:
    """Raises EvaluationError where Terraform would refuse."""
    if target.is_open or value.type == target:
        return value
    if not converts(value.type, target):
        raise EvaluationError(f"{value.description} does not convert to the {target.kind} needed")
    return _converted(value, target)


def list_of(items: Iterable[Value], element: Type = ANY) -> Value:
    return convert(tuple_of(items), Type("list", (element,)))


def set_of(items: Iterable[Value], element: Type = ANY) -> Value:
    return convert(tuple_of(items), Type("set", (element,)))


def map_of(members: Mapping[str, Value], element: Type = ANY) -> Value:
    return convert(object_of(members), Type("map", (element,)))


def _converted(value: Value, target: Type) -> Value:
    if target.is_open or value.type == target:
        return value
    try:
        if value.is_null:
            result = null_of(_filled_in(target, value.type))
        elif value.is_known or (target.kind == "object" and _names_all(value, target)):
            result = _known(value, target)
        else:
            raise Inexact
    except Inexact:
        type = _filled_in(target, value.type)
        result = unknown(f"to {_spelled(target)}", value, type=type, may_be_null=value.may_be_null)
    return result.marked(value.sensitive)


def _known(value: Value, target: Type) -> Value:
    match target.kind:
        case "string":
            return string_of(value.string or "")
        case "number":
            return number_of(parse_number(value.data))
        case "bool" if value.data in _BOOLS:
            return bool_of(_BOOLS[value.data])
        case "bool":
            raise EvaluationError("a bool is required")
        case "tuple":
            return tuple_of(map(convert, value.items, target.parts))
        case "object":
            return _object(value, target)
    return _collection(value, target)


def _names_all(value: Value, target: Type) -> bool:
    return bool(value.members) and all(name in value.members for name in target.names)


def _object(value: Value, target: Type) -> Value:
    members = {}
    for name, wanted in target.attributes.items():
        if name in value.members:
            members[name] = convert(value.members[name], wanted)
        elif name in target.optional:
            members[name] = null_of(without_optional(wanted))
        else:
            raise EvaluationError(f"the attribute `{name}` is required")
    return object_of(members)


def _collection(value: Value, target: Type) -> Value:
    wanted = element_type(value.type, target) or ANY
    elements = [convert(each, wanted) for each in value.items or value.members.values()]
    element = unified(each.type for each in elements) if elements else without_optional(wanted)
    if element and target.kind != "set":
        elements = [convert(each, element) for each in elements]
    types = {each.type for each in elements if each.is_wholly_known} - {ANY}
    if element is None or len(types) > 1:
        raise EvaluationError(f"all elements of a {target.kind} must have the same type")
    type = Type(target.kind, (types.pop() if types else element,))
    if target.kind == "map":
        return MappingValue("map", dict(zip(value.members, elements, strict=True)), type)
    if target.kind == "list":
        return SequenceValue("list", tuple(elements), type)
    return _set(elements, type)


def _set(elements: list[Value], type: Type) -> Value:
    distinct = list(dict.fromkeys(elements))
    if len(distinct) > 1 and not all(each.is_wholly_known for each in distinct):
        # Neither its length nor its order is known.
        return unknown("toset", tuple_of(distinct), type=type, may_be_null=False)
    distinct.sort(key=_place_in_set)
    return SequenceValue("set", tuple(distinct), type).marked(
        any(e.has_sensitive for e in elements)
    )


def _place_in_set(value: Value) -> tuple[bool, object]:
    is_primitive = not (value.is_sequence or value.is_mapping)
    return value.is_null, value.data if is_primitive else _set_key(value)


def _set_key(value: Value) -> str:
    """Terraform orders collections in a set by this spelling of them."""
    if value.kind == "map" and value.is_mapping:
        return "{" + "".join(f"{_set_key(k)}:{_set_key(v)};" for k, v in value.pairs()) + "}"
    if value.is_sequence or value.is_mapping:
        inside = "".join(f"{_set_key(each)};" for _, each in value.pairs())
        return f"<{inside}>" if value.kind in ("tuple", "object") else f"[{inside}]"
    if value.is_null or not value.is_known:
        return "~"
    if value.kind == "number":
        return f"{float(value.data):.10g}"
    if value.kind == "bool":
        return "T" if value.data else "F"
    return '"' + repr(value.data + "\"'")[1:-4].replace("\\'", "'").replace('"', '\\"') + '"'


def _filled_in(target: Type, source: Type) -> Type:
    """The target, with what the source has wherever the target says `any`."""
    if target.is_open:
        return source
    if source.is_open or not (source.parts and target.parts):
        return without_optional(target)
    if target.kind == "object":
        given = source.attributes
        others = source.parts[0] if source.kind == "map" else ANY
        sources = [given.get(name, others) for name in target.names]
    else:
        sources = [*source.parts] if target.kind == "tuple" else [unified(source.parts) or ANY]
    return Type(target.kind, tuple(map(_filled_in, target.parts, sources)), target.names)


def _spelled(type: Type) -> str:
    labels = [f"{name}=" for name in type.names] or [""] * len(type.parts)
    inside = ", ".join(a + _spelled(b) for a, b in zip(labels, type.parts, strict=False))
    return f"{type.kind}({inside})" if type.parts else type.kind
