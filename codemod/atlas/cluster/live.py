"""What a state file says about the clusters that a resource block stands for."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ...terraform.config.declarations import Declaration, Declarations
from .schema import LEGACY

if TYPE_CHECKING:
    from ...terraform.dumps.state import Instance, State


@dataclass(frozen=True)
class LiveCluster:
    key: int | str | None
    name: str | None
    project_id: str | None
    shards: list[int]  # For each entry of replication_specs.
    zone_count: int
    most_regions: int
    values: dict[str, set[str | int | Decimal]]  # Of "instance_size" and "disk_size_gb".
    has_backups: bool


def live_clusters(state: "State | None", resource: Declaration) -> list[LiveCluster]:
    if state is None:
        return []
    paths = set(_call_paths(resource.module, frozenset()))
    wanted = ("managed", resource.type, resource.name)
    return [
        _live(instance)
        for instance in state.instances
        if (instance.mode, instance.type, instance.name) == wanted and instance.module_path in paths
    ]


def _call_paths(module: Declarations, seen: frozenset[Declarations]) -> Iterator[tuple[str, ...]]:
    if not module.callers:
        yield ()
    for call in module.callers if module not in seen else ():
        yield from ((*path, call.name) for path in _call_paths(call.module, seen | {module}))


def _live(instance: "Instance") -> LiveCluster:
    stored, is_legacy = instance.attributes, instance.type == LEGACY
    zones = _objects(stored.get("replication_specs"))
    regions = [_objects(z.get("regions_config" if is_legacy else "region_configs")) for z in zones]
    specs = [spec for zone in regions for r in zone for spec in _objects(r.get("electable_specs"))]
    specs = [spec for spec in specs if spec.get("node_count")]
    sizes = [stored.get("provider_instance_size_name"), *(s.get("instance_size") for s in specs)]
    disks = [stored.get("disk_size_gb"), *(spec.get("disk_size_gb") for spec in specs)]
    return LiveCluster(
        key=instance.key,
        name=_text(stored.get("name")),
        project_id=_text(stored.get("project_id")),
        shards=[n if isinstance(n := zone.get("num_shards"), int) else 1 for zone in zones],
        zone_count=len({_text(zone.get("zone_name")) for zone in zones}),
        most_regions=max(map(len, regions), default=0),
        values={
            "instance_size": {size for size in sizes if isinstance(size, str) and size},
            "disk_size_gb": {disk for disk in disks if isinstance(disk, int | Decimal) and disk},
        },
        has_backups=stored.get("cloud_backup") is True,
    )


def _objects(value: object) -> list[dict[str, Any]]:
    """A sensitive value has been withheld, and counts as nothing."""
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, dict)]


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
