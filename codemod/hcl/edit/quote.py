"""Source as `Code`: a tree that keeps its spelling, its comments and the edits made inside it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from ..syntax import nodes
from ..syntax.document import Document
from ..syntax.nodes import Expression, GetAttr, Index, Node, Splat, Step
from .code import ELEMENT, OPERATORS, Code, Form, Piece, Precedence, join


class Quoted(NamedTuple):
    start: int
    end: int
    code: Code


class Quoter:
    def __init__(self, document: Document, edits: Callable[[int, int], Iterable[Quoted]]) -> None:
        self._document, self._edits = document, edits

    def expression(self, node: Expression, steps: int | None = None) -> Quoted:
        if isinstance(node, nodes.Traversal):
            return self._steps(self.expression(node.base), node.steps[:steps])
        operands = list(map(self.expression, _expressions(node, node.start, node.end)))
        return self._node(
            node.start, node.end, Code((), precedence_of(node), *_form(node)), operands
        )

    def span(self, start: int, end: int) -> Code:
        pieces: list[Piece] = []
        for edit in [*self._edits(start, end), Quoted(end, end, join())]:
            inside = map(self.expression, _expressions(self._document.body, start, edit.start))
            pieces += [*self._around(start, edit.start, inside), edit.code]
            start = edit.end
        return join(*pieces)

    def _steps(self, value: Quoted, steps: Sequence[Step]) -> Quoted:
        while steps:
            step, steps, operands = steps[0], steps[1:], [value]
            if isinstance(step, Splat):
                each = covered(step, steps)
                operands.append(self._steps(Quoted(step.end, step.end, ELEMENT), each))
                node, steps = Code((), Precedence.SPLAT, Form.SPLAT), steps[len(each) :]
            elif isinstance(step, Index):
                operands.append(self.expression(step.key))
                node = Code((), value.code.precedence, Form.INDEX)
            else:
                node = Code((), form=Form.ATTRIBUTE, name=step.name)
            value = self._node(value.start, max(step.end, operands[-1].end), node, operands)
        return value

    def _node(self, start: int, end: int, node: Code, operands: Sequence[Quoted]) -> Quoted:
        for edit in self._edits(start, end):
            if not any(each.start <= edit.start and edit.end <= each.end for each in operands):
                edited = edit.code if edit[:2] == (start, end) else self.span(start, end)
                precedence = min(edited.precedence, node.precedence)
                return Quoted(start, end, edited.with_precedence(precedence))
        return Quoted(start, end, node.with_pieces(tuple(self._around(start, end, operands))))

    def _around(self, start: int, end: int, operands: Iterable[Quoted]) -> Iterator[Piece]:
        for operand in operands:
            yield from (*self._original(start, operand.start), operand.code)
            start = operand.end
        yield from self._original(start, end)

    def _original(self, start: int, end: int) -> Iterator[Piece]:
        for comment in self._document.comments_between(start, end):
            yield from (self._document.text[start : comment.start], comment)
            start = comment.end
        if start < end:
            yield self._document.text[start:end]


def covered(splat: Splat, later: Sequence[Step]) -> Sequence[Step]:
    """The steps that a splat applies to each element."""
    return list(takewhile(lambda s: not splat.legacy or isinstance(s, GetAttr) or s.legacy, later))


def precedence_of(node: Expression) -> Precedence:
    last = node
    while isinstance(last, nodes.Conditional | nodes.Operation | nodes.Unary):
        last = last.children()[-1]  # type: ignore[assignment]
    if isinstance(last, nodes.Template) and last.heredoc:
        return Precedence.HEREDOC
    match node:
        case nodes.Conditional():
            return Precedence.CONDITIONAL
        case nodes.Operation():
            return OPERATORS[node.operators[0]]
        case nodes.Unary():
            return Precedence.UNARY
    return Precedence.TERM


def overlapping(parent: Node, start: int, end: int) -> Sequence[Node]:
    """The children that reach into a span."""
    children = parent.children()
    first = bisect_right(children, start, key=lambda child: child.end)
    return children[first : bisect_left(children, end, first, key=lambda child: child.start)]


def _expressions(parent: Node, start: int, end: int) -> Iterator[Expression]:
    """The outermost expressions below a node that lie within a span."""
    for child in overlapping(parent, start, end):
        if isinstance(child, Expression) and start <= child.start and child.end <= end:
            yield child
        else:
            yield from _expressions(child, start, end)


def _form(node: Expression) -> tuple[Form, object]:
    match node:
        case nodes.Keyword(value=value) | nodes.BareKey(name=value):
            return Form.LITERAL, value
        case nodes.Number() if len(node.text) < 10:
            return Form.LITERAL, Decimal(node.text)
        case nodes.Template(parts=[], heredoc=False):
            return Form.LITERAL, ""
        case nodes.Template(parts=[nodes.Text(value=value)], heredoc=False):
            return Form.LITERAL, value
        case nodes.Variable():
            return Form.VARIABLE, node.name
        case nodes.Call():
            return Form.CALL, node.name + ("..." if node.expands else "")
        case nodes.Unary():
            return Form.UNARY, node.operator
        case nodes.Operation(operators=[first, *_] as signs):
            return Form.OPERATION, first if len(set(signs)) == 1 else " ".join(signs)
        case nodes.For():
            return Form.FOR, tuple(filter(None, (node.key_name, node.value_name)))
        case nodes.Template():
            loops = [each for each in node.walk() if isinstance(each, nodes.ForDirective)]
            return Form.TEMPLATE, tuple(
                n for each in loops for n in (each.key_name, each.value_name)
            )
    return _FORMS.get(type(node), Form.TEXT), ""


_FORMS = {
    nodes.Parentheses: Form.GROUP,
    nodes.Conditional: Form.CONDITIONAL,
    nodes.Tuple: Form.TUPLE,
    nodes.Object: Form.OBJECT,
}
