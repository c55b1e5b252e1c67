"""What the states say about the clusters that a resource block stands for."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from ...terraform.config.declarations import Declaration, Declarations
from .schema import ADVANCED, LEGACY, NODE_SPECS

if TYPE_CHECKING:
    from ...terraform.dumps.state import Instance

_LOADED_BY_ITSELF = ("terraform.tfvars", ".auto.tfvars")


class LiveRegion(NamedTuple):
    """The counts are those of a mongodbatlas_cluster."""

    name: str
    priority: int
    electable_nodes: int
    read_only_nodes: int
    analytics_nodes: int


class LiveZone(NamedTuple):
    """One entry of replication_specs."""

    name: str
    shards: int
    regions: tuple[LiveRegion, ...]


class LiveCluster(NamedTuple):
    key: int | str | None
    name: str
    project_id: str
    cluster_type: str
    zones: tuple[LiveZone, ...]
    values: dict[str, set[str | int | Decimal]]  # Of "instance_size" and "disk_size_gb".
    has_backups: bool
    is_paused: bool

    @property
    def shards(self) -> int:
        return sum(zone.shards for zone in self.zones)


class Live(NamedTuple):
    """One state is not all environments, so it adds to the evidence and rules nothing out."""

    clusters: Sequence[LiveCluster] = ()
    state_count: int = 0
    is_everywhere: bool = False  # It has clusters, and every environment that is seen has a state.


class States:
    """The clusters in all the states of a group of modules."""

    def __init__(self, modules: Sequence[Declarations]) -> None:
        self._instances: dict[tuple[Declarations, str, str], list[Instance]] = {}
        self._has_states = any(module.source.states for module in modules)
        for root in modules:
            for instance in (each for state in root.source.states for each in state.instances):
                is_cluster = instance.mode == "managed" and instance.type in (LEGACY, ADVANCED)
                if is_cluster and (module := _called(root, instance.module_path)):
                    key = module, instance.type, instance.name
                    self._instances.setdefault(key, []).append(instance)

    def of(self, resource: Declaration, name: str | None) -> Live:
        """A state whose cluster has another name belongs to another root module."""
        if not self._has_states:
            return Live()
        instances = self._instances.get((resource.module, resource.type, resource.name), [])
        clusters = [each for each in map(_cluster, instances) if name in (None, each.name)]
        above = list(with_callers(resource.module))
        is_everywhere = bool(clusters) and all(map(has_every_state, above))
        return Live(clusters, sum(len(module.source.states) for module in above), is_everywhere)


def _called(root: Declarations, calls: Sequence[str]) -> Declarations | None:
    module: Declarations | None = root
    for name in calls:
        module = module and module.called.get(name)
    return module


def with_callers(module: Declarations) -> Iterator[Declarations]:
    seen, pending = {module}, [module]
    while pending:
        yield (found := pending.pop())
        callers = {call.module for call in found.callers} - seen
        seen |= callers
        pending += callers


def has_every_state(module: Declarations) -> bool:
    """Whether a root has a state for each environment that its files show."""
    source = module.source
    if module.has_unseen_callers or (module.callers and not module.has_backend):
        return not module.has_unseen_callers
    names = (file.path.name.removesuffix(".json") for file in source.tfvars)
    var_files = sum(not name.endswith(_LOADED_BY_ITSELF) for name in names)
    texts = [*(file.document.text for file in source.files), *source.unparsed]
    has_workspaces = any("terraform.workspace" in text for text in texts)
    return len(source.states) >= max(var_files, len(source.units), 2 if has_workspaces else 1)


def _cluster(instance: "Instance") -> LiveCluster:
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
        cluster_type=_text(stored.get("cluster_type")),
        zones=tuple(map(_zone, zones, regions)),
        values={
            "instance_size": {size for size in sizes if isinstance(size, str) and size},
            "disk_size_gb": {disk for disk in disks if isinstance(disk, int | Decimal) and disk},
        },
        has_backups=stored.get("cloud_backup") is True,
        is_paused=stored.get("paused") is True,
    )


def _zone(stored: dict[str, Any], regions: list[dict[str, Any]]) -> LiveZone:
    def region(values: dict[str, Any]) -> LiveRegion:
        counts = (_count(values.get(name)) for name in ("priority", *NODE_SPECS))
        return LiveRegion(_text(values.get("region_name")), *counts)

    shards = _count(stored.get("num_shards")) or 1
    return LiveZone(_text(stored.get("zone_name")), shards, tuple(sorted(map(region, regions))))


def _objects(value: object) -> list[dict[str, Any]]:
    """A sensitive value has been withheld, and shows nothing."""
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, dict)]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _count(value: object) -> int:
    return value if isinstance(value, int) else 0
