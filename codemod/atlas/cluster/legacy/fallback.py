"""A `dynamic "replication_specs"` that yields nothing left the cluster to its root arguments.

Both cases become one list of zones, so that the hardware is written once:

    coalescelist(
      [for spec in var.zones : { num_shards = spec.shards, regions_config = [...] }],
      [{ num_shards = 1, regions_config = [{ region_name = var.region, priority = 7, ... }] }],
    )
"""

from collections.abc import Sequence
from dataclasses import replace

from ....terraform.blocks.gather import completed, count_of, looping_over
from ....terraform.blocks.locals import as_local
from ....terraform.blocks.members import Nested
from ....terraform.blocks.set_blocks import deduplicated
from ....terraform.blocks.write_attributes import AttributeWriter
from ....terraform.values.known import either
from ....terraform.values.terms import literal, null_for, required
from ..schema import LEGACY_BLOCKS
from .region_order import with_all_arguments


def as_fallback(implied: Nested) -> Nested:
    return replace(implied, fallback_note="Without any of these, the cluster has one region.")


def with_fallback(written: Sequence[Nested], implied: Nested) -> Nested:
    """One dynamic block for the written zones, or else for the implied one."""
    every = [*written, as_fallback(implied)]
    listed = [deduplicated(zone.blocks("regions_config")) for zone in every]
    alike = iter(with_all_arguments([region for regions in listed for region in regions]))
    regions = [[next(alike) for _ in each] for each in listed]
    is_named = any(zone.term("zone_name") for zone in every)
    zones = [_completed(zone, own, is_named) for zone, own in zip(every, regions, strict=True)]

    value = AttributeWriter().list_of(zones, LEGACY_BLOCKS["replication_specs"])
    value = as_local(value, written[0].origin, "zones") or value
    zone = looping_over(value, zones, "zone", replace(count_of(written), kind="tuple"))

    counts = [count_of(each) for each in regions]
    kind = "list" if any(count.kind == "list" for count in counts) else "tuple"
    known = replace(either(counts), kind=kind)
    own = zone.loops[0].variables.value.attr("regions_config")
    region = looping_over(own, [region for each in regions for region in each], "region", known)
    return replace(zone, members=[*zone.members, replace(region, spaced=False)])


def _completed(zone: Nested, regions: Sequence[Nested], is_named: bool) -> Nested:
    terms = {"num_shards": required(zone.term("num_shards") or literal(1))}
    if is_named:
        terms["zone_name"] = null_for("", zone.term("zone_name") or literal(None))
    others = [member for member in zone.members if member.name != "regions_config"]
    head = completed(replace(zone, members=others), terms)
    return replace(head, members=[*head.members, *regions])
