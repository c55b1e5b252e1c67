"""Asks what reads some resources, without changing anything."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.edit.quote import covered
from ....hcl.syntax.nodes import Call, Expression, Index, Node, Splat, Step, Traversal, Variable
from ...config.declarations import Declaration, Declarations
from ...config.literals import literal_integer, literal_string, step_key
from ...config.scope import Reference, Scope, resolve
from ..flow.flow import Flow
from ..flow.functions import Function, function
from ..flow.places import Assignment, Role, has_unseen_readers
from ..flow.traces import (
    NULL,
    OTHER,
    Trace,
    Traces,
    Wildcard,
    inside,
    lies_in_list,
    selected,
    unique,
    unnested,
)
from ..flow.variable_types import converted, lists_in, optional_in
from ..flow.views import Leaving, View
from .found_reads import Escape, How, Into, Read

__all__ = ["Escape", "Found", "How", "Into", "Read", "find_reads"]

_VALUES = ("variable", "locals")


class Found(Struct, frozen=True):
    reads: list[Read]
    escapes: list[Escape]
    typed_as_lists: dict[Declaration, set[str]]  # The attributes that a `type` wants as lists.


Watchable = Declaration | tuple[Declarations, str]


def find_reads(modules: Sequence[Declarations], watched: Iterable[Watchable]) -> Found:
    """The reads of resources, data sources, variables, and locals, each given as (module, name)."""
    flow = _WatchingFlow(watched)
    for module in modules if flow.watched else ():
        for place in flow.places(module):
            if place.role in (Role.VALUE, Role.REFERENCES):
                flow.see_through(place)
            else:
                for key in place.keys:
                    flow.visit(key, place.scope)
    return Found(list(flow.reads.values()), list(dict.fromkeys(flow.escapes)), flow.typed_as_lists)


class _Watched(View, Struct, frozen=True):
    read: Read | None = None
    optional: frozenset[str] = frozenset()  # A variable's type fills in those that are missing.
    leaving = Leaving.WHOLE


def _locals_of(module: Declarations) -> Declaration:
    return Declaration(module, list(module.definitions("locals")))


def _access(known: Function) -> How | None:
    if known.takes_collection or known.takes_elements or known.takes_keys:
        return How.LOOP
    return How.POSITION if known.takes_list else How.FLATTEN if known.flattens else None


class _At(Struct, frozen=True):
    expression: Expression
    scope: Scope
    guarded: bool


class _WatchingFlow(Flow):
    def __init__(self, watched: Iterable[Watchable]) -> None:
        self.watched = set(watched)
        super().__init__(each.type for each in self.watched if isinstance(each, Declaration))
        self.reads: dict[tuple[Node, Trace], Read] = {}
        self.escapes: list[Escape] = []
        self.typed_as_lists: dict[Declaration, set[str]] = {}

    def see_through(self, place: Assignment) -> None:
        node, scope = place.attribute.value, place.scope
        traces = self.visit(node, scope)
        if place.path[-1] == "for_each":
            self.looped(node, scope)
        elif place.path == ("output", "value"):
            self._escape(
                traces if has_unseen_readers(scope.module) else (), Into.OUTPUT, node, scope
            )
        elif place.role is Role.VALUE and place.path[0] != "locals" and not place.variable:
            self._escape(traces, Into.ARGUMENT, node, scope)

    def instance(
        self, declaration: Declaration, reference: Reference, node: Expression, scope: Scope
    ) -> Traces:
        return (Trace(_Watched(), declaration),) if declaration in self.watched else ()

    def has_traced_values(self, module: Declarations) -> bool:
        is_watched = any(variable in self.watched for variable in module.all("variable"))
        return is_watched or super().has_traced_values(module)

    def variable(self, variable: Declaration) -> Traces:
        own = (Trace(_Watched(), variable),) if variable in self.watched else ()
        return own + super().variable(variable)

    def typed(self, traces: Traces, holder: Declaration) -> Traces:
        if not (declared := holder.argument("type")):
            return traces
        return unique(
            self._picked(trace, picking) if picking else trace
            for given in traces
            for trace, picking in converted(given, declared[1])
        )

    def _picked(self, trace: Trace, picking: Expression) -> Trace:
        if not isinstance(trace.view, _Watched):
            return trace
        if trace.source and not trace.view.read:
            lists = lists_in(picking).difference(trace.shadowed)
            self.typed_as_lists.setdefault(trace.source, set()).update(lists)
        return replace(trace, view=_Watched(trace.view.read, optional_in(picking)))

    def local(self, module: Declarations, name: str) -> Traces:
        is_watched = (module, name) in self.watched
        own = (Trace(_Watched(), _locals_of(module)),) if is_watched else ()
        return own + super().local(module, name)

    def traversal(self, node: Traversal | Variable, scope: Scope, guarded: bool) -> Traces:
        steps = node.steps if isinstance(node, Traversal) else []
        for step in steps:
            self.visit(step, scope, guarded)
        if reference := resolve(node, scope):
            traces = self.referenced(reference, node, scope)
            return self._follow(traces, reference.rest, _At(node, scope, guarded))
        traces = self.visit(node.base, scope, guarded) if isinstance(node, Traversal) else ()
        return self._follow(traces, steps, _At(node, scope, guarded))

    def lookup(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        name = literal_string(call.arguments[1])
        how = How.INDEX if name is None else How.NAME
        return selected(self._take(traces, how, name, call, _At(call, scope, guarded)), name)

    def looped(self, node: Expression, scope: Scope, guarded: bool = False) -> Traces:
        traces = self.visit(node, scope, guarded)
        return self._take(traces, How.LOOP, None, node, _At(node, scope, guarded))

    def handed(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        if (known := function(call.name)).picks:
            self._pick(traces, call, scope)
        if not (how := _access(known)):
            return traces
        key = literal_integer(call.arguments[-1]) if call.name == "element" else None
        traces = unnested(traces) if how is How.FLATTEN else traces
        return self._take(traces, how, key, call, _At(call, scope, guarded))

    def lose(self, traces: Traces, node: Node, scope: Scope) -> None:
        is_function = isinstance(node, Call) and node not in self._traces
        self._escape(traces, Into.FUNCTION if is_function else Into.EXPRESSION, node, scope)

    def keys(self, collection: Traces, node: Expression, scope: Scope) -> Traces:
        self._pick(collection, node, scope)
        return super().keys(collection, node, scope)

    def _follow(self, traces: Traces, steps: Sequence[Step], at: _At) -> Traces:
        while steps and traces:
            step, steps = steps[0], steps[1:]
            if isinstance(step, Splat):
                for_each = covered(step, steps)
                traces = self._take(traces, How.SPLAT, None, step, at)
                lone = tuple(trace for trace in traces if not lies_in_list(trace))
                elements = lone + selected(filter(lies_in_list, traces), None)
                traces = inside(Wildcard.ITEM, self._follow(elements, for_each, at))
                steps = steps[len(for_each) :]
                continue
            key = step_key(step)
            if isinstance(step, Index) and not isinstance(key, str):
                self._pick(traces, step, at.scope)
            how = How.NAME if isinstance(key, str) else How.INDEX
            traces = selected(self._take(traces, how, key, step, at), key)
        return traces

    def _take(self, traces: Traces, how: How, key: str | int | None, node: Node, at: _At) -> Traces:
        """Record a step into each watched value.

        The result is watched as the element of a list, so that the usual step then selects it.
        """
        result = []
        is_shared = sum(trace.view is not NULL for trace in traces) > 1
        for trace in traces:
            view, source = trace.view, trace.source
            if trace.path or not (source and isinstance(view, _Watched)):
                result.append(trace)
            elif key in trace.shadowed:
                result.append(Trace(OTHER, None))
            elif (
                how in (How.SPLAT, How.FLATTEN) and not view.read and source.keyword not in _VALUES
            ):
                result.append(trace)  # A resource is no list, so it is its own element.
            else:
                guarded = at.guarded or key in view.optional
                where = at.expression, at.scope, guarded
                read = Read(source, view.read, how, key, node, *where, is_shared)
                read = self.reads.setdefault((node, trace), read)
                result.append(Trace(_Watched(read), source, (Wildcard.ITEM,)))
        return unique(result)

    def _pick(self, traces: Traces, node: Node, scope: Scope) -> None:
        for trace in traces:
            read = trace.view.read if isinstance(trace.view, _Watched) else None
            ways = {step.access for step in read.steps} if read else set()
            if trace.path[:1] == (Wildcard.ITEM,) and ways - {How.NAME, How.INDEX}:
                self._escape([trace], Into.POSITION, node, scope)

    def _escape(self, traces: Iterable[Trace], into: Into, node: Node, scope: Scope) -> None:
        for trace in traces:
            if trace.source and isinstance(trace.view, _Watched):
                self.escapes.append(Escape(trace.source, trace.view.read, into, node, scope))
