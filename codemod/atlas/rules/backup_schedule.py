"""Name backup copy zones by zone_id.

Removes use_zone_id_for_copy_settings, and turns reads of replication_spec_id into zone_id. The
argument itself is renamed together with the cluster that supplies the id. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from collections.abc import Iterator

from ...findings import Finding, Kind, Severity
from ...terraform.config.declarations import Declaration
from ...terraform.readers.rewrite.verb_conversion import items_at
from ...terraform.verbs import drop_argument, rename_read
from ..cluster.advanced.reads import ZONE_ID
from ..cluster.findings import NOW_APPLIED
from ..context import Context
from ..rule import Rule
from ..states import stored_instances

EXPORT_UNSEEN = Kind(
    "export-not-configured",
    Severity.NOTE,
    "Provider 2.x turns off an export of snapshots that was set up outside Terraform.",
    "If Atlas exports snapshots, add auto_export_enabled and the export block. A plan shows it.",
)

SCHEDULE = "mongodbatlas_cloud_backup_schedule"
_BUCKET = "mongodbatlas_cloud_backup_snapshot_export_bucket"


def _exports(context: Context) -> Iterator[Finding]:
    """Provider 1.x left the export as Atlas had it, unless the configuration said otherwise."""
    own = (module for module in context.modules if not module.source.is_remote)
    resources = [each for module in own for each in module.all("resource")]
    has_bucket = any(each.type == _BUCKET for each in resources)
    for schedule in (each for each in resources if each.type == SCHEDULE):
        has_switch, has_block = _sets(schedule, "auto_export_enabled"), _sets(schedule, "export")
        stored = [each.attributes.get("auto_export_enabled") for each in stored_instances(schedule)]
        if has_switch or (stored and not any(stored)):
            continue
        if stored or has_block or has_bucket:
            message = "provider 2.x stops exporting snapshots unless auto_export_enabled is true"
            yield NOW_APPLIED.at(schedule.location, message)
        else:
            message = "if Atlas exports these snapshots, say so here, or provider 2.x stops that"
            yield EXPORT_UNSEEN.at(schedule.location, message)


def _sets(schedule: Declaration, name: str) -> bool:
    return any(any(items_at(each.block.body, [name])) for each in schedule.definitions)


RULE = Rule(
    order=50,
    advises=_exports,
    verbs=[
        rename_read(f"{SCHEDULE}.copy_settings.replication_spec_id", "zone_id", view=ZONE_ID),
        rename_read(f"data.{SCHEDULE}.copy_settings.replication_spec_id", "zone_id", view=ZONE_ID),
        drop_argument(f"data.{SCHEDULE}.use_zone_id_for_copy_settings"),
    ],
)
