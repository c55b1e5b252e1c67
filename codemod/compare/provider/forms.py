"""The ways of writing a cluster, and what the provider's schema lets each of them hold."""

from collections.abc import Mapping
from enum import Enum, auto
from functools import cache, cached_property

from ...atlas.provider_schema import RELEASES, fields_of
from ...terraform.dumps.schema_field import PLAIN_ARGUMENT, SchemaField
from ...terraform.values.exact.types import BOOL, NUMBER, STRING, Type

LEGACY = "mongodbatlas_cluster"
ADVANCED = "mongodbatlas_advanced_cluster"
SERVERLESS = "mongodbatlas_serverless_instance"
CLUSTER_TYPES = (LEGACY, ADVANCED, SERVERLESS)
DATA_TYPES = (*CLUSTER_TYPES, f"{LEGACY}s", f"{ADVANCED}s")
RETIRED_OPTIONS = ("default_read_concern", "fail_index_key_too_long")

Path = tuple[str, ...]
Schema = Mapping[Path, Mapping[str, SchemaField]]  # The fields directly inside each path.

_ONLY_IN_PREVIEW: tuple[Path, ...] = (
    ("disk_size_gb",),
    ("id",),
    ("replication_specs", "id"),
    ("replication_specs", "num_shards"),
    *(("advanced_configuration", name) for name in RETIRED_OPTIONS),
)
_NUMBERS = ("_gb", "_iops", "_nodes", "_count", "_shards", "_factor", "priority", "_mb", "_ms")
_MORE_NUMBERS = ("_hours", "_seconds", "_bi_connector")
_BOOLS = {
    *("cloud_backup", "paused", "redact_client_log_data", "no_table_scan", "auto_indexing"),
    *("fail_index_key_too_long", "provider_encrypt_ebs_volume", "delete_on_create_timeout"),
    *("global_cluster_self_managed_sharding", "use_effective_fields"),
}


class Form(Enum):
    LEGACY = auto()  # mongodbatlas_cluster.
    SERVERLESS = auto()
    BLOCKS = auto()  # The advanced cluster of provider 1.x.
    PREVIEW = auto()  # Late 1.x had attributes on request, and still `num_shards`.
    CURRENT = auto()  # Provider 2.x.

    @cached_property
    def has_blocks(self) -> bool:
        return self not in (Form.PREVIEW, Form.CURRENT)


@cache
def schema_of(subject: str, form: Form, with_oldest: bool = True) -> Schema:
    """The subject is "some_type" or "data.some_type". What only old 1.x had may be left out."""
    *older, newest = RELEASES
    releases = older[0 if with_oldest else 1 :] if form.has_blocks else [newest]
    fields: dict[Path, SchemaField] = {}
    for release in releases:
        fields.update(fields_of(subject, release))
    if form is Form.PREVIEW:
        prefix = ("results",) if ("results",) in fields else ()
        value = PLAIN_ARGUMENT
        fields |= {(*prefix, *path): value for path in _ONLY_IN_PREVIEW}
    inside: dict[Path, dict[str, SchemaField]] = {}
    for path, facts in fields.items():
        inside.setdefault(path[:-1], {})[path[-1]] = facts
    return inside


@cache
def required_in(subject: str, form: Form) -> Mapping[Path, list[str]]:
    """The names that each path of the schema must have."""
    schema = schema_of(subject, form)
    return {path: [name for name, each in schema[path].items() if each.required] for path in schema}


@cache
def is_old_name(name: str) -> bool:
    """A name that no tested release has may be newer than they are, and so is not refused."""
    schemas = schema_of(LEGACY, Form.LEGACY), schema_of(ADVANCED, Form.BLOCKS)
    return any(name in fields for schema in schemas for fields in schema.values())


@cache
def type_of(name: str) -> Type:
    if name in _BOOLS or name.endswith("enabled"):
        return BOOL
    return NUMBER if name.endswith(_NUMBERS + _MORE_NUMBERS) else STRING
