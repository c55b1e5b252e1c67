"""Whether the steps of a read exist in a schema."""

from collections.abc import Iterator

from msgspec import Struct

from ..hcl.syntax.nodes import Call
from ..terraform.config.declarations import Declaration
from ..terraform.readers.flow.functions import function
from ..terraform.readers.query.query import How, Read
from .provider_schema import Fields


class _SchemaPlace(Struct, frozen=True):
    names: tuple[str, ...]
    shape: str  # As in SchemaField, or "any".


_ANYTHING = _SchemaPlace((), "any")


def subject_of(declaration: Declaration) -> str:
    return ("data." if declaration.keyword == "data" else "") + declaration.type


def fits(read: Read, fields: Fields) -> bool:
    return bool(shapes_at(read, fields))


def shapes_at(read: Read, fields: Fields) -> set[str]:
    """What the read may give. Nothing, if Terraform would reject one of its steps."""
    values = {_SchemaPlace((), "object")}
    for step in read.steps:
        values = {after for value in values for after in _take(step, value, fields)}
    return {value.shape for value in values}


def _take(step: Read, value: _SchemaPlace, fields: Fields) -> Iterator[_SchemaPlace]:
    called = step.node.name if isinstance(step.node, Call) else ""
    is_by_position = step.access is How.POSITION or isinstance(step.key, int)
    if value.shape == "any":
        yield value
    elif value.shape in ("list", "set"):
        needs_order = step.access in (How.INDEX, How.POSITION)
        needs_keys = step.access is How.NAME or function(called).takes_keys
        if not needs_keys and not (needs_order and value.shape == "set"):
            yield _SchemaPlace(value.names, "object") if _members(value, fields) else _ANYTHING
    elif value.shape == "map":
        if step.access not in (How.POSITION, How.SPLAT):
            yield _SchemaPlace(value.names, "object" if _members(value, fields) else "value")
    elif step.access in (How.SPLAT, How.FLATTEN) or called == "length":
        yield value  # A splat takes any other value for a list of one.
    elif value.shape == "object" and isinstance(step.key, str):
        if facts := fields.get(names := (*value.names, step.key)):
            yield _SchemaPlace(names, facts.shape)
    elif value.shape == "object" and not is_by_position and not function(called).takes_elements:
        yield from _members(value, fields)


def _members(value: _SchemaPlace, fields: Fields) -> list[_SchemaPlace]:
    return [
        _SchemaPlace(path, facts.shape)
        for path, facts in fields.items()
        if path[:-1] == value.names
    ]
