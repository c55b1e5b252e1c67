"""A dynamic block that yields nothing left the cluster to its root arguments.

Where it yields at most one zone or region, each value that differs gets a conditional:

    region_name = var.layout != null ? var.layout.region : var.region
"""

from dataclasses import replace

from ....hcl.edit.code import Code
from ....terraform.blocks.gather import completed
from ....terraform.blocks.locals import LONG_TEST, as_local
from ....terraform.blocks.members import Field, Member, Nested
from ....terraform.blocks.optional_blocks import without_loop
from ....terraform.values.terms import Term, chosen, literal, required, unmarked
from .region_order import with_all_arguments


def as_fallback(implied: Nested) -> Nested:
    return replace(implied, fallback_note="Without any of these, the cluster has one region.")


def zone_or_implied(zone: Nested, implied: Nested) -> Nested | None:
    """One static zone for both cases, if the dynamic one is optional and has one static region."""
    regions = zone.blocks("regions_config")
    optional = _Optional.of(zone, "has_zone") if len(regions) == 1 else None
    if not optional or regions[0].loops:
        return None
    (region,), (usual,) = optional.block.blocks("regions_config"), implied.blocks("regions_config")
    names = ["num_shards"] + ["zone_name"] * any(each.term("zone_name") for each in (zone, implied))
    count = required(optional.block.term("num_shards") or literal(1))
    terms = {name: optional.block.term(name) or literal(None) for name in names}
    head = replace(optional.block, members=[m for m in optional.block.members if m is not region])
    merged = optional.merged(completed(head, terms | {"num_shards": count}), implied)
    return replace(merged, members=[*merged.members, optional.merged_region(region, usual)])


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
