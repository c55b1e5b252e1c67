"""Makes a snapshot from the attributes of a cluster resource, in any release of the provider."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ....terraform.dumps.values import ValuePath, members
from ..schema import LEGACY, NODE_SPECS, SCALINGS, SHARED_BLOCKS, SPECS
from .model import REGIONS, SHARDS, TAGS, Snapshot

_MOST_SHARDS = 1000  # Far above what Atlas allows: a bound for a damaged file.
_SINGLE_BLOCKS = {*SHARED_BLOCKS, *SPECS, *SCALINGS, "connection_strings"} - {*TAGS}

# What a mongodbatlas_cluster holds once, and where each of its regions has that.
_IN_EACH_REGION: dict[str, list[ValuePath]] = {
    "provider_name": [("provider_name",)],
    "backing_provider_name": [("backing_provider_name",)],
    "provider_instance_size_name": [(spec, "instance_size") for spec in SPECS],
    "disk_size_gb": [(spec, "disk_size_gb") for spec in SPECS],
    "provider_disk_iops": [(spec, "disk_iops") for spec in SPECS],
    "provider_volume_type": [(spec, "ebs_volume_type") for spec in SPECS],
    **{
        f"{prefix}auto_scaling_{name}": [("auto_scaling", name)]
        for prefix, name in [
            ("", "disk_gb_enabled"),
            ("", "compute_enabled"),
            ("", "compute_scale_down_enabled"),
            ("provider_", "compute_min_instance_size"),
            ("provider_", "compute_max_instance_size"),
        ]
    },
}
_RENAMED = {"cloud_backup": "backup_enabled", "backup_enabled": "legacy_backup_enabled"}


def read_snapshot(type: str, attributes: Mapping[str, Any]) -> Snapshot:
    """Only the form changes. No default is filled in, and no attribute is left out."""
    reader = _Reader(attributes, type == LEGACY)
    values = reader.cluster()
    return Snapshot(values, reader.origins, tuple(reader.groups), reader.has_blocks, type != LEGACY)


class _Reader:
    """Each method takes the path in the snapshot, `at`, and the one in the resource, `own`."""

    def __init__(self, attributes: Mapping[str, Any], is_legacy: bool) -> None:
        self._attributes, self._is_legacy = attributes, is_legacy
        self.origins: dict[ValuePath, ValuePath] = {}
        self.groups: list[int] = []
        self.has_blocks = is_legacy
        self._in_regions: set[str] = set()

    def cluster(self) -> dict[str, Any]:
        values = self._object(self._attributes, (), ())
        if isinstance(values.get(SHARDS), list):
            values[SHARDS] = self._shards(values[SHARDS])
        for name in TAGS:
            if isinstance(values.get(name), list):
                values[name] = self._pairs(name, values[name])
        if not self._is_legacy:
            return values
        self.origins |= {(new,): (old,) for old, new in _RENAMED.items()}
        kept = (name for name in values if name not in self._in_regions)
        return {_RENAMED.get(name, name): values[name] for name in kept}

    def _object(self, stored: Mapping[str, Any], at: ValuePath, own: ValuePath) -> dict[str, Any]:
        """Provider 1.x has each nested object in a list of one."""
        values = dict(stored)
        for name, value in stored.items():
            if name in _SINGLE_BLOCKS and isinstance(value, list) and len(value) <= 1:
                self.has_blocks |= name in SPECS
                values[name] = value[0] if value else None
                self.origins[*at, name] = (*own, name, 0)
        return values

    def _pairs(self, name: str, pairs: list[Any]) -> Any:
        keys = [pair.get("key") if isinstance(pair, dict) else None for pair in pairs]
        if len({key for key in keys if isinstance(key, str)}) < len(pairs):
            return pairs
        self.origins |= {(name, str(key)): (name, at, "value") for at, key in enumerate(keys)}
        return {key: pair.get("value") for key, pair in zip(keys, pairs, strict=True)} or None

    def _shards(self, entries: list[Any]) -> list[Any]:
        shards: list[Any] = []
        for index, entry in enumerate(entries):
            count = dict(members(entry)).get("num_shards")
            is_counted = isinstance(count, int | Decimal) and 0 <= count <= _MOST_SHARDS
            self.groups.append(max(int(count or 1), 1) if is_counted else 1)
            for _ in range(self.groups[-1]):
                at, own = (SHARDS, len(shards)), (SHARDS, index)
                self.origins[at] = own
                shards.append(self._shard(entry, at, own) if isinstance(entry, dict) else entry)
                if is_counted or (count is None and isinstance(entry, dict)):
                    shards[-1].pop("num_shards", None)
        return shards

    def _shard(self, entry: dict[str, Any], at: ValuePath, own: ValuePath) -> dict[str, Any]:
        name = "regions_config" if self._is_legacy else REGIONS
        shard, stored = dict(entry), entry.get(name)
        if not isinstance(stored, list) or not all(isinstance(each, dict) for each in stored):
            return shard
        at, own = (*at, REGIONS), (*own, name)
        self.origins[at] = own
        order = list(range(len(stored)))
        if self._is_legacy:
            order.sort(key=lambda index: _rank(stored[index]), reverse=True)
        read = self._legacy_region if self._is_legacy else self._object
        del shard[name]
        shard[REGIONS] = [read(stored[old], (*at, n), (*own, old)) for n, old in enumerate(order)]
        return shard

    def _legacy_region(
        self, stored: Mapping[str, Any], at: ValuePath, own: ValuePath
    ) -> dict[str, Any]:
        self.origins[at] = own
        region = {name: value for name, value in stored.items() if name not in NODE_SPECS}
        for name, spec in NODE_SPECS.items():
            region[spec] = {"node_count": stored.get(name) or 0}
            self.origins[*at, spec, "node_count"] = (*own, name)
        for name in filter(self._attributes.__contains__, _IN_EACH_REGION):
            self._in_regions.add(name)
            for *block, last in _IN_EACH_REGION[name]:
                holder = region.setdefault(str(block[0]), {}) if block else region
                holder[str(last)] = self._attributes[name]
                self.origins[*at, *block, last] = (name,)
        return region


def _rank(region: Mapping[str, Any]) -> tuple[int | Decimal, str]:
    """Atlas lists regions by priority and then by name, both descending."""
    priority = region.get("priority")
    return priority if isinstance(priority, int | Decimal) else 0, str(region.get("region_name"))
