"""Follows values through expressions, locals, loops and modules."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ...hcl import nodes
from ...hcl.nodes import Call, Expression, Node
from ..config.declarations import Declaration, Declarations
from ..config.literals import literal_string, step_key
from ..config.scope import Reference, Scope, local_value
from .functions import result_of
from .traces import Traces, Wildcard, derived, inside, one_of, selected, unique


class Flow(ABC):
    """Knows where values go. A subclass says which values, and what a read of one does."""

    def __init__(self) -> None:
        self._traces: dict[Node, Traces] = {}

    @abstractmethod
    def instance(
        self, declaration: Declaration, reference: Reference, node: Expression, scope: Scope
    ) -> Traces:
        """One instance of the resource or data source that a reference names."""

    @abstractmethod
    def traversal(
        self, node: nodes.Traversal | nodes.Variable, scope: Scope, guarded: bool
    ) -> Traces:
        """A value and the steps into it. `guarded` says that `try` or `can` catches errors."""

    @abstractmethod
    def lookup(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        """What `lookup` finds in a value, apart from its default."""

    @abstractmethod
    def opened(self, traces: Traces, node: Expression, scope: Scope, guarded: bool) -> Traces:
        """A collection whose elements a loop is about to take."""

    @abstractmethod
    def lose(self, traces: Traces, call: Call, scope: Scope) -> None:
        """The value goes into a function that cannot be followed."""

    def handed(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        """An argument, as the function takes it."""
        return traces

    def computed(self, traces: Traces, node: Node, scope: Scope) -> Traces:
        """What an operator or a template makes of a value."""
        return derived(traces)

    def keys(self, collection: Traces, node: Expression, scope: Scope) -> Traces:
        """The key of a loop over this collection."""
        return derived(collection)

    def received(self, node: Expression, scope: Scope, variable: Declaration) -> Traces:
        """What a variable holds of the value that a module call hands to it."""
        return self.visit(node, scope)

    def visit(self, node: Node, scope: Scope, guarded: bool = False) -> Traces:
        """Go through an expression, once, and say what its own value holds."""
        if node not in self._traces:
            self._traces[node] = ()  # Stands while a cycle is followed.
            self._traces[node] = self._visit(node, scope, guarded)
        return self._traces[node]

    def looped(self, node: Expression, scope: Scope, guarded: bool = False) -> Traces:
        return self.opened(self.visit(node, scope, guarded), node, scope, guarded)

    def output(self, output: Declaration) -> Traces:
        value = output.argument("value")
        return self.visit(value[1], Scope(output.module, value[0])) if value else ()

    def local(self, module: Declarations, name: str) -> Traces:
        found = local_value(module, name)
        return self.visit(*found) if found else ()

    def variable(self, variable: Declaration) -> Traces:
        given = [
            (found[1], self.received(found[1], Scope(call.module, found[0], call), variable))
            for call in variable.module.callers
            if (found := call.argument(variable.name))
        ]
        default = variable.argument("default")
        return one_of([*given, *([(default[1], ())] if default else [])])

    def referenced(self, reference: Reference, node: Expression, scope: Scope) -> Traces:
        if binding := reference.binding:
            return self._loop_variable(binding.collection, binding.scope, reference.names[0])
        declaration = reference.declaration(scope)
        match reference.kind:
            case "resource" | "data" | "ephemeral" | "self" if declaration:
                traces = self.instance(declaration, reference, node, scope)
                traces = traces or self._stored(declaration)
                return traces if reference.kind == "self" else _repeated(declaration, traces)
            case "local":
                return self.local(scope.module, reference.names[0])
            case "var" if declaration:
                return self.variable(declaration)
            case "module" if declaration:
                return self._outputs(declaration, reference.rest)
            case "output" if declaration:
                return self.output(declaration)
            case "each" if scope.owner and (found := scope.owner.argument("for_each")):
                outside = Scope(scope.module, found[0], scope.owner)
                return self._loop_variable(found[1], outside, reference.names[0])
        return ()

    def call(self, call: Call, scope: Scope, guarded: bool) -> Traces:
        guarded = guarded or call.name in ("can", "try")
        arguments = [(node, self.visit(node, scope, guarded)) for node in call.arguments]
        everything = unique(trace for _, traces in arguments for trace in traces)
        if not everything:
            return ()
        if call.expands:
            last = call.arguments[-1]
            arguments[-1] = (last, selected(self.looped(last, scope, guarded), None))
        if call.name == "lookup" and len(arguments) > 1:
            found = self.lookup(arguments[0][1], call, scope, guarded or len(arguments) > 2)
            return one_of([(call, found), *arguments[2:]]) if found else derived(everything)
        arguments = [(node, self.handed(t, call, scope, guarded)) for node, t in arguments]
        result = result_of(call.name, arguments)
        if result is None:
            self.lose(everything, call, scope)
        return derived(everything) if result is None else result

    def _visit(self, node: Node, scope: Scope, guarded: bool) -> Traces:
        def visit(child: Node) -> Traces:
            return self.visit(child, scope, guarded)

        def computed(child: Node) -> Traces:
            return self.computed(visit(child), child, scope)

        match node:
            case nodes.Traversal() | nodes.Variable():
                return self.traversal(node, scope, guarded)
            case nodes.Call():
                return self.call(node, scope, guarded)
            case nodes.Parentheses(inner=only) | nodes.Template(
                parts=[nodes.Interpolation(value=only)]
            ):
                return visit(only)
            case nodes.Conditional():
                branches = [(branch, visit(branch)) for branch in (node.then, node.otherwise)]
                return unique(computed(node.condition) + one_of(branches))
            case nodes.Tuple():
                return unique(
                    t for n, item in enumerate(node.items) for t in inside(n, visit(item))
                )
            case nodes.Object():
                return unique(trace for item in node.items for trace in visit(item))
            case nodes.ObjectItem():
                name = literal_string(node.key)
                held = inside(Wildcard.KEY if name is None else name, visit(node.value))
                return computed(node.key) + held
            case nodes.For() | nodes.ForDirective():
                return self._loop(node, scope, guarded)
        return unique(trace for child in node.children() for trace in computed(child))

    def _loop(self, node: nodes.For | nodes.ForDirective, scope: Scope, guarded: bool) -> Traces:
        self.looped(node.collection, scope, guarded)
        inner = scope.inside_for(node)
        value = node.value if isinstance(node, nodes.For) else None
        traces = unique(
            trace
            for child in node.children()
            if child not in (node.collection, value)
            for trace in self.computed(self.visit(child, inner, guarded), child, inner)
        )
        if isinstance(node, nodes.For):
            held = self.visit(node.value, inner, guarded)
            held = inside(Wildcard.ITEM, held) if node.key is None or node.grouping else held
            traces += held if node.key is None else inside(Wildcard.KEY, held)
        return traces

    def _loop_variable(self, node: Expression, scope: Scope, role: str) -> Traces:
        collection = self.looped(node, scope)
        if role == "key":
            return self.keys(collection, node, scope)
        element = selected(collection, None)
        return inside("value", element) if role == "pair" else element

    def _stored(self, declaration: Declaration) -> Traces:
        """A `terraform_data` resource hands its input on."""
        if declaration.type != "terraform_data" or not (found := declaration.argument("input")):
            return ()
        held = self.visit(found[1], Scope(declaration.module, found[0], declaration))
        return inside("input", held) + inside("output", held)

    def _outputs(self, call: Declaration, steps: Sequence[nodes.Step]) -> Traces:
        callee = call.module.called.get(call.name)
        outputs = callee.all("output") if callee else []
        # Following only the output that is read keeps modules that feed each other apart.
        position = 1 if call.is_repeated else 0
        if callee and position < len(steps) and isinstance(name := step_key(steps[position]), str):
            outputs = [output] if (output := callee.find("output", name)) else []
        return _repeated(call, unique(t for o in outputs for t in inside(o.name, self.output(o))))


def _repeated(declaration: Declaration, traces: Traces) -> Traces:
    if not traces or not declaration.is_repeated:
        return traces
    return inside(Wildcard.ITEM if declaration.argument("count") else Wildcard.KEY, traces)
