"""Recognises the code with which a rewrite kept an old value, so that it can be taken out."""

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....terraform.readers.flow.views import NullWhenEmpty, Reading, Record, Single, View
from ..advanced.reads import cluster_view, zone_view
from ..legacy.reads import LegacyReads, shared_view
from ..schema import SCALINGS, SPECS
from ..syntax import SYNTAX
from .shared_reads import EncodedId, block_reads
from .zone_reads import OneZone, SameZones, Zones

_SYNTAX = SYNTAX[2]
_CLUSTER = {"disk_size_gb", "id", "replication_specs"}
_LEGACY_ZONE = {"id", "num_shards", "regions_config", "zone_name"}
_ZONE = {"id", "num_shards", "region_configs"}


def unbuild(value: Code) -> Reading | None:
    """The value as provider 2.x gives it, with the view through which its old readers read it."""
    match value.bare:
        case Code(Form.CALL, "nonsensitive", [Code(Form.CALL, "sensitive", [inner])]):
            return unbuild(inner)
        case Code(Form.CALL, "join", [_, Code(Form.FOR, _, [parts, encoded])]):
            return _id(_members(parts), encoded)
        case Code(Form.CALL, "merge", [base, old]) if _members(old).keys() >= _CLUSTER:
            return Reading(base, _cluster(base, _members(old)))
        case Code(Form.CALL, "coalesce", [Code(Form.ATTRIBUTE, "private_endpoint") as links, _]):
            return Reading(links, NullWhenEmpty())
        case Code(Form.SPLAT, _, [Code(Form.ATTRIBUTE, name) as block, code.ELEMENT]):
            return Reading(block, Single()) if name in (*SPECS, *SCALINGS) else _block(block)
        case Code(Form.TUPLE, _, [only]) if strings := _strings(only):
            return _block(strings)
        case Code(Form.CALL, "toset", [Code(Form.FOR, _, [entries, pair])]) if _is_pair(pair):
            is_map = entries.name == "coalesce" and entries.operands[1:] == (code.object_of({}),)
            return _block(entries.operands[0]) if is_map else None
    if (strings := _strings(value)) and (listed := _block(strings)) and listed.view:
        return listed.view.only(strings)
    return _zones(value)


def _id(parts: dict[object, Code], encoded: Code) -> Reading | None:
    is_encoded = any(part.name == "base64encode" for part in encoded.walk())
    if not is_encoded or not parts.keys() >= {"cluster_id", "cluster_name", "project_id"}:
        return None
    cluster_id = parts["cluster_id"]
    return Reading(cluster_id, EncodedId(cluster_id.operands[0], {}, has_secrets=False))


def _cluster(base: Code, old: dict[object, Code]) -> Record:
    is_data = old["id"] == base.attr("cluster_id")
    zones = _zones(old["replication_specs"])
    if "srv_address" in old:
        has_one_zone = zones is not None and isinstance(zones.view, OneZone)
        return shared_view(LegacyReads(2, is_data, has_one_zone=has_one_zone))
    in_blocks = "connection_strings" in old
    specs = zones.view if zones and zones.view else Zones(zone_view(_SYNTAX, in_blocks))
    return cluster_view(specs, _SYNTAX, in_blocks, is_data=is_data)


def _block(value: Code) -> Reading | None:
    """An attribute that was a list or a set of blocks."""
    read = block_reads(_SYNTAX, has_one_region=False).get(str(value.name))
    return read(value.operands[0]) if read and value.form is Form.ATTRIBUTE else None


def _strings(value: Code) -> Code | None:
    match value.bare:
        case Code(Form.CALL, "merge", [strings, old]) if {*_members(old)} == {"private_endpoint"}:
            return strings
    return None


def _zones(value: Code) -> Reading | None:
    listed = value.bare.operands[0] if value.bare.name == "toset" else value.bare
    specs = next((part for part in listed.walk() if part.name == "replication_specs"), None)
    if listed.form not in (Form.TUPLE, Form.FOR) or not specs or specs.form is not Form.ATTRIBUTE:
        return None
    first = listed.operands[-1]
    is_single = listed.form is Form.TUPLE and len(listed.operands) == 1
    if _members(first).keys() == _LEGACY_ZONE:
        return Reading(specs, LegacyReads(2, is_data=False, has_one_zone=is_single).zones())
    if first.name != "merge" or not _members(first.operands[-1]).keys() >= _ZONE:
        return None
    zone = zone_view(_SYNTAX, in_blocks=True)
    view: View = OneZone(zone) if is_single else Zones(zone)
    return Reading(specs, SameZones(zone, False) if listed.operands[0] == specs else view)


def _is_pair(value: Code) -> bool:
    return _members(value) == {name: code.variable(name) for name in ("key", "value")}


def _members(value: Code) -> dict[object, Code]:
    parts = value.operands if value.form is Form.OBJECT else ()
    return {key.name: member for key, member in zip(parts[::2], parts[1::2], strict=True)}
