"""M2 and M5 clusters, which Atlas has turned into Flex clusters."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...findings import Kind, Severity
from ...terraform.blocks.members import Field, Member, Nested, dropped, find_field
from ...terraform.values.terms import literal
from .live import Live
from .plan_risks import fields_in
from .root_settings import Report
from .schema import SCALINGS, SPECS

SHARED_TIER = Kind(
    "retired-tier",
    Severity.WARNING,
    "Atlas has turned M2 and M5 clusters into Flex clusters.",
    "Run `tf-migrate plan --fix`, which writes Flex if Atlas has that.",
    risks_plan=True,
)

_RETIRED = ("M2", "M5")
_SIZES = ("instance_size", "provider_instance_size_name")


def as_flex(zone: Nested, live: Live) -> Nested:
    """The zone with Flex in place of an M2 or M5, if every state shows that."""

    def in_region(member: Member) -> Member:
        if isinstance(member, Field) and member.name == "provider_name":
            return replace(member, term=literal("FLEX"))
        return dropped(member) if member.name in (*SPECS, *SCALINGS) else member

    if not _is_shown_as_flex([zone], live):
        return zone
    return zone.changed(lambda each: each.changed(in_region) if isinstance(each, Nested) else each)


def warn_of_retired_tier(members: Sequence[Member], live: Live, report: Report) -> None:
    fields = list(fields_in(members))
    providers = (field.term for field in fields if field.name == "provider_name")
    if _is_shown_as_flex(members, live) or not any(p.known.could_be("TENANT") for p in providers):
        return
    for size in (field for field in fields if field.name in _SIZES):
        if retired := [name for name in _RETIRED if name in size.term.known.strings]:
            message = f"an {retired[0]} cluster is now Flex, so the plan may fail"
            report(SHARED_TIER.at(size.origin.location, message))
            return


def _is_shown_as_flex(members: Sequence[Member], live: Live) -> bool:
    """A size that comes from a variable stays, since another value may be meant to change it."""
    regions = [region for cluster in live.clusters for region in cluster.regions]
    if not (live.is_everywhere and {region.provider for region in regions} == {"FLEX"}):
        return False
    fields = list(fields_in(members))
    provider = find_field(fields, "provider_name")
    sizes = [field.term for field in fields if field.name in _SIZES]
    is_retired = all(size.is_literal and size.known.string in _RETIRED for size in sizes)
    return bool(provider and provider.term.is_literal and sizes and is_retired)
