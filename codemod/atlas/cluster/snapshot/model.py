"""A cluster in one form, that of provider 2.x, whichever resource and release it came from.

A value is None if it is not set, and otherwise a str, bool, int, Decimal, list or dict. Any other
object stands for what cannot be seen, such as an unknown, a withheld secret or a symbol. It is
compared with `==`, and counts as neither a name nor a number.
"""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from msgspec import Struct

from ....terraform.dumps.values import ValuePath, value_at
from ..schema import SCALINGS, SPECS

SHARDS = "replication_specs"
REGIONS = "region_configs"
TAGS = ("tags", "labels")


class Nodes(Struct, frozen=True):
    """The electable, read-only or analytics nodes of a region."""

    values: Mapping[str, Any]

    @property
    def number(self) -> int:
        return _whole(self.values.get("node_count"))

    @property
    def is_idle(self) -> bool:
        """Atlas reports hardware for a spec that has no nodes, and it means nothing."""
        return not self.values or self.values.get("node_count") == 0


class Region(Struct, frozen=True):
    values: Mapping[str, Any]

    @property
    def name(self) -> str:
        return _text(self.values.get("region_name"))

    @property
    def provider(self) -> str:
        return _text(self.values.get("provider_name"))

    @property
    def priority(self) -> int:
        return _whole(self.values.get("priority"))

    @property
    def is_shared_tier(self) -> bool:
        return self.provider in ("TENANT", "FLEX")

    def nodes(self, spec: str) -> Nodes:
        return Nodes(_object(self.values.get(spec)))

    def scales(self, spec: str, flag: str) -> bool:
        """Whether `compute_enabled` or `disk_gb_enabled` is on for these nodes."""
        return self.scaling(spec).get(flag) is True

    def scaling(self, spec: str) -> Mapping[str, Any]:
        """Analytics nodes scale as the others do, unless they have settings of their own."""
        own = self.values.get(SCALINGS[1]) if spec == "analytics_specs" else None
        return _object(own) or _object(self.values.get(SCALINGS[0]))


class Shard(Struct, frozen=True):
    values: Mapping[str, Any]

    @property
    def zone(self) -> str:
        return _text(self.values.get("zone_name"))

    @property
    def regions(self) -> list[Region]:
        return [Region(each) for each in _objects(self.values.get(REGIONS))]


class Zone(Struct, frozen=True):
    """One entry of the resource's own replication_specs, which may stand for several shards."""

    name: str
    shards: int
    regions: list[Region]


class Snapshot(Struct, frozen=True):
    values: Mapping[str, Any]  # As a mongodbatlas_advanced_cluster of provider 2.x has them.
    # The rest says how the resource that was read differs from that form.
    origins: Mapping[ValuePath, ValuePath] = {}  # Its own path, for each part that has another.
    groups: tuple[int, ...] = ()  # The `num_shards` of each of its entries.
    has_blocks: bool = False  # As on provider 1.x, to which null, "", 0 and false are alike.
    is_ordered: bool = True  # A mongodbatlas_cluster has its zones and regions in sets.

    @property
    def name(self) -> str:
        return _text(self.values.get("name"))

    @property
    def project_id(self) -> str:
        return _text(self.values.get("project_id"))

    @property
    def cluster_type(self) -> str:
        return _text(self.values.get("cluster_type"))

    @property
    def is_paused(self) -> bool:
        return self.values.get("paused") is True

    @property
    def has_backups(self) -> bool:
        return self.values.get("backup_enabled") is True

    @property
    def is_grouped(self) -> bool:
        return any(count > 1 for count in self.groups)

    @property
    def shards(self) -> list[Shard]:
        return [Shard(each) for each in _objects(self.values.get(SHARDS))]

    @property
    def regions(self) -> list[Region]:
        """Of every shard."""
        return [region for shard in self.shards for region in shard.regions]

    @property
    def zones(self) -> list[Zone]:
        shards, found, first = self.shards, [], 0
        for count in self.groups or (1,) * len(shards):
            found.append(Zone(shards[first].zone, count, shards[first].regions))
            first += count
        return found

    def region_at(self, path: ValuePath) -> Region:
        """The one that a path leads into. It is empty if there is none."""
        match path:
            case ("replication_specs", int(shard), "region_configs", int(region), *_):
                return Region(_object(value_at(self.values, (SHARDS, shard, REGIONS, region))))
        return Region({})

    def nodes_at(self, path: ValuePath) -> Nodes | None:
        """None unless the path leads to a setting of some nodes, such as their size."""
        is_in_spec = len(path) == 6 and path[0] == SHARDS and path[4] in SPECS
        return self.region_at(path).nodes(str(path[4])) if is_in_spec else None

    def hardware(self, name: str) -> set[str | int | Decimal]:
        """Each `instance_size` or `disk_size_gb` that electable nodes have."""
        specs = (region.nodes(SPECS[0]) for region in self.regions)
        found = (spec.values.get(name) for spec in specs if not spec.is_idle)
        return {each for each in found if isinstance(each, str | int | Decimal) and each}

    def own_path(self, path: ValuePath) -> ValuePath:
        """Where the resource that was read has the value at this path."""
        for length in range(len(path), 0, -1):
            if path[:length] in self.origins:
                own = (*self.origins[path[:length]], *path[length:])
                is_whole_block = isinstance(path[-1], str) and own[-1] == 0
                return own[:-1] if is_whole_block else own
        return path


def _object(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[Mapping[str, Any]]:
    return [_object(each) for each in value] if isinstance(value, list) else []


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _whole(value: object) -> int:
    return int(value) if isinstance(value, int | Decimal) else 0
