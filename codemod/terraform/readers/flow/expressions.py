"""Follows values through one expression: its operators, functions, collections and loops."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from msgspec.structs import replace

from ....hcl.syntax import nodes
from ....hcl.syntax.nodes import Call, Expression, Node
from ...config.scope import Scope
from .functions import function
from .mixing import Operand, is_nothing, members, one_of, side_by_side
from .traces import (
    OTHER,
    Trace,
    Traces,
    Wildcard,
    changing,
    derived,
    inside,
    lies_in_set,
    selected,
    unique,
)

_DEEPEST = 10  # Collections within collections. Each level may double the number of traces.
_LEAVES = (nodes.Text, nodes.Number, nodes.Keyword, nodes.BareKey, nodes.GetAttr, nodes.Splat)


class ExpressionFlow(ABC):
    """Works out the traces of expressions. A subclass says where they start, and handles reads."""

    def __init__(self) -> None:
        self._traces: dict[object, Traces] = {}
        self._unfinished: dict[object, bool] = {}  # Whether it has turned out to need itself.

    @abstractmethod
    def traversal(
        self, node: nodes.Traversal | nodes.Variable, scope: Scope, guarded: bool
    ) -> Traces:
        """A value and the steps into it. `guarded` says that `try` or `can` catches errors."""

    @abstractmethod
    def lookup(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        """What `lookup` finds in a value, apart from its default."""

    @abstractmethod
    def looped(self, node: Expression, scope: Scope, guarded: bool = False) -> Traces:
        """A collection whose elements a loop is about to take."""

    @abstractmethod
    def lose(self, traces: Traces, node: Node, scope: Scope) -> None:
        """The value goes into a function or an operator, and cannot be followed further."""

    def operand(self, node: Expression, scope: Scope, guarded: bool = False) -> Operand:
        """A value that is about to meet others, or to be handed to other code."""
        return Operand(node, scope, self.visit(node, scope, guarded))

    def handed(self, traces: Traces, call: Call, scope: Scope, guarded: bool) -> Traces:
        """The traces of an argument, just before the function is applied to it."""
        return traces

    def tested(self, traces: Traces, node: Node, scope: Scope) -> None:
        """The value is compared with null or with an empty collection."""
        self.lose(traces, node, scope)

    def unified(self, traces: Traces, node: Node, scope: Scope) -> Traces:
        """Terraform converts the values with these traces to one type."""
        return traces

    def keys(self, collection: Traces, node: Expression, scope: Scope) -> Traces:
        """The key of a loop over this collection. Over a set, that is the element."""
        elements = selected(filter(lies_in_set, collection), None)
        if elements and not all(lies_in_set(trace) or trace.is_derived for trace in collection):
            elements += (Trace(OTHER, None),)
        return unique(elements + derived(trace for trace in collection if not trace.path))

    def visit(self, node: Node, scope: Scope, guarded: bool = False) -> Traces:
        """Go through an expression, once, and say what its own value holds."""
        if _is_constant(node):
            return ()
        return self.once(node, node, scope, lambda: self._visit(node, scope, guarded))

    def once(self, key: object, node: Node, scope: Scope, find: Callable[[], Traces]) -> Traces:
        if key in self._unfinished:
            self._unfinished[key] = True
            return ()
        if key not in self._traces:
            self._unfinished[key] = False
            traces = changing(find())
            # A module that feeds another call of itself seems to need its own result.
            needs_itself = self._unfinished.pop(key)
            if traces and (needs_itself or any(len(trace.path) > _DEEPEST for trace in traces)):
                traces = self._lost(traces, node, scope)
            self._traces[key] = traces
        return self._traces[key]

    def call(self, call: Call, scope: Scope, guarded: bool) -> Traces:
        guarded = guarded or call.name in ("can", "try")
        arguments = [self.operand(node, scope, guarded) for node in call.arguments]
        everything = unique(trace for argument in arguments for trace in argument.traces)
        if not everything:
            return ()
        if call.name == "templatefile":
            from .templates import template_of

            if template := template_of(call, scope):
                return unique(self.visit(*template, guarded) + derived(everything))
        if call.expands and not function(call.name).expands:
            return self._lost(everything, call, scope)
        if call.expands:
            elements = selected(self.looped(call.arguments[-1], scope, guarded), None)
            arguments[-1] = Operand(call, scope, elements)
        if call.name == "lookup" and len(arguments) > 1:
            container, key, *default = arguments
            found = self.lookup(container.traces, call, scope, guarded or bool(default))
            options = [Operand(call, scope, changing(found)), *default]
            return one_of(options) + self._lost(key.traces, call, scope)
        arguments = [
            replace(a, traces=self.handed(a.traces, call, scope, guarded)) for a in arguments
        ]
        for argument in arguments if function(call.name).unifies else ():
            self.unified(selected(argument.traces, None), call, scope)
        result = function(call.name).result(arguments)
        if result is None:
            return self._lost(everything, call, scope)
        return self.unified(result, call, scope) if call.name == "coalesce" else result

    def _lost(self, traces: Traces, node: Node, scope: Scope) -> Traces:
        if not traces:
            return ()
        self.lose(traces, node, scope)
        return derived(traces)

    def _computed(self, node: Node, scope: Scope, guarded: bool) -> Traces:
        """What an operator or a template makes of a value."""
        if isinstance(node, Expression):
            return self._lost(self.operand(node, scope, guarded).traces, node, scope)
        return self.visit(node, scope, guarded)

    def _visit(self, node: Node, scope: Scope, guarded: bool) -> Traces:
        match node:
            case nodes.Traversal() | nodes.Variable():
                return self.traversal(node, scope, guarded)
            case nodes.Call():
                return self.call(node, scope, guarded)
            case nodes.Parentheses(inner=only) | nodes.Template(
                parts=[nodes.Interpolation(value=only)], heredoc=False
            ):
                return self.visit(only, scope, guarded)
            case nodes.Operation(operands=[_, _], operators=["==" | "!="]) if any(
                map(is_nothing, node.operands)
            ):
                for operand in node.operands:
                    self.tested(self.visit(operand, scope, guarded), operand, scope)
                return ()
            case nodes.Conditional():
                return self._conditional(node, scope, guarded)
            case nodes.Tuple() | nodes.Object():
                return self._collection(node, scope, guarded)
            case nodes.For() | nodes.ForDirective():
                return self.loop(node, scope, guarded)
        return unique(t for child in node.children() for t in self._computed(child, scope, guarded))

    def _conditional(self, node: nodes.Conditional, scope: Scope, guarded: bool) -> Traces:
        branches = [self.operand(each, scope, guarded) for each in (node.then, node.otherwise)]
        traces = one_of(branches)
        if not any(is_nothing(branch.node) for branch in branches):
            traces = self.unified(traces, node, scope)
        return unique(traces + self._computed(node.condition, scope, guarded))

    def _collection(self, node: nodes.Tuple | nodes.Object, scope: Scope, guarded: bool) -> Traces:
        written = members(node)
        held = side_by_side([self.operand(member, scope, guarded) for _, member in written])
        pairs = zip(written, held, strict=True)
        traces = [trace for (at, _), each in pairs if each for trace in inside(at, each)]
        for item in node.items if isinstance(node, nodes.Object) else ():
            traces += self._computed(item.key, scope, guarded)
        return unique(traces)

    def loop(self, node: nodes.For | nodes.ForDirective, scope: Scope, guarded: bool) -> Traces:
        self.looped(node.collection, scope, guarded)
        inner = scope.inside_for(node)
        value = node.value if isinstance(node, nodes.For) else None
        others = (child for child in node.children() if child not in (node.collection, value))
        traces = unique(t for child in others for t in self._computed(child, inner, guarded))
        if isinstance(node, nodes.For):
            held = self.operand(node.value, inner, guarded).traces
            held = inside(Wildcard.ITEM, held) if node.key is None or node.grouping else held
            traces += held if node.key is None else inside(Wildcard.KEY, held)
        return traces


def _is_constant(node: Node) -> bool:
    """Most nodes are, and need no visit."""
    if isinstance(node, nodes.Template) and len(node.parts) == 1:
        node = node.parts[0]
    return isinstance(node, _LEAVES)
