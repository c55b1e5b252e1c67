"""What a variable's `type` makes of the value that it is given."""

from ....hcl.syntax import nodes
from ....hcl.syntax.nodes import Expression
from ...config.literals import literal_string, unwrapped
from .convert import convert
from .errors import EvaluationError
from .evaluate import Frame
from .types import ANY, PRIMITIVES, Type, object_type
from .value import Value, object_of, tuple_of, unknown


def constrained(value: Value, constraint: Expression, frame: Frame) -> Value:
    """Fills in the defaults of `optional()`, and converts. Raises EvaluationError."""
    return convert(_with_defaults(value, constraint, frame), type_of(constraint))


def type_of(constraint: Expression) -> Type:
    match node := unwrapped(constraint):
        case nodes.Call(name="optional", arguments=[inner, *_]):
            return type_of(inner)
        case nodes.Call(name="list" | "set" | "map", arguments=[inner]):
            return Type(node.name, (type_of(inner),))
        case nodes.Call(name="tuple", arguments=[nodes.Tuple(items=items)]):
            return Type("tuple", tuple(map(type_of, items)))
        case nodes.Call(name="object", arguments=[nodes.Object()]):
            attributes = attributes_of(node)
            optional = [name for name, each in attributes.items() if _is_optional(each)]
            return object_type({name: type_of(t) for name, t in attributes.items()}, optional)
    # Before Terraform 0.12 the name stood in quotes.
    name = node.name if isinstance(node, nodes.Variable) else literal_string(node)
    if name in ("list", "map"):
        return Type(name, (ANY,))
    if name in (*PRIMITIVES, "any"):
        return Type(name)
    raise EvaluationError("this is not a type")


def attributes_of(constraint: Expression) -> dict[str, Expression]:
    """The constraint on each attribute of an `object({...})`."""
    match unwrapped(constraint):
        case nodes.Call(name="object", arguments=[nodes.Object(items=items)]):
            return {literal_string(item.key) or "": unwrapped(item.value) for item in items}
    return {}


def _is_optional(constraint: Expression) -> bool:
    return isinstance(constraint, nodes.Call) and constraint.name == "optional"


def _with_defaults(value: Value, constraint: Expression, frame: Frame) -> Value:
    node = unwrapped(constraint)
    if value.is_null or not isinstance(node, nodes.Call) or not node.arguments:
        return value
    inner = node.arguments[0]
    if node.name == "optional":
        return _with_defaults(value, inner, frame)
    if node.name == "object" and (value.is_mapping or value.members):
        result = _object_with_defaults(value, node, frame)
    elif not value.is_known:
        result = _unknown_with_defaults(value, node, frame)
    elif node.name == "map" and value.is_mapping:
        result = object_of({k: _with_defaults(v, inner, frame) for k, v in value.members.items()})
    elif node.name == "tuple" or not value.is_sequence:
        each = inner.items if isinstance(inner, nodes.Tuple) else []
        if not value.is_sequence or len(each) != len(value.items):
            return value
        result = tuple_of(
            _with_defaults(*pair, frame) for pair in zip(value.items, each, strict=True)
        )
    else:
        result = tuple_of(_with_defaults(item, inner, frame) for item in value.items)
    return result.marked(value.sensitive)


def _object_with_defaults(value: Value, node: nodes.Call, frame: Frame) -> Value:
    members = {}
    for name, constraint in attributes_of(node).items():
        found = value.members.get(name)
        if found is None and not value.is_known:
            found = unknown(f".{name}", value)
        match constraint:
            case nodes.Call(name="optional", arguments=[inner, written]):
                if found is None or found.is_null:
                    found = constrained(frame.evaluate(written), inner, frame)
                elif found.may_be_null:
                    found = unknown("default", found, frame.evaluate(written))
        if found is not None:
            members[name] = _with_defaults(found, constraint, frame)
    return object_of(members)


def _unknown_with_defaults(value: Value, node: nodes.Call, frame: Frame) -> Value:
    calls = (each for each in node.walk() if isinstance(each, nodes.Call) and _is_optional(each))
    defaults = [frame.evaluate(each) for call in calls for each in call.arguments[1:]]
    return unknown("defaults", value, *defaults) if defaults else value
