"""Which breaks a reference or an `ignore_changes` path runs into."""

from collections.abc import Sequence
from enum import Enum, auto

from ..findings import Kind
from ..terraform.dumps.schema import PRIMITIVES, Category
from ..terraform.dumps.schema_field import SchemaField
from .access import Access, allows
from .findings import (
    FIELD_HIDDEN,
    FIELD_NOT_COMPUTED,
    FIELD_REMOVED,
    NESTING_CHANGED,
    NEWLY_DEPRECATED,
    POSSIBLE_BREAK,
    TYPE_CHANGED,
)
from .judge import Break
from .reads import FieldRead
from .reshaping import becomes_single, is_reshaped


class Evidence(Enum):
    """The version that a read works on, if it works on only one."""

    OLD = auto()
    NEW = auto()


def read_hit(found: Break, read: FieldRead, written_for: Evidence | None) -> Kind | None:
    """The kind to report it under: its own, or a milder one if it may not apply."""
    old, new = found.pair.old, found.pair.new
    if read.access is Access.MENTION:
        return _mention_hit(found, read)
    if not (old and new and found.kind in (TYPE_CHANGED, NESTING_CHANGED)):
        return None
    if not allows(new, read.access):
        return found.kind
    if read.is_ignored_path or not allows(old, read.access):
        return None
    if found.kind is NESTING_CHANGED and read.access is not Access.WHOLE:
        is_rekeyed = old.collections and new.collections and _keys(old) != _keys(new)
        return found.kind if is_rekeyed else None
    if _converts(old, new):
        return POSSIBLE_BREAK
    if not is_reshaped(found.pair):
        return found.kind
    # `--fix` writes such reads too, so only the rest of the code shows which shape is meant.
    return {Evidence.OLD: found.kind, None: POSSIBLE_BREAK}.get(written_for)


def evidence_of(read: FieldRead) -> Evidence | None:
    """Which version this read was written for, if it only works on one."""
    old, new = read.pair.old, read.pair.new
    if not (old and new and is_reshaped(read.pair)):
        return None
    versions = {(True, False): Evidence.OLD, (False, True): Evidence.NEW}
    return versions.get((allows(old, read.access), allows(new, read.access)))


def is_settled(read: FieldRead, reads: Sequence[FieldRead]) -> bool:
    """Whether it is written for the new version already, whatever the other reads are."""
    pair = read.pair
    inner = {each for each in pair.walk() if each is not pair and is_reshaped(each)}
    if inner and pair.new and pair.new.collections == ("map",):
        # Such a map is rebuilt by a loop, and only the reads in that show whether it has been.
        below = [each for each in reads if each.pair in inner and read.naming in each.through]
        return bool(below) and all(
            is_settled(each, reads) or (each.access is Access.SPLAT and becomes_single(each.pair))
            for each in below
        )
    is_wrapped = read.access in (Access.SEQUENCE, Access.MAPPING)
    is_allowed = pair.new is not None and allows(pair.new, read.access)
    return (is_wrapped and is_allowed) or evidence_of(read) is Evidence.NEW


def _mention_hit(found: Break, read: FieldRead) -> Kind | None:
    if found.kind is FIELD_REMOVED:
        return found.kind
    if read.is_ignored_path:
        return None
    if found.kind is FIELD_NOT_COMPUTED:
        # Where a resource could set the field, leaving it out is what is reported.
        could_be_set = found.pair.old is not None and found.pair.old.settable
        is_covered = could_be_set and found.pair.category is Category.RESOURCE
        return None if is_covered else POSSIBLE_BREAK
    return found.kind if found.kind in (FIELD_HIDDEN, NEWLY_DEPRECATED) else None


def _keys(field: SchemaField) -> list[bool]:
    return [collection == "map" for collection in field.collections]


def _converts(old: SchemaField, new: SchemaField) -> bool:
    """Terraform converts between lists and sets, and between primitives, in most places."""
    if "dynamic" in (old.element, new.element):
        return True
    primitives = old.element in PRIMITIVES and new.element in PRIMITIVES
    return _keys(old) == _keys(new) and (primitives or old.element == new.element)
