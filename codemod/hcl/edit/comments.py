"""Which comment belongs to which item: the ones directly above it, and those ending its line.

Code that is commented out belongs to no item, so that it stays where it would work.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from ..syntax.document import Document
from ..syntax.nodes import Body, Comment, Item, Node
from .code import Code, Precedence, join, lines, separated

N = TypeVar("N", bound=Node)

# An argument, the first line of a block, or the last line of either.
_CODE_LINE = r"""(?mx) ^[\#/*\s]* (?:
    [a-z][\w-]* [ \t]* = [ \t]* (?! \w+ [ ] [a-z]+ \b ) [^=\s]
  | [a-z][\w-]* (?: [ \t]+ "[^"\n]*" )* [ \t]* \{
  | [\])}]+ ,? [\s*/]* $
)"""


class Comments(Struct, frozen=True):
    above: tuple[Comment, ...] = ()
    beside: tuple[Comment, ...] = ()

    def __add__(self, other: "Comments") -> "Comments":
        return Comments(self.above + other.above, self.beside + other.beside)

    @property
    def all(self) -> tuple[Comment, ...]:
        return self.above + self.beside

    def around(self, code: Code) -> Code:
        if code.precedence == Precedence.HEREDOC:
            return lines(*self.all, code)
        beside, surplus = one_line_of(self.beside)
        return lines(*self.above, *surplus, separated(" ", [code, *beside]))


class Placed(Struct, Generic[N], frozen=True):
    node: N | None  # None for comments that stand on their own.
    comments: Comments
    spaced: bool  # A blank line comes before it.


class Arrangement(Struct, Generic[N], frozen=True):
    opening: tuple[Comment, ...]  # On the line of the opening bracket.
    entries: list[Placed[N]]


def remark(text: str) -> Comment:
    """A new comment."""
    return Comment(0, 0, f"# {text}")


def is_code(comment: Comment) -> bool:
    # Prose seldom has one of these marks, and then needs no pattern compiled.
    has_mark = not set("={])}").isdisjoint(comment.text)
    return has_mark and re.search(_CODE_LINE, comment.text) is not None


def in_place_of(document: Document, start: int, end: int) -> Comment:
    """For the comments of an argument that goes, so that they still say what they are about."""
    name, _, value = (part.strip() for part in document.text[start:end].partition("="))
    is_short = len(value) <= 60 and "\n" not in value and not document.comments_between(start, end)
    return remark(f"Removed: {name} = {value}" if is_short else f"Removed: {name.split()[0]}")


def one_line_of(comments: Iterable[Comment]) -> tuple[list[Comment], list[Comment]]:
    """Split comments into those that fit at the end of one line, and the rest."""
    fitting: list[Comment] = []
    surplus: list[Comment] = []
    for comment in comments:
        (surplus if fitting and fitting[-1].ends_line else fitting).append(comment)
    return fitting, surplus


def opened(bracket: Code | str, comments: Iterable[Comment]) -> Code:
    """An opening line with its comments. Those that do not fit follow on their own lines."""
    beside, surplus = one_line_of(comments)
    return lines(separated(" ", [join(bracket), *beside]), *surplus)


def arrange(document: Document, container: Node, nodes: Sequence[N]) -> Arrangement[N]:
    """Give every comment between the nodes of a body, tuple or object to its owner."""
    gap = _Gap(document, container.start, nodes[0].start if nodes else container.end)
    opening = gap.take_line_end(before_node=bool(nodes)) if container is not document.body else ()
    entries: list[Placed[N]] = []
    for position, node in enumerate(nodes, 1):
        if gap.comments:
            *detached, (above, spaced) = gap.paragraphs()
            if code_ends := [at for at, comment in enumerate(above, 1) if is_code(comment)]:
                detached.append((above[: code_ends[-1]], spaced))
                above, spaced = above[code_ends[-1] :], False
            entries += [Placed(None, Comments(group), blank) for group, blank in detached if group]
        else:
            above, spaced = (), gap.has_blank_line()
        more = position < len(nodes)
        gap = _Gap(document, node.end, nodes[position].start if more else container.end)
        entries.append(Placed(node, Comments(above, gap.take_line_end(more)), spaced))
    entries += [Placed(None, Comments(group), blank) for group, blank in gap.paragraphs() if group]
    return Arrangement(opening, entries)


def paragraphs_of(document: Document, body: Body) -> list[list[Placed[Item]]]:
    """The items of a body, and the comments that stand on their own, split at blank lines."""
    paragraphs: list[list[Placed[Item]]] = []
    for entry in arrange(document, body, body.items).entries:
        if entry.spaced or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(entry)
    return paragraphs


class _Gap:
    """The text between two nodes."""

    def __init__(self, document: Document, start: int, end: int) -> None:
        self._text, self._start, self._end = document.text, start, end
        self.comments = document.comments_between(start, end)

    def take_line_end(self, before_node: bool) -> tuple[Comment, ...]:
        if not self.comments:
            return ()
        taken: list[Comment] = []
        start = self._start
        for comment in self.comments:
            if self._breaks(start, comment.start):
                break
            taken.append(comment)
            start = comment.end
        else:
            if before_node and not self._breaks(start, self._end):
                return ()  # They lead the next node, on the same line.
        self._start, self.comments = start, self.comments[len(taken) :]
        return tuple(taken)

    def paragraphs(self) -> list[tuple[tuple[Comment, ...], bool]]:
        """Runs of comments, and whether a blank line precedes each. The last touches the end."""
        found: list[tuple[tuple[Comment, ...], bool]] = []
        group: list[Comment] = []
        start, spaced = self._start, False
        for comment in [*self.comments, None]:
            if self._breaks(start, comment.start if comment else self._end) > 1:
                found.append((tuple(group), spaced))
                group, spaced = [], True
            if comment:
                group.append(comment)
                start = comment.end
        return [*found, (tuple(group), spaced)]

    def has_blank_line(self) -> bool:
        return self._breaks(self._start, self._end) > 1

    def _breaks(self, start: int, end: int) -> int:
        return self._text.count("\n", start, end)
