"""Decides which differences between two schemas can break a configuration."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from ..findings import Finding, Kind, Location
from ..terraform.dumps.schema import Category
from ..terraform.dumps.schema_field import SchemaField
from .diff import Pair
from .findings import (
    ATTRIBUTE_TO_BLOCK,
    BLOCK_TO_ATTRIBUTE,
    FIELD_HIDDEN,
    FIELD_NOT_COMPUTED,
    FIELD_READ_ONLY,
    FIELD_REMOVED,
    FIELD_REQUIRED,
    ITEM_LIMITS,
    NESTING_CHANGED,
    NEWLY_DEPRECATED,
    OMITTED_BLOCK,
    TYPE_CHANGED,
    TYPE_REMOVED,
)


class Break(Struct, frozen=True):
    kind: Kind
    pair: Pair
    change: str  # Follows the subject: "was removed".

    @property
    def sentence(self) -> str:
        return f"`{self.pair.subject}` {self.change}"

    def at(self, location: Location) -> Finding:
        return self.kind.at(location, self.sentence)


def judge(pair: Pair) -> Iterator[Break]:
    """The breaks of this type or field itself, without those of its members."""
    old, new = pair.old, pair.new
    if old and new:
        for kind, rule in _RULES:
            if change := rule(pair, old, new):
                yield Break(kind, pair, change)
    elif old:
        yield Break(FIELD_REMOVED if pair.parent else TYPE_REMOVED, pair, "was removed")
    elif new and _needs_a_value(pair, new):
        yield Break(FIELD_REQUIRED, pair, "was added as required")


def leaves_blocks(pair: Pair) -> bool:
    """Whether what could be written as blocks must now be written with `=`."""
    old, new = pair.old, pair.new
    return bool(old and new and old.as_block and not new.as_block and new.settable)


def _needs_a_value(pair: Pair, new: SchemaField) -> bool:
    # A null for each missing key is part of turning a block into a plain object.
    takes_null = new.is_typed_only and pair.parent is not None and leaves_blocks(pair.parent)
    return new.required and not takes_null and _parent_was_settable(pair)


def _parent_was_settable(pair: Pair) -> bool:
    return bool(pair.parent and pair.parent.old and pair.parent.old.settable)


def _required(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    if _needs_a_value(pair, new) and not old.required:
        return "is now required"
    return None


def _read_only(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    with_parent = pair.parent and pair.parent.new and not pair.parent.new.settable
    return "is now read-only" if old.settable and not new.settable and not with_parent else None


def _not_computed(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    if old.computed and new.computed is False and new.optional and _parent_was_settable(pair):
        return "is no longer computed"
    return None


def _hidden(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    if pair.category is Category.PROVIDER:
        return None  # Nothing can read a provider's arguments.
    if new.write_only and not old.write_only:
        return "is now write-only"
    return "is now sensitive" if new.sensitive and not old.sensitive else None


def _type(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    return f"changed from {old.type} to {new.type}" if old.element != new.element else None


def _nesting(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    if old.element == new.element and old.collections != new.collections:
        return f"changed from {old.type} to {new.type}"
    return None


def _limits(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    if not (old.settable and new.settable and old.collections and old.element == new.element):
        return None
    limits = []
    if new.min_items > max(old.min_items, 1):  # A minimum of one only makes it required.
        limits.append(f"at least {new.min_items}")
    if new.max_items is not None and (old.max_items is None or new.max_items < old.max_items):
        limits.append(f"at most {new.max_items}")
    return f"now takes {' and '.join(limits)}" if limits else None


def _block_to_attribute(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    was = "could be written as blocks" if old.as_attribute else "was a block"
    return f"{was}, and is now an attribute of type {new.type}" if leaves_blocks(pair) else None


def _attribute_to_block(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    if old.as_attribute and not new.as_attribute and old.settable:
        return "was an attribute, and is now a block"
    return None


def _omitted_block(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    # Only resources are planned, and no provider fills in `timeouts`.
    if pair.category is not Category.RESOURCE or pair.path[1:] == ("timeouts",):
        return None
    if old.optional and not old.as_attribute and new.optional and new.computed is False:
        return "is now planned as null when left out"
    return None


def _deprecated(pair: Pair, old: SchemaField, new: SchemaField) -> str | None:
    if old.deprecation is not None or new.deprecation is None:
        return None
    advice = new.deprecation.rstrip(".")
    return f"is now deprecated ({advice})" if advice else "is now deprecated"


_RULES: tuple[tuple[Kind, Callable[[Pair, SchemaField, SchemaField], str | None]], ...] = (
    (FIELD_REQUIRED, _required),
    (FIELD_READ_ONLY, _read_only),
    (FIELD_NOT_COMPUTED, _not_computed),
    (FIELD_HIDDEN, _hidden),
    (TYPE_CHANGED, _type),
    (NESTING_CHANGED, _nesting),
    (ITEM_LIMITS, _limits),
    (BLOCK_TO_ATTRIBUTE, _block_to_attribute),
    (ATTRIBUTE_TO_BLOCK, _attribute_to_block),
    (OMITTED_BLOCK, _omitted_block),
    (NEWLY_DEPRECATED, _deprecated),
)
