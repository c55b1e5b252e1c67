"""Turn mongodbatlas_cloud_provider_snapshot_backup_policy into mongodbatlas_cloud_backup_schedule.

Each policy_item becomes the block for its frequency, such as policy_item_daily, and the ids of the
policies go. The resource is imported again.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/1.0.0-upgrade-guide.md
"""

from msgspec.structs import replace

from ...terraform.blocks.body_edits import BodyEditor
from ...terraform.blocks.members import Member, Nested, dropped, find_blocks
from ...terraform.blocks.write_blocks import write_blocks
from ...terraform.readers.rewrite.verb_conversion import Setting, Verb
from ...terraform.verbs import drop_argument, retype
from ..cluster.findings import FIRST_PLAN
from ..reimport import RenamedType
from ..rule import Rule

_OLD = "mongodbatlas_cloud_provider_snapshot_backup_policy"
_NEW = "mongodbatlas_cloud_backup_schedule"
_FREQUENCIES = ("hourly", "daily", "weekly", "monthly")


def _by_frequency(setting: Setting) -> None:
    """Policies that are not written out stay, and so are reported as removed."""
    policies = find_blocks(setting.draft.readers[setting.definition].members(), "policies")
    for policy in (each for each in policies if each.origin.item is setting.item):
        old = policy.blocks("policy_item")
        new = [item for item in map(_item, old) if item]
        if new and len(new) == len(old) and not policy.loops:
            BodyEditor(setting.editor(), setting.body).replace([policy], write_blocks(new))


def _item(item: Nested) -> Nested | None:
    def kept(member: Member) -> Member:
        return dropped(member) if member.name in ("id", "frequency_type") else member

    frequency = item.term("frequency_type")
    if not frequency or frequency.known.string not in _FREQUENCIES:
        return None
    return replace(item.changed(kept), name=f"policy_item_{frequency.known.string}")


def _note_lost_setting(setting: Setting) -> None:
    message = "an import does not restore update_snapshots, so the plan sends the same policy again"
    setting.draft.report(setting.declaration, FIRST_PLAN.at(setting.location, message))


_POLICY = RenamedType(
    _OLD,
    _NEW,
    "{project_id}-{cluster_name}",
    [
        drop_argument(f"{_OLD}.policies.id"),
        drop_argument(f"{_OLD}.policies.policy_item.id"),
        Verb(f"{_OLD}.policies", "has a block for each frequency", _by_frequency),
        Verb(f"{_OLD}.update_snapshots", "", _note_lost_setting),
    ],
)

RULE = Rule(
    order=115,
    targets=(1, 2),
    verbs=[retype(f"data.{_OLD}", _NEW)],
    renamed_types=[_POLICY],
)
