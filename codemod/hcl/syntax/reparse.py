"""Parses a text that shares most of its blocks with one that has been parsed before."""

import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress

from . import build, limits
from .collector import collector_paused
from .document import Document
from .errors import SyntaxFault
from .nodes import Block, Body, Comment, Item, Label
from .parser import parse, parse_span

# How a top-level block usually starts and ends. One that is laid out otherwise is parsed again.
_FIRST_LINE = re.compile(r"^[a-z_].*\{\r?$", re.MULTILINE)
_LAST_LINE = re.compile(r"\n\}(?=\r?\n|\Z)")


class LatestDocuments:
    """For a process that reads the same files again and again, as a language server does."""

    def __init__(self) -> None:
        self._by_path: dict[str, Document] = {}

    def parse(self, path: str, text: str) -> Document:
        earlier = self._by_path.get(path)
        self._by_path[path] = reparse(earlier, text) if earlier else parse(text)
        return self._by_path[path]

    def keep_only(self, folders: Container[str]) -> None:
        kept = self._by_path.items()
        self._by_path = {path: each for path, each in kept if os.path.dirname(path) in folders}


def reparse(earlier: Document, text: str) -> Document:
    """Gives what `parse(text)` would.

    An unchanged block is parsed only once it is looked into. If it has not moved either, the two
    documents share its nodes.
    """
    if text == earlier.text:
        return earlier
    if len(text) <= limits.MAX_FILE_SIZE:
        # What looks like an unchanged block may now stand inside a comment, a heredoc or a block.
        # The text before it then leaves something open, and does not parse by itself.
        with suppress(SyntaxFault), collector_paused():
            return _around_unchanged_blocks(earlier, text)
    return parse(text)


class _UnreadBody(Body, dict=True):
    """Its `items` are left unset, so that the first look at them parses the block."""

    @classmethod
    def at(cls, start: int, end: int, text: str, block_start: int) -> Body:
        body = cls(start, end, [])
        del body.items
        vars(body).update(text=text, block_start=block_start)
        return body

    def __getattr__(self, name: str) -> list[Item]:
        if name != "items":
            raise AttributeError(name)
        unread = vars(self)
        (block,) = parse_span(unread["text"], unread["block_start"], self.end, []).blocks()
        self.items = block.body.items
        unread.clear()
        return self.items


def _around_unchanged_blocks(earlier: Document, text: str) -> Document:
    items: list[Item] = []
    comments: list[Comment] = []
    position = 0
    for block, start in _unchanged_blocks(earlier, text):
        if text[position:start].strip("\n"):
            items += parse_span(text, position, start, comments).items
        shift = start - block.start
        position = block.end + shift
        items.append(_moved(block, shift, text))
        for comment in earlier.comments_between(block.start, block.end):
            comments.append(Comment(comment.start + shift, comment.end + shift, comment.text))
    items += parse_span(text, position, len(text), comments).items
    return Document(text, Body(0, len(text), build.file(items)), comments)


def _moved(block: Block, shift: int, text: str) -> Block:
    holds_old_text = isinstance(block.body, _UnreadBody) and "text" in vars(block.body)
    if not (shift or holds_old_text):
        return block
    start, end = block.start + shift, block.end + shift
    labels = [Label(each.start + shift, each.end + shift, each.value) for each in block.labels]
    body = _UnreadBody.at(block.body.start + shift, end, text, start)
    return Block(start, end, block.name, labels, body)


def _unchanged_blocks(earlier: Document, text: str) -> Iterator[tuple[Block, int]]:
    """Each with the place where its text now starts."""
    by_source = {earlier.source(block): block for block in earlier.body.blocks()}
    position = 0
    for last in _LAST_LINE.finditer(text):
        first = _FIRST_LINE.search(text, position, last.end())
        if first and (block := by_source.get(text[first.start() : last.end()])):
            yield block, first.start()
        position = last.end()
