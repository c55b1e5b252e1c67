"""What to do about each thing that the provider has removed. Types are named without their prefix.

The schemas say what is gone. These tables only add the advice, and the names that came or went in a
release whose schema is not at hand.
"""

NO_SUCCESSOR = "it has no successor"


def _all(names: str, remedy: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), remedy)


def _use(successor: str) -> str:
    return f"use mongodbatlas_{successor}"


_TYPES = {
    "ip_whitelist": _use("project_ip_access_list"),
    "project_ip_whitelist": _use("project_ip_access_list"),
    "private_endpoint": _use("privatelink_endpoint"),
    "private_endpoint_interface_link": _use("privatelink_endpoint_service"),
    "cloud_provider_access": _use("cloud_provider_access_setup and its authorization"),
    "cloud_provider_snapshot": _use("cloud_backup_snapshot"),
    "cloud_provider_snapshots": _use("cloud_backup_snapshots"),
    "cloud_provider_snapshot_backup_policy": _use("cloud_backup_schedule"),
    "cloud_provider_snapshot_restore_job": _use("cloud_backup_snapshot_restore_job"),
    "cloud_provider_snapshot_restore_jobs": _use("cloud_backup_snapshot_restore_jobs"),
    "data_lake": _use("federated_database_instance"),
    "data_lakes": _use("federated_database_instances"),
    "private_ip_mode": "remove it, and use the private connection strings",
    "privatelink_endpoint_service_adl": _use(
        "privatelink_endpoint_service_data_federation_online_archive"
    ),
    "privatelink_endpoints_service_adl": _use(
        "privatelink_endpoint_service_data_federation_online_archives"
    ),
    "teams": _use("team"),
}

# By path, with a dot after each block.
_FIELDS = {
    "alert_configuration": {
        "metric_threshold": "use a metric_threshold_config block",
        "threshold": "use a threshold_config block",
        **_all(
            "notification.flow_name notification.flowdock_api_token notification.org_name",
            "Flowdock is no longer supported",
        ),
    },
    "backup_compliance_policy": _all(
        "authorized_user_first_name authorized_user_last_name", "add the value that Atlas has"
    ),
    "cloud_backup_schedule": {
        "copy_settings.replication_spec_id": (
            "use zone_id, with the zone_id of the cluster's replication spec, which is another id"
        ),
    },
    "cloud_backup_snapshot_restore_job": {
        "delivery_type": "use a delivery_type_config block, and see that no new restore is planned",
        "job_id": "use snapshot_restore_job_id",
    },
    "cloud_provider_access_setup": {"aws": "use aws_config[0]"},
    "database_user": {
        "database_name": "use auth_database_name",
        "password": "Atlas does not return passwords",
    },
    "encryption_at_rest": {
        name: f"use the block {name}_config"
        for name in ("aws_kms", "azure_key_vault", "google_cloud_kms")
    },
    "federated_database_instance": {"storage_stores.cluster_id": "use cluster_name"},
    "federated_settings_identity_provider": {
        "audience_claim": "use audience, which is one string, and import the resource again"
    },
    "global_cluster_config": {"custom_zone_mapping": "use custom_zone_mapping_zone_id"},
    "maintenance_window": {
        "day_of_week": "add the day that Atlas has",
        "hour_of_day": "add the hour that Atlas has, which is 0 unless it was changed",
    },
    "mongodbatlas": _all(
        "assume_role.duration assume_role.duration_seconds assume_role.external_id"
        " assume_role.policy assume_role.policy_arns assume_role.session_name"
        " assume_role.source_identity assume_role.tags assume_role.transitive_tag_keys",
        "remove it, as provider 2.x takes only role_arn there",
    ),
    "organization": {"include_deleted_orgs": "remove it"},
    "project": {"api_keys": _use("api_key_project_assignment") + " for each key, and import it"},
    "project_api_key": _all("project_id role_names", "use a project_assignment block"),
    "third_party_integration": _all(
        "account_id api_token flow_name license_key org_name read_token scheme write_token",
        "this setting or its integration is no longer supported",
    ),
}


def for_type(type: str) -> str | None:
    return _TYPES.get(type.removeprefix("mongodbatlas_"))


def for_field(type: str, path: tuple[str, ...]) -> str | None:
    """A data source that lists things shares the advice of the one for a single thing."""
    name = type.removeprefix("mongodbatlas_")
    if path[0] == "results":
        path = path[1:]
    fields = _FIELDS.get(name) or _FIELDS.get(name.removesuffix("s"), {})
    return fields.get(".".join(path))
