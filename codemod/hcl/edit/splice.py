"""Applies edits to a document, and lays out the new text without disturbing the old."""

import re
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from ..syntax.document import Document
from ..syntax.errors import located
from ..syntax.lexer import tokenize
from ..syntax.tokens import END, KIND, LINE_ENDINGS, START, TEXT, Token
from .layout import INDENT, Line, lay_out
from .spliced_text import Splice, SplicedText, Words

__all__ = ["Splice", "apply_splices"]

_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")

_Gap = tuple[Token, int, str]  # A token, where the space before it starts, and what it should be.


def apply_splices(
    document: Document, splices: Iterable[Splice], kept_lines: Container[Words] | None = None
) -> str:
    """The edited text. New text needs its line breaks, but no indentation or alignment.

    New lines are laid out as `terraform fmt` would, but with the indent of the code around them.
    Old lines keep their bytes, unless their paragraph was laid out so before: then it stays so.

    Raises `ValueError` if splices overlap, and `HclSyntaxError` if they leave a bracket or quote
    unpaired within the top-level items they touch.
    """
    draft = SplicedText(document.text, splices, kept_lines)
    pieces: list[str] = []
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


class _Paragraph(Struct, frozen=True):
    start: int
    indent: str  # One level of it.
    is_formatted: bool


class _Section:
    """Whole top-level items between blank lines, whose layout depends on nothing outside."""

    def __init__(self, draft: SplicedText, old: tuple[int, int], new: tuple[int, int]) -> None:
        self.draft = draft
        self.old = old
        self.new = new
        self._old_paragraphs: list[_Paragraph] = []
        # The space before each token of an old run, by the run's indent and words.
        self._unformatted_runs: dict[tuple[str, Words], list[str]] = {}

    def corrections(self) -> Iterator[Splice]:
        """What to change in the draft, in order."""
        draft = self.draft
        position, section_end = self.new
        self._read_old_layout()
        for run in _runs(lay_out(tokenize(draft.text, *self.new), self._is_fixed)):
            for token, gap_start, gap in self._wanted_gaps(run):
                kind, source, start, position = token
                if draft.text[gap_start:start] != gap and self._may_respace(gap_start, token):
                    yield Splice(gap_start, start, gap)
                breaks_line = kind in LINE_ENDINGS or kind == "HEREDOC"
                if breaks_line and "\r" not in source and draft.wants_carriage_return(position - 1):
                    yield Splice(position - 1, position, "\r\n")
        if draft.is_new_gap(position, section_end):
            yield Splice(position, section_end, "")

    def _wanted_gaps(self, run: list[Line]) -> Iterable[_Gap]:
        """Arguments that an edit writes again unchanged keep the author's own spacing."""
        start = run[0].tokens[0][START]
        paragraph = self._paragraph_at(start)
        gaps = _gaps(self.draft.text, run, paragraph.indent)
        if run[0].equals is None or not (self._unformatted_runs and self.draft.is_new(start)):
            return gaps
        if old := self._unformatted_runs.get((paragraph.indent * run[0].level, _words(run))):
            return [(token, at, gap) for (token, at, _), gap in zip(gaps, old, strict=True)]
        return gaps

    def _may_respace(self, gap_start: int, token: Token) -> bool:
        draft = self.draft
        if draft.is_new_gap(gap_start, token[START]) or draft.is_on_new_line(gap_start):
            return True
        return self._paragraph_at(gap_start).is_formatted

    def _is_fixed(self, line: Line, index: int) -> bool:
        return not self._may_respace(line.tokens[index - 1][END], line.tokens[index])

    def _paragraph_at(self, offset: int) -> _Paragraph:
        """The old paragraph that an offset in the draft belongs to."""
        return self._old_paragraph_at(self.draft.old_offset(offset))

    def _old_paragraph_at(self, offset: int) -> _Paragraph:
        paragraphs = self._old_paragraphs
        return paragraphs[bisect_right(paragraphs, offset, key=lambda each: each.start) - 1]

    def _read_old_layout(self) -> None:
        """Comes first, so that the old tokens and the new are never held at once."""
        text = self.draft.old_text
        lines = list(lay_out(tokenize(text, *self.old)))
        usual = _usual_indent(text, lines) or self.draft.first_indent or INDENT
        self._old_paragraphs = list(_paragraphs(text, lines, usual))
        if all(paragraph.is_formatted for paragraph in self._old_paragraphs[1:]):
            return
        for run in _runs(lines):
            if not self._old_paragraph_at(run[0].tokens[0][START]).is_formatted:
                spaces = [text[start : token[START]] for token, start, _ in _gaps(text, run, "")]
                self._unformatted_runs[spaces[0], _words(run)] = spaces


