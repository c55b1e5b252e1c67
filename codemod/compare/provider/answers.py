"""What a cluster's attributes read as, on the resource or on a data source.

A text that only Atlas knows is a stand-in such as `<cluster_id of db>`, so that functions on it
have a value and two ways of reading it can be compared. Any other such value is a symbol.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property
from itertools import groupby
from typing import Any

from ...atlas.cluster.snapshot.model import REGIONS, SHARDS, TAGS
from ...terraform.dumps.values import value_at
from ...terraform.values.exact.convert import list_of, map_of, set_of
from ...terraform.values.exact.types import STRING
from ...terraform.values.exact.value import (
    NULL,
    LazyMembers,
    MappingValue,
    SequenceValue,
    Value,
    from_plain,
    null_of,
    object_of,
    tuple_of,
    unknown,
)
from ..inputs.assumptions import ATLAS
from ..inputs.samples import Variation
from .forms import SERVERLESS, Form, Path, schema_of, type_of
from .requests import EXPIRY, NODE_SPECS, SCALINGS, Plain

_NOT_COMPUTED = (
    *("retain_backups_enabled", "timeouts", "pinned_fcv", "delete_on_create_timeout"),
    *("accept_data_risks_and_force_replica_set_reconfig", "use_effective_fields"),
    *("use_replication_spec_per_shard", "backing_provider_name", *TAGS),
)
_SCALING_OFF = {
    **dict.fromkeys(("disk_gb_enabled", "compute_enabled", "compute_scale_down_enabled"), False),
    **dict.fromkeys(("compute_min_instance_size", "compute_max_instance_size"), ""),
}
_OLD_SCALING = {
    f"{'provider_' if name.endswith('size') else ''}auto_scaling_{name}": name
    for name in _SCALING_OFF
}
_FLAGS = (
    *("backup_enabled", "pit_enabled", "paused", "termination_protection_enabled"),
    *("redact_client_log_data", "global_cluster_self_managed_sharding"),
)
# Where the first region has what the old resource, or a serverless instance, had at its root.
_IN_FIRST_REGION: dict[str, Path] = {
    "provider_name": ("provider_name",),
    "backing_provider_name": ("backing_provider_name",),
    "provider_region_name": ("region_name",),
    "provider_settings_region_name": ("region_name",),
    "provider_settings_backing_provider_name": ("backing_provider_name",),
    "provider_instance_size_name": (NODE_SPECS[0], "instance_size"),
    "disk_size_gb": (NODE_SPECS[0], "disk_size_gb"),
    "provider_disk_iops": (NODE_SPECS[0], "disk_iops"),
    "provider_volume_type": (NODE_SPECS[0], "ebs_volume_type"),
}


def managed_elsewhere(project_id: object, name: object, is_flex: bool = False) -> Plain:
    """A cluster to stand for one that is only looked up. Two shards tell shards from zones."""
    nodes = {"instance_size": "M30", "node_count": Decimal(3)}
    region: Plain = {"region_name": "EU_WEST_1", "priority": Decimal(7)}
    if is_flex:
        region |= {"provider_name": "FLEX", "backing_provider_name": "AWS"}
    else:
        region |= {"provider_name": "AWS", NODE_SPECS[0]: nodes}
    return {
        "project_id": project_id,
        "name": name,
        "cluster_type": "REPLICASET" if is_flex else "SHARDED",
        "backup_enabled": True,
        SHARDS: [{"zone_name": "Zone 1", REGIONS: [region]}] * (1 if is_flex else 2),
    }


class Answer:
    def __init__(
        self,
        cluster: Mapping[str, Any],
        label: str,
        subject: str,
        form: Form,
        variation: Variation,
        *,
        groups: tuple[int, ...] = (),
        written: Plain | None = None,
    ) -> None:
        """`groups` are the shards of each entry that is read. Only a resource has `written`."""
        self._cluster, self._label, self._form, self._variation = cluster, label, form, variation
        self._subject, self._groups, self._written = subject, groups, written

    def attribute(self, name: str, at: Path = ()) -> Value:
        """`at` leads to the cluster in a data source that lists several."""
        is_unset = self._written is not None and name not in (*self._written, *_NOT_COMPUTED)
        if self._variation is Variation.NEW and is_unset:
            return self._symbol(name)
        return self._shaped(self._root(name), (*at, name))

    def _root(self, name: str) -> Any:
        is_old = self._form in (Form.LEGACY, Form.SERVERLESS)
        if is_old and name in _OLD_SCALING:
            return self._scaling(_OLD_SCALING[name])
        if is_old and name in _OLD_READS:
            return _OLD_READS[name](self)
        if name in _IN_FIRST_REGION:
            return value_at(self._shards, (0, REGIONS, 0, *_IN_FIRST_REGION[name]))
        if name == SHARDS:
            return self._entries()
        if name == "id":
            # Only the data source of one serverless instance encodes its id as a resource does.
            is_encoded = self._written is not None or self._subject == f"data.{SERVERLESS}"
            return self._encoded_id() if is_encoded else self._text("cluster_id")
        if name in ("cluster_id", "mongo_db_version", "create_date", "state_name"):
            return self._text(name)
        if name == "connection_strings":
            return self._connection_strings
        if name == "bi_connector_config":
            return self._connector()
        if name == "advanced_configuration":
            options = self._cluster.get(name, {})
            return {EXPIRY: Decimal(-1), **options} if isinstance(options, dict) else options
        return self._cluster.get(name, False if name in _FLAGS else None)

    def _text(self, what: str) -> str:
        return f"<{what} of {self._label}>"

    def _symbol(self, what: str) -> Value:
        return unknown(f"{ATLAS}{what} of {self._label}")

    def _connector(self) -> Plain:
        given = self._cluster.get("bi_connector_config")
        unset = {"enabled": False, "read_preference": self._text("read_preference")}
        return unset | (given if isinstance(given, dict) else {})

    @cached_property
    def _connection_strings(self) -> Plain:
        text = self._text
        name, subdomain = text("host"), text("subdomain")

        def host(kind: str, node: str = "") -> str:
            return f"{name}{node}{kind}.{subdomain}.mongodb.net"

        def standard(kind: str) -> str:
            hosts = ",".join(f"{host(kind, f'-shard-00-0{node}')}:27017" for node in range(3))
            return f"mongodb://{hosts}/?ssl=true&authSource=admin&replicaSet={text('replica set')}"

        def link() -> Plain:
            endpoint = {"provider_name": "AWS", "region": "EU_WEST_1"}
            return {
                "connection_string": standard("-pl-0"),
                "srv_connection_string": f"mongodb+srv://{host('-pl-0')}",
                "srv_shard_optimized_connection_string": f"mongodb+srv://{host('-pl-0-lb')}",
                "type": "MONGOD",
                "endpoints": [{"endpoint_id": text("endpoint_id"), **endpoint}],
            }

        links = [link()] if self._variation is Variation.ENDPOINT else []
        return {
            "standard": standard(""),
            "standard_srv": f"mongodb+srv://{host('')}",
            "private": standard("-pri"),
            "private_srv": f"mongodb+srv://{host('-pri')}",
            "private_endpoint": links,
            "aws_private_link": {text("endpoint_id"): x["connection_string"] for x in links},
            "aws_private_link_srv": {
                text("endpoint_id"): x["srv_connection_string"] for x in links
            },
        }

    def _encoded_id(self) -> Any:
        """EncodeStateID."""
        parts = {"project_id": self._cluster["project_id"]}
        if self._form is Form.SERVERLESS:
            parts["name"] = self._cluster["name"]
        else:
            parts |= {"cluster_id": self._text("cluster_id"), "cluster_name": self._cluster["name"]}
        if self._form is Form.LEGACY:
            parts["provider_name"] = self._root("provider_name")
        if not all(isinstance(each, str) for each in parts.values()):
            return self._symbol("id")
        from base64 import b64encode

        pairs = ([b64encode(x.encode()).decode() for x in pair] for pair in sorted(parts.items()))
        return "-".join(map(":".join, pairs))

    # Shards and regions

    @cached_property
    def _shards(self) -> Any:
        """As provider 2.x reads them, with every spec filled in."""
        shards = self._cluster[SHARDS]
        if not _is_listed(shards) or not all(_is_listed(each[REGIONS]) for each in shards):
            return self._symbol(SHARDS)
        regions = (region for each in shards for region in each[REGIONS])
        if not _is_listed([r.get(name, {}) for r in regions for name in (*NODE_SPECS, *SCALINGS)]):
            return self._symbol(SHARDS)
        zones = list(dict.fromkeys(each["zone_name"] for each in shards))
        return [
            {
                "zone_name": shard["zone_name"],
                "id": self._text(f"spec id{zone}"),
                "zone_id": self._text(f"zone_id{zone}"),
                "external_id": self._text(f"external_id {number}"),
                "container_id": dict(filter(None, map(self._container, shard[REGIONS]))),
                REGIONS: list(map(self._region, shard[REGIONS])),
            }
            for number, shard in enumerate(shards)
            for zone in [f" {shard['zone_name']}" if zones[1:] else ""]
        ]

    def _region(self, asked: Plain) -> Plain:
        region = dict(asked)
        first = value_at(self._cluster[SHARDS], (0, REGIONS, 0, NODE_SPECS[0])) or {}
        if region["provider_name"] in ("TENANT", "FLEX"):
            return region
        chosen = {name: self._symbol(name) for name in ("disk_size_gb", "disk_iops")}
        for name in NODE_SPECS:
            idle = chosen | first | {"node_count": Decimal(0)}
            region[name] = chosen | region[name] if name in region else idle
        return region | {name: _SCALING_OFF | region.get(name, {}) for name in SCALINGS}

    def _container(self, region: Plain) -> tuple[str, str] | None:
        cloud, name = region["provider_name"], region["region_name"]
        place = "GCP" if cloud == "GCP" else f"{cloud} {name}"  # GCP has one for a whole project.
        return None if cloud in ("TENANT", "FLEX") else (f"{cloud}:{name}", f"<container {place}>")

    def _entries(self) -> Any:
        if not _is_listed(self._shards):
            return self._shards
        runs = [len(list(run)) for _, run in groupby(each["zone_name"] for each in self._shards)]
        entries, first = [], 0
        for number, count in enumerate(self._groups or runs):
            shard = self._shards[first]
            first += count
            entry = shard | {"num_shards": Decimal(count)}
            if self._form is Form.LEGACY:
                entry["regions_config"] = list(map(_with_node_counts, shard[REGIONS]))
            elif self._form is Form.BLOCKS and self._written:
                written = self._written[SHARDS][number][REGIONS]
                entry[REGIONS] = list(map(_as_on_1, shard[REGIONS], written))
            if self._variation is Variation.NEW and self._written:
                entry |= self._not_yet_reported(number)
            entries.append(entry)
        return entries

    def _not_yet_reported(self, entry: int) -> Plain:
        written = value_at(self._written, (SHARDS, entry, "zone_name"))
        names = ["zone_id", "external_id", "container_id"]
        names += [] if written or self._form.has_blocks else ["zone_name"]
        return {name: self._symbol(name) for name in names}

    def _first_regions(self) -> list[Plain]:
        return value_at(self._shards, (0, REGIONS)) or []

    def _scaling(self, name: str) -> Any:
        found = value_at(self._first_regions(), (0, SCALINGS[0], name))
        return _SCALING_OFF[name] if found is None else found

    def _electable_nodes(self) -> Any:
        counts = [_with_node_counts(each)["electable_nodes"] for each in self._first_regions()]
        return sum(counts) if counts and all(isinstance(each, Decimal) for each in counts) else None

    def _has_one_region(self) -> bool:
        shards = self._shards if _is_listed(self._shards) else []
        return len({each["region_name"] for shard in shards for each in shard[REGIONS]}) == 1

    def _only_region(self) -> Any:
        return self._first_regions()[0]["region_name"] if self._has_one_region() else None

    def _only_container(self) -> Any:
        """With several regions, getContainerID gives the project's first."""
        if not (self._has_one_region() or self._root("provider_name") == "GCP"):
            return None
        found = self._container(self._first_regions()[0])
        return found[1] if found else NULL

    # The schema's shapes

    def _shaped(self, data: Any, path: Path) -> Value:
        schema, name = schema_of(self._subject, self._form), path[-1]
        shape = schema[path[:-1]][name].shape
        if isinstance(data, Value):
            return data
        if data is None and name not in _NOT_COMPUTED and path not in schema:
            return self._symbol(name)
        if shape == "value":
            return null_of(type_of(name)) if data is None else from_plain(data)
        if data is None or data == []:
            is_list = self._form.has_blocks and shape != "object"
            return tuple_of([]) if is_list else NULL
        if shape == "map":
            return map_of({key: from_plain(each) for key, each in data.items()}, STRING)
        if name in TAGS and isinstance(data, dict):
            data = [{"key": key, "value": value} for key, value in data.items()]
        items = [
            self._object(each, path) if isinstance(each, dict) else from_plain(each)
            for each in (data if isinstance(data, list) else [data])
        ]
        if shape == "object":
            return items[0]
        return set_of(items) if shape == "set" else list_of(items)

    def _object(self, data: Plain, path: Path) -> Value:
        if path[-1] == "timeouts":
            return from_plain(data)
        return attributes(
            self._subject,
            self._form,
            path,
            lambda name: self._shaped(data.get(name), (*path, name)),
        )


