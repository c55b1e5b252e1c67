"""A value from Atlas, as a configuration would write it."""

from typing import Any

from ...atlas.cluster.schema import SPECS
from ...atlas.cluster.snapshot.differences import is_read_only
from ...atlas.cluster.snapshot.model import TAGS, Region
from ...hcl.edit.code import NULL, Code, join, key, lines, object_of, string, tuple_of
from ...terraform.dumps.values import ValuePath


def settable(value: Any, path: ValuePath) -> Any:
    """The part of a value from the state that a configuration could hold."""
    if isinstance(value, list):
        return [settable(item, (*path, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    return {
        name: settable(member, (*path, name))
        for name, member in value.items()
        if not is_read_only((*path, name)) and (path[0] in TAGS or member not in (None, "", []))
    }


def essentials(region: Region) -> dict[str, Any]:
    """What must be said of a region. Whatever else is left out stays as Atlas has it."""
    names = ("provider_name", "backing_provider_name", "region_name", "priority")
    values = {name: found for name in names if (found := region.values.get(name)) not in (None, "")}
    for spec in () if region.provider == "FLEX" else SPECS:
        if not (nodes := region.nodes(spec)).is_idle:
            stated = ((name, nodes.values.get(name)) for name in ("instance_size", "node_count"))
            values[spec] = {name: value for name, value in stated if value}
    return values


def as_member(name: str, value: Any, as_blocks: bool) -> Code:
    objects = [value] if isinstance(value, dict) else value
    if not (as_blocks and isinstance(objects, list) and set(map(type, objects)) == {dict}):
        return join(key(name), " = ", as_value(value))
    blocks = []
    for members in objects:
        names = sorted(members, key=lambda inner: isinstance(members[inner], list))
        blocks.append(lines(f"{name} {{", *(as_member(n, members[n], True) for n in names), "}"))
    return lines(*blocks)


def as_value(value: Any) -> Code:
    if isinstance(value, Code):
        return value
    if isinstance(value, str):
        return string(value)
    if isinstance(value, dict):
        return object_of({name: as_value(member) for name, member in value.items()})
    if isinstance(value, list):
        return tuple_of(*map(as_value, value))
    return NULL if value is None else join(str(value).lower())
