"""Lays out whitespace as `terraform fmt` does. Only the spaces before tokens ever change."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby

from msgspec import Struct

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


class Line(Struct):
    """The tokens up to a line ending. A heredoc or block comment does not end its line."""

    tokens: list[Token]
    spaces: list[int]  # How many belong before each token.
    equals: int | None  # The indexes of the tokens that align with those of nearby lines.
    comment: int | None

    @property
    def is_blank(self) -> bool:
        return self.tokens[0][KIND] in LINE_ENDINGS

    @property
    def level(self) -> int:
        return self.spaces[0] // len(INDENT)


# Whether the space before the token at an index of a line has to stay as it is.
IsFixed = Callable[[Line, int], bool]


def lay_out(tokens: Iterable[Token], is_fixed: IsFixed = lambda *_: False) -> Iterator[Line]:
    run: list[Line] = []  # Lines that may align with each other.
    for line in _indented_lines(tokens):
        if line.equals is not None or line.comment is not None:
            run.append(line)
            continue
        if run:
            yield from _aligned(run, is_fixed)
            run = []
        yield line
    yield from _aligned(run, is_fixed)


def _indented_lines(tokens: Iterable[Token]) -> Iterator[Line]:
    levels: list[int] = []  # How many brackets each level of indentation still has open.
    for line in map(_spaced_line, _split_lines(tokens)):
        opened = _opened(line)
        while opened < 0 and levels:
            opened += levels.pop()
            if opened > 0:
                levels.append(opened)
                opened = 0
        if not line.is_blank:
            line.spaces[0] = len(INDENT) * len(levels)
        if opened > 0:
            levels.append(opened)
        yield line


def _split_lines(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    line: list[Token] = []
    for token in tokens:
        line.append(token)
        if token[KIND] in LINE_ENDINGS:
            yield line
            line = []
    if line:
        yield line


def _opened(line: Line) -> int:
    """The brackets that the line leaves open. Those after the start of a heredoc do not count."""
    opened = 0
    for token in line.tokens[: line.equals]:
        if token[KIND] == "HEREDOC":
            break
        opened += _NESTING.get(token[KIND], 0)
    return opened


def _spaced_line(tokens: list[Token]) -> Line:
    kinds = [token[KIND] for token in tokens]
    marked = [
        "in" if token[TEXT] == "in" and token[KIND] == "NAME" else token[KIND] for token in tokens
    ]
    spaces = [0, *map(_is_spaced, ["", *kinds], marked, kinds[1:])]
    if "NUMBER" in kinds and "." in kinds:
        # Terraform would close up `a.0 .1`, and so turn two indexes into one number.
        for index, token in enumerate(tokens[2:], 1):
            if kinds[index - 1 : index + 1] == ["NUMBER", "."] and re.match(
                _CONTINUES_NUMBER, token[TEXT]
            ):
                spaces[index] = 1

    equals = kinds.index("=", 1) if "=" in kinds[1:] else None
    if equals and sum(filter(None, map(_NESTING.get, kinds[equals:]))):
        equals = None

    # A block comment aligns only as the very last thing in the file.
    last = len(kinds) - 1
    if last and kinds[last] in LINE_ENDINGS and tokens[last - 1][TEXT].startswith(("#", "//")):
        last -= 1
    return Line(tokens, spaces, equals, last if last and kinds[last] == "COMMENT" else None)


@cache
def _is_spaced(before: str, kind: str, right: str) -> bool:
    """Whether a space follows a token, by the kinds around it. The word `in` is a kind here."""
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


def _aligned(lines: list[Line], is_fixed: IsFixed) -> list[Line]:
    _align(lines, lambda line: line.equals, is_fixed)
    _align(lines, lambda line: line.comment, is_fixed)
    return lines


def _align(lines: list[Line], cell_of: Callable[[Line], int | None], is_fixed: IsFixed) -> None:
    """Lines up one token in each run of lines that have it.

    Beside fixed lines, the others take their column, or no column if those are not lined up.
    """
    for has_cell, group in groupby(lines, key=lambda line: cell_of(line) is not None):
        if has_cell:
            cells = [(line, cell_of(line) or 0) for line in group]
            widths = [_width_before(line, index) for line, index in cells]
            columns = {
                used + line.tokens[index][START] - line.tokens[index - 1][END]
                for (line, index), used in zip(cells, widths, strict=True)
                if is_fixed(line, index)
            } or {max(widths) + 1}
            column = columns.pop() if len(columns) == 1 else 0
            for (line, index), used in zip(cells, widths, strict=True):
                line.spaces[index] = max(column - used, 1)


def _width_before(line: Line, index: int) -> int:
    return sum(line.spaces[:index]) + sum(map(_token_width, line.tokens[:index]))


def _token_width(token: Token) -> int:
    kind, source, _, _ = token
    # A combining mark does not join the quote before it.
    return 2 + width(source[1:-1]) if kind == "STRING" else width(source)