# What only the old resource, or a serverless instance, has or has otherwise.
_OLD_READS: dict[str, Callable[[Answer], Any]] = {
    "cloud_backup": lambda self: self._cluster.get("backup_enabled", False),
    "provider_backup_enabled": lambda self: self._cluster.get("backup_enabled", False),
    "backup_enabled": lambda self: self._symbol("continuous backup"),
    "srv_address": lambda self: self._connection_strings["standard_srv"],
    "connection_strings_standard_srv": lambda self: self._connection_strings["standard_srv"],
    "provider_settings_provider_name": lambda _: "SERVERLESS",
    "mongo_uri_with_options": lambda self: self._connection_strings["standard"],
    "mongo_uri": lambda self: self._connection_strings["standard"].partition("/?")[0],
    "num_shards": lambda self: value_at(self._entries(), (0, "num_shards")),
    "replication_factor": Answer._electable_nodes,
    "provider_region_name": Answer._only_region,
    "container_id": Answer._only_container,
    "bi_connector": lambda self: {k: from_plain(v).string for k, v in self._connector().items()},
}


def attributes(subject: str, form: Form, path: Path, read: Callable[[str], Value]) -> Value:
    """The object at a path of the schema."""
    return object_of(_Attributes(*_names_at(subject, form, path), read))


