"""Breaks the lines of new code that are too long, outermost brackets first.

value = one(values(a.long.read))        value = one(
                                          values(a.long.read)
                                        )

What the author wrote keeps its shape at any length, and so do references and strings.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ..syntax import nodes
from ..syntax.document import Document
from ..syntax.errors import HclSyntaxError
from ..syntax.nodes import Expression, Node
from ..syntax.reparse import reparse
from .quote import overlapping
from .splice import Splice, apply_splices
from .spliced_text import SplicedText, Words
from .width import MAX_WIDTH

_MAX_PASSES = 12
_COLLECTIONS = nodes.Tuple | nodes.Object | nodes.For
_BREAKABLE = _COLLECTIONS | nodes.Call | nodes.Conditional | nodes.Operation | nodes.Parentheses


def wrapped(document: Document, splices: Sequence[Splice], text: str) -> str:
    """`text` is what the splices make of the document."""
    draft = SplicedText(document.text, splices)
    starts = accumulate((len(line) + 1 for line in draft.text.split("\n")), initial=0)
    lines = list(zip(starts, text.split("\n"), strict=False))  # Layout changes only spaces.
    kept = {
        tuple(line.split()) for at, line in lines if line[MAX_WIDTH:] and not _is_new(draft, at)
    }
    if not any(_long_lines(text, kept)):
        return text
    written = {_spelling(document, n) for n in document.body.walk() if isinstance(n, _BREAKABLE)}
    old_lines = {tuple(line.split()) for at, line in lines if not draft.is_on_new_line(at)}
    for _ in range(_MAX_PASSES):
        if not (long := list(_long_lines(text, kept))):
            break
        try:
            document = reparse(document, text)
        except HclSyntaxError:
            break  # The checks before a write say so.
        breaks: list[Splice] = []
        for start, end in long:
            if not breaks or breaks[-1].end < start:
                breaks += _Line(document, start, end, written).breaks()
        if not breaks:
            break
        text = apply_splices(document, breaks, old_lines)
    return text


def _long_lines(text: str, kept: set[Words]) -> Iterator[tuple[int, int]]:
    start = 0
    for line in text.split("\n"):
        if len(line.rstrip()) > MAX_WIDTH and tuple(line.split()) not in kept:
            yield start, start + len(line.rstrip())
        start += len(line) + 1


def _is_new(draft: SplicedText, start: int) -> bool:
    """Whether one edit wrote all of the line at an offset, or all of its value."""
    end = draft.text.find("\n", start)
    line = draft.text[start : end if end >= 0 else None]
    heads = (re.match(pattern, line) for pattern in (r"\s*", r"[^=]*=\s*"))
    ends = (draft.end_of_new(start + head.end()) - start for head in heads if head)
    return any(re.match(r"[\s,]*($|#|//|/\*)", line[end:]) for end in ends)


def _spelling(document: Document, node: Node) -> str:
    """What stays the same when an expression is moved, also out of a `dynamic` block."""
    return document.source(node).replace(".value", "").replace(" ", "")


class _Line:
    """`written` holds the spelling of the author's expressions."""

    def __init__(self, document: Document, start: int, end: int, written: set[str]) -> None:
        self._document, self._start, self._end, self._written = document, start, end, written
        self._first = end - len(document.text[start:end].lstrip())
        self._limit = start + MAX_WIDTH

    def breaks(self) -> list[Splice]:
        """Where to break it once. What is still too long gets its turn in the next pass."""
        found = list(self._outermost(self._document.body, False))
        if not any(node.end > self._limit - 8 for node, _ in found):
            return []  # It is a comment that makes the line long.
        for node, is_free in sorted(found, key=lambda each: each[0].start - each[0].end):
            if breaks := self._broken(node, is_free):
                return breaks
        return []

    def _outermost(self, node: Node, is_free: bool) -> Iterator[tuple[Node, bool]]:
        """What may be broken, and whether a line break is mere space where it stands."""
        match node:
            case nodes.Template():
                return
            case nodes.For() if self._is_authors(node):
                return
            case Expression() if self._holds(node):
                yield node, is_free
                return
            case nodes.For() if self._opens_here(node) or self._for_clauses(node):
                yield node, is_free
        children = overlapping(node, self._start, self._end)
        if isinstance(node, nodes.Attribute | nodes.ObjectItem):
            yield from self._outermost(node.value, False) if node.value in children else ()
            return
        is_open = isinstance(node, nodes.Conditional | nodes.Operation | nodes.Unary)
        for child in children:
            is_base = isinstance(node, nodes.Traversal) and child is node.base
            yield from self._outermost(child, is_free if is_open or is_base else True)

    def _broken(self, node: Node, is_free: bool) -> list[Splice]:
        if self._is_authors(node):
            return []
        if hugged := self._hugged(node):
            return self._broken(hugged, is_free)
        match node:
            case nodes.Parentheses():
                return self._one_a_line(node, node.start + 1, node.children())
            case nodes.Call(arguments=[first, *_]) if not node.expands:
                opener = self._document.text.index("(", node.start, first.start)
                return self._one_a_line(node, opener + 1, node.arguments, ",")
            case nodes.Tuple(items=[_, *_]):
                return self._one_a_line(node, node.start + 1, node.items, ",", ",")
            case nodes.Object(items=[_, *_]):
                return self._one_a_line(node, node.start + 1, node.items)
            case nodes.For() if self._opens_here(node):
                return [_break_at(node.start + 1), *self._break_before_closer(node)]
            case nodes.For():
                return self._for_clauses(node)
            case nodes.Unary(operand=inner) | nodes.Traversal(base=inner):
                return self._broken(inner, is_free) or self._broken_key(node)
            case nodes.Conditional() | nodes.Operation() if (
                is_free and node.start - self._first < 5
            ):
                return [_break_at(each.end) for each in node.children()[:-1]]
            case nodes.Conditional() | nodes.Operation():
                return [Splice(node.start, node.start, "(\n"), Splice(node.end, node.end, "\n)")]
        return []

    def _broken_key(self, node: Node) -> list[Splice]:
        """A long key, as in `specs[index(names, name)]`, gets a line of its own."""
        for step in node.steps if isinstance(node, nodes.Traversal) else ():
            if isinstance(step, nodes.Index) and _length(step) > 30 and step.start < self._limit:
                return self._one_a_line(step, step.start + 1, [step.key])
        return []

    def _hugged(self, node: Node) -> Node | None:
        """A collection that can open on this line, as in `toset([` or `test ? null : {`."""
        match node:
            case nodes.Tuple(items=[nodes.Call() as only]):
                return only if self._hugged(only) else None
            case nodes.Call(arguments=[*_, nodes.Object(items=[_, *_])]):
                inner, is_fit = node.children()[-1], True
            case nodes.Call(arguments=[_, *_]) | nodes.Conditional():
                inner = max(node.children(), key=_length)
                is_only_one = len(node.children()) == 1 or node.end - inner.end < 12
                is_result = not isinstance(node, nodes.Conditional) or inner is not node.condition
                is_fit = 2 * _length(inner) > _length(node) and is_only_one and is_result
            case _:
                return None
        opens = isinstance(inner, _COLLECTIONS) or self._hugged(inner)
        is_fit &= inner.start < self._limit - 1 and not self._is_authors(inner)
        return inner if is_fit and opens else None

    def _for_clauses(self, node: nodes.For) -> list[Splice]:
        """A break before `if`, or else one after the colon."""
        condition, result = node.condition, node.key or node.value
        text = self._document.text
        is_filter_here = condition and self._holds(condition) and node.value.end > self._first + 3
        if condition and is_filter_here and self._is_plain(node.value.end, condition.start):
            return [_break_at(text.rindex("if", node.value.end, condition.start))]
        is_head_here = self._holds(node.collection) and node.collection.end < self._limit - 2
        return [_break_at(result.start)] if is_head_here and result.start < self._end else []

    def _one_a_line(
        self, node: Node, opened: int, items: Sequence[Node], comma: str = "", last: str = ""
    ) -> list[Splice]:
        gaps = [
            Splice(opened, items[0].start, "\n"),
            *(Splice(item.end, after.start, f"{comma}\n") for item, after in pairwise(items)),
            Splice(items[-1].end, node.end - 1, f"{last}\n"),
        ]
        return gaps if all(self._is_plain(gap.start, gap.end) for gap in gaps) else []

    def _break_before_closer(self, node: Node) -> list[Splice]:
        line_start = self._document.text.rfind("\n", 0, node.end) + 1
        is_alone = not self._document.text[line_start : node.end - 1].strip()
        return [] if is_alone else [_break_at(node.end - 1)]

    def _opens_here(self, node: nodes.For) -> bool:
        return self._first <= node.start and node.collection.start < self._end

    def _holds(self, node: Node) -> bool:
        return self._start <= node.start and node.end <= self._end

    def _is_plain(self, start: int, end: int) -> bool:
        return not self._document.comments_between(start, end)

    def _is_authors(self, node: Node) -> bool:
        return _spelling(self._document, node) in self._written


def _length(node: Node) -> int:
    return node.end - node.start


def _break_at(offset: int) -> Splice:
    return Splice(offset, offset, "\n")
