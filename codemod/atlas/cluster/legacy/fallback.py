"""A dynamic block that yields nothing left the cluster to its root arguments.

Where it yields at most one zone or region, each value that differs gets a conditional:

    region_name = var.layout != null ? var.layout.region : var.region
"""

from collections.abc import Sequence

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.code import Code
from ....terraform.blocks.gather import completed, count_of, looping_over
from ....terraform.blocks.locals import LONG_TEST, as_local
from ....terraform.blocks.members import Field, Member, Nested
from ....terraform.blocks.optional_blocks import without_loop
from ....terraform.blocks.set_blocks import deduplicated
from ....terraform.blocks.write_attributes import AttributeWriter, with_fallback
from ....terraform.values.simplify import choice
from ....terraform.values.terms import Term, chosen, literal, required, unmarked
from ..schema import LEGACY_REGION
from .region_order import is_in_order, sorted_now, with_all_arguments

_NOTE = "Without any of these, the cluster has one region."


def as_fallback(implied: Nested) -> Nested:
    return replace(implied, fallback_note=_NOTE)


def zone_or_implied(zone: Nested, implied: Nested) -> Nested | None:
    """One static zone for both cases, if the dynamic one is optional."""
    optional = _Optional.of(zone, "has_zone")
    if not optional:
        return None
    regions, (usual,) = optional.block.blocks("regions_config"), implied.blocks("regions_config")
    names = ["num_shards"] + ["zone_name"] * any(each.term("zone_name") for each in (zone, implied))
    count = required(optional.block.term("num_shards") or literal(1))
    terms = {name: optional.block.term(name) or literal(None) for name in names}
    others = [member for member in optional.block.members if member.name != "regions_config"]
    head = replace(optional.block, members=others)
    merged = optional.merged(completed(head, terms | {"num_shards": count}), implied)
    if len(regions) == 1 and not regions[0].loops:
        return replace(merged, members=[*merged.members, optional.merged_region(regions[0], usual)])
    return replace(merged, members=[*merged.members, optional.listed_regions(regions, usual)])


def region_or_implied(region: Nested, implied: Nested) -> Nested | None:
    """One static region for both cases, if the dynamic one is optional."""
    optional = _Optional.of(region, "has_region")
    return optional.merged_region(optional.block, implied) if optional else None


class _Optional:
    """A dynamic block that yields once if a test holds."""

    def __init__(self, block: Nested, test: Code, is_late: bool) -> None:
        self.block, self._test, self._is_late = block, test, is_late

    @classmethod
    def of(cls, dynamic: Nested, name: str) -> "_Optional | None":
        block = without_loop(dynamic)
        if block.loops or block.condition is None:
            return None
        collection = dynamic.loops[0].collection
        test = unmarked(block.condition, collection)
        if len(test.text) > LONG_TEST:
            test = as_local(test, block.origin, name, only_if_repeated=True) or test
        return cls(replace(block, condition=None), test, collection.known.late)

    def merged_region(self, region: Nested, implied: Nested) -> Nested:
        return self.merged(*with_all_arguments([region, implied]))

    def listed_regions(self, regions: Sequence[Nested], implied: Nested) -> Nested:
        """One loop, over `coalescelist(test ? [the regions] : [], [the implied one])`."""
        own = deduplicated([region for region in regions if not region.fallback_note])
        ordered = sorted_now(own)
        *alike, usual = with_all_arguments([*(ordered or own), implied])
        written, other = (
            AttributeWriter().list_of(each, LEGACY_REGION) for each in (alike, [usual])
        )
        listed = with_fallback(choice(self._test, written, code.tuple_of()), other, _NOTE)
        listed = as_local(listed, self.block.origin, "listed_regions") or listed
        known = replace(count_of(own), open=True)
        region = looping_over(listed, [*alike, usual], "region", known)
        loop = replace(region.loops[0], is_ordered=bool(ordered) or is_in_order(own))
        return replace(region, origin=self.block.origin, loops=(loop,))

    def merged(self, written: Nested, implied: Nested) -> Nested:
        def member(old: Member) -> Member:
            if not isinstance(old, Field):
                return old
            other = implied.field(old.name)
            term = self._chosen(old.term, other.term if other else literal(None))
            comments = old.comments + other.comments if other else old.comments
            return replace(old, term=term, comments=comments)

        return written.changed(member)

    def _chosen(self, written: Term, implied: Term) -> Term:
        term = chosen(self._test, written, implied)
        if term is written:
            return term
        return replace(term, known=replace(term.known, late=term.known.late or self._is_late))
