"""Works out what is known about an expression, through locals, variables and callers."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression
from ..config.declarations import Declaration
from ..config.literals import as_number, literal_string, step_key, unwrapped
from ..config.scope import Reference, Scope, local_value, references, resolve
from .functions import result_of
from .known import Contents, Known, calculated, computed_from, constant, either, holding
from .variables import Variables

_LATE = Known(late=True)
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


class Evaluator:
    def __init__(self) -> None:
        self._values: dict[Expression | Declaration, Known] = {}
        self._variables = Variables(self.known)
        self._queued: set[Expression] = set()

    def known(self, node: Expression, scope: Scope) -> Known:
        if node not in self._values:
            self._values[node] = _LATE  # Stands while a cycle is followed.
            self._values[node] = self._evaluate(unwrapped(node), scope)
        return self._values[node]

    def variable(self, variable: Declaration) -> Known:
        if variable not in self._values:
            self._values[variable] = _LATE
            self._values[variable] = self._variables.value_of(variable)
        return self._values[variable]

    def _evaluate(self, node: Expression, scope: Scope) -> Known:
        if (text := literal_string(node)) is not None:
            return constant(text)
        match node:
            case nodes.Keyword():
                return constant(node.value)
            case nodes.Number() if (number := as_number(node.text)) is not None:
                return constant(number)
            case nodes.Unary(operator="-"):
                return calculated(operator.neg, [self.known(node.operand, scope)])
            case nodes.Variable() | nodes.Traversal():
                return self._traversal(node, scope)
            case nodes.Conditional():
                return self._conditional(node, scope)
            case nodes.Operation():
                return self._operation(node, scope)
            case nodes.Tuple():
                return _collection("tuple", [self.known(item, scope) for item in node.items])
            case nodes.Object():
                return self._object(node, scope)
            case nodes.For():
                return self._for(node, scope)
            case nodes.Call():
                return result_of(node, [self.known(each, scope) for each in node.arguments])
        return self._opaque(node, scope)

    def _opaque(self, node: Expression, scope: Scope) -> Known:
        outside = (found for found, reference in references(node, scope) if not reference.binding)
        return computed_from(self.known(found, scope) for found in outside)

    def _conditional(self, node: nodes.Conditional, scope: Scope) -> Known:
        test = self.known(node.condition, scope)
        branches = {
            "!=": self.known(node.then, scope),
            "==": self.known(node.otherwise, scope),
        }
        # In `x == null ? 1 : x`, the second x is not null.
        if isinstance(check := unwrapped(node.condition), nodes.Operation):
            sign, source = check.operators[0], scope.file.document.source
            guarded = node.then if sign == "!=" else node.otherwise
            excluded = self.known(check.operands[-1], scope)
            compared = source(guarded) == source(check.operands[0]) and excluded.is_constant
            if sign in branches and compared:
                branches[sign] = branches[sign].without(next(iter(excluded.seen)))
        result = either(branches.values())
        late, sensitive = result.late or test.late, result.sensitive or test.sensitive
        return replace(result, late=late, sensitive=sensitive)

    def _operation(self, node: nodes.Operation, scope: Scope) -> Known:
        operands = [self.known(operand, scope) for operand in node.operands]
        total = operands[0]
        for sign, operand in zip(node.operators, operands[1:], strict=True):
            if sign not in _ARITHMETIC:
                return computed_from(operands)
            total = calculated(_ARITHMETIC[sign], [total, operand])
        return total

    def _object(self, node: nodes.Object, scope: Scope) -> Known:
        values = [self.known(item.value, scope) for item in node.items]
        keys = [literal_string(item.key) for item in node.items]
        whole = _collection("object", values)
        members = dict(zip(keys, values, strict=True))
        computed = [value for key, value in zip(keys, values, strict=True) if key is None]
        contents = Contents(
            (key for key in keys if key is not None),
            lambda name: either([members[name], *computed]),  # A computed key may be any name.
            whole.each if values else None,
        )
        return replace(whole, kind="mapping" if computed else "object", members=contents)

    def _for(self, node: nodes.For, scope: Scope) -> Known:
        source = self.known(node.collection, scope)
        element = self.known(node.value, scope.inside_for(node))
        return Known(
            kind="tuple" if node.key is None else "mapping",
            lengths=source.lengths,
            open=source.open or node.condition is not None or node.grouping,
            members=holding(
                Known(kind="tuple", members=holding(element)) if node.grouping else element
            ),
            all_shown=source.is_complete,
            late=source.late and source.open,
            sensitive=source.sensitive,
        )

    def _traversal(self, node: nodes.Variable | nodes.Traversal, scope: Scope) -> Known:
        if reference := resolve(node, scope):
            value, steps = self._referenced(reference, scope), reference.rest
        elif isinstance(node, nodes.Traversal) and not isinstance(node.base, nodes.Variable):
            value, steps = self.known(node.base, scope), node.steps
        else:
            return _LATE
        for position, step in enumerate(steps):
            if isinstance(step, nodes.Splat):
                single = value.kind == "object" and position == len(steps) - 1
                return replace(
                    computed_from([value]), members=holding(value) if single else Contents()
                )
            key = step_key(step)
            value = value.member(key) if isinstance(key, str) else value.each()
            if key is None and isinstance(step, nodes.Index):
                value = replace(value, late=value.late or self.known(step.key, scope).late)
        return value

    def _referenced(self, reference: Reference, scope: Scope) -> Known:
        if binding := reference.binding:
            collection = self.known(binding.collection, binding.scope)
            return _loop_variable(collection, reference.names[0])
        if reference.kind == "local" and (found := local_value(scope.module, reference.names[0])):
            return self._local(*found)
        if reference.kind == "var" and (variable := reference.declaration(scope)):
            return self.variable(variable)
        if reference.kind == "module" and (call := reference.declaration(scope)):
            return self._outputs(call)
        for_each = scope.owner and scope.owner.argument("for_each")
        if reference.kind == "each" and for_each:
            collection = self.known(for_each[1], Scope(scope.module, for_each[0]))
            return replace(_loop_variable(collection, reference.names[0]), late=True)
        return _LATE

    def _outputs(self, call: Declaration) -> Known:
        """Evidence only: the called module may have other callers, and may change."""
        if not (callee := call.module.called.get(call.name)):
            return _LATE

        def output(name: str) -> Known:
            declared = callee.find("output", name)
            found = declared and declared.argument("value")
            value = self.known(found[1], Scope(callee, found[0], declared)) if found else _LATE
            return either([value, Known(late=True, nullable=True)])

        names = (each.name for each in callee.all("output"))
        outputs = Known(late=True, members=Contents(names, output))
        return Known(late=True, members=holding(outputs)) if call.is_repeated else outputs

    def _local(self, value: Expression, scope: Scope) -> Known:
        """The locals that it names come first, since a long chain would overflow the stack."""
        pending = [(value, scope, False)]
        while pending:
            node, within, is_ready = pending.pop()
            if is_ready:
                self.known(node, within)
            elif node not in self._queued:
                self._queued.add(node)
                pending.append((node, within, True))
                for _, reference in references(node, within):
                    if reference.kind == "local":
                        found = local_value(within.module, reference.names[0])
                        pending += [(*found, False)] if found else []
        return self.known(value, scope)


def _collection(kind: str, elements: list[Known]) -> Known:
    return Known(
        kind=kind,
        lengths=frozenset([len(elements)]),
        open=False,
        members=Contents(element=partial(either, elements) if elements else None),
    )


def _loop_variable(collection: Known, role: str) -> Known:
    if role == "value" or (role == "key" and collection.kind == "set"):
        return collection.each()
    if role == "key" and collection.kind == "object" and collection.members:
        names = frozenset(collection.members)
        return Known(names, open=collection.length != len(names), kind="string")
    keys = collection.keys | collection.members.names if role == "key" else frozenset()
    return replace(computed_from([collection]), seen=keys)
