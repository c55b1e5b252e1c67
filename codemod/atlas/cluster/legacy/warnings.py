"""Arguments of mongodbatlas_cluster that do not carry over exactly."""

from collections.abc import Sequence

from ....terraform.blocks.members import Member, Remark, find_blocks, find_field
from ....terraform.values.terms import null_for
from ..findings import BACKUP_DRIFT, DROPPED_ARGUMENT, FIRST_PLAN, NOW_APPLIED
from ..live import LiveCluster
from ..plan_risks import warn_of_retired_tier
from ..root_settings import Report


def warn_of_arguments(
    members: Sequence[Member], target: int, live: Sequence[LiveCluster], report: Report
) -> None:
    warn_of_retired_tier(members, report)
    backup = find_field(members, "cloud_backup") or find_field(members, "provider_backup_enabled")
    # The old resource refreshed this only while it was true, so only true is proof.
    is_proved = live and all(cluster.has_backups for cluster in live)
    provider = find_field(members, "provider_name")
    is_tenant = provider and provider.term.known.string == "TENANT"
    if backup and backup.term.known.truth is not True and not is_proved and not is_tenant:
        report(BACKUP_DRIFT.at(backup.origin.location, f"{backup.name} is not always true"))
    continuous = find_field(members, "backup_enabled")
    if continuous and continuous.term.known.truth is not False:
        message = "backup_enabled meant the retired continuous backup, and not cloud backup"
        report(DROPPED_ARGUMENT.at(continuous.origin.location, message))
    if disk_type := find_field(members, "provider_disk_type_name"):
        message = "an advanced cluster sizes its Azure disk with disk_size_gb instead"
        report(DROPPED_ARGUMENT.at(disk_type.origin.location, message))
    for options in find_blocks(members, "advanced_configuration"):
        limit = options.field("default_max_time_ms")
        if limit and not null_for(0, limit.term).is_null:
            message = "the old resource never sent default_max_time_ms"
            report(NOW_APPLIED.at(limit.origin.location, message))
    for member in members if target == 1 else ():
        if member.name in ("retain_backups_enabled", "timeouts") and not isinstance(member, Remark):
            message = f"an import does not restore {member.name}, which lives only in the state"
            report(FIRST_PLAN.at(member.origin.location, message))
