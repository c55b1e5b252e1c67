"""Gathers the zones into one list, where a loop for each block would not give the same zones.

The old blocks were a set, so equal ones counted once. Without any, the root arguments applied:

    coalescelist(
      [for spec in var.zones : { num_shards = spec.shards, regions_config = [...] }],
      [{ num_shards = 1, regions_config = [{ region_name = var.region, priority = 7, ... }] }],
    )
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.comments import Comments
from ....terraform.blocks.gather import completed, count_of, looping_over
from ....terraform.blocks.locals import as_local
from ....terraform.blocks.members import Member, Nested, terms_in
from ....terraform.blocks.set_blocks import deduplicated
from ....terraform.blocks.write_attributes import AttributeWriter
from ....terraform.values.known import either
from ....terraform.values.terms import literal, null_for, required
from ..schema import LEGACY_BLOCKS
from .fallback import as_fallback
from .region_order import sorted_now, with_all_arguments

_ZONE_ARGUMENTS = ("num_shards", "zone_name")


def may_coincide(zones: Sequence[Nested]) -> bool:
    """Whether two blocks are seen to name the same zone, and so may be equal."""
    names = [zone.term("zone_name") or literal(None) for zone in zones]
    seen = Counter(each for name in names for each in {name.code, *name.known.seen})
    is_literal = all(term.is_literal for term in terms_in(zones))
    return max(seen.values()) > 1 and not is_literal


def gathered(written: Sequence[Nested], implied: Nested | None) -> Nested:
    """One dynamic block for the written zones, or else for the implied one."""
    every = [*written, as_fallback(implied)] if implied else list(written)
    listed = [deduplicated(zone.blocks("regions_config")) for zone in every]
    ordered = [sorted_now(regions) for regions in listed]
    listed = [new or old for new, old in zip(ordered, listed, strict=True)]
    alike = iter(with_all_arguments([region for regions in listed for region in regions]))
    regions = [[next(alike) for _ in each] for each in listed]
    is_named = any(zone.term("zone_name") for zone in every)
    # The arguments of a zone's only region stand beside its own, and need no loop.
    is_flat = all(len(each) == 1 and not each[0].loops for each in regions)
    zones = [
        _completed(zone, _unwrapped(own[0]) if is_flat else own, is_named)
        for zone, own in zip(every, regions, strict=True)
    ]

    value = AttributeWriter().list_of(zones, LEGACY_BLOCKS["replication_specs"])
    known, why = replace(count_of(written), kind="tuple"), ""
    if may_coincide(written):
        value, known = code.call("distinct", value), replace(known, open=True)
        why = "Zones that are equal count once."
    value = as_local(value, written[0].origin, "zones", why) or value
    zone = looping_over(value, zones, "zone", known)
    if is_flat:
        own = [member for member in zone.members if member.name in _ZONE_ARGUMENTS]
        others = [member for member in zone.members if member.name not in _ZONE_ARGUMENTS]
        return replace(zone, members=[*own, Nested("regions_config", others, regions[0][0].origin)])

    counts = [count_of(each) for each in regions]
    kind = "list" if any(count.kind == "list" for count in counts) else "tuple"
    in_zone = zone.loops[0].variables.value.attr("regions_config")
    all_regions = [region for each in regions for region in each]
    region = looping_over(in_zone, all_regions, "region", replace(either(counts), kind=kind))
    loop = replace(region.loops[0], is_ordered=all(ordered))
    return replace(zone, members=[*zone.members, replace(region, spaced=False, loops=(loop,))])


def _unwrapped(region: Nested) -> list[Member]:
    first, *others = region.members
    heading = Comments((*region.comments.all, *region.opening))
    return [replace(first, comments=heading + first.comments), *others]


def _completed(zone: Nested, regions: Sequence[Member], is_named: bool) -> Nested:
    terms = {"num_shards": required(zone.term("num_shards") or literal(1))}
    if is_named:
        terms["zone_name"] = null_for("", zone.term("zone_name") or literal(None))
    others = [member for member in zone.members if member.name != "regions_config"]
    head = completed(replace(zone, members=others), terms)
    return replace(head, members=[*head.members, *regions])
