"""Rename the mongodbatlas_cloud_provider_snapshot data sources to mongodbatlas_cloud_backup ones.

References follow. The resources are only reported: an import loses their settings, so the plan
would take a new snapshot or run a restore again.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/1.10.0-upgrade-guide.md
"""

from ...terraform.verbs import retype
from ..rule import Rule

RULE = Rule(
    order=120,
    targets=(1, 2),
    verbs=[
        retype(f"data.mongodbatlas_cloud_provider_{name}", f"mongodbatlas_cloud_backup_{name}")
        for name in ("snapshot", "snapshots", "snapshot_restore_jobs")
    ],
)
