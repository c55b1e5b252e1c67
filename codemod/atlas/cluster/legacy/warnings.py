"""Arguments of mongodbatlas_cluster that do not carry over exactly."""

from collections.abc import Sequence

from ....terraform.blocks.members import Field, Member, Remark, find_blocks, find_field
from ....terraform.config.literals import as_bool
from ....terraform.values.terms import null_for
from ..findings import BACKUP_DRIFT, DROPPED_ARGUMENT, FIRST_PLAN, ONLY_ATLAS_KNOWS
from ..flex import warn_of_retired_tier
from ..live import Live
from ..plan_risks import fields_in
from ..root_settings import Report


def warn_of_arguments(members: Sequence[Member], target: int, live: Live, report: Report) -> None:
    warn_of_retired_tier(members, live, report)
    backup = find_field(members, "cloud_backup") or find_field(members, "provider_backup_enabled")
    # The old resource refreshed this only while it was true, so only true is proof.
    is_proved = live.is_everywhere and all(cluster.has_backups for cluster in live.clusters)
    provider = find_field(members, "provider_name")
    is_tenant = provider and provider.term.known.string == "TENANT"
    if backup and not _is_always_on(backup) and not is_proved and not is_tenant:
        message = "if backups were turned on outside Terraform, the plan turns them off"
        report(BACKUP_DRIFT.at(backup.origin.location, message))
    for nodes in (field for field in fields_in(members) if field.name == "analytics_nodes"):
        if any(nodes.term.known.numbers) or not nodes.term.known.is_complete:
            message = "if analytics nodes were given a size of their own, the plan resets it"
            report(ONLY_ATLAS_KNOWS.at(nodes.origin.location, message))
            break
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
            message = "default_max_time_ms was never sent to Atlas, and would now end slow queries"
            report(DROPPED_ARGUMENT.at(limit.origin.location, message))
    for member in members if target == 1 else ():
        if member.name in ("retain_backups_enabled", "timeouts") and not isinstance(member, Remark):
            message = f"an import does not restore {member.name}, which lives only in the state"
            report(FIRST_PLAN.at(member.origin.location, message))


def _is_always_on(flag: Field) -> bool:
    known = flag.term.known
    return known.is_complete and bool(known.seen) and all(map(as_bool, known.seen))
