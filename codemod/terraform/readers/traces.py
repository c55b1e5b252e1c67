"""Traces: where, inside a value, something lies whose shape is changing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from ...hcl.nodes import Expression, Keyword, Node, Object, Tuple
from ..config.declarations import Declaration
from ..config.literals import unwrapped
from .views import Leaving, Listed, Record, View


class Wildcard(Enum):
    ITEM = auto()
    KEY = auto()


Place = str | int | Wildcard


@dataclass(frozen=True, slots=True)
class Trace:
    view: View
    source: Declaration | None  # None for an unrelated value that may stand in the same place.
    path: tuple[Place, ...] = ()  # From the outside in.
    site: Node | None = None  # Where it could be rebuilt in its old shape.
    shadowed: frozenset[str] = frozenset()  # Attributes that `merge` has replaced.

    @property
    def is_plain_value(self) -> bool:
        return self.view.leaving is Leaving.TRACE


Traces = tuple[Trace, ...]
UNRELATED = Record({}, None, Leaving.PASS)


def unique(traces: Iterable[Trace]) -> Traces:
    return tuple(dict.fromkeys(traces))


def inside(place: Place, traces: Iterable[Trace]) -> Traces:
    """The traces of a collection that holds such a value at this place."""
    return tuple(replace(trace, path=(place, *trace.path)) for trace in traces)


def selected(traces: Iterable[Trace], key: str | int | None) -> Traces:
    """The traces of one element of a collection, or of any element if the key is not known."""
    found = []
    for trace in traces:
        if not trace.path:
            found += [trace] if trace.is_plain_value else []
        elif key is None or isinstance(trace.path[0], Wildcard) or str(trace.path[0]) == str(key):
            found.append(replace(trace, path=trace.path[1:]))
    return unique(found)


def derived(traces: Iterable[Trace]) -> Traces:
    """The traces of a value that is computed from another in some unknown way."""
    return unique(replace(trace, path=()) for trace in traces if trace.is_plain_value)


def is_list(trace: Trace) -> bool:
    return bool(trace.path) and (trace.path[0] is Wildcard.ITEM or isinstance(trace.path[0], int))


def reordered(traces: Iterable[Trace]) -> Traces:
    """The traces of a collection whose elements may have changed position."""
    return unique(
        replace(t, path=(Wildcard.ITEM, *t.path[1:])) if is_list(t) else t for t in traces
    )


def unnested(traces: Iterable[Trace]) -> Traces:
    """The traces of what lies below any number of lists."""
    result = []
    for trace in traces:
        while is_list(trace):
            trace = replace(trace, path=trace.path[1:])
        result.append(trace)
    return unique(result)


def unlisted(trace: Trace) -> Trace:
    """Spell out a view of a list as a path, which functions know how to follow."""
    while isinstance(trace.view, Listed):
        trace = replace(trace, view=trace.view.element, path=(*trace.path, Wildcard.ITEM))
    return trace


def one_of(options: Sequence[tuple[Expression, Traces]]) -> Traces:
    """The traces of a value that is one of several, marking any that is unrelated."""
    traces = unique(trace for _, found in options for trace in found)
    if all(found or _is_empty(node) for node, found in options):
        return traces
    changing = (t for t in traces if t.view.leaving in (Leaving.WARN, Leaving.RESTORE))
    return unique([*traces, *(Trace(UNRELATED, None, trace.path) for trace in changing)])


def _is_empty(node: Expression) -> bool:
    match unwrapped(node):
        case Keyword(value=None) | Tuple(items=[]) | Object(items=[]):
            return True
    return False
