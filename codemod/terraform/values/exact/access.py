"""Reading into a value: `.name`, `[key]`, and the rounds of a loop."""

from .convert import convert
from .errors import EvaluationError
from .numbers import is_whole
from .types import MAPPINGS, NUMBER, STRING, UNDECIDED, Type
from .value import Value, unknown


def attribute(value: Value, name: str) -> Value:
    if name in (members := value.members):
        return members[name].marked(value.sensitive)
    if value.kind == "object" and not value.is_known and name in value.type.names:
        return unknown(f".{name}", value, type=value.type.attributes[name])
    if not value.is_known and value.kind in ("any", "map"):
        return unknown(f".{name}", value, type=_element_type(value))
    raise EvaluationError(f"this is {value.description}, and has no `{name}`")


def index(value: Value, key: Value) -> Value:
    if value.is_null or key.is_null:
        raise EvaluationError("null cannot be indexed, or be an index")
    if value.kind in MAPPINGS or value.members:
        key = convert(key, STRING)
    elif value.kind in ("list", "tuple"):
        key = convert(key, NUMBER)
    elif value.kind != "any":
        raise EvaluationError(f"{value.description} cannot be indexed")
    if isinstance(key.data, str):
        if key.sensitive and key.data not in value.members and value.is_known:
            raise EvaluationError("there is no element with this key")
        return attribute(value, key.data).marked(key.sensitive)
    if not (value.is_known and key.is_known):
        return unknown("[]", value, key, type=_element_type(value))
    if not (0 <= key.data < len(value.items) and is_whole(key.data)):
        raise EvaluationError(f"there is no such position among {len(value.items)} elements")
    return value.items[int(key.data)].marked(value.sensitive or key.sensitive)


def any_element(collection: Value, depth: int) -> tuple[Value, Value]:
    """The key and the element in one round of a loop over an unknown collection.

    `depth` tells apart loops over one collection that stand inside each other.
    """
    element = unknown(f"element {depth}", collection, type=_element_type(collection))
    if collection.kind == "set":
        return element, element
    is_named = collection.kind in MAPPINGS
    type = UNDECIDED if collection.kind == "any" else STRING if is_named else NUMBER
    return unknown(f"key {depth}", collection, type=type, may_be_null=False), element


def _element_type(value: Value) -> Type:
    return value.type.parts[0] if value.kind in ("list", "set", "map") else UNDECIDED
