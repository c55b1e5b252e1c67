"""Name backup copy zones by zone_id.

Removes use_zone_id_for_copy_settings, and turns reads of replication_spec_id into zone_id. The
argument itself is renamed together with the cluster that supplies the id. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from ...terraform.verbs import drop_argument, rename_read
from ..cluster.advanced.reads import ZONE_ID
from ..rule import Rule

SCHEDULE = "mongodbatlas_cloud_backup_schedule"

RULE = Rule(
    order=50,
    verbs=[
        rename_read(f"{SCHEDULE}.copy_settings.replication_spec_id", "zone_id", view=ZONE_ID),
        rename_read(f"data.{SCHEDULE}.copy_settings.replication_spec_id", "zone_id", view=ZONE_ID),
        drop_argument(f"data.{SCHEDULE}.use_zone_id_for_copy_settings"),
    ],
)
