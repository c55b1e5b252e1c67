"""Works out what is known about an expression, through locals, variables and callers."""

import json
import operator
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from ...hcl import nodes
from ...hcl.errors import HclSyntaxError
from ...hcl.nodes import Expression
from ...hcl.parser import parse
from ..config.declarations import Declaration, Declarations
from ..config.literals import literal_string, step_key, unwrapped
from ..config.module import SourceFile
from ..config.scope import Reference, Scope, references, resolve
from .functions import result_of
from .known import Known, calculated, computed_from, constant, either, with_evidence

_LATE = Known(late=True)
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


class Evaluator:
    def __init__(self) -> None:
        self._values: dict[Expression | Declaration, Known] = {}
        self._variable_files: dict[Declarations, list[SourceFile]] = {}

    def known(self, node: Expression, scope: Scope) -> Known:
        if node not in self._values:
            self._values[node] = _LATE  # Stands while a cycle is followed.
            self._values[node] = self._evaluate(unwrapped(node), scope)
        return self._values[node]

    def variable(self, variable: Declaration) -> Known:
        if variable not in self._values:
            self._values[variable] = _LATE
            self._values[variable] = self._variable(variable)
        return self._values[variable]

    def _evaluate(self, node: Expression, scope: Scope) -> Known:
        if (text := literal_string(node)) is not None:
            return constant(text)
        match node:
            case nodes.Keyword():
                return constant(node.value)
            case nodes.Number() if len(node.text) < 40 and "e" not in node.text.lower():
                return constant(Decimal(node.text))
            case nodes.Unary() if (value := self.known(node.operand, scope).integer) is not None:
                return constant(-value)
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
        members = {key: value for key, value in zip(keys, values, strict=True) if key is not None}
        return replace(_collection("object", values), members=members)

    def _for(self, node: nodes.For, scope: Scope) -> Known:
        source = self.known(node.collection, scope)
        element = self.known(node.value, scope.inside_for(node))
        return Known(
            kind="tuple" if node.key is None else "mapping",
            lengths=source.lengths,
            open=source.open or node.condition is not None or node.grouping,
            element=Known(kind="tuple", element=element) if node.grouping else element,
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
                return replace(computed_from([value]), element=value if single else None)
            key = step_key(step)
            value = value.member(key) if isinstance(key, str) else value.each()
            if key is None and isinstance(step, nodes.Index):
                value = replace(value, late=value.late or self.known(step.key, scope).late)
        return value

    def _referenced(self, reference: Reference, scope: Scope) -> Known:
        if binding := reference.binding:
            collection = self.known(binding.collection, binding.scope)
            return _loop_variable(collection, reference.names[0])
        if reference.kind == "local" and (found := scope.module.locals.get(reference.names[0])):
            return either(self.known(a.value, Scope(scope.module, file)) for file, a in found)
        if reference.kind == "var" and (variable := reference.declaration(scope)):
            return self.variable(variable)
        for_each = scope.owner and scope.owner.argument("for_each")
        if reference.kind == "each" and for_each:
            collection = self.known(for_each[1], Scope(scope.module, for_each[0]))
            return replace(_loop_variable(collection, reference.names[0]), late=True)
        return _LATE

    def _variable(self, variable: Declaration) -> Known:
        def setting(name: str) -> Known | None:
            found = variable.argument(name)
            return self.known(found[1], Scope(variable.module, found[0])) if found else None

        constraint, default = variable.argument("type"), setting("default")
        value = Known()
        if constraint:
            value = self._declared(constraint[1], Scope(variable.module, constraint[0]))
        value = replace(value, nullable=default is None or _is_compared_with_null(variable))
        for example in [*([default] if default else []), *self._given(variable)]:
            value = with_evidence(value, example)
        if (nullable := setting("nullable")) and nullable.truth is False:
            value = value.without(None)
        sensitive = setting("sensitive")
        return replace(
            value, late=True, sensitive=value.sensitive or bool(sensitive and sensitive.truth)
        )

    def _declared(self, node: Expression, scope: Scope) -> Known:
        """What a type constraint allows."""
        match node:
            case nodes.Variable(name="string" | "number" | "bool"):
                return Known(kind=node.name)
            case nodes.Call(name="list" | "set" | "map", arguments=[inner]):
                return Known(kind=node.name, element=self._declared(inner, scope))
            case nodes.Call(name="object", arguments=[nodes.Object(items=items)]):
                members = {
                    literal_string(item.key) or "": self._attribute(item.value, scope)
                    for item in items
                }
                return Known(kind="object", members=members)
        return Known()

    def _attribute(self, node: Expression, scope: Scope) -> Known:
        match node:
            case nodes.Call(name="optional", arguments=[inner, *default]):
                fallback = self.known(default[0], scope) if default else constant(None)
                return with_evidence(self._declared(inner, scope), fallback)
        return replace(self._declared(node, scope), nullable=True)

    def _given(self, variable: Declaration) -> list[Known]:
        """The values that scanned callers and tfvars files give to a variable."""
        module = variable.module
        given = [
            self.known(found[1], Scope(call.module, found[0], call))
            for call in module.callers
            if (found := call.argument(variable.name))
        ]
        if module not in self._variable_files:
            self._variable_files[module] = _parsed_variable_files(module)
        for file in self._variable_files[module]:
            if attribute := file.document.body.attribute(variable.name):
                given.append(self.known(attribute.value, Scope(module, file)))
        return given


def _collection(kind: str, elements: list[Known]) -> Known:
    return Known(
        kind=kind,
        lengths=frozenset([len(elements)]),
        open=False,
        element=either(elements) if elements else None,
    )


def _loop_variable(collection: Known, role: str) -> Known:
    if role == "value" or (role == "key" and collection.kind == "set"):
        return collection.each()
    if role == "key" and collection.kind == "object" and collection.members:
        names = frozenset(collection.members)
        return Known(names, open=collection.length != len(names), kind="string")
    return computed_from([collection])


def _is_compared_with_null(variable: Declaration) -> bool:
    pattern = re.compile(rf"var\.{re.escape(variable.name)}\s*[!=]=\s*null")
    return any(pattern.search(file.document.text) for file in variable.module.source.files)


def _parsed_variable_files(module: Declarations) -> list[SourceFile]:
    files = []
    for text in module.source.variable_files:
        try:
            if text.lstrip("\ufeff \t\r\n").startswith("{"):  # A JSON value is also HCL.
                values = json.loads(text.removeprefix("\ufeff")).items()
                text = "".join(f"{name} = {json.dumps(value)}\n" for name, value in values)
            files.append(SourceFile(module.source.folder, parse(text)))
        except (HclSyntaxError, ValueError):
            continue  # It is only evidence, and may be a template that a script fills in.
    return files
