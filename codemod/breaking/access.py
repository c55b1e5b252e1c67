"""The ways of reading a field, and which of them each version of it allows."""

from collections.abc import Iterator
from enum import Enum, auto

from ..terraform.blocks.ignore_changes import Path
from ..terraform.dumps.schema import PRIMITIVES
from ..terraform.dumps.schema_field import SchemaField
from .diff import Pair


class Access(Enum):
    MENTION = auto()  # Any read at all.
    WHOLE = auto()
    POSITION = auto()
    NAME = auto()
    SPLAT = auto()
    LOOP = auto()  # By `for`, or by a function that takes a collection.
    SEQUENCE = auto()  # As in `coalesce(x, [])`.
    MAPPING = auto()  # As in `coalesce(x, {})`, `keys(x)` or `merge(x, y)`.


_ALLOWING = {
    Access.POSITION: ("list", "tuple", "map"),  # A computed key may also be a map's.
    Access.NAME: ("object", "map"),
    Access.SPLAT: ("list", "set", "tuple", "object", *PRIMITIVES),
    Access.LOOP: ("list", "set", "tuple", "map"),
    Access.SEQUENCE: ("list", "set", "tuple"),
    Access.MAPPING: ("object", "map"),
}


def allows(field: SchemaField, access: Access) -> bool:
    outer = field.type.partition("(")[0]
    return access not in _ALLOWING or outer == "dynamic" or outer in _ALLOWING[access]


def along(root: Pair, path: Path) -> Iterator[tuple[int, Pair, Access]]:
    """Each field that a static path names: where in the path, and how the path goes on."""
    pair, is_key = root, False
    for position, step in enumerate(path):
        if is_key or isinstance(step, int):
            is_key = False
            continue
        if step not in pair.members:
            return
        pair = pair.members[step]
        is_key = bool(pair.old and pair.old.collections[:1] == ("map",))
        yield position, pair, Access.MENTION
        for following in path[position + 1 : position + 2]:
            yield position, pair, Access.POSITION if isinstance(following, int) else Access.NAME