def _paragraphs(text: str, lines: list[Line], usual: str) -> Iterator[_Paragraph]:
    yield _Paragraph(0, usual, False)
    for _, group in groupby(lines, lambda line: line.is_blank):
        own = list(group)
        indent = next((each for each in (usual, INDENT) if _is_formatted(text, own, each)), "")
        yield _Paragraph(_line_start(text, own[0]), indent or usual, bool(indent))


def _runs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Lines whose equals signs align with each other, and each other line alone."""
    for is_aligned, group in groupby(lines, lambda line: line.equals is not None):
        run = list(group)
        yield from [run] if is_aligned else ([line] for line in run)


def _words(lines: list[Line]) -> Words:
    return tuple(token[TEXT].rstrip("\r\n") for line in lines for token in line.tokens)


def _usual_indent(text: str, lines: list[Line]) -> str | None:
    """That of most items in the top-level blocks."""
    items = (line for line in lines if line.level == 1)
    indents = Counter(text[_line_start(text, line) : line.tokens[0][START]] for line in items)
    return max(indents, key=indents.__getitem__, default=None)


def _is_formatted(text: str, lines: list[Line], indent: str) -> bool:
    gaps = _gaps(text, lines, indent)
    return all(text[start : token[START]] == gap for token, start, gap in gaps)


def _gaps(text: str, lines: list[Line], indent: str) -> Iterator[_Gap]:
    for line in lines:
        position = _line_start(text, line)
        gaps = [" " * spaces for spaces in line.spaces]
        gaps[0] = indent * line.level
        for token, gap in zip(line.tokens, gaps, strict=True):
            yield token, position, gap
            position = token[END]


def _line_start(text: str, line: Line) -> int:
    position = line.tokens[0][START]
    while position and text[position - 1] in " \t":
        position -= 1
    return position


def _touched_sections(document: Document, draft: SplicedText) -> Iterator[_Section]:
    starts, ends = _section_bounds(document)
    section = None
    growth = 0
    for splice in draft.splices:
        start = starts[bisect_right(starts, splice.start) - 1]
        end = ends[min(bisect_right(ends, splice.end), len(ends) - 1)]
        if section and start > section.old[1]:
            yield section
            section = None
        section = section or _Section(draft, (start, end), (start + growth, end + growth))
        growth += len(splice.text) - (splice.end - splice.start)
        section = _Section(draft, (section.old[0], end), (section.new[0], end + growth))
    if section:
        yield section


def _section_bounds(document: Document) -> tuple[list[int], list[int]]:
    """Splits the text at one blank line between each two items, and leaves that line out."""
    starts, ends = [0], []
    for item, following in pairwise(document.body.items):
        blank = _BLANK_LINE.search(document.text, item.end, following.start)
        comments = document.comments_between(item.end, blank.start()) if blank else []
        if blank and all(comment.end <= blank.start() for comment in comments):
            ends.append(blank.start() + 1)
            starts.append(blank.end())
    return starts, [*ends, len(document.text)]


def _ends_in_heredoc(text: str) -> bool:
    """A heredoc needs the line ending after its marker."""
    if not text.endswith("\n") or "<<" not in text:
        return False
    kinds = (token[KIND] for token in tokenize(text) if token[KIND] not in LINE_ENDINGS)
    return list(deque(kinds, maxlen=1)) == ["END_HEREDOC"]
