"""Lays out whitespace as `terraform fmt` does. Only the spaces before tokens ever change."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from operator import attrgetter

from msgspec import Struct

from ..syntax.lexer import tokenize
from ..syntax.tokens import CLOSERS, END, KIND, LINE_ENDINGS, OPENERS, START, TEXT, Token
from .width import width

INDENT = "  "
_NESTING = dict.fromkeys(OPENERS, 1) | dict.fromkeys(CLOSERS, -1)
_TEXTS = {"QUOTED_TEXT", "HEREDOC_TEXT"}
_TIGHT_BEFORE = {".", ",", "...", *LINE_ENDINGS}
_TEMPLATE_LEFT = {"QUOTE", "HEREDOC", *_TEXTS}
_TEMPLATE_RIGHT = {"END_QUOTE", "END_HEREDOC", *_TEXTS}
_SEQUENCES = {"INTERPOLATE", "DIRECTIVE"}
_INDEXABLE = {"NAME", "NUMBER", *CLOSERS}
_OPERATORS = {"+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||", "!"}
_BEFORE_NEGATION = {"", "(", "[", "{", "=", ":", ",", "?", *_OPERATORS}
_CONTINUES_NUMBER = r"(?:[eE]-?)?[0-9]"
_COLUMNS = attrgetter("equals"), attrgetter("comment")


class Line(Struct):
    """The tokens up to a line ending. A heredoc or block comment does not end its line."""

    start: int  # Of its indentation.
    tokens: list[Token]
    level: int
    gaps: list[str]  # The spaces that belong before each token, without the indentation.
    equals: int | None  # The indexes of the tokens that align with those of nearby lines.
    comment: int | None
    is_blank: bool


# Whether the space before the token at an index of a line has to stay as it is.
IsFixed = Callable[[Line, int], bool]


def lay_out(text: str, start: int, end: int, is_fixed: IsFixed | None = None) -> Iterator[Line]:
    """The lines of a run of top-level items, which starts at the start of a line."""
    run: list[Line] = []  # Lines that may align with each other.
    for line in _indented_lines(text, start, end):
        if line.equals or line.comment:
            run.append(line)
            continue
        if run:
            yield from _aligned(run, is_fixed)
            run = []
        yield line
    if run:
        yield from _aligned(run, is_fixed)


def _indented_lines(text: str, start: int, end: int) -> Iterator[Line]:
    levels: list[int] = []  # How many brackets each level of indentation still has open.
    position = start + (start == 0 and text.startswith("\ufeff"))
    for tokens in _split_lines(tokenize(text, start, end)):
        kinds = ["in" if word == "in" and kind == "NAME" else kind for kind, word, _, _ in tokens]
        gaps, equals, opened = _shape(tuple(kinds))
        while opened < 0 and levels:
            opened += levels.pop()
            if opened > 0:
                levels.append(opened)
                opened = 0
        is_blank = kinds[0] in LINE_ENDINGS
        level = 0 if is_blank else len(levels)
        comment = _closing_comment(tokens) if "COMMENT" in kinds else None
        line = Line(position, tokens, level, list(gaps), equals, comment, is_blank)
        if "NUMBER" in kinds and "." in kinds:
            _keep_indexes_apart(line)
        if opened > 0:
            levels.append(opened)
        position = tokens[-1][END]
        yield line


def _split_lines(tokens: Iterator[Token]) -> Iterator[list[Token]]:
    line: list[Token] = []
    for token in tokens:
        line.append(token)
        if token[KIND] in LINE_ENDINGS:
            yield line
            line = []
    if line:
        yield line


@lru_cache(maxsize=256)  # Most lines have one of a few shapes, such as `NAME = STRING`.
def _shape(kinds: tuple[str, ...]) -> tuple[tuple[str, ...], int | None, int]:
    """A line's gaps, the `=` that aligns, and the brackets that it leaves open.

    The word `in` is a kind here. Brackets after the start of a heredoc do not count.
    """
    plain = ["NAME" if kind == "in" else kind for kind in kinds]
    spaced = map(_is_spaced, ["", *plain], kinds, plain[1:])
    nesting = [_NESTING.get(kind, 0) for kind in kinds]
    equals = kinds.index("=", 1) if "=" in kinds[1:] else None
    if equals and sum(nesting[equals:]):
        equals = None
    heredoc = kinds.index("HEREDOC") if "HEREDOC" in kinds else None
    opened = sum(nesting[:equals][:heredoc])
    return ("", *[" " if each else "" for each in spaced]), equals, opened


def _closing_comment(tokens: list[Token]) -> int | None:
    """A block comment aligns only as the very last thing in the file."""
    last = len(tokens) - 1
    is_ended = tokens[last][KIND] in LINE_ENDINGS
    if last and is_ended and tokens[last - 1][TEXT].startswith(("#", "//")):
        last -= 1
    return last if last and tokens[last][KIND] == "COMMENT" else None


def _keep_indexes_apart(line: Line) -> None:
    """Terraform would close up `a.0 .1`, and so turn two indexes into one number."""
    for index, token in enumerate(line.tokens[2:], 1):
        kinds = line.tokens[index - 1][KIND], line.tokens[index][KIND]
        if kinds == ("NUMBER", ".") and re.match(_CONTINUES_NUMBER, token[TEXT]):
            line.gaps[index] = " "


@cache
def _is_spaced(before: str, kind: str, right: str) -> bool:
    """Whether a space follows a token, by the kinds around it."""
    left = "NAME" if kind == "in" else kind
    if right in _TIGHT_BEFORE or left == ".":
        return False
    if (left, right) in (("NAME", "("), ("NAME", "::"), ("::", "NAME")):
        return False
    if left == ",":
        return True
    if left in _TEMPLATE_LEFT or right in _TEMPLATE_RIGHT:
        return False
    if kind == "in" and before == "NAME":
        return True
    if left == "!" or (right == "[" and left in _INDEXABLE):
        return False
    if left == "-":
        return before not in _BEFORE_NEGATION
    if left == "{" or right == "}":
        return (left, right) != ("{", "}")
    if (left in _SEQUENCES and right == "{") or (left, right) == ("}", "END_SEQUENCE"):
        return True
    if left == "END_SEQUENCE" and right in _SEQUENCES:
        return False
    return left not in OPENERS and right not in CLOSERS


def _aligned(lines: list[Line], is_fixed: IsFixed | None) -> list[Line]:
    for index_in in _COLUMNS:
        cells = []
        for line in lines:
            if index := index_in(line):
                cells.append((line, index, _width_before(line, index)))
            elif cells:
                _align(cells, is_fixed)
                cells = []
        if cells:
            _align(cells, is_fixed)
    return lines


def _align(cells: list[tuple[Line, int, int]], is_fixed: IsFixed | None) -> None:
    """Lines up one token of each line, given its index and the width before it.

    Beside fixed lines, the others take their column, or no column if those are not lined up.
    """
    column, fixed = 0, set()
    for line, index, used in cells:
        if used >= column:
            column = used + 1
        if is_fixed and is_fixed(line, index):
            fixed.add(used + line.tokens[index][START] - line.tokens[index - 1][END])
    if fixed:
        column = fixed.pop() if len(fixed) == 1 else 0
    for line, index, used in cells:
        line.gaps[index] = " " * (column - used) or " "


def _width_before(line: Line, index: int) -> int:
    used = len(INDENT) * line.level
    for at in range(index):
        kind, source, _, _ = line.tokens[at]
        # A combining mark does not join the quote before it.
        used += len(line.gaps[at]) + (
            2 + width(source[1:-1]) if kind == "STRING" else width(source)
        )
    return used
