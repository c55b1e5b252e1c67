"""The values that a variable's `validation` blocks suggest for it, or for a part of it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression, Node
from ..config.declarations import Declaration
from ..config.literals import step_key, unwrapped
from ..config.scope import Scope, references, resolve
from .cases import CaseFinder
from .exact.constraints import constrained
from .exact.errors import NoValue
from .exact.functions import call
from .exact.value import Value, object_of, string_of

# Names of members, and None for any element of a collection.
ValuePath = tuple[str | None, ...]
Suggestions = dict[ValuePath, list[Value]]

# Tried on a pattern beside its own words: spellings that a provider may treat specially.
_PROBES = ("", "0", "7", "us-east-1", "US-EAST-1")
_SAME_VALUE = ("tostring", "tonumber", "coalesce", "try", "trimspace", "values")


def suggestions(variable: Declaration, finder: CaseFinder) -> Suggestions:
    found: Suggestions = {}
    for file, _, block in variable.definitions:
        scope = Scope(variable.module, file)
        for validation in block.body.blocks("validation"):
            if condition := validation.body.attribute("condition"):
                reader = _Reader(variable, finder)
                for path, value in reader.named(condition.value, scope, is_negated=False):
                    if path or _may_pass(variable, value, condition.value, scope, finder):
                        found.setdefault(path, []).append(value)
    return found


def _may_pass(
    variable: Declaration, value: Value, condition: Expression, scope: Scope, finder: CaseFinder
) -> bool:
    with suppress(NoValue):
        if constraint := variable.argument("type"):
            value = constrained(
                value, constraint[1], finder.frame(Scope(scope.module, constraint[0]))
            )
        frame = finder.frame(scope, {"var": object_of({variable.name: value})})
        return frame.evaluate(condition).data is not False
    return True


class _Reader:
    def __init__(self, variable: Declaration, finder: CaseFinder) -> None:
        self._variable, self._finder = variable, finder

    def named(
        self, node: Node, scope: Scope, is_negated: bool | None
    ) -> Iterator[tuple[ValuePath, Value]]:
        """`is_negated` is None in the test of a conditional, where either outcome may pass."""
        for subject, value in self._tested(node, scope, is_negated):
            is_scalar = value.string is not None or value.is_null
            if is_scalar and (path := self._path(subject, scope)) is not None:
                yield path, value
        if is_negated is not None:
            is_negated ^= isinstance(node, nodes.Unary)
        for child in node.children():
            inner = scope
            if isinstance(node, nodes.For) and child is not node.collection:
                inner = scope.inside_for(node)
            is_test = isinstance(node, nodes.Conditional) and child is node.condition
            yield from self.named(child, inner, None if is_test else is_negated)

    def _tested(
        self, node: Node, scope: Scope, is_negated: bool | None
    ) -> Iterator[tuple[Expression, Value]]:
        match node:
            case nodes.Operation(operators=["==" | "!=" | ">=" | "<=" as sign], operands=[a, b]):
                for subject, other in (
                    ((a, b), (b, a)) if is_negated in (None, sign == "!=") else ()
                ):
                    for value in self._values(other, scope):
                        # A limit of 50 does not suggest that anyone has 50, but one of 0 is used.
                        if sign in ("==", "!=") or value.string == "0":
                            yield subject, value
            case nodes.Call(name="contains", arguments=[allowed, subject]) if not is_negated:
                for each in self._values(allowed, scope):
                    yield from ((subject, item) for item in each.items)
            case nodes.Call(name="regex" | "regexall", arguments=[pattern, subject]):
                for each in self._values(pattern, scope) if not is_negated else ():
                    yield from ((subject, text) for text in self._matching(each, scope))

    def _values(self, node: Expression, scope: Scope) -> list[Value]:
        if any(reference.kind != "local" for _, reference in references(node, scope)):
            return []
        return self._finder.cases(node, scope).values

    def _matching(self, pattern: Value, scope: Scope) -> Iterator[Value]:
        words = re.findall(r"[\w.-]+", (pattern.string or "").replace("\\.", "."))
        for text in map(string_of, dict.fromkeys([*words, *_PROBES])):
            with suppress(NoValue):
                if call("regex", [pattern, text], self._finder.frame(scope).context).is_known:
                    yield text

    def _path(self, node: Expression, scope: Scope) -> ValuePath | None:
        """Which part of the variable an expression is, if it is one."""
        node = unwrapped(node)
        if isinstance(node, nodes.Call) and node.name in _SAME_VALUE and node.arguments:
            return self._path(node.arguments[0], scope)
        if not (reference := resolve(node, scope)):
            return None
        rest = tuple(key if isinstance(key := step_key(s), str) else None for s in reference.rest)
        if (binding := reference.binding) and binding.role == "value":
            outer = self._path(binding.collection, binding.scope)
            return None if outer is None else (*outer, None, *rest)
        return (
            rest if reference.kind == "var" and reference.names[0] == self._variable.name else None
        )
