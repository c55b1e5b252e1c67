"""Where changing a value after the migration cannot have the effect that it had before."""

from collections.abc import Callable, Sequence

from ...findings import Finding, Kind, Severity
from ...terraform.blocks.members import Field, Nested

SHARDS_BY_POSITION = Kind(
    "shards-by-position",
    Severity.NOTE,
    "Shards are now one list, matched to Atlas by position. If a zone gains or loses a shard, the"
    " plan shows the shards of the zones after it as changed.",
    "Nothing is needed for the migration. Later, add shards at the end of replication_specs.",
)
UNSET_KEEPS_VALUE = Kind(
    "unset-keeps-value",
    Severity.NOTE,
    "Provider 2.x has no way to say that this option is not set. Leaving it out keeps whatever"
    " Atlas has.",
    "Nothing is needed for the migration. To switch the option off later, do so in Atlas too.",
)
EDITS_IGNORED = Kind(
    "edits-ignored",
    Severity.NOTE,
    "A cluster's cloud and region are now part of replication_specs, which ignore_changes lists.",
    "Nothing is needed for the migration. To move the cluster later, take the entry out first.",
)


def note_shifting_zones(zones: Sequence[Nested], report: Callable[[Finding], None]) -> None:
    """For a cluster with several zones. The last may grow, and a literal count does not vary."""
    for zone in zones:
        count = zone.field("num_shards")
        if count and not count.term.is_literal and (zone.loops or zone is not zones[-1]):
            message = "changing this count later moves the shards of the zones that follow"
            report(SHARDS_BY_POSITION.at(count.origin.location, message))


def unset_keeps_value(option: Field, unset: int) -> Finding:
    message = f"setting {option.name} back to {unset} will leave its last value in force"
    return UNSET_KEEPS_VALUE.at(option.origin.location, message)
