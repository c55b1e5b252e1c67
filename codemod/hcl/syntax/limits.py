"""Bounds on input, so that no file exhausts the memory or the call stack."""

from .errors import SyntaxFault
from .nodes import Node

MAX_FILE_SIZE = 10 * 2**20
MAX_TOKENS = 2_500_000  # Only a file of nothing but tiny values gets here before the size limit.
MAX_DEPTH = 200

TOO_LARGE = f"the file is larger than the limit of {MAX_FILE_SIZE // 2**20} MiB"
TOO_DENSE = f"the file has more than the limit of {MAX_TOKENS:,} names, values and symbols"
TOO_DEEP = f"blocks and expressions nest deeper than the limit of {MAX_DEPTH} levels"


def check_depth(root: Node) -> None:
    level = [root]
    for room in reversed(range(MAX_DEPTH)):
        # Every level takes at least one character, so a short node cannot reach the limit.
        level = [
            child for node in level for child in node.children() if child.end - child.start > room
        ]
        if not level:
            return
    for node in level:
        if children := node.children():
            raise SyntaxFault(children[0].start, TOO_DEEP)
