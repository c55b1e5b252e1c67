"""What the provider has removed, by the first target that lacks it. Names have no prefix."""

from typing import NamedTuple


class Removal(NamedTuple):
    target: int
    remedy: str


def _all(names: str, target: int, remedy: str) -> dict[str, Removal]:
    return dict.fromkeys(names.split(), Removal(target, remedy))


def _use(successor: str) -> Removal:
    return Removal(1, f"use mongodbatlas_{successor}")


TYPES = {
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
    "private_ip_mode": Removal(1, "remove it, and use the private connection strings"),
    "privatelink_endpoint_service_adl": _use(
        "privatelink_endpoint_service_data_federation_online_archive"
    ),
    "privatelink_endpoints_service_adl": _use(
        "privatelink_endpoint_service_data_federation_online_archives"
    ),
    "teams": Removal(
        2,
        "use mongodbatlas_team; hand a resource over on provider 1.x, with `removed` and an"
        " `import` of {org_id}-{team_id}",
    ),
    **_all(
        "data_lake_pipeline data_lake_pipelines data_lake_pipeline_run data_lake_pipeline_runs"
        " privatelink_endpoint_serverless privatelink_endpoint_service_serverless"
        " privatelink_endpoints_service_serverless",
        2,
        "it has no replacement",
    ),
}

_RETIRED = "remove it"

# Arguments and attributes, with a dot after the block that holds them.
FIELDS = {
    "alert_configuration": {
        "metric_threshold": Removal(1, "use a metric_threshold_config block"),
        "threshold": Removal(1, "use a threshold_config block"),
        **_all(
            "notification.flow_name notification.flowdock_api_token notification.org_name",
            1,
            "Flowdock is no longer supported",
        ),
    },
    "cloud_backup_schedule": {
        "copy_settings.replication_spec_id": Removal(
            2,
            "use zone_id, with the zone_id of the cluster's replication spec, which is another id",
        ),
    },
    "cloud_backup_snapshot_export_job": _all("err_msg", 1, _RETIRED),
    "cloud_backup_snapshot_restore_job": {
        "created_at": Removal(1, _RETIRED),
        "delivery_type": Removal(1, "use a delivery_type_config block"),
        "job_id": Removal(1, "use snapshot_restore_job_id"),
    },
    "cloud_provider_access_setup": {"aws": Removal(1, "use aws_config")},
    "database_user": {"database_name": Removal(1, "use auth_database_name")},
    "encryption_at_rest": {
        name: Removal(1, f"use the block {name}_config")
        for name in ("aws_kms", "azure_key_vault", "google_cloud_kms")
    },
    "federated_settings_identity_providers": _all("items_per_page page_num", 1, _RETIRED),
    "project": {"api_keys": _use("project_api_key")},
    "project_api_key": _all("project_id role_names", 1, "use a project_assignment block"),
    "search_indexes": _all("items_per_page page_num", 1, _RETIRED),
    "third_party_integration": _all(
        "account_id api_token flow_name license_key org_name read_token scheme write_token",
        1,
        "this setting or its integration is no longer supported",
    ),
}
# The data source still has these, or the resource does as a read-only attribute.
STILL_IN_DATA_SOURCE = {
    ("cloud_backup_snapshot_restore_job", "delivery_type"),
    ("cloud_provider_access_setup", "aws"),
    ("project_api_key", "project_id"),
    ("third_party_integration", "account_id"),
}
PROVIDER_FIELDS = _all(
    "assume_role.duration assume_role.external_id assume_role.policy assume_role.policy_arns"
    " assume_role.session_name assume_role.source_identity assume_role.tags"
    " assume_role.transitive_tag_keys",
    2,
    "assume_role now takes only role_arn",
)
READ_ONLY = {"maintenance_window": {"start_asap": Removal(2, "it is read-only: remove it")}}

REQUIRED = {
    "backup_compliance_policy": _all(
        "authorized_user_first_name authorized_user_last_name", 1, "add the value that Atlas has"
    ),
    "maintenance_window": {
        "day_of_week": Removal(1, "add the day that Atlas has"),
        "hour_of_day": Removal(2, "add the hour that Atlas has, which is 0 unless it was changed"),
    },
}
