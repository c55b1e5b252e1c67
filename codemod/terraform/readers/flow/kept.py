"""The comment above a rebuilt value. It also tells a later run that a rewrite wrote the value."""

from ....hcl.syntax.document import Document
from ....hcl.syntax.nodes import Comment, Node

KEPT = "Kept as it was before the provider upgrade, so that what reads it does not change."


def says_kept(comment: Comment) -> bool:
    return comment.text.rstrip().endswith(KEPT)


def comments_above(document: Document, item: Node) -> list[Comment]:
    """Those on the line before it."""
    line_end = document.text.rfind("\n", 0, item.start)
    start = document.text.rfind("\n", 0, max(line_end, 0)) + 1
    return document.comments_between(start, item.start)


def is_kept(document: Document, item: Node) -> bool:
    return any(map(says_kept, comments_above(document, item)))
