"""The flow of converted resources, which rewrites each read where it stands."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.syntax import nodes
from ....hcl.syntax.nodes import Call, Expression, Node
from ...config.declarations import Declaration, Declarations
from ...config.literals import literal_integer, literal_string
from ...config.refusal import UNSUPPORTED_READ
from ...config.scope import Reference, Scope, resolve
from ..flow.flow import Flow
from ..flow.functions import function
from ..flow.mixing import Operand, of_unlike_types
from ..flow.places import has_unseen_readers
from ..flow.traces import Site, Trace, Traces, changing, derived, lies_in_set, selected, unique
from ..flow.variable_types import converted, names_of
from ..flow.views import EVERYTHING, Names, NullWhenEmpty, Unreadable
from .chains import Chain
from .draft import Draft
from .read_edit import ReadEdit, Value
from .rebuild import common_view, differs, rebuilt, still_changed
from .renames import rename_reference
from .stack_readers import report_stack_readers

if TYPE_CHECKING:
    from .mocked_outputs import MockedOutputs


class RewritingFlow(Flow):
    def __init__(self, draft: Draft, modules: Sequence[Declarations]) -> None:
        super().__init__(declaration.type for declaration in draft.conversions)
        self.draft, self._modules = draft, modules
        self._entered: dict[Node, Traces] = {}
        self._free_levels: dict[Node, int] = {}  # See `Chain`.
        self._mocked: dict[tuple[Declaration, Traces], Traces] = {}

    @cached_property
    def _mocks(self) -> "MockedOutputs":
        from .mocked_outputs import MockedOutputs

        return MockedOutputs(self.draft, self._modules)

    def instance(
        self, declaration: Declaration, reference: Reference, node: Expression, scope: Scope
    ) -> Traces:
        conversion = self.draft.conversions.get(declaration)
        if conversion and reference.kind != "self":
            rename_reference(self.draft, conversion, node, reference.head, scope.file)
        return (Trace(conversion.view, declaration),) if conversion and conversion.view else ()

    def visit(self, node: Node, scope: Scope, guarded: bool = False) -> Traces:
        if isinstance(node, Expression) and node in self.draft.unbuilt:
            return self.once(node, node, scope, partial(self._unbuild, node, scope))
        return super().visit(node, scope, guarded)

    def traversal(
        self, node: nodes.Traversal | nodes.Variable, scope: Scope, guarded: bool
    ) -> Traces:
        chain = Chain(self.draft, node, scope, guarded, self._free_levels.get(node, 0))
        value = self.read(node, scope, chain, guarded)
        return chain.finish(value) if value else ()

    def call(self, call: Call, scope: Scope, guarded: bool) -> Traces:
        chain = Chain(self.draft, call, scope, guarded)
        if function(call.name).ignores_order and call.arguments:
            self._free_levels.update(_order_free(call.arguments[0]))
        value = self._shortcut(call, scope, chain, guarded)
        return chain.finish(value) if value else super().call(call, scope, guarded)

    def lookup(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        container, key, *default = call.arguments
        name = literal_string(key)
        editor = self.draft.editor(scope.file)
        value = Value(editor.quote(container), traces)
        if not value.viewed:
            return selected(traces, name)
        if name is None:
            self.lose(tuple(value.viewed), call, scope)
            return selected(traces, None)
        chain = Chain(self.draft, call, scope, guarded=bool(default))
        found = chain.carry(chain.attribute(value, name), call)
        if found.code != value.code.attr(name):
            fallback = [editor.quote(node) for node in default]
            # A resource has every attribute, and `lookup` fails on null whatever its default.
            may_lack = value.may_be_other_than(value.viewed) or any(
                trace.is_empty or trace.is_mocked for trace in traces
            )
            result = code.call("try", found.code, *fallback) if default and may_lack else found.code
            chain.write(Value(result, ()))
        return found.traces

    def loop(self, node: nodes.For | nodes.ForDirective, scope: Scope, guarded: bool) -> Traces:
        if isinstance(node, nodes.For) and node.key and not node.grouping:
            self._free_levels.update(_order_free(node.collection))
        if isinstance(node, nodes.For) and node.collection in self._free_levels:
            chain = Chain(self.draft, node.collection, scope, guarded)
            if value := self._list(node.collection, scope, chain, guarded):
                from .pair_loops import loop_over_map

                if loop_over_map(node, scope, value, self.draft.editor(scope.file), chain):
                    self._traces[node.collection] = ()
        return super().loop(node, scope, guarded)

    def looped(self, node: Expression, scope: Scope, guarded: bool = False) -> Traces:
        traces = self.operand(node, scope, guarded).traces
        self.lose(tuple(trace for trace in traces if not trace.path), node, scope)
        return traces

    def keys(self, collection: Traces, node: Expression, scope: Scope) -> Traces:
        # The key of a set is its element. A set that has become a list would give positions.
        self.keep_parts(tuple(filter(lies_in_set, collection)))
        return super().keys(collection, node, scope)

    def operand(self, node: Expression, scope: Scope, guarded: bool = False) -> Operand:
        traces = self.visit(node, scope, guarded)
        if traces and node not in self._entered:
            self._entered[node] = self._enter(traces, node, scope)
        return Operand(node, scope, self._entered.get(node, ()))

    def handed(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        if function(call.name).compares:
            self.draft.sites.need(traces)
        return traces

    def tested(self, traces: Traces, node: Node, scope: Scope) -> None:
        """A comparison with null or `[]` gives the same result for either shape of the elements."""

    def unified(self, traces: Traces, node: Node, scope: Scope) -> Traces:
        unlike = of_unlike_types(traces)
        self.keep_parts(unlike)
        self._refuse(
            unlike, node, scope, "must have the same type as a value that is not converted"
        )
        return traces

    def lose(self, traces: Traces, node: Node, scope: Scope) -> None:
        self.keep_parts(traces)
        wholes = [trace for trace in traces if trace.is_whole]
        self.draft.sites.restore(wholes)
        stuck = [trace for trace in wholes if not trace.site]
        self._refuse(stuck, node, scope, "goes where it cannot be followed")

    def keep_parts(self, traces: Traces) -> None:
        """Anything in the value may be read, so each part of a resource keeps its old shape."""
        self.draft.sites.need(traces)
        self.draft.sites.restore(trace for trace in traces if trace.is_part)

    def typed(self, traces: Traces, holder: Declaration) -> Traces:
        """An object type names old attributes, so the value is rebuilt with just those."""
        declared, kept = holder.argument("type"), []
        for given in traces:
            for trace, picking in converted(given, declared[1]) if declared else [(given, None)]:
                if picking is None:
                    kept.append(trace)
                    continue
                names = names_of(picking)
                self.draft.sites.need([trace], names)
                if differs(trace.view, names):
                    self.draft.sites.restore([trace])
        self.keep_parts(tuple(trace for trace in kept if trace.is_part))
        return unique(kept)

    def member(self, values: Operand, name: str) -> Traces:
        """Where the values are a resource, the template reads its attributes by their old names."""
        names: Names = {name: {EVERYTHING: {}}}
        for trace in values.traces:
            if trace.is_reshaped and not trace.path and name not in trace.shadowed:
                self.draft.sites.need([trace], names)
                if differs(trace.view, names):
                    edit = ReadEdit(self.draft, values.node, values.scope)
                    edit.give_up([trace], Unreadable(f"a template reads its {name}"))
        return super().member(values, name)

    def mocked(self, traces: Traces, holder: Declaration) -> Traces:
        if traces and (holder, traces) not in self._mocked:
            self._mocked[holder, traces] = self._mocks.follow(traces, holder)
        return self._mocked.get((holder, traces), ())

    def read(self, node: Expression, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """A chain of reads, left open for more steps. None if it holds nothing that changes."""
        if isinstance(node, Call) and (value := self._shortcut(node, scope, chain, guarded)):
            return value
        if not isinstance(node, nodes.Traversal | nodes.Variable):
            traces = self.visit(node, scope, guarded)
            return Value(self.draft.editor(scope.file).quote(node), traces) if traces else None
        steps = node.steps if isinstance(node, nodes.Traversal) else []
        keys = derived(
            t for step in steps if step.children() for t in self.visit(step, scope, guarded)
        )
        value, end, rest = self._head(node, scope, chain, guarded)
        value = value and chain.follow(value, rest, end)
        if keys:
            value = value or Value(self.draft.editor(scope.file).quote(node), ())
            return Value(value.code, unique(value.traces + keys))
        return value

    def _enter(self, traces: Traces, node: Expression, scope: Scope) -> Traces:
        """A whole resource is rebuilt, if at all, at the last reference to it alone."""
        held = [trace for trace in traces if trace.is_reshaped]
        is_reference = isinstance(node, nodes.Traversal | nodes.Variable)
        is_last = all(not t.site or (t.is_whole and is_reference) for t in held)
        view = common_view(traces) if is_last else None
        if view is None or self._is_migrated_output(held, scope):
            return traces
        names = self.draft.sites.open(node, held)
        if names is None:
            return unique(replace(t, site=Site(node)) if t.is_reshaped else t for t in traces)
        edit = ReadEdit(self.draft, node, scope)
        try:
            value = self.draft.editor(scope.file).quote(node)
            edit.write(Value(rebuilt(value, traces, view, names), traces))
            if scope.owner and scope.owner.keyword == "output" and EVERYTHING in names:
                for source in (trace.source for trace in held if trace.source and trace.is_whole):
                    report_stack_readers(
                        self.draft, scope.owner, source, "lacks a few old attributes"
                    )
        except Unreadable as problem:
            edit.refuse(held, problem)
        return changing(still_changed(traces, names) + derived(traces))

    def _is_migrated_output(self, traces: Sequence[Trace], scope: Scope) -> bool:
        """An output that has the new shape already must keep it for its unseen readers."""
        if (
            not scope.owner
            or scope.owner.keyword != "output"
            or not has_unseen_readers(scope.module)
        ):
            return False
        conversions = (self.draft.conversions[t.source] for t in traces if t.source and t.is_whole)
        return not all(each.is_old_in(scope.module) for each in conversions)

    def _unbuild(self, node: Expression, scope: Scope) -> Traces:
        """Takes out the rebuild of an earlier run, unless a reader turns out to need it."""
        if self.draft.sites.open(node, ()) is not None:
            return ()
        plain, traces = self.draft.unbuilt[node]
        traces = tuple(replace(t, site=Site(node)) if t.source else t for t in traces)
        ReadEdit(self.draft, node, scope).write(Value(plain, traces))
        return traces

    def _refuse(self, traces: Sequence[Trace], node: Node, scope: Scope, reason: str) -> None:
        for trace in traces:
            if trace.source and trace.is_whole:
                message = f"the whole of {trace.source.address} {reason}"
                finding = UNSUPPORTED_READ.at(scope.file.locate(node), message)
                self.draft.refuse(trace.source, finding)

    def _shortcut(self, call: Call, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """A call that only counts an old list, or picks from it, needs no such list."""
        match None if call.expands else call:
            case Call(name="one", arguments=[listed]):
                take = chain.only
            case Call(name="element", arguments=[listed, at]) if literal_integer(at) == 0:
                take = chain.only
            case Call(name="length", arguments=[listed]):
                take = chain.length
            case Call(name="flatten", arguments=[nodes.For(collection=listed) as loop]):
                take = partial(_flattened, chain, loop, scope)
            case _:
                return None
        value = self._list(listed, scope, chain, guarded)
        return take(value) if value else None

    def _list(self, node: Expression, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """A reference to an old list, read but not yet written. A `tolist` around it is dropped."""
        match node:
            case Call(name="tolist", arguments=[nodes.Traversal() as inner]):
                node = inner
        if not isinstance(node, nodes.Traversal) or node in self._traces:
            return None
        value = self.read(node, scope, chain, guarded)
        return value if value and value.viewed else None

    def _head(
        self, node: nodes.Traversal | nodes.Variable, scope: Scope, chain: Chain, guarded: bool
    ) -> tuple[Value | None, int, Sequence[nodes.Step]]:
        """The value that a traversal starts from, where that ends, and the steps after it."""
        base = node.base if isinstance(node, nodes.Traversal) else node
        reference = resolve(node, scope)
        if reference is None:
            if isinstance(node, nodes.Variable) or isinstance(base, nodes.Variable):
                return None, node.end, []
            value = self._list(base, scope, chain, guarded) if isinstance(base, Call) else None
            return value or self.read(base, scope, chain, guarded), base.end, node.steps
        end = reference.head[-1].end if reference.head else base.end
        traces = self.referenced(reference, node, scope)
        if not traces:
            return None, end, []
        head = self.draft.editor(scope.file).quote(node, len(reference.head))
        return Value(head, traces), end, reference.rest


def _flattened(chain: Chain, loop: nodes.For, scope: Scope, listed: Value) -> Value | None:
    """`flatten([for each in x.links : each.hosts])` is `x.links.hosts`, for a list of one."""
    match loop:
        case nodes.For(
            key=None,
            condition=None,
            value=nodes.Traversal(base=nodes.Variable() as base, steps=[nodes.GetAttr() as step]),
        ) if base.name == loop.value_name and (only := chain.only(listed)):
            found = chain.attribute(only, step.name)
        case _:
            return None
    if not found.viewed or not isinstance(found.viewed[0].view, NullWhenEmpty):
        return None
    if scope.owner and scope.owner.keyword == "output":  # A plan would show a tuple become a list.
        return Value(code.call("flatten", chain.carry(found, loop).code), ())
    return found


def _order_free(node: Expression, levels: int = 1) -> Iterator[tuple[Node, int]]:
    """If the order of a list does not matter, neither does that of the lists it is made from."""
    yield node, levels
    match node:
        case Call(name="flatten", arguments=[inner]):
            yield from _order_free(inner, levels + 1)
        case nodes.For(key=None):
            yield from _order_free(node.collection)
            yield from _order_free(node.value, levels - 1) if levels > 1 else ()
