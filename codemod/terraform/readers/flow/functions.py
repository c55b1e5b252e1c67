"""What the flow knows of Terraform's functions, in one table.

A function needs no row. A resource that is given to any other is rebuilt in its old shape first.
"""

from collections.abc import Callable, Sequence
from enum import Flag, auto

from msgspec import Struct
from msgspec.structs import replace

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
    lies_in_list,
    reordered,
    selected,
    unique,
    unnested,
)

Arguments = Sequence[Operand]


class Trait(Flag):
    NONE = 0
    TAKES_COLLECTION = auto()  # It goes through a list, a set, a map or an object.
    TAKES_ELEMENTS = auto()  # It goes through a list or a set.
    TAKES_KEYS = auto()  # It goes through a map or an object.
    TAKES_LIST = auto()  # It fails on a set.
    PICKS = auto()  # It chooses elements by their position.
    FLATTENS = auto()
    EXPANDS = auto()  # It can be followed when it is called as `f(list...)`.
    UNIFIES = auto()  # It converts the elements of its arguments to one type.
    COMPARES = auto()  # It compares elements, so every attribute of theirs counts.
    IGNORES_ORDER = auto()  # Any order of its first argument gives the same result.
    HANDS_ON = auto()  # Its result holds its arguments, or their elements, with the same types.


class Function(Struct, frozen=True):
    # Where the traces of its arguments lie in its result, or None if that cannot be told.
    result: Callable[[Arguments], Traces | None] = lambda _: None
    traits: Trait = Trait.NONE


def function(name: str) -> Function:
    return _FUNCTIONS.get(name, _UNKNOWN)


def has_trait(name: str, traits: Trait) -> bool:
    """Whether it has any of them."""
    return bool(function(name).traits & traits)


def _first(arguments: Arguments) -> Traces:
    return arguments[0].traces


def _rearranged(arguments: Arguments) -> Traces | None:
    is_alone = not any(argument.traces for argument in arguments[1:])
    return reordered(_first(arguments)) if is_alone else None


def _as_set(arguments: Arguments) -> Traces:
    return reordered(one_of(arguments), Wildcard.MEMBER)


def _of_collection(result: Callable[[Traces], Traces]) -> Callable[[Arguments], Traces | None]:
    """Given a resource itself, such a function would see the names of its attributes."""

    def checked(arguments: Arguments) -> Traces | None:
        first = _first(arguments)
        return result(first) if all(t.path or not t.is_reshaped for t in first) else None

    return checked


def _element(arguments: Arguments) -> Traces:
    """`element` wraps around, so only position 0 is sure to mean itself."""
    return selected(_first(arguments), 0 if literal_integer(arguments[-1].node) == 0 else None)


def _zipped(arguments: Arguments) -> Traces:
    return derived(_first(arguments)) + inside(Wildcard.KEY, selected(arguments[-1].traces, None))


def _product(arguments: Arguments) -> Traces:
    factors = side_by_side(arguments)
    pairs = (t for n, factor in enumerate(factors) for t in inside(n, selected(factor, None)))
    # It is a set unless every argument is a list.
    are_lists = all(
        lies_in_list(t) and t.path[0] is not Wildcard.MEMBER for f in factors for t in f
    )
    return inside(Wildcard.ITEM if are_lists else Wildcard.MEMBER, pairs)


def _merged(arguments: Arguments) -> Traces:
    """A key that is written out hides what earlier arguments hold under it."""
    result: list[Trace] = []
    for argument, traces in zip(arguments, side_by_side(arguments), strict=True):
        node = unwrapped(argument.node)
        selectors = [selector for selector, _ in members(node)] if isinstance(node, Object) else []
        keys = {selector for selector in selectors if isinstance(selector, str)}
        kept = (trace for trace in result if not (trace.path and trace.path[0] in keys))
        result = [t if t.path else replace(t, shadowed=t.shadowed | keys) for t in kept]
        is_object = any(trace.is_reshaped and not trace.path for trace in result)
        for trace in traces:
            # `merge(cluster, { env = "prod" })` is still that cluster, and nothing else.
            is_said = is_object and not trace.source and trace.path and trace.path[0] in keys
            if not is_said and (trace.path or trace.view is not NULL):
                result.append(trace)
    return unique(result)


_PICKING = Trait.TAKES_LIST | Trait.PICKS
_MAKING_SET = Trait.TAKES_ELEMENTS | Trait.UNIFIES | Trait.COMPARES
_UNKNOWN = Function()
_FUNCTIONS = {
    "alltrue": Function(traits=Trait.IGNORES_ORDER),
    "anytrue": Function(traits=Trait.IGNORES_ORDER),
    "can": Function(lambda _: ()),
    "chunklist": Function(lambda given: inside(Wildcard.ITEM, reordered(_first(given))), _PICKING),
    "coalesce": Function(one_of, Trait.EXPANDS),
    "coalescelist": Function(one_of),
    "concat": Function(lambda given: reordered(one_of(given)), Trait.TAKES_LIST | Trait.EXPANDS),
    "contains": Function(traits=Trait.IGNORES_ORDER),
    "distinct": Function(_rearranged, _MAKING_SET),
    "element": Function(_element, _PICKING),
    "ephemeralasnull": Function(_first),
    "flatten": Function(
        lambda given: inside(Wildcard.ITEM, unnested(_first(given))), Trait.FLATTENS
    ),
    "issensitive": Function(lambda _: ()),
    "keys": Function(
        _of_collection(lambda traces: derived(t for t in traces if not t.path)), Trait.TAKES_KEYS
    ),
    "length": Function(_of_collection(lambda _: ()), Trait.TAKES_COLLECTION | Trait.IGNORES_ORDER),
    "matchkeys": Function(_rearranged, _PICKING),
    "merge": Function(_merged, Trait.EXPANDS | Trait.HANDS_ON),
    "nonsensitive": Function(_first, Trait.HANDS_ON),
    "one": Function(
        lambda given: (*selected(_first(given), None), Trace(NULL, None)),
        Trait.TAKES_ELEMENTS | Trait.IGNORES_ORDER | Trait.HANDS_ON,
    ),
    "reverse": Function(_rearranged, Trait.TAKES_ELEMENTS),
    "sensitive": Function(_first, Trait.HANDS_ON),
    "setproduct": Function(_product, Trait.TAKES_COLLECTION | Trait.UNIFIES),
    "setunion": Function(_as_set, _MAKING_SET | Trait.EXPANDS),
    "slice": Function(_rearranged, _PICKING),
    "sort": Function(traits=Trait.IGNORES_ORDER),
    "sum": Function(traits=Trait.IGNORES_ORDER),
    "tolist": Function(_rearranged, Trait.TAKES_ELEMENTS | Trait.UNIFIES),
    "tomap": Function(_first, Trait.UNIFIES),
    "toset": Function(_as_set, _MAKING_SET | Trait.IGNORES_ORDER),
    "try": Function(one_of, Trait.EXPANDS | Trait.HANDS_ON),
    "values": Function(
        _of_collection(lambda traces: inside(Wildcard.ITEM, selected(traces, None))),
        Trait.TAKES_KEYS | Trait.HANDS_ON,
    ),
    "zipmap": Function(_zipped, _PICKING | Trait.HANDS_ON),
}
