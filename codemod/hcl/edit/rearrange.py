"""Edits as values, to be weighed before any is made. Items can move, and change as they do."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

from msgspec import Struct

from ..syntax.document import Document
from ..syntax.nodes import Attribute, Body, Expression, Item, Node, Object
from ..syntax.parser import parse
from .code import Code, join, separated
from .comments import arrange
from .edits import Editor

N = TypeVar("N", bound=Node)
Span = tuple[int, int]
Holder = Body | Object


class Declined(Exception):
    """Says why an edit is left to a person."""


class Replace(Struct, frozen=True):
    node: Expression
    code: Code


class Remove(Struct, frozen=True):
    holder: Holder
    member: Node


class Add(Struct, frozen=True):
    holder: Holder
    code: Code


class Move(Struct, frozen=True):
    """Each target span gets the text of its source. Together they only trade places."""

    targets: tuple[Span, ...]
    sources: tuple[Span, ...]


class Revise(Struct, frozen=True):
    """Any other edit, made by a function on a node wherever that has moved."""

    node: Node
    edit: Callable[[Editor, Any], None]


Edit = Replace | Remove | Add | Move | Revise


def rearrange(document: Document, parent: Node, old: Sequence[Node], new: Sequence[Node]) -> Move:
    """Puts siblings in a new order, each with its comments. Commas and brackets stay."""
    entries = arrange(document, parent, parent.children()).entries
    spans: dict[Node, tuple[Span, Span]] = {}
    for entry in entries:
        if entry.node is not None:
            node, above, beside = entry.node, entry.comments.above, entry.comments.beside
            after = _after_comma(document, node)
            if beside and "," in document.text[after : beside[0].start]:
                raise Declined("a comma stands in an unusual place among the comments")
            spans[node] = (
                (above[0].start if above else node.start, node.end),
                (after, beside[-1].end if beside else after),
            )
    for target, source in zip(old, new, strict=True):
        (start, _), (_, end) = spans[target]
        loses_line = spans[source][0][0] < source.start and not _starts_line(document, start)
        has_beside = bool(document.comments_between(*spans[source][1]))
        if loses_line or (has_beside and not _ends_line(document, end)):
            raise Declined("a comment can only follow its item if each is on lines of its own")
    targets, sources = (tuple(span for n in nodes for span in spans[n]) for nodes in (old, new))
    return Move(targets, sources)


def apply(original: Document, edits: Iterable[Edit]) -> str:
    """Moves come first, and keep their bytes. The other edits follow their nodes."""
    edits = list(dict.fromkeys(edits))
    moves = sorted((edit for edit in edits if isinstance(edit, Move)), key=_reach)
    document, follow = _moved(original, moves)
    editor = Editor(document)
    removed: dict[Holder, list[Node]] = defaultdict(list)
    added: dict[Holder, list[Code]] = defaultdict(list)
    for edit in edits:
        match edit:
            case Replace():
                editor.replace(follow(edit.node), edit.code)
            case Remove():
                removed[follow(edit.holder)].append(follow(edit.member))
            case Add():
                added[follow(edit.holder)].append(edit.code)
    for holder in sorted({*removed, *added}, key=lambda holder: holder.end - holder.start):
        edit_members(editor, holder, removed[holder], added[holder])
    # From the inside out, so that what a function quotes has the edits within it.
    revisions = (edit for edit in edits if isinstance(edit, Revise))
    for revision in sorted(revisions, key=lambda edit: edit.node.end - edit.node.start):
        revision.edit(editor, follow(revision.node))
    return editor.result()


def span_of(edit: Edit) -> Span:
    """The text that an edit is about."""
    if isinstance(edit, Move):
        return edit.targets[0][0], edit.targets[-1][1]
    if isinstance(edit, Add):
        return edit.holder.start, edit.holder.end
    node = edit.member if isinstance(edit, Remove) else edit.node
    return node.start, node.end


def _reach(move: Move) -> int:
    return move.targets[-1][1] - move.targets[0][0]


def _moved(document: Document, moves: list[Move]) -> tuple[Document, Callable[[N], N]]:
    """Inner moves come first: they keep the length of what encloses them."""
    text = document.text
    shifts: list[list[tuple[Span, int]]] = []
    for move in moves:
        result, position = "", 0
        shifts.append([])
        for (start, end), source in zip(move.targets, move.sources, strict=True):
            shifts[-1].append(((position, start), len(result) - position))
            result += text[position:start]
            shifts[-1].append((source, len(result) - source[0]))
            result += text[source[0] : source[1]]
            position = end
        text = result + text[position:]
    moved = parse(text) if moves else document
    nodes = {(type(node), node.start, node.end): node for node in moved.body.walk()}

    def follow(node: N) -> N:
        start = node.start
        for spans in shifts:
            start += next((shift for (first, last), shift in spans if first <= start < last), 0)
        return cast(N, nodes[type(node), start, start + node.end - node.start])

    return moved, follow


def edit_members(editor: Editor, holder: Holder, removed: list[Node], added: list[Code]) -> None:
    document = editor.document
    if isinstance(holder, Object) and "\n" not in document.source(holder):
        quoted = [editor.quote_span(i.start, i.end) for i in holder.items if i not in removed]
        editor.replace(holder, join("{", separated(", ", quoted + added), "}"))
        return
    body = holder if isinstance(holder, Body) else _as_body(document, holder)
    kept: list[Item] = []
    for member, item in zip(holder.items, body.items, strict=True):
        if member in removed:
            editor.remove_item(body, item)
        else:
            kept.append(item)
    for code in added:
        _add_member(editor, body, kept, code)


def _add_member(editor: Editor, body: Body, items: list[Item], code: Code) -> None:
    """A line joins the other arguments of one line, or else comes first. A block comes last."""
    short = [item for item in items if "\n" not in editor.document.source(item)]
    arguments = [item for item in short if isinstance(item, Attribute)]
    if "\n" in code.text or not items:
        editor.append(body, code, spaced=bool(items))
    elif arguments:
        editor.insert_after(body, arguments[-1], code)
    else:
        start = min(node.start for node in (items[0], *editor.comments_of(body, items[0]).above))
        editor.replace_span(start, start, join(code, "\n"))


def _as_body(document: Document, holder: Object) -> Body:
    """An object over several lines is edited as a block is, with commas as part of the items."""
    items: list[Item] = [
        Attribute(item.start, _after_comma(document, item), "", item.value) for item in holder.items
    ]
    return Body(holder.start, holder.end, items)


def _after_comma(document: Document, node: Node) -> int:
    comma = re.compile(r"[ \t]*,").match(document.text, node.end)
    return comma.end() if comma else node.end


def _starts_line(document: Document, offset: int) -> bool:
    return not document.text[document.text.rfind("\n", 0, offset) + 1 : offset].strip()


def _ends_line(document: Document, offset: int) -> bool:
    return re.compile(r"[ \t]*\r?\n").match(document.text, offset) is not None
