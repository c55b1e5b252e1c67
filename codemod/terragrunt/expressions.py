"""Works out the exact value of an expression, or that it is unknown.

Unlike `terraform.values`, which gathers evidence on what a value may be, this gives the one path,
key or text that is needed to find other files.
"""

import operator
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from ..hcl.syntax import nodes
from ..hcl.syntax.nodes import Expression, Node
from .functions import FUNCTIONS, Function
from .resolved import (
    UNKNOWN,
    HostFile,
    Insertion,
    LazyMembers,
    Missing,
    NotResolved,
    Passage,
    Quoting,
    Resolved,
    Snippet,
)
from .templates import heredoc_indent, snippets

_MAX_TEXT = 1 << 20
_ON_NUMBERS: dict[str, Callable[[Decimal, Decimal], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"%": operator.mod, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
# What a wrong type or argument raises. Terragrunt may have a conversion that is not made here.
_FAULTS = (
    NotResolved,
    TypeError,
    ValueError,
    LookupError,
    ArithmeticError,
    AttributeError,
    re.error,
)


@dataclass(frozen=True)
class Resolver:
    file: HostFile
    names: Mapping[str, Resolved]
    functions: Mapping[str, Function]  # Beside those that need no context.

    def value(self, node: Expression) -> Resolved:
        try:
            return self._value(node)
        except (Missing, RecursionError):
            return UNKNOWN

    def arguments(self, *bodies: nodes.Body) -> Resolved:
        found = (attribute for body in bodies for attribute in body.attributes())
        return Resolved(LazyMembers({each.name: partial(self.value, each.value) for each in found}))

    def passage(self, node: Node) -> Passage:
        return Passage(self.file, node.start, node.end)

    def _value(self, node: Expression) -> Resolved:
        try:
            return self._compute(node)
        except _FAULTS:
            return UNKNOWN

    def _compute(self, node: Expression) -> Resolved:
        match node:
            case nodes.Number():
                return Resolved(+Decimal(node.text), self.passage(node))
            case nodes.Keyword():
                return Resolved(node.value, self.passage(node))
            case nodes.BareKey():
                return Resolved(node.name)
            case nodes.Variable():
                return self.names.get(node.name, UNKNOWN)
            case nodes.Parentheses(inner=inner):
                return self._value(inner)
            case nodes.Template(parts=[nodes.Interpolation(value=inner)], heredoc=False):
                return self._value(inner)
            case nodes.Template():
                return self.template(node, "heredoc" if node.heredoc else "quotes")
            case nodes.Traversal():
                return self._steps(self._value(node.base), node.steps)
            case nodes.Call():
                return self._call(node)
            case nodes.Conditional():
                return self._value(node.then if self._test(node.condition) else node.otherwise)
            case nodes.Unary(operator="!"):
                return Resolved(not self._test(node.operand))
            case nodes.Unary():
                return Resolved(-Decimal(self._value(node.operand).plain()))
            case nodes.Operation():
                return self._operation(node)
            case nodes.Tuple():
                items = [self._value(item) for item in node.items]
                return Resolved(items, self._if_literal(node, items))
            case nodes.Object():
                return self._object(node)
            case nodes.For():
                return self._for(node)
        return UNKNOWN

    def _test(self, node: Expression) -> bool:
        return {"true": True, "false": False}[self._value(node).string or ""]

    def _if_literal(self, node: Node, parts: Sequence[Resolved]) -> Passage | None:
        for place in (part.literal for part in parts):
            if not (place and place.file is self.file and node.start <= place.start < node.end):
                return None
        return self.passage(node)

    def _object(self, node: nodes.Object) -> Resolved:
        keys = [self._value(item.key) for item in node.items]
        values = [self._value(item.value) for item in node.items]
        members = {k.string: v for k, v in zip(keys, values, strict=True) if k.string is not None}
        is_partial = any(key.string is None for key in keys)
        named = zip(keys, node.items, strict=True)
        quoted = [key for key, item in named if not isinstance(item.key, nodes.BareKey)]
        return Resolved(members, self._if_literal(node, quoted + values), is_partial=is_partial)

    def _operation(self, node: nodes.Operation) -> Resolved:
        if node.operators[0] in ("&&", "||"):
            combine = all if node.operators[0] == "&&" else any
            return Resolved(combine(map(self._test, node.operands)))
        total, *others = (self._value(operand).plain() for operand in node.operands)
        for sign, other in zip(node.operators, others, strict=True):
            if sign in _ON_NUMBERS:
                total = _ON_NUMBERS[sign](Decimal(total), Decimal(other))
            else:
                total = (type(total) is type(other) and total == other) == (sign == "==")
        return Resolved(total)

    def _steps(self, value: Resolved, steps: Sequence[nodes.Step]) -> Resolved:
        for position, step in enumerate(steps):
            if not value.is_known or (isinstance(step, nodes.Splat) and step.legacy):
                return UNKNOWN
            if isinstance(step, nodes.Splat):
                items = value.items if isinstance(value.data, list | None) else [value]
                return Resolved([self._steps(item, steps[position + 1 :]) for item in items])
            key = step.name if isinstance(step, nodes.GetAttr) else self._value(step.key).string
            if key is None or (value.is_partial and key not in value.members):
                return UNKNOWN
            if key in value.members:
                value = value.members[key]
            elif key.isdecimal() and int(key) < len(value.items):
                value = value.items[int(key)]
            else:
                raise Missing
        return value

    def _call(self, node: nodes.Call) -> Resolved:
        if node.name in ("try", "can"):
            for argument in node.arguments:
                try:
                    value = self._value(argument)
                except Missing:
                    continue
                return Resolved(True) if node.name == "can" and value.is_known else value
            if node.name == "can":
                return Resolved(False)
            raise Missing
        function = self.functions.get(node.name) or FUNCTIONS[node.name]
        arguments = [self._value(argument) for argument in node.arguments]
        if node.expands:
            last = arguments.pop()
            if not isinstance(last.data, list):
                return UNKNOWN
            arguments += last.data
        return function(*arguments)

    def _rounds(self, node: nodes.For | nodes.ForDirective) -> Iterator["Resolver"]:
        collection = self._value(node.collection)
        if isinstance(collection.data, list):
            pairs = [
                (item if collection.is_set else Resolved(Decimal(index)), item)
                for index, item in enumerate(collection.data)
            ]
        elif isinstance(collection.data, Mapping) and not collection.is_partial:
            pairs = [(Resolved(name), collection.get(name)) for name in sorted(collection.data)]
        else:
            raise NotResolved
        for key, value in pairs:
            bound = {node.key_name or "": key, node.value_name: value}
            yield replace(self, names=ChainMap(bound, self.names))  # type: ignore[arg-type]

    def _for(self, node: nodes.For) -> Resolved:
        rounds = [r for r in self._rounds(node) if not node.condition or r._test(node.condition)]
        if node.key is None:
            return Resolved([each._value(node.value) for each in rounds])
        groups: dict[str, list[Resolved]] = {}
        for each in rounds:
            if (key := each._value(node.key).string) is None:
                return UNKNOWN
            groups.setdefault(key, []).append(each._value(node.value))
        return Resolved({k: Resolved(v) if node.grouping else v[0] for k, v in groups.items()})

    def template(self, node: nodes.Template, quoting: Quoting) -> Resolved:
        indent = heredoc_indent(node, self.file.text)
        parts = tuple(self._parts(node.parts, quoting, indent))
        texts = [part.text if isinstance(part, Snippet) else part.value.string for part in parts]
        if sum(len(text or "") for text in texts) > _MAX_TEXT:
            return UNKNOWN
        is_literal = quoting == "quotes" and all(isinstance(p, nodes.Text) for p in node.parts)
        data = UNKNOWN.data if None in texts else "".join(filter(None, texts))
        return Resolved(data, self.passage(node) if is_literal else None, parts)

    def _parts(
        self, parts: Sequence[Node], quoting: Quoting, indent: str
    ) -> Iterator[Snippet | Insertion]:
        for part in parts:
            match part:
                case nodes.Text():
                    yield from snippets(self.passage(part), quoting, indent)
                case nodes.Interpolation():
                    yield Insertion(self.value(part.value), self.passage(part), quoting, indent)
                case nodes.IfDirective() if self.value(part.condition).is_known:
                    chosen = part.then if self._test(part.condition) else part.otherwise
                    yield from self._parts(chosen, quoting, indent)
                case nodes.ForDirective() if self.value(part.collection).is_known:
                    for each in self._rounds(part):
                        yield from each._parts(part.parts, quoting, indent)
                case nodes.IfDirective() | nodes.ForDirective():
                    # What it may write is kept in sight, since that may have to be rewritten.
                    nowhere = Passage(self.file, part.start, part.start)
                    yield Insertion(UNKNOWN, nowhere, quoting, indent)
                    inside = [n for n in part.children() if not isinstance(n, Expression)]
                    yield from self._parts(inside, quoting, indent)
