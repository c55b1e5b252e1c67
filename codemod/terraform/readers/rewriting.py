"""The flow of converted resources, which rewrites each read where it stands."""

from collections.abc import Sequence

from ...hcl import code, nodes
from ...hcl.loops import LoopVariables
from ...hcl.nodes import Call, Expression, Node
from ..config.declarations import Declaration
from ..config.literals import literal_integer, literal_string
from ..config.refusal import UNSUPPORTED_READ
from ..config.scope import Reference, Scope, resolve
from .chains import Chain, Value
from .draft import Draft
from .flow import Flow
from .renames import rename_reference
from .traces import Trace, Traces, Wildcard, derived, selected, unique
from .views import Leaving, Listed, View


class RewritingFlow(Flow):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.encoded: list[tuple[Node, Scope, Traces]] = []  # Values turned into text.
        self._received: dict[Node, Traces] = {}

    def instance(
        self, declaration: Declaration, reference: Reference, node: Expression, scope: Scope
    ) -> Traces:
        conversion = self.draft.conversions.get(declaration)
        if conversion and reference.kind != "self":
            rename_reference(self.draft, conversion, node, reference.head, scope.file)
        return (Trace(conversion.view, declaration),) if conversion and conversion.view else ()

    def traversal(
        self, node: nodes.Traversal | nodes.Variable, scope: Scope, guarded: bool
    ) -> Traces:
        chain = Chain(self.draft, node, scope, guarded)
        value = self.read(node, scope, chain, guarded)
        return chain.finish(value) if value else ()

    def call(self, call: Call, scope: Scope, guarded: bool) -> Traces:
        chain = Chain(self.draft, call, scope, guarded)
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
            self._refuse(value.viewed, call, scope, "is read by a key that is not written out")
            return ()
        chain = Chain(self.draft, call, scope, guarded=bool(default))
        found = chain.settle(chain.attribute(value, name), call)
        if found.code.text != value.code.attr(name).text:
            fallback = [editor.quote(node) for node in default]
            result = code.call("try", found.code, *fallback) if default else found.code
            chain.write(Value(result, ()))
        return found.traces

    def opened(self, traces: Traces, node: Expression, scope: Scope, guarded: bool) -> Traces:
        objects = [trace for trace in traces if not trace.path]
        self._refuse(objects, node, scope, "is looped over, attribute by attribute")
        return traces

    def lose(self, traces: Traces, call: Call, scope: Scope) -> None:
        if call.name in ("jsonencode", "yamlencode"):
            self.encoded.append((call, scope, tuple(t for t in traces if not t.is_plain_value)))
        else:
            self._refuse(traces, call, scope, f"goes into {call.name}(), which cannot be followed")

    def received(self, node: Expression, scope: Scope, variable: Declaration) -> Traces:
        if node not in self._received:
            self._received[node] = ()
            traces = self.visit(node, scope)
            self.draft.sites.restore_all(traces)
            self._received[node] = self._converted(traces, node, scope, variable)
        return self._received[node]

    def read(self, node: Expression, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """A chain of reads, left open for more steps. None if it holds nothing that changes."""
        if isinstance(node, Call) and (value := self._shortcut(node, scope, chain, guarded)):
            return value
        if not isinstance(node, nodes.Traversal | nodes.Variable):
            traces = self.visit(node, scope, guarded)
            return Value(self.draft.editor(scope.file).quote(node), traces) if traces else None
        steps = node.steps if isinstance(node, nodes.Traversal) else []
        keys = derived(t for step in steps if step.children() for t in self.visit(step, scope))
        value, end, rest = self._head(node, scope, chain, guarded)
        value = value and chain.follow(value, rest, end)
        if keys:
            value = value or Value(self.draft.editor(scope.file).quote(node), ())
            return Value(value.code, unique(value.traces + keys))
        return value

    def _refuse(self, traces: Sequence[Trace], node: Node, scope: Scope, reason: str) -> None:
        self.draft.sites.restore_all(traces)
        for trace in traces:
            if trace.source and trace.view.leaving is Leaving.WARN:
                message = f"the whole of {trace.source.address} {reason}"
                finding = UNSUPPORTED_READ.at(scope.file.locate(node), message)
                self.draft.refuse(trace.source, finding)

    def _shortcut(self, call: Call, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """`one(x)` and its like need no list where x is known to hold one element."""
        match call:
            case Call(name="one", arguments=[listed]):
                pass
            case Call(name="element", arguments=[listed, at]) if literal_integer(at) == 0:
                pass
            case _:
                return None
        value = self._list(listed, scope, chain, guarded)
        return None if value is None or call.expands else chain.only(value)

    def _list(self, node: Expression, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """A view of a list that is about to be indexed, which `tolist` then adds nothing to."""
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
        head = self.draft.editor(scope.file).quote_span(node.start, end)
        return Value(head, traces), end, reference.rest

    def _converted(
        self, traces: Traces, node: Expression, scope: Scope, variable: Declaration
    ) -> Traces:
        """An object type picks attributes by their old names, so it is handed just those."""
        wholes = [trace for trace in traces if trace.view.leaving is Leaving.WARN]
        if not wholes or not variable.argument("type"):
            return traces
        declared = self.draft.evaluator.variable(variable)
        for place in wholes[0].path:
            declared = declared.member(place) if isinstance(place, str) else declared.each()
        if declared.kind != "object":
            return traces
        view: View = wholes[0].view
        path, names = wholes[0].path, list(declared.members)
        sample = code.join("_")
        chain, value = Chain(self.draft, node, scope), self.draft.editor(scope.file).quote(node)
        plain = code.object_of({name: sample.attr(name) for name in sorted(names)})
        if chain.restore(Value(sample, traces), view, names).text == plain.text:
            return ()
        if len({(trace.path, trace.view) for trace in traces}) > 1 or len(path) > 1:
            self._refuse(
                traces, node, scope, "goes into a variable whose type names old attributes"
            )
            return ()
        if path and (isinstance(path[0], str) or path[0] is Wildcard.KEY):
            loop = LoopVariables("item", "key")
            element = chain.restore(Value(loop.value, traces), view, names)
            chain.write(Value(loop.to_map(value, loop.key, element), ()))
        else:
            result = chain.restore(Value(value, traces), Listed(view) if path else view, names)
            chain.write(Value(result, ()))
        return ()
