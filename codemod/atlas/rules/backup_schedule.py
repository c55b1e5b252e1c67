"""Name backup copy zones by zone_id.

Removes use_zone_id_for_copy_settings, and turns reads of replication_spec_id into zone_id. The
argument itself is renamed together with the cluster that supplies the id. An export that
the code leaves to Atlas is kept with ignore_changes. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from collections.abc import Iterator

from msgspec.structs import replace

from ...findings import Finding, Kind, Severity
from ...terraform.blocks.ignore_changes import EVERYTHING, ignored_paths
from ...terraform.blocks.members import find_term
from ...terraform.config.declarations import Declaration
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ...terraform.readers.rewrite.verb_conversion import items_at
from ...terraform.verbs import drop_argument, rename_read
from ..cluster.reads.zone_reads import ZONE_ID
from ..context import Context
from ..left_to_atlas import ignore_too
from ..rule import Rule
from ..states import stored_instances

EXPORT_UNSEEN = Kind(
    "export-not-configured",
    Severity.NOTE,
    "Provider 2.x turns off an export of snapshots that was set up outside Terraform.",
    "If Atlas exports snapshots, add auto_export_enabled and the export block. A plan shows it.",
)

SCHEDULE = "mongodbatlas_cloud_backup_schedule"
_SWITCH = "auto_export_enabled"
_BUCKET = "mongodbatlas_cloud_backup_snapshot_export_bucket"


class _KeptExport(Conversion):
    """Provider 1.x left the export as Atlas had it, unless the configuration said otherwise."""

    def __init__(self, schedule: Declaration, omitted: list[str]) -> None:
        super().__init__(replace(schedule))  # A copy, since the verbs may change it too.
        self._omitted = omitted
        self.summary = f"{schedule.address} leaves its export as Atlas has it"

    def edit(self, draft: Draft) -> None:
        ignore_too(draft, self.declaration, self._omitted)


def _kept_exports(context: Context) -> Iterator[Conversion]:
    for schedule, omitted, is_likely in _omitted_exports(context) if not context.requires_2 else ():
        if is_likely:
            yield _KeptExport(schedule, omitted)


def _unseen_exports(context: Context) -> Iterator[Finding]:
    message = "if Atlas exports these snapshots, say so here, or provider 2.x stops that"
    for schedule, _, is_likely in _omitted_exports(context):
        if not is_likely:
            yield EXPORT_UNSEEN.at(schedule.location, message)


def _omitted_exports(context: Context) -> Iterator[tuple[Declaration, list[str], bool]]:
    """Each schedule that may export, what it omits, and whether anything suggests that it does."""
    own = (module for module in context.modules if not module.source.is_remote)
    resources = [each for module in own for each in module.all("resource")]
    has_bucket = any(each.type == _BUCKET for each in resources)
    for schedule in (each for each in resources if each.type == SCHEDULE):
        paths = {path for each in schedule.definitions for path in ignored_paths(each.block.body)}
        unset = [name for name in (_SWITCH, "export") if not _sets(schedule, name)]
        omitted = [name for name in unset if not paths & {(name,), EVERYTHING}]
        stored = [each.attributes.get(_SWITCH) for each in stored_instances(schedule)]
        switch = find_term(context.preview(schedule), _SWITCH)
        is_off = not switch.known.is_seen_on if switch else bool(stored) and not any(stored)
        if omitted and not is_off:
            yield schedule, omitted, bool(stored) or has_bucket or len(unset) < 2


def _sets(schedule: Declaration, name: str) -> bool:
    return any(any(items_at(each.block.body, [name])) for each in schedule.definitions)


RULE = Rule(
    order=50,
    finds=_kept_exports,
    advises=_unseen_exports,
    verbs=[
        rename_read(f"{SCHEDULE}.copy_settings.replication_spec_id", "zone_id", view=ZONE_ID),
        rename_read(f"data.{SCHEDULE}.copy_settings.replication_spec_id", "zone_id", view=ZONE_ID),
        drop_argument(f"data.{SCHEDULE}.use_zone_id_for_copy_settings"),
    ],
)
