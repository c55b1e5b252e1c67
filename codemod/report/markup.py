"""Puts any text into Markdown so that it stays text."""

import re
from collections.abc import Iterable

from .wording import printable

# Code in backticks, and words that GitHub would turn into a link, a mention or an emoji.
# A span never starts right after a backtick: two that touch would run their fences together.
_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)|(?<!\S)(\S*(?:@|://|www\.|#\d|:\w+:)\S*)")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])")


def prose(text: str) -> str:
    parts = []
    position = 0
    for match in _CODE.finditer(text):
        parts += [_escaped(text[position : match.start()]), code(match[1] or match[2])]
        position = match.end()
    return "".join([*parts, _escaped(text[position:])])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def code(text: str) -> str:
    fence = fence_for(text, shortest=1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def fenced(language: str, lines: list[str]) -> str:
    body = "".join(lines)
    fence = fence_for(body)
    return f"{fence}{language}\n{body}{fence}\n"


def fence_for(text: str, shortest: int = 3) -> str:
    """More backticks than any run of them in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def table_row(cells: Iterable[str]) -> str:
    """The cells are Markdown already. A bar ends a cell even inside code, unless it is escaped."""
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |\n"
