"""What the `type` of a variable or an output keeps of the value that it is given."""

from collections.abc import Iterator

from msgspec.structs import replace

from ....hcl.syntax.nodes import Call, Expression, Object, Tuple
from ...config.literals import unwrapped
from .mixing import members
from .traces import ELSEWHERE, Selector, Trace, Wildcard, may_be_same
from .views import EVERYTHING, Names

_ELEMENTS = {"list": Wildcard.ITEM, "set": Wildcard.MEMBER, "map": None}


Converted = tuple[Trace, Expression | None]


def converted(trace: Trace, declared: Expression) -> Iterator[Converted]:
    """The trace after conversion to a type, with the object or map type that it meets, if any."""

    def below(node: Expression, done: tuple[Selector, ...]) -> Iterator[Converted]:
        rest = trace.path[len(done) :]
        match unwrapped(node):
            case Call(name="optional", arguments=[inner, *default]):
                yield from [(Trace(ELSEWHERE, None, done), None)] if default else []
                yield from below(inner, done)
            case Call(name="object") if trace.is_reshaped and not rest:
                yield replace(trace, path=done), node
            case Call(name=name, arguments=[inner]) if rest and name in _ELEMENTS:
                yield from below(inner, (*done, _ELEMENTS[name] or rest[0]))
            case Call(arguments=[Object() | Tuple() as written]) if rest:
                for selector, inner in members(written):
                    if may_be_same(selector, rest[0]):
                        yield from below(inner, (*done, selector))
            case Call(name="map") if trace.is_reshaped:
                yield replace(trace, path=done), node
            case _:
                yield replace(trace, path=done + rest), None

    return below(declared, ())


def names_of(node: Expression) -> Names:
    match unwrapped(node):
        case Call(name="optional" | "list" | "set", arguments=[inner, *_]):
            return names_of(inner)
        case Call(name="object", arguments=[Object() as written]):
            return {str(name): names_of(inner) for name, inner in members(written)}
    return {EVERYTHING: {}}


def lists_in(node: Expression) -> set[str]:
    """The attributes of an object type that must be lists or sets."""
    match unwrapped(node):
        case Call(name="object", arguments=[Object() as written]):
            return {str(name) for name, inner in members(written) if _is_list(inner)}
    return set()


def _is_list(node: Expression) -> bool:
    match unwrapped(node):
        case Call(name="optional", arguments=[inner, *_]):
            return _is_list(inner)
        case Call(name="list" | "set" | "tuple"):
            return True
    return False


def optional_in(node: Expression | None) -> frozenset[str]:
    """The attributes of an object type that a value may lack."""
    match node and unwrapped(node):
        case Call(name="object", arguments=[Object() as written]):
            found = ((name, inner) for name, inner in members(written) if isinstance(inner, Call))
            return frozenset(str(name) for name, inner in found if inner.name == "optional")
    return frozenset()
