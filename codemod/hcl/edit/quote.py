"""Source as `Code`: a tree that keeps its spelling, its comments and the edits made inside it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from operator import attrgetter

from msgspec import Struct

from ..syntax import nodes
from ..syntax.document import Document
from ..syntax.nodes import Expression, GetAttr, Index, Node, Splat, Step
from .code import ELEMENT, OPERATORS, Code, Form, Piece, Precedence, join

_START, _END = attrgetter("start"), attrgetter("end")


class Quoted(Struct):
    start: int
    end: int
    code: Code


class Quoter:
    def __init__(self, document: Document, edits: Callable[[int, int], Iterable[Quoted]]) -> None:
        self._document, self._edits = document, edits

    def expression(self, node: Expression, steps: int | None = None) -> Quoted:
        if isinstance(node, nodes.Traversal):
            return self._steps(self.expression(node.base), node.steps[:steps])
        below = _expressions(node, node.start, node.end) if node.children() else ()
        operands = list(map(self.expression, below))
        return self._node(node.start, node.end, operands, precedence_of(node), *_form(node))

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
                kind, steps = (Precedence.SPLAT, Form.SPLAT, ""), steps[len(each) :]
            elif isinstance(step, Index):
                operands.append(self.expression(step.key))
                kind = value.code.precedence, Form.INDEX, ""
            else:
                kind = Precedence.TERM, Form.ATTRIBUTE, step.name
            value = self._node(value.start, max(step.end, operands[-1].end), operands, *kind)
        return value

    def _node(
        self, start: int, end: int, operands: list[Quoted], level: int, form: str, name: object
    ) -> Quoted:
        for edit in self._edits(start, end):
            if not any(each.start <= edit.start and edit.end <= each.end for each in operands):
                is_whole = edit.start == start and edit.end == end
                edited = edit.code if is_whole else self.span(start, end)
                return Quoted(start, end, edited.with_precedence(min(edited.precedence, level)))
        return Quoted(start, end, Code(self._around(start, end, operands), level, form, name))

    def _around(self, start: int, end: int, operands: Iterable[Quoted]) -> tuple[Piece, ...]:
        """The operands, and the text and comments between them."""
        pieces: list[Piece] = []
        for operand in operands:
            if start < operand.start:
                pieces += self._original(start, operand.start)
            pieces.append(operand.code)
            start = operand.end
        if start < end:
            pieces += self._original(start, end)
        return tuple(pieces)

    def _original(self, start: int, end: int) -> list[Piece]:
        text = self._document.text
        pieces: list[Piece] = []
        for comment in self._document.comments_between(start, end):
            pieces += text[start : comment.start], comment
            start = comment.end
        return [*pieces, text[start:end]] if start < end else pieces


def covered(splat: Splat, later: Sequence[Step]) -> Sequence[Step]:
    """The steps that a splat applies to each element."""
    return list(takewhile(lambda s: not splat.legacy or isinstance(s, GetAttr) or s.legacy, later))


def precedence_of(node: Expression) -> int:
    last: Node = node
    while type(last) in (nodes.Conditional, nodes.Operation, nodes.Unary):
        last = last.children()[-1]
    if type(last) is nodes.Template and last.heredoc:
        return Precedence.HEREDOC
    if last is node:
        return Precedence.TERM
    if type(node) is nodes.Operation:
        return OPERATORS[node.operators[0]]
    return Precedence.UNARY if type(node) is nodes.Unary else Precedence.CONDITIONAL


def overlapping(parent: Node, start: int, end: int) -> Sequence[Node]:
    """The children that reach into a span."""
    children = parent.children()
    first = bisect_right(children, start, key=_END)
    return children[first : bisect_left(children, end, first, key=_START)]


def _expressions(parent: Node, start: int, end: int) -> Iterator[Expression]:
    """The outermost expressions below a node that lie within a span."""
    for child in overlapping(parent, start, end):
        if isinstance(child, Expression) and start <= child.start and child.end <= end:
            yield child
        else:
            yield from _expressions(child, start, end)


def _form(node: Expression) -> tuple[str, object]:
    match node:
        case nodes.Variable():
            return Form.VARIABLE, node.name
        case nodes.Keyword(value=value) | nodes.BareKey(name=value):
            return Form.LITERAL, value
        case nodes.Number() if len(node.text) < 10:
            return Form.LITERAL, Decimal(node.text)
        case nodes.Template(parts=[], heredoc=False):
            return Form.LITERAL, ""
        case nodes.Template(parts=[nodes.Text(value=value)], heredoc=False):
            return Form.LITERAL, value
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
