"""A trace says where a value holds something whose shape or value is changing.

The value of `{ main = acme_db.main, old = var.old }` has two traces: one with the view of `acme_db`
at the path `main`, and one with the view `OTHER` at the path `old`.
"""

from collections.abc import Iterable
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.syntax.nodes import Node
from ...config.declarations import Declaration
from .views import Leaving, Listed, View


class Wildcard(Enum):
    ITEM = auto()  # Of a list.
    MEMBER = auto()  # Of a set.
    KEY = auto()  # Of a map.


Selector = str | int | Wildcard

# These mark a value that does not change, where a read could meet it instead of one that does.
OTHER = View()  # It is part of the same expression, so Terraform may convert both to one type.
ELSEWHERE = View()  # It comes in another evaluation, such as from a module's other caller.
NULL = View()  # It is null, so any read of it fails.


class Site(Struct, frozen=True):
    """Where a value can be rebuilt in its old shape, and the attributes read since then."""

    node: Node
    names: tuple[str, ...] = ()


class Trace(Struct, frozen=True):
    view: View
    source: Declaration | None  # None for a value that does not change.
    path: tuple[Selector, ...] = ()  # From the outside in.
    site: Site | None = None
    shadowed: frozenset[str] = frozenset()  # Attributes that `merge` has replaced.
    is_carried: bool = False  # `View.carried` has been applied, so a list is a list again.
    is_derived: bool = False  # The value is computed from this one, and may be anything.
    state: Declaration | None = None  # The remote state that it came through.
    is_mocked: bool = False  # A mock, which has only some attributes, may stand in its place.
    is_empty: bool = False  # With NULL: it is `{}`, which has no attributes either.

    @property
    def is_changed_value(self) -> bool:
        return self.view.leaving is Leaving.FOLLOW

    @property
    def is_reshaped(self) -> bool:
        return self.source is not None and not self.is_changed_value

    @property
    def is_whole(self) -> bool:
        return self.view.leaving is Leaving.WHOLE

    @property
    def is_part(self) -> bool:
        """Whether it is a part of a resource, such as a list of blocks, in its new shape."""
        is_bare = self.is_reshaped and not self.is_carried and not self.view.is_object
        return self.view.leaving is Leaving.RESTORE or (is_bare and not self.is_whole)


Traces = tuple[Trace, ...]


def unique(traces: Iterable[Trace]) -> Traces:
    return tuple(dict.fromkeys(traces))


def changing(traces: Traces) -> Traces:
    """The traces, or none if they all stand for values that do not change."""
    return traces if traces and any(trace.source for trace in traces) else ()


def inside(selector: Selector, traces: Iterable[Trace]) -> Traces:
    """The traces of a collection that holds, under `selector`, a value with these traces."""
    return tuple(replace(trace, path=(selector, *trace.path)) for trace in traces)


def selected(traces: Iterable[Trace], key: str | int | None) -> Traces:
    """The traces of one element of a collection, or of any element if the key is not known."""
    found: list[Trace] = []
    for trace in traces:
        if trace.path:
            if key is None or may_be_same(trace.path[0], key):
                found.append(replace(trace, path=trace.path[1:]))
        elif trace.view in (OTHER, ELSEWHERE) and key not in trace.shadowed:
            found.append(Trace(trace.view, None))
        else:
            found += derived([trace])
    return unique(found)


def may_be_same(one: Selector, other: Selector) -> bool:
    return isinstance(one, Wildcard) or isinstance(other, Wildcard) or str(one) == str(other)


def derived(traces: Iterable[Trace]) -> Traces:
    """The traces of a value that is computed from another in some unknown way."""
    return unique(replace(t, path=(), is_derived=True) for t in traces if t.is_changed_value)


def lies_in_list(trace: Trace) -> bool:
    return bool(trace.path) and not isinstance(trace.path[0], str) and not lies_in_map(trace)


def lies_in_map(trace: Trace) -> bool:
    return trace.path[:1] == (Wildcard.KEY,)


def lies_in_set(trace: Trace) -> bool:
    return trace.path[:1] == (Wildcard.MEMBER,)


def reordered(traces: Iterable[Trace], selector: Wildcard = Wildcard.ITEM) -> Traces:
    """The traces of a collection whose elements may have changed position."""
    return unique(
        replace(t, path=(selector, *t.path[1:])) if lies_in_list(t) else t for t in traces
    )


def unnested(traces: Iterable[Trace]) -> Traces:
    """The traces of what lies below any number of lists."""
    result = []
    for trace in traces:
        while lies_in_list(trace):
            trace = replace(trace, path=trace.path[1:])
        result.append(trace)
    return unique(result)


def unlisted(trace: Trace, was_set: bool = False) -> Trace:
    """The trace of a list becomes that of its elements, which functions know how to follow."""
    while isinstance(trace.view, Listed):
        selector, was_set = Wildcard.MEMBER if was_set else Wildcard.ITEM, False
        trace = replace(trace, view=trace.view.element, path=(*trace.path, selector))
    return trace


class TraceIndex:
    """Finds the traces for one key of a large collection, without going through them all."""

    _LARGE = 16

    def __init__(self) -> None:
        self._indexes: dict[tuple[int, int], tuple[Traces, dict[str | None, Traces]]] = {}

    def narrowed(self, traces: Traces, keys: Iterable[str | int | None]) -> Traces:
        """Leaves out traces that lie under other keys than these."""
        for depth, key in enumerate(keys):
            if key is None or len(traces) < self._LARGE:
                break
            if (id(traces), depth) not in self._indexes:
                self._indexes[id(traces), depth] = traces, _by_key(traces, depth)
            index = self._indexes[id(traces), depth][1]
            traces = index.get(str(key), index[None])
        return traces


def _by_key(traces: Traces, depth: int) -> dict[str | None, Traces]:
    if any(trace.is_reshaped and len(trace.path) <= depth for trace in traces):
        return {None: traces}  # A read of that value must see every alternative to it.
    groups: dict[str | None, list[Trace]] = {None: []}
    for trace in traces:
        selector = trace.path[depth] if depth < len(trace.path) else Wildcard.KEY
        groups.setdefault(None if isinstance(selector, Wildcard) else str(selector), []).append(
            trace
        )
    return {key: unique(found + groups[None]) for key, found in groups.items()}
