"""Breaks the lines that edits have made too long, outermost brackets first.

value = try(regex("//(.*)", a.long.read)[0], "")        value = try(
                                                          regex("//(.*)", a.long.read)[0],
                                                          ""
                                                        )
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..syntax import nodes
from ..syntax.document import Document
from ..syntax.errors import HclSyntaxError
from ..syntax.nodes import Expression, Node
from ..syntax.reparse import reparse
from .quote import overlapping
from .splice import Splice, apply_splices
from .spliced_text import SplicedText

MAX_WIDTH = 120
_MAX_PASSES = 12
# These hold addresses, which may not stand in parentheses.
_ADDRESSES = ("from", "to", "provider", "ignore_changes", "depends_on", "replace_triggered_by")
_SPECIAL = re.compile(r"\$\{~|~\}|%\{|\\[uU]")  # What `format` would read differently.
# A comment for a scanner, such as `# nosec` or `#tfsec:ignore:...`, may count only on its line.
_DIRECTIVE = re.compile(
    r"[:-]\s?(ignore|skip|allow|disable)|(ignore|skip|disable)-|\bno(qa|sec|lint|semgrep|sonar)",
    re.IGNORECASE,
)
_INDENTED_COMMENT = re.compile(r"[^\n]*\n([ \t]*)(#|//)")
_COLLECTIONS = nodes.Tuple | nodes.Object | nodes.For


def apply_and_wrap(document: Document, splices: Sequence[Splice]) -> str:
    text = apply_splices(document, splices)
    if not any(_long_lines(text, set())):
        return text
    settled = _long_before(SplicedText(document.text, splices), text)
    for _ in range(_MAX_PASSES):
        if not (long := list(_long_lines(text, settled))):
            break
        try:
            document = reparse(document, text)
        except HclSyntaxError:
            break  # The checks before a write say so.
        breaks: list[Splice] = []
        for start, end in long:
            if not breaks or breaks[-1].end < start:
                breaks += _Line(document, start, end).breaks()
        if not breaks:
            break
        text = apply_splices(document, breaks)
    return text


def _long_lines(text: str, settled: set[tuple[str, ...]]) -> Iterator[tuple[int, int]]:
    start = 0
    for line in text.split("\n"):
        if len(line.rstrip()) > MAX_WIDTH and tuple(line.split()) not in settled:
            yield start, start + len(line.rstrip())
        start += len(line) + 1


def _long_before(draft: SplicedText, text: str) -> set[tuple[str, ...]]:
    """The words of the lines that their author made long, and that have not grown."""
    old, start = draft.old_text, 0
    widths = {tuple(old[start:end].split()): end - start for start, end in _long_lines(old, set())}
    lines = (text[start:end] for start, end in _long_lines(text, set()))
    settled = {words for line in lines if len(line) <= widths.get(words := tuple(line.split()), 0)}
    for pasted, line in zip(draft.text.split("\n"), text.split("\n"), strict=False):
        if len(line) > MAX_WIDTH and not draft.is_on_new_line(start):
            offset = draft.old_offset(start)
            if "\n" not in old[offset : offset + len(line)] and offset + len(line) <= len(old):
                settled.add(tuple(line.split()))
        start += len(pasted) + 1
    return settled


class _Line:
    def __init__(self, document: Document, start: int, end: int) -> None:
        self._document, self._start, self._end = document, start, end
        self._first = end - len(document.text[start:end].lstrip())
        self._limit = start + MAX_WIDTH

    def breaks(self) -> list[Splice]:
        """Where to break it once. What is still too long gets its turn in the next pass."""
        found = list(self._outermost(self._document.body, False))
        if not any(node.end > self._limit - 8 for node, _ in found):
            return self._comment_lifted()
        for node, is_free in sorted(found, key=lambda each: each[0].start - each[0].end):
            if breaks := self._broken(node, is_free):
                return breaks
        return []

    def _comment_lifted(self) -> list[Splice]:
        """A comment that no longer fits beside its item goes above it."""
        text, item = self._document.text, self._item_in(self._document.body)
        comments = self._document.comments_between(self._first, self._end)
        if not item or len(comments) != 1 or not comments[0].ends_line:
            return []
        comment = comments[0]
        is_beside_item = text[item.end : comment.start].strip() in ("", ",")
        fits = self._first - self._start + _length(comment) <= MAX_WIDTH
        if not is_beside_item or not fits or self._must_stay(comment):
            return []
        code_end = self._start + len(text[self._start : comment.start].rstrip())
        above = Splice(self._first, self._first, f"{comment.text}\n")
        return [above, Splice(code_end, comment.end, "")]

    def _must_stay(self, comment: nodes.Comment) -> bool:
        """Lifting it would part a directive from its line, or the comment from its second line."""
        text = self._document.text
        above = text.rfind("\n", 0, max(self._start - 1, 0)) + 1
        nearby = self._document.comments_between(above, self._end)
        if any(_DIRECTIVE.search(each.text) for each in nearby):
            return True
        below = _INDENTED_COMMENT.match(text, self._end)
        return below is not None and len(below[1]) > self._first - self._start

    def _item_in(self, node: Node) -> Node | None:
        """The outermost node that starts the line."""
        for child in overlapping(node, self._first, self._first + 1):
            if child.start == self._first:
                return child
            return None if isinstance(child, nodes.Template) else self._item_in(child)
        return None

    def _outermost(self, node: Node, is_free: bool) -> Iterator[tuple[Node, bool]]:
        """What may be broken, and whether a line break is mere space where it stands."""
        match node:
            case nodes.Attribute(name=name) if name in _ADDRESSES:
                return
            case nodes.Template(heredoc=True):
                return
            case nodes.Body() if self._holds(node) and node is not self._document.body:
                yield node, False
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
        if hugged := self._hugged(node):
            return self._broken(hugged, is_free)
        match node:
            case nodes.Body(items=[_]) | nodes.Parentheses():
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
            case nodes.Unary():
                return self._broken(node.operand, is_free)
        if node.start - self._first > 4 or not is_free:
            is_divisible = isinstance(node, nodes.Conditional | nodes.Operation)
            if is_divisible or self._fits_below(node):
                return [Splice(node.start, node.start, "(\n"), Splice(node.end, node.end, "\n)")]
        return self._divided(node, is_free)

    def _hugged(self, node: Node) -> Node | None:
        """A collection that can open on this line, as in `toset([` or `test ? null : {`."""
        if not isinstance(node, nodes.Call | nodes.Conditional) or not node.children():
            return None
        inner = max(node.children(), key=_length)
        is_main = 2 * _length(inner) > _length(node) and inner.start < self._limit - 1
        is_only_one = len(node.children()) == 1 or node.end - inner.end < 12
        is_result = not isinstance(node, nodes.Conditional) or inner is not node.condition
        opens = isinstance(inner, _COLLECTIONS) or self._hugged(inner)
        return inner if is_main and is_only_one and is_result and opens else None

    def _divided(self, node: Node, is_free: bool) -> list[Splice]:
        match node:
            case nodes.Conditional() | nodes.Operation():
                return [_break_at(each.end) for each in node.children()[:-1]]
            case nodes.Traversal(base=base) if not isinstance(base, nodes.Variable):
                return self._broken(base, is_free)
            case nodes.Traversal():
                keys = [s for s in node.steps if isinstance(s, nodes.Index) and _length(s) > 30]
                if keys and keys[0].start < self._limit:
                    return self._one_a_line(keys[0], keys[0].start + 1, [keys[0].key])
                if not is_free or node.start - self._first > 4:
                    return [
                        Splice(node.start, node.start, "(\n"),
                        Splice(node.end, node.end, "\n)"),
                    ]
                steps = (s for s in node.steps if isinstance(s, nodes.GetAttr))
                return [_break_at(s.start) for s in steps if s.start <= self._limit < s.end + 3][:1]
            case nodes.Template():
                return self._formatted(node)
        return []

    def _formatted(self, node: nodes.Template) -> list[Splice]:
        """A string cannot be broken, so `"${a}/${b}"` becomes `format("%s/%s", a, b)`."""
        source = self._document.source
        values = [part.value for part in node.parts if isinstance(part, nodes.Interpolation)]
        texts = [source(part) for part in node.parts if isinstance(part, nodes.Text)]
        is_plain = len(values) + len(texts) == len(node.parts) and self._is_plain(
            node.start, node.end
        )
        if not values or not is_plain or _SPECIAL.search(source(node)):
            return []
        if len(node.parts) == 1:
            return self._one_a_line(node.parts[0], node.parts[0].start + 2, values)
        pattern = "".join(
            source(part).replace("%", "%%") if isinstance(part, nodes.Text) else "%s"
            for part in node.parts
        )
        arguments = ",\n".join([f'"{pattern}"', *map(source, values)])
        return [Splice(node.start, node.end, f"format(\n{arguments}\n)")]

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

    def _fits_below(self, node: Node) -> bool:
        return self._first - self._start + 2 + _length(node) <= MAX_WIDTH


def _length(node: Node) -> int:
    return node.end - node.start


def _break_at(offset: int) -> Splice:
    return Splice(offset, offset, "\n")
