"""Replace the auto-scaling paths of ignore_changes with use_effective_fields = true.

Runs only when selected. Apply the migration first: this is an update of its own. The provider then
leaves sizes to Atlas while scaling is on, so an edit to instance_size or disk_size_gb has no effect
until scaling is turned off. It needs provider 2.3, and does not work with several shards.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/resources/advanced_cluster.md#auto-scaling-with-effective-fields
"""

from collections.abc import Iterator

from msgspec.structs import replace

from ...findings import Kind, Severity
from ...hcl.edit import code
from ...terraform.blocks.body_edits import BodyEditor
from ...terraform.blocks.ignore_changes import (
    ignored_entries,
    ignored_paths,
    remove_ignored,
    replace_ignored,
)
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.config.versions import Range, locked_version
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ..cluster.advanced.choice import migrated_lists
from ..cluster.layout import Layout
from ..cluster.scaled_paths import scaled_paths
from ..cluster.schema import SPECS
from ..context import PROVIDER, Context
from ..rule import Rule

LIST_KEPT = Kind(
    "effective-fields-unfit",
    Severity.NOTE,
    "use_effective_fields would not protect this cluster, so its ignore_changes stays.",
    "Nothing is needed. Remove the cause to make the switch, and run the rule again.",
)
ZONE_RENAMED = Kind(
    "zone-name-omitted",
    Severity.WARNING,
    "The update that turns on use_effective_fields sends the provider's default for an omitted"
    ' zone_name. That renames a zone which Atlas calls "Zone 1".',
    "Run `tf-migrate plan --fix`, which writes the name that Atlas has.",
    risks_plan=True,
)

_SWITCH = "use_effective_fields"
_HAS_SWITCH = Range((2, 3, 0))


class EffectiveFields(Conversion):
    def __init__(self, cluster: Declaration, listing: Definition, context: Context) -> None:
        super().__init__(replace(cluster))  # A copy, since another rule may mend its readers.
        self._listing, self._context = listing, context
        self._layout = Layout(context.preview(cluster))
        self.summary = f"{cluster.address} leaves its auto-scaled sizes to Atlas"

    def edit(self, draft: Draft) -> None:
        if obstacle := self._obstacle():
            draft.withdraw(self.declaration, [LIST_KEPT.at(self.declaration.location, obstacle)])
            return
        editor = draft.edit(self.declaration, self._listing.file, self._listing.location)
        body = self._listing.block.body
        # Analytics nodes are left to Atlas only where they scale by themselves.
        has_own = self._layout.all_scale("analytics_auto_scaling", surely=True)
        specs = SPECS if has_own else SPECS[:2]
        entries = ignored_entries(body)
        gone = [n for path, n in entries if any(p.spec in specs for p in scaled_paths([path]))]
        if len(gone) == len(entries):
            remove_ignored(editor, body)
        else:
            replace_ignored(editor, body, dict.fromkeys(gone, ()))
        BodyEditor(editor, body).add_after_arguments(code.join(f"{_SWITCH} = ", code.TRUE))
        if "zone_name" not in self._layout.specs.each().members:
            message = "zone_name is not set, so this update may rename the zone"
            draft.report(self.declaration, ZONE_RENAMED.at(self.declaration.location, message))

    def _obstacle(self) -> str | None:
        layout, context = self._layout, self._context
        if not layout.is_replica_set and layout.specs.length != 1:
            return "it has no effect if the cluster has several shards"
        if not layout.all_scale("auto_scaling", surely=True):
            return "auto-scaling may be off, and the plan would then set the configured size"
        locks = [lock for each in context.modules if (lock := locked_version(each, PROVIDER))]
        is_locked_out = any(lock < _HAS_SWITCH.lowest for lock in locks)
        if is_locked_out or not all(c.admits.overlaps(_HAS_SWITCH) for _, c in context.constraints):
            return "it needs provider 2.3, which a constraint or the lock file rules out"
        return None


def switches(context: Context) -> Iterator[EffectiveFields]:
    for cluster, listing in migrated_lists(context):
        if any(scaled_paths(ignored_paths(listing.block.body))) and not cluster.argument(_SWITCH):
            yield EffectiveFields(cluster, listing, context)


RULE = Rule(order=42, finds=switches, opt_in=True, after_migration=True)
