"""The editing vocabulary. No edit loses a comment: one that new text leaves out stays in place."""

import re
from bisect import bisect_left, insort_left
from collections.abc import Callable
from operator import attrgetter

from ..syntax.document import Document
from ..syntax.nodes import (
    Attribute,
    Body,
    Comment,
    Expression,
    Item,
    Label,
    Node,
    Template,
    Traversal,
    Variable,
)
from .code import Code, Form, Precedence, join, lines, separated
from .comments import Comments, arrange, in_place_of
from .quote import Quoted, Quoter, overlapping, precedence_of
from .splice import BLANK_LINE, Splice, apply_splices
from .width import MAX_WIDTH

_REST_OF_LINE = re.compile(r"[ \t]*\r?\n")
_BLANK_LINES = re.compile(r"(?:[ \t]*\r?\n)*")
_ORDER = attrgetter("order")


class _Edit(Quoted):
    order: tuple[int, int]  # Sorts outermost first. Among edits of one span, the newest is first.
    within: Body | None  # Set, with the item, for an edit of a whole item.
    item: Item | None


class Editor:
    """Collects edits to one document. Edits nest: quoted source includes the edits inside it."""

    def __init__(self, document: Document, *, wraps: bool = True) -> None:
        self.document, self._wraps = document, wraps
        self._edits: list[_Edit] = []
        self._insertions: list[tuple[int, Code]] = []
        self.removed: set[Item] = set()
        self.discarded: set[Comment] = set()
        self._owners: dict[Body, dict[Node | None, Comments]] = {}
        self._quoter = Quoter(document, self._outermost)

    @property
    def has_edits(self) -> bool:
        return bool(self._edits or self._insertions)

    def quote(self, node: Expression, steps: int | None = None) -> Code:
        """The expression, or a traversal with only so many of its steps."""
        return self._quoter.expression(node, steps).code

    def quote_span(self, start: int, end: int) -> Code:
        return self._quoter.span(start, end)

    def replace(self, node: Expression, code: Code) -> None:
        """Replace an expression, wherever it stands, with one that binds as tightly."""
        is_reference = isinstance(node, Traversal | Variable)  # No step can follow one.
        needed = Precedence.SPLAT if is_reference else precedence_of(node)
        if code.breaks_outside_brackets and not self.quote(node).breaks_outside_brackets:
            code = code.assignable()
        self.replace_span(node.start, node.end, code.at_least(needed))

    def replace_span(self, start: int, end: int, code: Code) -> None:
        kept = set(code.comments)
        if lost := [c for c in self.document.comments_between(start, end) if c not in kept]:
            if any(comment.ends_line for comment in lost):
                code = lines("(", *lost, code, ")")
            else:
                code = separated(" ", [*lost, code])
        self._add(start, end, code)

    def rename(self, item: Item, name: str) -> None:
        self._add(item.start, item.start + len(item.name), join(name))

    def relabel(self, label: Label, value: str) -> None:
        quote = '"' if self.document.text[label.start] == '"' else ""
        self._add(label.start, label.end, join(quote + value + quote))

    def replace_item(self, body: Body, item: Item, code: Code) -> None:
        """Replace an item and the comments that it owns."""
        nodes = [item, *self.comments_of(body, item).all]
        if not code.pieces:
            self.removed.add(item)
        start, end = min(node.start for node in nodes), max(node.end for node in nodes)
        self._add(start, end, code, body, item)

    def remove_item(self, body: Body, item: Item) -> None:
        self.replace_item(body, item, join())

    def discard(self, comment: Comment) -> None:
        """Remove a comment that a rewrite put on a line of its own, above code that now goes."""
        self.discarded.add(comment)
        space = re.compile(r"\s*").match(self.document.text, comment.end)
        self._add(comment.start, space.end() if space else comment.end, join())

    def insert_after(self, body: Body, item: Item, code: Code, *, spaced: bool = False) -> None:
        end = max(node.end for node in (item, *self.comments_of(body, item).beside))
        if rest := _REST_OF_LINE.match(self.document.text, end):
            end += len(rest[0].rstrip("\r\n"))
        self._insertions.append((end, join("\n\n" if spaced else "\n", code)))
        if self._is_one_line(body):
            self._insertions += [(item.start, join("\n")), (end, join("\n"))]

    def insert_before(self, body: Body, item: Item, code: Code) -> None:
        """Add lines above an item and its comments."""
        start = min(node.start for node in (item, *self.comments_of(body, item).above))
        self._insertions.append((start, join(code, "\n")))
        if self._is_one_line(body):
            self._insertions[-1:] = [(start, join("\n", code, "\n")), (item.end, join("\n"))]

    def revise(self, change: Callable[[int, int, Code], Code]) -> None:
        """Pass all the new code through a function, with the span that it takes the place of."""
        for edit in self._outermost(0, len(self.document.text)):
            if (code := change(edit.start, edit.end, edit.code)) is not edit.code:
                self._add(edit.start, edit.end, code, edit.within, edit.item)
        self._insertions = [(at, change(at, at, code)) for at, code in self._insertions]

    def append(self, body: Body, code: Code, *, spaced: bool = False) -> None:
        """Add an item on the last line of a block."""
        if not self._is_one_line(body):
            line_start = self.document.text.rfind("\n", 0, body.end) + 1
            self._insertions.append((line_start, join("\n" if spaced else "", code, "\n")))
        elif body.items:
            self.insert_after(body, body.items[0], code, spaced=spaced)
        else:
            self._insertions.append((body.end - 1, join("\n", code, "\n")))

    def comments_of(self, body: Body, item: Item) -> Comments:
        if body not in self._owners:
            entries = arrange(self.document, body, body.items).entries
            self._owners[body] = {entry.node: entry.comments for entry in entries}
        return self._owners[body][item]

    def result(self) -> str:
        text = self.document.text
        edits = self._outermost(0, len(text))
        written = [edit.code for edit in edits] + [code for _, code in self._insertions]
        kept = {comment for code in written for comment in code.comments} | self.discarded
        insertions = {offset for offset, _ in self._insertions}
        splices = [Splice(offset, offset, code.text) for offset, code in self._insertions]
        removals: list[tuple[int, int]] = []
        for edit in edits:
            code = edit.code
            if edit.within:
                inside = self.document.comments_between(edit.start, edit.end)
                left = [comment for comment in inside if comment not in kept]
                if left and not code.pieces and isinstance(edit.item, Attribute):
                    left.append(in_place_of(self.document, edit.item.start, edit.item.end))
                # A blank line keeps them from seeming to describe the next item.
                gap = [""] if left and self._touches_next(edit.within, edit.end) else []
                code = lines(*left, *([code] if code.pieces else gap))
            span = self._whole_lines(edit) if edit.within and not code.pieces else None
            if span and edit.end not in insertions:
                self._add_removal(removals, *span, edit.within or self.document.body, insertions)
            elif code.text != text[edit.start : edit.end]:
                splices.append(Splice(edit.start, edit.end, self._fitted(code, edit).text))
        splices += [Splice(start, end, "") for start, end in removals]
        splices.sort(key=lambda splice: (splice.start, splice.end))
        return self._applied(splices) if splices else text

    def _applied(self, splices: list[Splice]) -> str:
        text = apply_splices(self.document, splices)
        if not self._wraps or max(map(len, text.split("\n"))) <= MAX_WIDTH:
            return text
        from .wrap import wrapped

        return wrapped(self.document, splices, text)

    def _add(
        self, start: int, end: int, code: Code, within: Body | None = None, item: Item | None = None
    ) -> None:
        insort_left(self._edits, _Edit(start, end, code, (start, -end), within, item), key=_ORDER)

    def _outermost(self, start: int, end: int) -> list[_Edit]:
        found = []
        position = bisect_left(self._edits, (start, -end), key=_ORDER)
        while position < len(self._edits) and (edit := self._edits[position]).start < end:
            if edit.start >= start and edit.end <= end:
                found.append(edit)
                start = edit.end
            position += 1
        return found

    def _touches_next(self, body: Body, end: int) -> bool:
        kept = (item for item in body.items if item.start >= end and item not in self.removed)
        following = next(kept, None)
        return bool(following and not BLANK_LINE.search(self.document.text, end, following.start))

    def _is_one_line(self, body: Body) -> bool:
        if body is self.document.body:
            return False
        line_start = self.document.text.rfind("\n", 0, body.end) + 1
        return bool(self.document.text[line_start : body.end - 1].strip())

    def _fitted(self, code: Code, edit: _Edit) -> Code:
        if edit.within and code.pieces and self._is_one_line(edit.within):
            return join("\n", code, "\n")
        if code.is_multiline and _is_in_template(self.document.body, edit.start, edit.end):
            return _on_one_line(code)  # More lines would be taken for the text around them.
        return code

    def _whole_lines(self, edit: _Edit) -> tuple[int, int] | None:
        text = self.document.text
        start = text.rfind("\n", 0, edit.start) + 1
        rest = _REST_OF_LINE.match(text, edit.end)
        return (start, rest.end()) if rest and not text[start : edit.start].strip() else None

    def _add_removal(
        self, removals: list[tuple[int, int]], start: int, end: int, body: Body, kept: set[int]
    ) -> None:
        """Remove lines, and the blank ones that would be left doubled or at a body's edge."""
        text = self.document.text
        if removals and removals[-1][1] == start:
            start = removals.pop()[0]
        previous = text.rfind("\n", 0, max(start - 1, 0)) + 1
        after_blank = not text[previous:start].strip()
        if after_blank or previous <= body.start:
            blanks = _BLANK_LINES.match(text, end)
            end = blanks.end() if blanks else end
        closes = body.end - end < 80 and text[end : body.end].strip() in ("}", "")
        if after_blank and closes and end not in kept:
            start = max(previous, removals[-1][1] if removals else 0)
        removals.append((start, end))


def _is_in_template(node: Node, start: int, end: int) -> bool:
    if isinstance(node, Template):
        return node.start < start and end < node.end
    return any(_is_in_template(child, start, end) for child in overlapping(node, start, start + 1))


def _on_one_line(code: Code) -> Code:
    """Without the line breaks that `object_of` has put in."""
    is_tall = code.form is Form.OBJECT and code.pieces[0] == "{\n" and not code.comments
    flat = {"{\n": "{ ", "\n": ", ", "\n}": " }"} if is_tall else {}
    pieces = (_on_one_line(p) if isinstance(p, Code) else flat.get(str(p), p) for p in code.pieces)
    return code.with_pieces(tuple(pieces))
