"""Applies edits to a document, and lays out the new text without disturbing the old."""

import re
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec import Struct

from ..syntax.document import Document
from ..syntax.errors import located
from ..syntax.lexer import tokenize
from ..syntax.tokens import END, KIND, LINE_ENDINGS, START, TEXT
from .layout import INDENT, Line, lay_out
from .spliced_text import Splice, SplicedText, Words

__all__ = ["BLANK_LINE", "Splice", "apply_splices"]

BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_START = attrgetter("start")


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
            for correction in section.corrections():
                pieces += draft.text[position : correction.start], correction.text
                position = correction.end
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
        # The space before each token of an old run's lines, by the run's indent and words.
        self._unformatted_runs: dict[tuple[str, Words], list[list[str]]] = {}

    def corrections(self) -> Iterator[Splice]:
        """What to change in the draft, in order."""
        draft = self.draft
        position, section_end = self.new
        self._read_old_layout()
        for run in _runs(lay_out(draft.text, *self.new, self._is_fixed)):
            indent = self._paragraph_at(run[0].tokens[0][START]).indent
            kept = self._authors_gaps(run, indent) if self._unformatted_runs else None
            for number, line in enumerate(run):
                gaps = kept[number] if kept else _wanted_gaps(line, indent)
                found = [
                    splice
                    for splice in _respaced(draft.text, line, gaps)
                    if self._may_respace(splice.start, splice.end)
                ]
                if draft.has_crlf:
                    found = sorted([*found, *self._carriage_returns(line)], key=_START)
                yield from found
            position = run[-1].tokens[-1][END]
        if draft.is_new_gap(position, section_end):
            yield Splice(position, section_end, "")

    def _authors_gaps(self, run: list[Line], indent: str) -> list[list[str]] | None:
        """Arguments that an edit writes again unchanged keep the author's own spacing."""
        if run[0].equals and self.draft.is_new(run[0].tokens[0][START]):
            return self._unformatted_runs.get((indent * run[0].level, _words(run)))
        return None

    def _carriage_returns(self, line: Line) -> Iterator[Splice]:
        for kind, source, _, end in line.tokens:
            breaks_line = kind in LINE_ENDINGS or kind == "HEREDOC"
            if breaks_line and "\r" not in source and self.draft.wants_carriage_return(end - 1):
                yield Splice(end - 1, end, "\r\n")

    def _may_respace(self, start: int, end: int) -> bool:
        return (
            self.draft.is_new_gap(start, end)
            or self._paragraph_at(start).is_formatted
            or self.draft.is_on_new_line(start)
        )

    def _is_fixed(self, line: Line, index: int) -> bool:
        return not self._may_respace(line.tokens[index - 1][END], line.tokens[index][START])

    def _paragraph_at(self, offset: int) -> _Paragraph:
        """The old paragraph that an offset in the draft belongs to."""
        return self._old_paragraph_at(self.draft.old_offset(offset))

    def _old_paragraph_at(self, offset: int) -> _Paragraph:
        paragraphs = self._old_paragraphs
        return paragraphs[bisect_right(paragraphs, offset, key=_START) - 1]

    def _read_old_layout(self) -> None:
        """Comes first, so that the old tokens and the new are never held at once."""
        text = self.draft.old_text
        lines = list(lay_out(text, *self.old))
        usual = _usual_indent(text, lines) or self.draft.first_indent or INDENT
        self._old_paragraphs = list(_paragraphs(text, lines, usual))
        if all(paragraph.is_formatted for paragraph in self._old_paragraphs[1:]):
            return
        for run in _runs(lines):
            if not self._old_paragraph_at(run[0].tokens[0][START]).is_formatted:
                gaps = [_written_gaps(text, line) for line in run]
                self._unformatted_runs[gaps[0][0], _words(run)] = gaps


def _paragraphs(text: str, lines: list[Line], usual: str) -> Iterator[_Paragraph]:
    yield _Paragraph(0, usual, False)
    for _, group in groupby(lines, attrgetter("is_blank")):
        own = list(group)
        if _is_formatted(text, own, usual):
            yield _Paragraph(own[0].start, usual, True)
        elif usual != INDENT and _is_formatted(text, own, INDENT):
            yield _Paragraph(own[0].start, INDENT, True)
        else:
            yield _Paragraph(own[0].start, usual, False)


def _runs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Lines whose equals signs align with each other, and each other line alone."""
    run: list[Line] = []
    for line in lines:
        if run and not (line.equals and run[-1].equals):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _words(lines: list[Line]) -> Words:
    return tuple(token[TEXT].rstrip("\r\n") for line in lines for token in line.tokens)


def _usual_indent(text: str, lines: list[Line]) -> str | None:
    """That of most items in the top-level blocks."""
    indents = Counter(
        [text[each.start : each.tokens[0][START]] for each in lines if each.level == 1]
    )
    return max(indents, key=indents.__getitem__, default=None)


def _is_formatted(text: str, lines: list[Line], indent: str) -> bool:
    return not any(_respaced(text, line, _wanted_gaps(line, indent)) for line in lines)


def _wanted_gaps(line: Line, indent: str) -> list[str]:
    return [indent * line.level, *line.gaps[1:]]


def _written_gaps(text: str, line: Line) -> list[str]:
    starts = [line.start, *(token[END] for token in line.tokens)]
    return [text[start : token[START]] for start, token in zip(starts, line.tokens, strict=False)]


def _respaced(text: str, line: Line, gaps: list[str]) -> list[Splice]:
    """What it takes to give a line these gaps."""
    splices = []
    position = line.start
    for index, (_, _, start, end) in enumerate(line.tokens):
        if text[position:start] != gaps[index]:
            splices.append(Splice(position, start, gaps[index]))
        position = end
    return splices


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
        blank = BLANK_LINE.search(document.text, item.end, following.start)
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
