"""Where two evaluated values differ, and how to show them."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ...terraform.dumps.values import ValuePath
from ...terraform.values.exact.show import shown
from ...terraform.values.exact.value import NULL, Value

# No part of an operand is lost in these.
_KEEPING_ALL = ("template", "if", "jsonencode", "yamlencode", "format", "base64encode")
_LONGEST_VALUE = 200
# The id of a 1.x resource holds its name and project, which may be sensitive, in base64.
_ENCODED_ID = r"(?:Y2x1c3Rlcl9pZA==|aWQ=)(?:[:-][A-Za-z0-9+/]+=*){5,7}"


class Mismatch(Struct, frozen=True):
    path: ValuePath
    old: Value
    new: Value
    is_sure: bool


def mismatches(path: ValuePath, old: Value, new: Value, is_typed: bool) -> Iterator[Mismatch]:
    """A list equals a tuple, and null an absent attribute. An argument converts its value."""
    if old == new or (old.is_null and new.is_null):
        return
    if old.is_mapping and new.is_mapping:
        for name in {**old.members, **new.members}:
            one, other = (each.members.get(name, NULL) for each in (old, new))
            yield from mismatches((*path, name), one, other, is_typed)
    elif old.is_sequence and new.is_sequence and len(old.items) == len(new.items):
        found = list(_in_items(path, old.items, new.items, is_typed))
        is_reordered = found and not is_typed and "set" in (old.kind, new.kind)
        if not (is_reordered and set(old.items) == set(new.items)):
            yield from found
    elif not (old.is_known and new.is_known):
        yield from _in_symbols(path, old, new, is_typed)
    elif is_typed or old.string is None or old.string != new.string:
        yield Mismatch(path, old, new, True)


def _in_items(
    path: ValuePath, old: tuple[Value, ...], new: tuple[Value, ...], is_typed: bool
) -> Iterator[Mismatch]:
    for position, pair in enumerate(zip(old, new, strict=True)):
        yield from mismatches((*path, position), *pair, is_typed)


def _in_symbols(path: ValuePath, old: Value, new: Value, is_typed: bool) -> Iterator[Mismatch]:
    """The same operation, such as a template, on what may differ."""
    one, other = (each.data for each in (old, new))
    is_alike = not (old.is_known or new.is_known) and one.operation == other.operation
    if is_alike and len(one.operands) == len(other.operands):
        for each in islice(_in_items((), one.operands, other.operands, is_typed), 1):
            is_sure = each.is_sure and one.operation in _KEEPING_ALL
            yield replace(each, path=path) if is_sure else Mismatch(path, old, new, False)
    else:
        yield Mismatch(path, old, new, False)


def brief(value: Value) -> str:
    text = re.sub(_ENCODED_ID, "<the encoded id of provider 1.x>", shown(value))
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
