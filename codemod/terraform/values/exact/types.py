"""Terraform's types, and the one type that it finds for values of several."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

PRIMITIVES = ("string", "number", "bool")
SEQUENCES = ("list", "set", "tuple")
MAPPINGS = ("map", "object")


class Type(Struct, frozen=True):
    kind: str
    parts: tuple["Type", ...] = ()  # The element's type, or one for each item or attribute.
    names: tuple[str, ...] = ()  # Of an object's attributes, sorted.
    optional: frozenset[str] = frozenset()  # Only in a constraint.

    @property
    def attributes(self) -> dict[str, "Type"]:
        return dict(zip(self.names, self.parts, strict=False))

    @property
    def is_open(self) -> bool:
        """Whether it says nothing about the value."""
        return self.kind == "any"


STRING, NUMBER, BOOL = map(Type, PRIMITIVES)
ANY = Type("any")  # As a constraint, and as the type of a bare `null`.
UNDECIDED = Type("any", names=("undecided",))  # Of a symbol: it has a type, but none is known.


def list_type(element: Type) -> Type:
    return Type("list", (element,))


def set_type(element: Type) -> Type:
    return Type("set", (element,))


def map_type(element: Type) -> Type:
    return Type("map", (element,))


def object_type(attributes: Mapping[str, Type], optional: Iterable[str] = ()) -> Type:
    names = tuple(sorted(attributes))
    return Type("object", tuple(attributes[name] for name in names), names, frozenset(optional))


def without_optional(type: Type) -> Type:
    return Type(type.kind, tuple(map(without_optional, type.parts)), type.names)


def unified(types: Iterable[Type]) -> Type | None:
    """The type to which Terraform converts all of these, if there is one."""
    distinct = list(dict.fromkeys(types))
    if len(distinct) > 1 and UNDECIDED in distinct:
        distinct.remove(UNDECIDED)
        if distinct == [ANY]:
            return UNDECIDED
    if len(distinct) < 2:
        return distinct[0] if distinct else None
    kinds = {each.kind for each in distinct} - {"any"}
    if len(kinds) == 1 and kinds.isdisjoint(PRIMITIVES):
        return ANY if ANY in distinct else _of_one_kind(distinct)
    for loose, strict in (("tuple", "list"), ("object", "map")):
        if kinds == {loose, strict}:
            merged = _as_collection(strict, [each for each in distinct if each.kind == loose])
            found = merged and unified(merged if t.kind == loose else t for t in distinct)
            if found and found.kind == strict:
                return found
    candidates = sorted(distinct, key=_preference)
    return next((to for to in candidates if all(converts(t, to) for t in distinct)), None)


def converts(source: Type, target: Type) -> bool:
    """Whether some values of the one type convert to the other."""
    if source == target or source.is_open or target.is_open:
        return True
    match source.kind, target.kind:
        case ("number" | "bool", "string") | ("string", "number" | "bool"):
            return True
        case ("list" | "set", "list" | "set") | ("map", "map"):
            return converts(source.parts[0], target.parts[0])
        case ("tuple", "list" | "set") | ("object", "map"):
            element = element_type(source, target)
            return element is not None and all(converts(t, element) for t in set(source.parts))
        case "tuple", "tuple":
            fits = len(source.parts) == len(target.parts)
            return fits and all(map(converts, source.parts, target.parts))
        case "object", "object":
            given = source.attributes
            return all(
                converts(given[name], wanted) if name in given else name in target.optional
                for name, wanted in target.attributes.items()
            )
        case "map", "object":
            required = (t for name, t in target.attributes.items() if name not in target.optional)
            return all(converts(source.parts[0], wanted) for wanted in required)
    return False


def element_type(source: Type, target: Type) -> Type | None:
    """What the elements become when a value is converted to a list, set or map."""
    (wanted,) = target.parts
    if not wanted.is_open or not source.parts:
        return wanted
    found = unified(source.parts)
    has_null_beside_structure = found == ANY and not all(part.is_open for part in source.parts)
    return None if has_null_beside_structure and source.kind == "tuple" else found


def _of_one_kind(types: list[Type]) -> Type | None:
    first = types[0]
    if first.kind not in ("tuple", "object"):
        return _as_collection(first.kind, types)
    if all((len(each.parts), each.names) == (len(first.parts), first.names) for each in types):
        columns = [unified(column) for column in zip(*(t.parts for t in types), strict=True)]
        if None in columns:
            return None
        found = Type(first.kind, tuple(filter(None, columns)), first.names)
        if all(converts(each, found) for each in types):
            return found
    return _as_collection("list" if first.kind == "tuple" else "map", types)


def _as_collection(kind: str, types: list[Type]) -> Type | None:
    element = unified(part for each in types for part in each.parts)
    found = element and Type(kind, (element,))
    return found if found and all(converts(each, found) for each in types) else None


def _preference(type: Type) -> tuple[object, ...]:
    """The more general type comes first."""
    order = ("string", "number", "bool", "list", "set", "tuple", "map", "object", "any")
    return order.index(type.kind), tuple(map(_preference, type.parts))
