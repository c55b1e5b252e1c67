"""The arguments of the two cluster resources, in any 1.x release."""

from ...terraform.blocks.shapes import Shape

LEGACY = "mongodbatlas_cluster"
ADVANCED = "mongodbatlas_advanced_cluster"
MAX_SHARDS = 50  # In one replication spec. The provider refuses more.

NODE_SPECS = {
    "electable_nodes": "electable_specs",
    "read_only_nodes": "read_only_specs",
    "analytics_nodes": "analytics_specs",
}
SPECS = tuple(NODE_SPECS.values())
SCALINGS = ("auto_scaling", "analytics_auto_scaling")
CHANGE_STREAM_EXPIRY = "change_stream_options_pre_and_post_images_expire_after_seconds"
OPTIONS_GONE_IN_2 = ("default_read_concern", "fail_index_key_too_long")


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPEC = Shape(
    "single",
    _names("instance_size node_count disk_size_gb disk_iops ebs_volume_type"),
    required=("instance_size",),
)
SCALING = Shape(
    "single",
    _names(
        "disk_gb_enabled compute_enabled compute_scale_down_enabled"
        " compute_min_instance_size compute_max_instance_size"
    ),
)
REGION = Shape(
    "list",
    _names("provider_name backing_provider_name region_name priority"),
    {**dict.fromkeys(SPECS, SPEC), **dict.fromkeys(SCALINGS, SCALING)},
    required=("provider_name", "region_name", "priority"),
)
ZONE = Shape(
    "list",
    _names("num_shards zone_name"),
    {"region_configs": REGION},
    required=("region_configs",),
    read_only=_names("container_id external_id id zone_id"),
)
LEGACY_REGION = Shape(
    "list", frozenset(("region_name", "priority", *NODE_SPECS)), required=("region_name",)
)
_LEGACY_ZONE = Shape("list", _names("id num_shards zone_name"), {"regions_config": LEGACY_REGION})
_OPTIONS = Shape(
    "single",
    _names(
        "custom_openssl_cipher_config_tls12 default_max_time_ms default_write_concern"
        " javascript_enabled minimum_enabled_tls_protocol no_table_scan oplog_min_retention_hours"
        " oplog_size_mb sample_refresh_interval_bi_connector sample_size_bi_connector"
        " tls_cipher_config_mode transaction_lifetime_limit_seconds"
    ).union([CHANGE_STREAM_EXPIRY], OPTIONS_GONE_IN_2),
)
_BI_CONNECTOR = Shape("single", _names("enabled read_preference"))
_PAIRS = Shape("pairs", _names("key value"), required=("key",))

SHARED_BLOCKS = {
    "advanced_configuration": _OPTIONS,
    "bi_connector": _BI_CONNECTOR,
    "bi_connector_config": _BI_CONNECTOR,
    "labels": _PAIRS,
    "pinned_fcv": Shape("single", _names("expiration_date"), required=("expiration_date",)),
    "tags": _PAIRS,
    "timeouts": Shape("single", _names("create update delete")),
}
SHARED_ARGUMENTS = _names(
    "accept_data_risks_and_force_replica_set_reconfig cluster_type encryption_at_rest_provider"
    " mongo_db_major_version name paused pit_enabled project_id redact_client_log_data"
    " retain_backups_enabled termination_protection_enabled version_release_system"
)
# The optional strings outside replication_specs, for which provider 1.x took "" as not set.
OPTIONAL_TEXTS = _names(
    "accept_data_risks_and_force_replica_set_reconfig config_server_management_mode create"
    " default_write_concern delete encryption_at_rest_provider minimum_enabled_tls_protocol"
    " mongo_db_major_version read_preference replica_set_scaling_strategy root_cert_type"
    " tls_cipher_config_mode update version_release_system"
)
ADVANCED_CLUSTER = Shape(
    "single",
    SHARED_ARGUMENTS
    | _names(
        "backup_enabled config_server_management_mode delete_on_create_timeout disk_size_gb"
        " global_cluster_self_managed_sharding replica_set_scaling_strategy root_cert_type"
    ),
    {**SHARED_BLOCKS, "replication_specs": ZONE},
    required=("project_id", "name", "cluster_type", "replication_specs"),
    read_only=_names("cluster_id config_server_type create_date mongo_db_version state_name"),
)
LEGACY_BLOCKS = {**SHARED_BLOCKS, "replication_specs": _LEGACY_ZONE}
LEGACY_READ_ONLY = _names(
    "container_id mongo_uri mongo_uri_updated mongo_uri_with_options"
    " provider_encrypt_ebs_volume_flag snapshot_backup_policy srv_address"
)
# What only Atlas sets, at any depth of either resource.
READ_ONLY = _names("connection_strings disk_throughput version").union(
    ADVANCED_CLUSTER.read_only, ZONE.read_only, LEGACY_READ_ONLY
)
