"""Makes a literal in the configuration equal to the live value."""

import re
from decimal import Decimal
from typing import Any

from ..atlas.cluster.schema import SPECS
from ..hcl.edit.code import NULL, Code, join, key, lines, object_of, string, tuple_of
from ..hcl.edit.comments import arrange
from ..hcl.edit.rearrange import Add, Declined, Holder, Remove, Replace
from ..hcl.syntax import nodes
from ..terraform.config.literals import literal_string, unwrapped
from ..terraform.dumps.values import ValuePath, same, value_at
from .causes import is_unset
from .clusters import TAGS, has_blocks, has_no_nodes, settable
from .differences import Difference
from .instances import FileEdit, PlannedInstance, served_by
from .segments import unguarded
from .trace import SourceTrace

STALE = "the file does not say what the plan does, so plan again"
NOT_LITERAL = "the value is not a literal"


def fix_value(
    instance: PlannedInstance, difference: Difference, instances: list[PlannedInstance]
) -> list[FileEdit]:
    path = difference.path
    found = instance.tracer.trace(path)
    if found.holder is None or found.rest[found.is_omitted :]:
        raise Declined(NOT_LITERAL if not found.is_omitted else "its whole block is omitted")
    wanted = settable(difference.live, path)
    value = found.value if found.value is None or is_unset(wanted) else unguarded(found.value)
    if not all(map(_is_written_out, (value,) if value else found.members)):
        raise Declined(NOT_LITERAL)
    if _is_stale(found, value, difference.planned, wanted):
        raise Declined(STALE)
    for other, place in served_by(found, path, instances):
        live = settable(other.live(place), place)
        is_guarded_off = value is not found.value and _takes_null(other, place, difference.planned)
        if not (same(live, wanted) or (is_unset(live) and is_unset(wanted)) or is_guarded_off):
            sharer = "another shard or region" if other is instance else other.name
            raise Declined(f"{sharer} shares this code, and needs another value")

    if is_unset(wanted):
        return _removal(found, found.holder, path)
    if value is not None:
        return [(found.file, Replace(value, _code(wanted)))]
    if found.members:
        raise Declined("it would take rewriting whole blocks")
    blocks = isinstance(found.holder, nodes.Body) and has_blocks(instance.change)
    return [(found.file, Add(found.holder, _member(str(path[-1]), wanted, blocks)))]


def _takes_null(instance: PlannedInstance, path: ValuePath, literal: Any) -> bool:
    """Whether the guard keeps the literal from this place, as it does from a spec with no nodes."""
    after = instance.change.after
    is_idle = len(path) > 5 and path[4] in SPECS and has_no_nodes(value_at(after, path[:5]))
    return is_idle or not same(value_at(after, path), literal)


def _removal(found: SourceTrace, holder: Holder, path: ValuePath) -> list[FileEdit]:
    entries = arrange(found.file.document, holder, holder.children()).entries
    is_described = any(entry.node in found.members and entry.comments.all for entry in entries)
    # Null keeps a comment beside what it describes, but is a value of its own in a map.
    if is_described and found.value is not None and not (path[0] in TAGS and path[1:]):
        return [(found.file, Replace(found.value, NULL))]
    return [(found.file, Remove(holder, member)) for member in found.members]


def _is_written_out(member: nodes.Node) -> bool:
    computing = (nodes.Variable, nodes.Call, nodes.For, nodes.Conditional, nodes.Operation)
    return not any(isinstance(node, computing) for node in member.walk())


def _is_stale(
    found: SourceTrace, value: nodes.Expression | None, planned: Any, wanted: Any
) -> bool:
    """Whether the plan cannot have come from this text."""
    node = value and unwrapped(value)
    if node is None:
        return found.is_omitted and is_unset(wanted)
    if isinstance(node, nodes.Object | nodes.Tuple):
        return not isinstance(planned, dict | list)
    written = literal_string(node)
    if written is None:
        written = found.file.document.source(node)
    if written == "null":  # The provider plans its default.
        return is_unset(wanted) and planned is not None
    return _plain(written) != _plain(
        _code(planned).text if not isinstance(planned, str) else planned
    )


def _plain(text: str) -> str | Decimal:
    """Terraform converts between numbers and their text."""
    return Decimal(text) if re.fullmatch(r"-?\d+(\.\d+)?([eE][+-]?\d{1,6})?", text) else text


def _member(name: str, value: Any, as_blocks: bool) -> Code:
    objects = [value] if isinstance(value, dict) else value
    if not (as_blocks and isinstance(objects, list) and set(map(type, objects)) == {dict}):
        return join(key(name), " = ", _code(value))
    blocks = []
    for members in objects:
        names = sorted(members, key=lambda inner: isinstance(members[inner], list))
        blocks.append(lines(f"{name} {{", *(_member(n, members[n], True) for n in names), "}"))
    return lines(*blocks)


def _code(value: Any) -> Code:
    if isinstance(value, str):
        return string(value)
    if isinstance(value, dict):
        return object_of({name: _code(member) for name, member in value.items()})
    if isinstance(value, list):
        return tuple_of(*map(_code, value))
    return NULL if value is None else join(str(value).lower())
