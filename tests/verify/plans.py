"""Builds plan JSON in the shape that the recorded plans have."""

import json
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures" / "plans"
ADVANCED = "mongodbatlas_advanced_cluster"
LEGACY = "mongodbatlas_cluster"
UNKNOWN = object()


def recorded(name):
    return json.loads((FIXTURES / name / "plan.json").read_text())


def region(name="EU_WEST_1", priority=7, size="M30", **more):
    specs = {"instance_size": size, "node_count": 3}
    return {
        "provider_name": "AWS",
        "region_name": name,
        "priority": priority,
        "electable_specs": specs,
        **more,
    }


def shard(zone="Zone 1", *regions):
    return {"zone_name": zone, "region_configs": list(regions or [region()])}


def cluster(*shards, **more):
    return {
        "project_id": "p1",
        "name": "db",
        "replication_specs": list(shards or [shard()]),
        **more,
    }


def zones(*names, **more):
    return cluster(*map(shard, names), **more)


def in_blocks(value):
    """As provider 1.x has it: each nested object is a list of one."""
    if isinstance(value, list):
        return [in_blocks(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: [in_blocks(member)] if isinstance(member, dict) else in_blocks(member)
        for name, member in value.items()
    }


def change(before, after, *actions, type=ADVANCED, name="db", module="", key="", **more):
    """`more` holds members of the resource change, or of its inner `change`."""
    inner = ("before_sensitive", "after_sensitive", "importing", "replace_paths")
    default = ["no-op" if before == after else "update"]
    return {
        "address": f"{module}.{type}.{name}{key}".lstrip("."),
        "module_address": module,
        "mode": "managed",
        "type": type,
        "name": name,
        **{member: value for member, value in more.items() if member not in inner},
        "change": {
            "actions": list(actions) or default,
            "before": before,
            "after": _known(after),
            "after_unknown": _unknown(after),
            **{member: value for member, value in more.items() if member in inner},
        },
    }


def moved(before, after, *actions, **more):
    """The first plan of a cluster that had the old type."""
    return change(before, after, *actions, previous_address=f"{LEGACY}.db", **more)


def plan(*changes, **more):
    return {"format_version": "1.2", "resource_changes": list(changes), **more}


def _known(value):
    if isinstance(value, dict):
        return {name: _known(member) for name, member in value.items() if member is not UNKNOWN}
    return [_known(item) for item in value] if isinstance(value, list) else value


def _unknown(value):
    if isinstance(value, dict):
        return {name: _unknown(member) for name, member in value.items()}
    return [_unknown(item) for item in value] if isinstance(value, list) else value is UNKNOWN
