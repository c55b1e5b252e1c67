"""Joins the exact values that an expression takes to the outline that rules give of it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import product
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression
from ..config.scope import Scope, through_locals
from .cases import CaseFinder
from .exact.errors import NoValue, check_count
from .exact.value import Value, from_plain
from .inputs import Inputs
from .known import Contents, Known, either

_MAX_PAIRINGS = 200
_MAX_DIGITS = 20  # A longer number counts as opaque, so that no rule counts up to it.


class _Reach(Struct, frozen=True):
    """How far some values speak for an expression."""

    is_complete: bool
    is_fixed: bool = False


class Examples:
    def __init__(self, inputs: Inputs, known: Callable[[Expression, Scope], Known]) -> None:
        self.finder, self._known = CaseFinder(inputs), known

    def added(self, outline: Known, node: Expression, scope: Scope) -> Known:
        """For a choice: what it does not choose today stays in the evidence."""
        cases = self.finder.cases(node, scope)
        values = [value for value in cases.values if value.is_known]
        if not values:
            return outline
        is_complete = cases.is_complete and len(values) == len(cases.values)
        shown = _described(values, outline, _Reach(is_complete))
        has_contents = outline.members.names or outline.members.has_elements
        return replace(
            outline,
            seen=outline.seen | shown.seen,
            lengths=outline.lengths | shown.lengths,
            members=outline.members if has_contents else shown.members,
            keys=outline.keys | shown.members.names,
            all_shown=outline.all_shown or shown.all_shown,
        )

    def refined(self, outline: Known, node: Expression, scope: Scope) -> Known:
        """The values alone, if they cover every environment."""
        cases = self.finder.cases(node, scope)
        if not (cases.is_complete and cases.all and all(v.is_known for v in cases.values)):
            return self.added(outline, node, scope)
        return _described(cases.values, outline, _Reach(True, cases.is_fixed))

    def computed(self, parts: Known, node: Expression, scope: Scope) -> Known:
        """For what has no outline. `parts` says whether anything in it is late or sensitive."""
        cases, outline = self.finder.cases(node, scope), replace(parts, opaque=True)
        found = _described(cases.values, outline, _Reach(cases.is_complete, cases.is_fixed))
        if found.is_complete or cases.limit:
            return found
        values, is_complete = self._paired(node, scope)
        if not is_complete and (texts := self._fitting_files(node, scope)):
            values, is_complete = texts, set(texts).issuperset(values)
        if is_complete:
            return _described(values, outline, _Reach(True))
        return _described([*cases.values, *values], outline, _Reach(False))

    def _fitting_files(self, node: Expression, scope: Scope) -> list[Value]:
        """Whatever the workspace is, `file("envs/${terraform.workspace}.yaml")` is one of these."""
        match node:
            case nodes.Call(name="file", arguments=[path]):
                pattern = self._glob(*through_locals(path, scope))
            case _:
                return []
        # Without a fixed folder and extension, it could be any file.
        if pattern.startswith("*/") or not re.search(r"\.\w+$", pattern):
            return []
        from .exact.functions import call

        folder = "/" if pattern.startswith("/") else "./"
        frame = self.finder.frame(scope)
        with suppress(NoValue):
            arguments = [from_plain(folder), from_plain(pattern.lstrip("/"))]
            names = call("fileset", arguments, frame.context).items
            return [call("file", [from_plain(folder + n.data)], frame.context) for n in names]
        return []

    def _glob(self, path: Expression, scope: Scope) -> str:
        pieces: list[str | None] = []
        for part in path.parts if isinstance(path, nodes.Template) else ():
            if isinstance(part, nodes.Interpolation):
                known = self._known(part.value, scope)
                is_sure = known.is_complete and len(known.seen) == len(known.strings) == 1
                pieces.append(known.strings[0] if is_sure else None)
            elif isinstance(part, nodes.Text):
                pieces.append(part.value)
            else:
                return ""
        glob = "".join("*" if p is None else re.sub(r"[*?[{\\]", r"\\\g<0>", p) for p in pieces)
        return re.sub(r"\*+", "*", glob)

    def _paired(self, node: Expression, scope: Scope) -> tuple[list[Value], bool]:
        """The results for every pairing of the operands' values, and whether those are all.

        That covers an operand such as `local.sizes[terraform.workspace]`, which has no exact value.
        """
        operands, template = _with_placeholders(node)
        knowns = [self._known(operand, scope) for operand in operands]
        if not knowns or any(each.lengths for each in knowns):
            return [], False
        if prod(len(each.seen) for each in knowns) > _MAX_PAIRINGS:
            return [], False
        values = []
        for row in product(*(sorted(each.seen, key=repr) for each in knowns)):
            names = {str(position): from_plain(seen) for position, seen in enumerate(row)}
            with suppress(NoValue, RecursionError):
                value = self.finder.frame(scope, names).evaluate(template)
                check_count(value.size)
                values.append(value)
        return values, bool(values) and all(k.is_complete and not k.opaque for k in knowns)


def _with_placeholders(node: Expression) -> tuple[list[Expression], Expression]:
    """Its operands, and the expression with the names 0, 1 and so on in their place."""
    operands: list[Expression] = []

    def placeholder(operand: Expression) -> Expression:
        operands.append(operand)
        return nodes.Variable(operand.start, operand.end, str(len(operands) - 1))

    match node:
        case nodes.Call(expands=False) if node.name != "can":
            node = replace(node, arguments=list(map(placeholder, node.arguments)))
        case nodes.Operation():
            node = replace(node, operands=list(map(placeholder, node.operands)))
        case nodes.Unary():
            node = replace(node, operand=placeholder(node.operand))
        case nodes.Template():
            parts = [
                replace(p, value=placeholder(p.value)) if isinstance(p, nodes.Interpolation) else p
                for p in node.parts
            ]
            node = replace(node, parts=parts)
    return operands, node


def _described(values: Sequence[Value], outline: Known, reach: _Reach) -> Known:
    distinct = {(value, value.sensitive): value for value in values}.values()
    return either(_one(value, outline, reach) for value in distinct) if values else outline


def _one(value: Value, outline: Known, reach: _Reach) -> Known:
    kind = "range" if outline.kind == "range" else None if value.is_null else value.kind
    sensitive = outline.sensitive or value.sensitive
    is_huge = isinstance(value.data, Decimal) and abs(value.data.adjusted()) > _MAX_DIGITS
    if not value.is_known or is_huge:
        nullable = value.may_be_null and (outline.nullable or outline.opaque)
        kind = outline.kind or (None if kind == "any" else kind)
        return replace(outline, kind=kind, nullable=nullable, sensitive=sensitive)
    known = Known(
        open=not reach.is_fixed,
        kind=kind,
        late=outline.late,
        sensitive=sensitive,
        all_shown=reach.is_complete,
    )
    if not (value.is_sequence or value.is_mapping):
        return replace(known, seen=frozenset([value.data]))

    def part(values: Sequence[Value], shape: Known) -> Known:
        found = _described(values, shape, reach)
        # Null may come in at an unseen input, and be handed on.
        return found if reach.is_complete else replace(found, nullable=True)

    inside = value.items or tuple(value.members.values())
    contents = Contents(
        value.members,
        lambda name: part([value.members[name]], outline.member(name)),
        (lambda: part(inside, outline.each())) if inside else None,
    )
    return replace(known, lengths=frozenset([len(inside)]), members=contents)
