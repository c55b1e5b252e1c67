"""Why one value of a cluster differs, and the edit that ends the difference."""

from dataclasses import dataclass
from typing import Any

from ..atlas.cluster.schema import LEGACY
from ..findings import Kind
from ..terraform.dumps.plan import ResourceChange
from ..terraform.dumps.values import Pending, ValuePath, same, spell_paths, value_at
from .clusters import DEFAULT_ZONE, DISKS, SHARDS, SIZES, TAGS, field, settable
from .differences import Difference
from .findings import AUTO_SCALED, CLUSTER_CHANGED, EFFECTIVE_FIELDS, SHARD_COUNT, STATE_ONLY
from .regrouping import is_regrouping
from .scaling import FLAG, atlas_decides, is_scaled, paths_to_ignore, turns_on
from .secrets import Secrets

_STATE_ONLY = ("retain_backups_enabled", "timeouts")


@dataclass(frozen=True)
class Explanation:
    cause: str
    edit: str  # Empty if none is needed.
    kind: Kind = CLUSTER_CHANGED
    done: str = ""  # The edit as a change. Empty where matching Atlas is not the right edit.
    to_ignore: tuple[ValuePath, ...] = ()  # A better edit than `done`, where it can be made.


def explain_value(
    change: ResourceChange, alike: list[Difference], secrets: Secrets, drift: ResourceChange | None
) -> Explanation:
    difference = alike[0]
    path = difference.path
    live, planned = difference.live, difference.planned
    if planned is Pending.UNKNOWN:
        return Explanation(
            "Only the apply will tell this value, so it may be any",
            "give it a value that is known when planning, or apply what it depends on first",
        )
    if secrets.hides_any(path, live) or secrets.hides_any(path, planned):
        # A more exact cause would give the value away.
        edit = "correct it where the sensitive value is set"
        return Explanation("It differs from what Atlas has", edit)
    if path == (FLAG,) and turns_on(change):
        return Explanation("The cluster keeps the hardware that it has", "", EFFECTIVE_FIELDS)
    if special := _state_only(change, difference):
        return special

    edit = "remove it, or make it null"
    done = f"unset `{path[-1]}`"
    if not is_unset(live):
        value = secrets.show(path, settable(live, path))
        edit, done = f"set it to {value}", f"set `{path[-1]}` to {value}"
    if path[-1] in SIZES + DISKS and live and planned and is_scaled(change.before):
        return _scaled(change, [each.path for each in alike], edit, done)
    if path[0] in TAGS and planned in ({}, None) and live is None:
        edit += " when it is empty" if len(path) == 1 else " by filtering out null values"
    cause = _known_cause(change, difference) or _likely_cause(difference, drift)
    kind = SHARD_COUNT if path[-1] == "num_shards" else CLUSTER_CHANGED
    # Half of a change in priorities would leave the regions out of order.
    if path[-1] == "priority" and path[3:4] != difference.live_path[3:4]:
        done = ""
    return Explanation(cause, edit, kind, done)


def is_unset(value: Any) -> bool:
    return value in (None, "", [], {})


def _state_only(change: ResourceChange, difference: Difference) -> Explanation | None:
    name = difference.path[0]
    if name == "delete_on_create_timeout" and difference.live is None:
        cause = "It matters only at creation, and the new state does not have it"
        if difference.planned is True and not change.importing:
            edit = "remove it, since true is the default of provider 2.x"
            return Explanation(cause, edit, done=f"unset `{name}`")
        return Explanation(cause, "add it to `lifecycle.ignore_changes`")
    if name in _STATE_ONLY and change.importing:
        return Explanation(
            "It lives only in the state, and an import cannot restore it",
            "",
            STATE_ONLY,
        )
    return None


def _scaled(change: ResourceChange, paths: list[ValuePath], edit: str, done: str) -> Explanation:
    cause = "Auto-scaling is on, so Atlas has probably scaled the cluster"
    if any(path[0] == SHARDS and value_at(change.before, path[:2]) is None for path in paths):
        cause += ", and `ignore_changes` cannot protect a shard that the state does not list yet"
    elif not atlas_decides(change.before, paths[0]):
        # Ignoring the size for that would hide every later resizing by hand.
        cause = "Only the disk scales by itself, though Atlas may raise the size to fit it"
    else:
        ignored = paths_to_ignore(change, paths)
        edit = f"add to `ignore_changes` {spell_paths(ignored)}"
        return Explanation(cause, edit, AUTO_SCALED, done, tuple(ignored))
    return Explanation(cause, edit, AUTO_SCALED, done)


def _known_cause(change: ResourceChange, difference: Difference) -> str | None:
    path, live, planned = difference.path, difference.live, difference.planned
    name = str(path[-1])
    region = value_at(change.after, path[:4]) if path[0] == SHARDS else None
    if path[0] in TAGS:
        if live is None and planned == {}:
            return "Provider 2.x reads no entries as null, which differs from an empty map"
        return "Atlas keeps no entry for a null value" if live is planned is None else None
    standing = value_at(change.before, path)
    if is_regrouping(change) and standing and same(standing, planned):
        return "What is omitted or ignored is taken from the zone that stood at this index"
    if name == "zone_name" and planned == DEFAULT_ZONE:
        if turns_on(change):
            return (
                f"While `{FLAG}` changes, the provider sends its default for an omitted `zone_name`"
            )
        return "This is the provider's default for `zone_name`, and Atlas has another name"
    if name == "backing_provider_name" and is_unset(live):
        return "Atlas keeps a backing provider only for a tenant or Flex cluster"
    if name.endswith(("min_instance_size", "max_instance_size")) and is_unset(live):
        return "Atlas keeps no such limit while that kind of compute scaling is off"
    if field(region, "provider_name") in ("TENANT", "FLEX") and is_unset(live):
        return "Atlas does not report this for a tenant or Flex cluster"
    if live is None and same(planned, 0):
        return "Provider 2.x takes 0 as a value, where 1.x took it as unset"
    if name == "mongo_db_major_version" and live == f"{planned}.0":
        return "Provider 2.x compares the version as text"
    if name == "region_name" and live == str(planned).replace("-", "_"):
        return f"`{LEGACY}` turned dashes into underscores, and its successor does not"
    if name == "backup_enabled" and live is True and change.previous_address:
        return f"Backups are on in Atlas, which `{LEGACY}` did not notice with `cloud_backup` off"
    if path[0] in _STATE_ONLY:
        return "It lives only in the state, so it must stay exactly as it was written"
    if isinstance(value_at(live, (0,)), dict) and is_unset(planned):
        return "Atlas filled in this block, and the provider plans to remove it as it is omitted"
    return None


def _likely_cause(difference: Difference, drift: ResourceChange | None) -> str:
    recorded = value_at(drift.before, difference.live_path) if drift else None
    if recorded is not None and same(recorded, difference.planned):
        return "It was changed outside Terraform since the last apply"
    if is_unset(difference.planned):
        return "Atlas has a value that the configuration omits"
    if is_unset(difference.live):
        return "The configuration sets what Atlas does not have"
    return "The configuration and Atlas disagree"
