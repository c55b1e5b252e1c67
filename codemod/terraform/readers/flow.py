"""Follows changing values through expressions, locals, loops and modules, rewriting each read."""

from collections.abc import Iterable, Sequence

from ...hcl import code, nodes
from ...hcl.loops import LoopVariables
from ...hcl.nodes import Attribute, Expression, Node
from ..config.declarations import Declaration, Declarations
from ..config.literals import literal_integer, literal_string, step_key
from ..config.refusal import UNSUPPORTED_READ
from ..config.scope import Reference, Scope, resolve
from .chains import Chain, Value
from .draft import Draft
from .flow_calls import through_function
from .renames import rename_reference
from .traces import Site, Trace, Traces, Wildcard, derived, inside, one_of, selected, unique
from .views import Leaving, Listed, View


class Flow:
    """`sites` outlives one attempt, since what a pass learns about a site shapes the next."""

    def __init__(self, draft: Draft, sites: dict[Node, Site]) -> None:
        self.draft, self._sites = draft, sites
        self.encoded: list[tuple[Node, Scope, Traces]] = []  # Values turned into text.
        self._traces: dict[Node, Traces] = {}

    def visit(self, node: Node, scope: Scope, guarded: bool = False) -> Traces:
        """Rewrite the reads in an expression, once, and say what its own value holds."""
        if node not in self._traces:
            self._traces[node] = ()  # Stands while a cycle is followed.
            self._traces[node] = self._visit(node, scope, guarded)
        return self._traces[node]

    def chain(self, node: Expression, scope: Scope, guarded: bool = False) -> Chain:
        return Chain(self.draft, self._sites, node, scope, guarded)

    def output(self, output: Declaration) -> Traces:
        value = output.argument("value")
        return self.visit(value[1], Scope(output.module, value[0])) if value else ()

    def local(self, module: Declarations, name: str) -> Traces:
        found = module.locals.get(name, ())
        return unique(t for file, a in found for t in self.visit(a.value, Scope(module, file)))

    def passed(self, attribute: Attribute, scope: Scope, variable: Declaration) -> Traces:
        """What a module call hands to a variable."""
        if attribute not in self._traces:
            self._traces[attribute] = ()
            traces = self.visit(attribute.value, scope)
            restore_all(traces)
            self._traces[attribute] = self._converted(traces, attribute.value, scope, variable)
        return self._traces[attribute]

    def lose(self, traces: Iterable[Trace], node: Node, scope: Scope, reason: str) -> None:
        """The value goes on in a way that cannot be followed."""
        restore_all(traces)
        for trace in traces:
            if trace.source and trace.view.leaving is Leaving.WARN:
                message = f"the whole of {trace.source.address} {reason}"
                finding = UNSUPPORTED_READ.at(scope.file.locate(node), message)
                self.draft.refuse(trace.source, finding)

    def read(self, node: Expression, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """A chain of reads, left open for more steps. None if it holds nothing that changes."""
        if isinstance(node, nodes.Call) and (value := self._shortcut(node, scope, chain, guarded)):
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

    def _visit(self, node: Node, scope: Scope, guarded: bool) -> Traces:
        def visit(child: Node, within: Scope = scope) -> Traces:
            return self.visit(child, within, guarded)

        match node:
            case nodes.Traversal() | nodes.Variable():
                chain = self.chain(node, scope, guarded)
                return self._written(self.read(node, scope, chain, guarded), chain, node)
            case nodes.Call():
                chain = self.chain(node, scope, guarded)
                if value := self._shortcut(node, scope, chain, guarded):
                    return self._written(value, chain, node)
                return through_function(self, node, scope, guarded)
            case nodes.Parentheses(inner=only) | nodes.Template(
                parts=[nodes.Interpolation(value=only)]
            ):
                return visit(only)
            case nodes.Conditional():
                branches = [(branch, visit(branch)) for branch in (node.then, node.otherwise)]
                return unique(derived(visit(node.condition)) + one_of(branches))
            case nodes.Tuple():
                return unique(
                    t for n, item in enumerate(node.items) for t in inside(n, visit(item))
                )
            case nodes.Object():
                return unique(trace for item in node.items for trace in visit(item))
            case nodes.ObjectItem():
                name = literal_string(node.key)
                held = inside(Wildcard.KEY if name is None else name, visit(node.value))
                return derived(visit(node.key)) + held
            case nodes.For() | nodes.ForDirective():
                return self._loop(node, scope, guarded)
        return derived(trace for child in node.children() for trace in visit(child))

    def _written(self, value: Value | None, chain: Chain, node: Expression) -> Traces:
        if value is None:
            return ()
        value = chain.settle(value, node)
        chain.write(value)
        return value.traces

    def _loop(self, node: nodes.For | nodes.ForDirective, scope: Scope, guarded: bool) -> Traces:
        collection = self.visit(node.collection, scope, guarded)
        objects = [trace for trace in collection if not trace.path]
        self.lose(objects, node.collection, scope, "is looped over, attribute by attribute")
        inner = scope.inside_for(node)
        value = node.value if isinstance(node, nodes.For) else None
        others = (child for child in node.children() if child not in (node.collection, value))
        traces = derived(trace for child in others for trace in self.visit(child, inner, guarded))
        if isinstance(node, nodes.For):
            held = self.visit(node.value, inner, guarded)
            held = inside(Wildcard.ITEM, held) if node.key is None or node.grouping else held
            traces += held if node.key is None else inside(Wildcard.KEY, held)
        return traces

    def _shortcut(
        self, call: nodes.Call, scope: Scope, chain: Chain, guarded: bool
    ) -> Value | None:
        """`one(x)` and its like need no list where x is known to hold one element."""
        match call:
            case nodes.Call(name="one", arguments=[listed]):
                pass
            case nodes.Call(name="element", arguments=[listed, at]) if literal_integer(at) == 0:
                pass
            case _:
                return None
        value = self._list(listed, scope, chain, guarded)
        return None if value is None or call.expands else chain.only(value)

    def _list(self, node: Expression, scope: Scope, chain: Chain, guarded: bool) -> Value | None:
        """A view of a list that is about to be indexed, which `tolist` then adds nothing to."""
        match node:
            case nodes.Call(name="tolist", arguments=[nodes.Traversal() as inner]):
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
            value = (
                self._list(base, scope, chain, guarded) if isinstance(base, nodes.Call) else None
            )
            return value or self.read(base, scope, chain, guarded), base.end, node.steps
        end = reference.head[-1].end if reference.head else base.end
        traces = self._referenced(reference, node, scope)
        if not traces:
            return None, end, []
        head = self.draft.editor(scope.file).quote_span(node.start, end)
        return Value(head, traces), end, reference.rest

    def _referenced(self, reference: Reference, node: Expression, scope: Scope) -> Traces:
        declaration = reference.declaration(scope)
        if binding := reference.binding:
            return _loop_variable(self.visit(binding.collection, binding.scope), reference.names[0])
        match reference.kind:
            case "resource" | "data" | "self" if declaration:
                return self._instances(declaration, reference, node, scope)
            case "local":
                return self.local(scope.module, reference.names[0])
            case "var" if declaration:
                return self.variable(declaration)
            case "module" if declaration:
                return self._outputs(declaration, reference.rest)
            case "output" if declaration:
                return self.output(declaration)
            case "each" if scope.owner and (found := scope.owner.argument("for_each")):
                collection = self.visit(found[1], Scope(scope.module, found[0], scope.owner))
                return _loop_variable(collection, reference.names[0])
        return ()

    def _instances(
        self, declaration: Declaration, reference: Reference, node: Expression, scope: Scope
    ) -> Traces:
        traces: Traces = ()
        if conversion := self.draft.conversions.get(declaration):
            if reference.kind != "self":
                rename_reference(self.draft, conversion, node, reference.head, scope.file)
            traces = (Trace(conversion.view, declaration),) if conversion.view else ()
        elif declaration.type == "terraform_data" and (found := declaration.argument("input")):
            held = self.visit(found[1], Scope(scope.module, found[0], declaration))
            traces = inside("input", held) + inside("output", held)
        return traces if reference.kind == "self" else _repeated(declaration, traces)

    def _outputs(self, call: Declaration, steps: Sequence[nodes.Step]) -> Traces:
        callee = call.module.called.get(call.name)
        outputs = callee.all("output") if callee else []
        # Following only the output that is read keeps modules that feed each other apart.
        position = 1 if call.is_repeated else 0
        if callee and position < len(steps) and isinstance(name := step_key(steps[position]), str):
            outputs = [output] if (output := callee.find("output", name)) else []
        return _repeated(call, unique(t for o in outputs for t in inside(o.name, self.output(o))))

    def variable(self, variable: Declaration) -> Traces:
        given = [
            (attribute.value, self.passed(attribute, Scope(call.module, each.file, call), variable))
            for call in variable.module.callers
            for each in call.definitions
            if (attribute := each.block.body.attribute(variable.name))
        ]
        default = variable.argument("default")
        return one_of([*given, *([(default[1], ())] if default else [])])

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
        chain, value = self.chain(node, scope), self.draft.editor(scope.file).quote(node)
        plain = code.object_of({name: sample.attr(name) for name in sorted(names)})
        if chain.restore(Value(sample, traces), view, names).text == plain.text:
            return ()
        if len({(trace.path, trace.view) for trace in traces}) > 1 or len(path) > 1:
            self.lose(traces, node, scope, "goes into a variable whose type names old attributes")
            return ()
        if path and (isinstance(path[0], str) or path[0] is Wildcard.KEY):
            loop = LoopVariables("item", "key")
            element = chain.restore(Value(loop.value, traces), view, names)
            chain.write(Value(loop.to_map(value, loop.key, element), ()))
        else:
            result = chain.restore(Value(value, traces), Listed(view) if path else view, names)
            chain.write(Value(result, ()))
        return ()


def restore_all(traces: Iterable[Trace]) -> None:
    """Have each part of a resource rebuilt in its old shape, where it was read."""
    for trace in traces:
        if trace.site and trace.view.leaving is Leaving.RESTORE:
            trace.site.restore = trace.site.restore_all = True


def _loop_variable(collection: Traces, role: str) -> Traces:
    if role == "key":
        return derived(collection)
    element = selected(collection, None)
    return inside("value", element) if role == "pair" else element


def _repeated(declaration: Declaration, traces: Traces) -> Traces:
    if not traces or not declaration.is_repeated:
        return traces
    return inside(Wildcard.ITEM if declaration.argument("count") else Wildcard.KEY, traces)
