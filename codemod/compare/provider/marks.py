"""Sensitivity, which an attribute that is read takes from the argument of the same name."""

from ...terraform.values.exact.value import MappingValue, SequenceValue, Value


def with_marks(read: Value, given: Value) -> Value:
    """Nothing inside a set can be marked by itself."""
    if not given.has_sensitive:
        return read
    if given.sensitive or read.kind == "set" or not (read.is_sequence or read.is_mapping):
        return read.marked()
    if read.is_sequence:
        items = map(with_marks, read.items, given.items)
        return SequenceValue(read.kind, (*items, *read.items[len(given.items) :]), read.type)
    members = {
        name: with_marks(each, given.members[name]) if name in given.members else each
        for name, each in read.members.items()
    }
    return MappingValue(read.kind, members, read.type)
