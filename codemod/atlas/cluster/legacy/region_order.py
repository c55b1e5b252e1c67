"""Puts the regions of a mongodbatlas_cluster in Atlas's order: by priority, then name, descending.

They were a set, and become a list that is compared by position.
"""

from collections.abc import Sequence
from dataclasses import replace

from ....hcl import code
from ....hcl.code import Code
from ....hcl.loops import LoopVariables
from ....terraform.blocks.members import Field, Loop, Nested
from ....terraform.blocks.set_blocks import deduplicated
from ....terraform.blocks.write_attributes import AttributeWriter
from ....terraform.values.known import Known, either
from ....terraform.values.terms import Term, literal, or_else
from ..schema import LEGACY_REGION, NODE_SPECS


def priority_of(region: Nested) -> Term:
    return or_else(region.term("priority"), literal(0))


def name_of(region: Nested) -> Term:
    """The old resource turned dashes into underscores, and the new one does not."""
    name = region.term("region_name") or literal("")
    if not any("-" in seen for seen in name.known.strings):
        return name
    if name.is_literal:
        return literal(name.known.strings[0].replace("-", "_"))
    seen = frozenset(text.replace("-", "_") for text in name.known.strings)
    replaced = code.call("replace", name.code, code.string("-"), code.string("_"))
    return Term(replaced, replace(name.known, seen=seen))


def in_atlas_order(written: Sequence[Nested], target: int) -> list[Nested]:
    regions = deduplicated(written)
    if len(regions) == 1 and _is_at_most_one(regions[0]):
        return regions
    if not any(region.loops for region in regions) and (ordered := _sorted_now(regions)):
        return ordered
    # A dynamic block would lose the keys of a collection that has been sorted.
    is_one_loop = len(regions) == 1 and (target == 2 or not _uses_keys(regions[0]))
    return [_sorted_later(regions[0] if is_one_loop else _gathered(regions))]


def _uses_keys(region: Nested) -> bool:
    return bool(region.roles(region.loops[0].variables) - {"value"})


def _is_at_most_one(region: Nested) -> bool:
    collections = (loop.collection.known for loop in region.loops)
    return all(not known.open and max(known.lengths, default=0) <= 1 for known in collections)


def _sorted_now(regions: list[Nested]) -> list[Nested] | None:
    priorities = [priority_of(region).known.integer for region in regions]
    keys = []
    for region, priority in zip(regions, priorities, strict=True):
        name = name_of(region).known.string if priorities.count(priority) > 1 else ""
        if priority is None or name is None:
            return None
        keys.append((priority, name))
    positions = sorted(range(len(regions)), key=keys.__getitem__, reverse=True)
    return [replace(regions[old], spaced=regions[new].spaced) for new, old in enumerate(positions)]


def _sorted_later(region: Nested) -> Nested:
    """Sorting text suits priorities of one digit."""
    (loop,) = region.loops
    collection = loop.collection
    if collection.known.kind == "list" and not _uses_keys(region):
        collection = replace(collection, code=code.call("distinct", collection.code))
    key = code.string(priority_of(region).code, ":", name_of(region).code)
    ordered = replace(loop, collection=collection, toggle=None, descending_by=key)
    return replace(region, loops=(ordered,))


def _gathered(regions: list[Nested]) -> Nested:
    """One loop over all the regions, each written as an object with the same attributes."""
    counts = [name for name in NODE_SPECS if any(region.field(name) for region in regions)]
    completed = [_completed(region, counts) for region in regions]
    listed: Code = AttributeWriter().list_of(completed, LEGACY_REGION)
    loop, origin = LoopVariables("region"), regions[0].origin
    fields = []
    for name in ("region_name", "priority", *counts):
        known = either(term.known for region in completed if (term := region.term(name)))
        fields.append(Field(name, Term(loop.value.attr(name), known), origin))
    sources = [each.collection.known for region in regions for each in region.loops]
    most = len(regions) - len(sources) + sum(max(known.lengths, default=0) for known in sources)
    known = Known(
        lengths=frozenset([most]),
        open=any(source.length is None for source in sources),
        # Only a dynamic block can repeat a region, which the set would have absorbed.
        kind="list" if sources and (len(regions) > 1 or sources[0].kind == "list") else "tuple",
        sensitive=any(source.sensitive for source in sources),
    )
    loops = (Loop(loop, Term(listed, known)),)
    return Nested(regions[0].name, fields, origin, spaced=regions[0].spaced, loops=loops)


def _completed(region: Nested, counts: list[str]) -> Nested:
    terms = {"region_name": name_of(region), "priority": priority_of(region)}
    terms |= {name: region.term(name) or literal(0) for name in counts}
    members = [
        (
            replace(member, term=terms.pop(member.name, literal(0)))
            if isinstance(member, Field)
            else member
        )
        for member in region.members
    ]
    added = [Field(name, term, region.origin) for name, term in terms.items()]
    return replace(region, members=[*members, *added])