@cache
def _names_at(subject: str, form: Form, path: Path) -> tuple[list[str], Container[str]]:
    """Those that are part of the whole, and those that can be read."""
    readable = schema_of(subject, form)[path]
    current = schema_of(subject, form, False).get(path, readable) if form.has_blocks else readable
    names = [name for name in current if not name.startswith("aws_private_link")]  # Never set.
    return names, readable


def with_marks(read: Value, given: Value) -> Value:
    """An attribute is sensitive where its argument is. In a set, nothing is so by itself."""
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


class _Attributes(LazyMembers):
    """One that only old releases had can be read, but is no part of the whole."""

    def __init__(
        self, names: Iterable[str], readable: Container[str], read: Callable[[str], Value]
    ) -> None:
        super().__init__(names, read)
        self._readable = readable

    def __contains__(self, name: object) -> bool:
        return name in self._readable

    def __getitem__(self, name: str) -> Value:
        is_old = name in self._readable and name not in self._found
        return self._work_out(name) if is_old else super().__getitem__(name)


def _is_listed(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _with_node_counts(region: Plain) -> Plain:
    counts = {
        spec.replace("specs", "nodes"): value_at(region, (spec, "node_count")) or Decimal(0)
        for spec in NODE_SPECS
    }
    is_tenant = region["provider_name"] == "TENANT"
    return region | counts | ({"electable_nodes": Decimal(3)} if is_tenant else {})


def _as_on_1(region: Plain, written: Plain) -> Plain:
    """flattenAdvancedReplicationSpecRegionConfig reads only the blocks that are in the code."""
    blocks = {name: None for name in (*NODE_SPECS, *SCALINGS) if name not in written}
    return {"backing_provider_name": "", **region, **blocks}
