"""Applies edits to a document, and lays out the new text without disturbing the old."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

from .document import Document
from .draft import Draft, Splice
from .errors import located
from .layout import Line, lay_out
from .lexer import tokenize
from .tokens import END, KIND, LINE_ENDINGS, START, Token

__all__ = ["Splice", "apply_splices"]

_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")


def apply_splices(document: Document, splices: Iterable[Splice]) -> str:
    """The edited text. New text needs its line breaks, but no indentation or alignment.

    New lines are laid out as `terraform fmt` would. Old lines keep their bytes, unless their
    paragraph was formatted before, in which case it stays formatted.

    Raises `ValueError` if splices overlap, and `HclSyntaxError` if they leave a bracket or quote
    unpaired within the top-level items they touch.
    """
    draft = Draft(document.text, splices)
    pieces = []
    position = 0
    with located(draft.text):
        for section in _touched_sections(document, draft):
            for start, end, text in section.corrections():
                pieces += draft.text[position:start], text
                position = end
    text = "".join(pieces) + draft.text[position:]
    if document.text.removeprefix("\ufeff") and not document.text.endswith("\n"):
        return text if _ends_in_heredoc(text) else text.rstrip("\r\n")
    return text


class _Section:
    """Whole top-level items between blank lines, whose layout depends on nothing outside."""

    def __init__(self, draft: Draft, old: tuple[int, int], new: tuple[int, int]) -> None:
        self.draft = draft
        self.old = old
        self.new = new

    def corrections(self) -> Iterator[Splice]:
        """What to change in the draft, in order."""
        draft = self.draft
        new_heredocs = 0  # Quoted from elsewhere, so their bodies are not ours to lay out.
        for lines in lay_out(tokenize(draft.text, *self.new)):
            for (kind, source, start, end), gap_start, spaces in _gaps(draft.text, lines):
                if not new_heredocs:
                    gap = draft.text[gap_start:start]
                    if gap != " " * spaces and self._may_respace(gap_start, start):
                        yield Splice(gap_start, start, " " * spaces)
                    if (kind in LINE_ENDINGS or kind == "HEREDOC") and not source.endswith("\r\n"):
                        if draft.wants_carriage_return(end - 1):
                            yield Splice(end - 1, end, "\r\n")
                if kind == "HEREDOC" and (new_heredocs or draft.is_new(start)):
                    new_heredocs += 1
                elif kind == "END_HEREDOC" and new_heredocs:
                    new_heredocs -= 1

    def _may_respace(self, start: int, end: int) -> bool:
        if self.draft.is_new_gap(start, end) or self.draft.is_on_new_line(start):
            return True
        starts, formatted = self._old_paragraphs
        return bool(starts) and formatted[bisect_right(starts, self.draft.old_offset(start)) - 1]

    @cached_property
    def _old_paragraphs(self) -> tuple[list[int], list[bool]]:
        """Where each started, and whether it was formatted."""
        text = self.draft.old_text
        starts, formatted = [], []
        position = self.old[0]
        for lines in lay_out(tokenize(text, *self.old)):
            gaps = _gaps(text, lines)
            starts.append(position)
            formatted.append(all(text[at : token[START]] == " " * n for token, at, n in gaps))
            position = lines[-1].tokens[-1][END]
        return starts, formatted


def _gaps(text: str, lines: list[Line]) -> Iterator[tuple[Token, int, int]]:
    """Each token, where the space before it starts, and how wide that should be."""
    position = lines[0].tokens[0][START]
    while position and text[position - 1] in " \t":
        position -= 1
    for line in lines:
        for token, spaces in zip(line.tokens, line.spaces, strict=True):
            yield token, position, spaces
            position = token[END]


def _touched_sections(document: Document, draft: Draft) -> Iterator[_Section]:
    cuts = _cuts(document)
    ranges: list[list[int]] = []  # Old start and end, and the growth of the text up to each.
    growth = 0
    for splice in draft.splices:
        # One character more on each side, since an edit at a cut may remove its blank line.
        start = cuts[max(bisect_right(cuts, splice.start - 1) - 1, 0)]
        end = cuts[min(bisect_right(cuts, splice.end), len(cuts) - 1)]
        if not ranges or start >= ranges[-1][1]:
            ranges.append([start, end, growth, growth])
        growth += len(splice.text) - (splice.end - splice.start)
        ranges[-1][1], ranges[-1][3] = end, growth
    for start, end, before, after in ranges:
        yield _Section(draft, (start, end), (start + before, end + after))


def _cuts(document: Document) -> list[int]:
    """Both ends of the text, and the start of a blank line between items wherever there is one."""
    text, items = document.text, document.body.items
    cuts = [0]
    for item, following in zip(items, items[1:], strict=False):
        blank = _BLANK_LINE.search(text, item.end, following.start)
        comments = document.comments_between(item.end, blank.start()) if blank else []
        if blank and all(comment.end <= blank.start() for comment in comments):
            cuts.append(blank.start() + 1)
    return [*cuts, len(text)]


def _ends_in_heredoc(text: str) -> bool:
    """A heredoc needs the line ending after its marker."""
    if not text.endswith("\n") or "<<" not in text:
        return False
    kinds = (token[KIND] for token in tokenize(text) if token[KIND] not in LINE_ENDINGS)
    return list(deque(kinds, maxlen=1)) == ["END_HEREDOC"]
