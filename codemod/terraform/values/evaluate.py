"""Gathers the evidence on an expression, through locals, variables and callers.

Two things are joined. The evaluator gives the exact values in the environments that are seen. The
rules here add what holds in any other: types, the branches not taken, and what stays unknown.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression
from ..config.declarations import Declaration
from ..config.literals import as_number, literal_string, step_key, unwrapped
from ..config.scope import Reference, Scope, local_value, references, resolve
from .functions import CHOOSING, result_of
from .inputs import Inputs, locals_first
from .known import Contents, Known, collection, computed_from, constant, either, holding, unified
from .variables import Variables

if TYPE_CHECKING:
    from .examples import Examples
    from .validations import Suggestions

_OPAQUE = Known(late=True, nullable=True, opaque=True)


class Evaluator:
    def __init__(self) -> None:
        self._values: dict[Expression | Declaration, Known] = {}
        self._inputs = Inputs(self._suggestions)
        self._variables = Variables(self.known, self._inputs)
        self._queued: set[Expression] = set()

    @cached_property
    def _examples(self) -> "Examples":
        from .examples import Examples  # Code that computes nothing never loads the evaluator.

        return Examples(self._inputs, self.known)

    def _suggestions(self, variable: Declaration) -> "Suggestions":
        from .validations import suggestions

        return suggestions(variable, self._examples.finder)

    def known(self, node: Expression, scope: Scope) -> Known:
        if node not in self._values:
            self._values[node] = _OPAQUE  # Stands while a cycle is followed.
            self._values[node] = self._evaluate(unwrapped(node), scope)
        return self._values[node]

    def exceeded_limit(self, node: Expression, scope: Scope) -> str | None:
        """Why an expression that `known` has seen is too large to work out, if it is."""
        is_possible = "_examples" in vars(self) and self._examples.finder.has_met_limit
        return self._examples.finder.cases(node, scope).limit if is_possible else None

    def variable(self, variable: Declaration) -> Known:
        if variable not in self._values:
            self._values[variable] = _OPAQUE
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
            case nodes.Variable() | nodes.Traversal():
                return self._traversal(node, scope)
            case nodes.Tuple():
                items = [self.known(item, scope) for item in node.items]
                element = partial(either, items) if items else None
                return collection("tuple", len(items), Contents(element=element))
            case nodes.Object():
                return self._object(node, scope)
            case nodes.Conditional():
                return self._examples.added(self._conditional(node, scope), node, scope)
            case nodes.For():
                return self._examples.refined(self._for(node, scope), node, scope)
            case nodes.Call():
                if outline := result_of(node, [self.known(each, scope) for each in node.arguments]):
                    join = self._examples.added if node.name in CHOOSING else self._examples.refined
                    return join(outline, node, scope)
        outside = (
            found for found, reference in references(node, scope) if _is_free(reference, scope)
        )
        parts = computed_from(self.known(found, scope) for found in outside)
        return self._examples.computed(parts, node, scope)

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
        result = unified(list(branches.values()))
        late, sensitive = result.late or test.late, result.sensitive or test.sensitive
        return replace(result, late=late, sensitive=sensitive)

    def _object(self, node: nodes.Object, scope: Scope) -> Known:
        values = [self.known(item.value, scope) for item in node.items]
        keys = [literal_string(item.key) for item in node.items]
        members = dict(zip(keys, values, strict=True))
        computed = [value for key, value in zip(keys, values, strict=True) if key is None]
        contents = Contents(
            (key for key in keys if key is not None),
            # A computed key may be any name.
            (lambda name: either([members[name], *computed])) if computed else members.get,
            partial(either, values) if values else None,
        )
        return collection("mapping" if computed else "object", len(values), contents)

    def _for(self, node: nodes.For, scope: Scope) -> Known:
        source = self.known(node.collection, scope)
        element = self.known(node.value, scope.inside_for(node))
        key = self.known(node.key, scope.inside_for(node)) if node.key else Known()
        return Known(
            kind="tuple" if node.key is None else "mapping",
            lengths=source.lengths,
            open=source.open or node.condition is not None or node.grouping,
            members=holding(
                Known(kind="tuple", members=holding(element)) if node.grouping else element
            ),
            all_shown=source.is_complete and node.condition is None and not node.grouping,
            late=source.late and source.open,
            sensitive=source.sensitive,
            keys=frozenset(key.strings),
            opaque=key.opaque,
        )

    def _traversal(self, node: nodes.Variable | nodes.Traversal, scope: Scope) -> Known:
        if reference := resolve(node, scope):
            if reference.kind == "path":
                return self._examples.computed(Known(), node, scope)
            value, steps = self._referenced(reference, scope), reference.rest
        elif isinstance(node, nodes.Traversal) and not isinstance(node.base, nodes.Variable):
            value, steps = self.known(node.base, scope), node.steps
        else:
            return _OPAQUE
        value, keys = self._stepped(value, steps, scope), list(map(step_key, steps))
        if all(isinstance(key, str) for key in keys):
            return value
        is_choice = any(
            k is None and isinstance(s, nodes.Index) for k, s in zip(keys, steps, strict=True)
        )
        return (self._examples.added if is_choice else self._examples.refined)(value, node, scope)

    def _stepped(self, value: Known, steps: Sequence[nodes.Step], scope: Scope) -> Known:
        for position, step in enumerate(steps):
            if isinstance(step, nodes.Splat):
                is_single = value.kind in ("object", "string", "number", "bool")
                each = value.without(None) if is_single else value.each()
                element = self._stepped(each, steps[position + 1 :], scope)
                return replace(computed_from([value]), members=holding(element))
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
            for each in locals_first(*found, self._queued):
                self.known(*each)
            return self.known(*found)
        if reference.kind == "var" and (variable := reference.declaration(scope)):
            return self.variable(variable)
        if reference.kind == "module" and (call := reference.declaration(scope)):
            return self._outputs(call)
        if reference.names[:1] == ("terraform_data",) and (holder := reference.declaration(scope)):
            return self._held(holder)
        for_each = scope.owner and scope.owner.argument("for_each")
        if reference.kind == "each" and for_each:
            collection = self.known(for_each[1], Scope(scope.module, for_each[0]))
            return replace(_loop_variable(collection, reference.names[0]), late=True)
        return Known(late=True, kind="number") if reference.kind == "count" else _OPAQUE

    def _held(self, holder: Declaration) -> Known:
        """A `terraform_data` hands on its input, though its state may keep an earlier one."""
        if holder.is_repeated or not (found := holder.argument("input")):
            return _OPAQUE
        given = self.known(found[1], Scope(holder.module, found[0], holder))
        held = either([given, replace(_OPAQUE, all_shown=True)])
        return replace(_OPAQUE, members=Contents(("input", "output"), lambda name: held))

    def _outputs(self, call: Declaration) -> Known:
        """Evidence only: the called module may have other callers, and may change."""
        if not (callee := call.module.called.get(call.name)):
            return _OPAQUE

        def output(name: str) -> Known:
            declared = callee.find("output", name)
            found = declared and declared.argument("value")
            value = self.known(found[1], Scope(callee, found[0], declared)) if found else _OPAQUE
            return either([value, Known(late=True, all_shown=True)])

        names = (each.name for each in callee.all("output"))
        outputs = Known(late=True, members=Contents(names, output))
        return Known(late=True, members=holding(outputs)) if call.is_repeated else outputs


def _is_free(reference: Reference, scope: Scope) -> bool:
    """Whether no loop inside the expression binds it."""
    return not reference.binding or reference.binding in scope.bindings.values()


def _loop_variable(collection: Known, role: str) -> Known:
    if role == "value" or (role == "key" and collection.kind == "set"):
        return collection.each()
    if role == "key" and collection.kind == "object" and collection.members:
        names = frozenset(collection.members)
        is_open = collection.length != len(names)
        return Known(names, open=is_open, kind="string", all_shown=collection.is_complete)
    keys = collection.keys | collection.members.names if role == "key" else frozenset()
    return replace(computed_from([collection]), seen=keys)
