"""What the flow knows of Terraform's functions, in one table.

A function needs no row. A resource that is given to any other is rebuilt in its old shape first.
"""

from collections.abc import Callable, Sequence
from functools import partial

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


class Function(Struct, frozen=True):
    # Where the traces of its arguments lie in its result, or None if that cannot be told.
    result: Callable[[Arguments], Traces | None] = lambda _: None
    takes_collection: bool = False  # It goes through a list, a set, a map or an object.
    takes_elements: bool = False  # It goes through a list or a set.
    takes_keys: bool = False  # It goes through a map or an object.
    takes_list: bool = False  # It fails on a set.
    picks: bool = False  # It chooses elements by their position.
    flattens: bool = False
    expands: bool = False  # It can be followed when it is called as `f(list...)`.
    unifies: bool = False  # It converts the elements of its arguments to one type.
    compares: bool = False  # It compares elements, so every attribute of theirs counts.
    ignores_order: bool = False  # Any order of its first argument gives the same result.
    hands_on: bool = False  # Its result holds its arguments, or their elements, with their types.


def function(name: str) -> Function:
    return _FUNCTIONS.get(name, _UNKNOWN)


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


_picking = partial(Function, takes_list=True, picks=True)
_making_set = partial(Function, takes_elements=True, unifies=True, compares=True)
_UNKNOWN = Function()
_FUNCTIONS = {
    "alltrue": Function(ignores_order=True),
    "anytrue": Function(ignores_order=True),
    "can": Function(lambda _: ()),
    "chunklist": _picking(lambda given: inside(Wildcard.ITEM, reordered(_first(given)))),
    "coalesce": Function(one_of, expands=True),
    "coalescelist": Function(one_of),
    "concat": Function(lambda given: reordered(one_of(given)), takes_list=True, expands=True),
    "contains": Function(ignores_order=True),
    "distinct": _making_set(_rearranged),
    "element": _picking(_element),
    "ephemeralasnull": Function(_first),
    "flatten": Function(
        lambda given: inside(Wildcard.ITEM, unnested(_first(given))), flattens=True
    ),
    "issensitive": Function(lambda _: ()),
    "keys": Function(
        _of_collection(lambda traces: derived(t for t in traces if not t.path)), takes_keys=True
    ),
    "length": Function(_of_collection(lambda _: ()), takes_collection=True, ignores_order=True),
    "matchkeys": _picking(_rearranged),
    "merge": Function(_merged, expands=True, hands_on=True),
    "nonsensitive": Function(_first, hands_on=True),
    "one": Function(
        lambda given: (*selected(_first(given), None), Trace(NULL, None)),
        takes_elements=True,
        ignores_order=True,
        hands_on=True,
    ),
    "reverse": Function(_rearranged, takes_elements=True),
    "sensitive": Function(_first, hands_on=True),
    "setproduct": Function(_product, takes_collection=True, unifies=True),
    "setunion": _making_set(_as_set, expands=True),
    "slice": _picking(_rearranged),
    "sort": Function(ignores_order=True),
    "sum": Function(ignores_order=True),
    "tolist": Function(_rearranged, takes_elements=True, unifies=True),
    "tomap": Function(_first, unifies=True),
    "toset": _making_set(_as_set, ignores_order=True),
    "try": Function(one_of, expands=True, hands_on=True),
    "values": Function(
        _of_collection(lambda traces: inside(Wildcard.ITEM, selected(traces, None))),
        takes_keys=True,
        hands_on=True,
    ),
    "zipmap": _picking(_zipped, hands_on=True),
}
