"""Puts the regions of a mongodbatlas_cluster in Atlas's order: by priority, then name, descending.

They were a set, and become a list that is compared by position.
"""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from operator import methodcaller

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....hcl.edit.comments import Comments, remark
from ....hcl.syntax import nodes
from ....terraform.blocks.gather import completed, count_of, looping_over
from ....terraform.blocks.locals import as_local
from ....terraform.blocks.members import Nested
from ....terraform.blocks.set_blocks import deduplicated, may_repeat
from ....terraform.blocks.write_attributes import AttributeWriter
from ....terraform.config.literals import literal_string
from ....terraform.values.inputs import locals_first
from ....terraform.values.terms import Term, literal, mapped, or_else, unmarked
from ..schema import LEGACY_REGION, NODE_SPECS

_WHY = "Atlas lists regions by priority, highest first."


def priority_of(region: Nested) -> Term:
    return or_else(region.term("priority"), literal(0))


def name_of(region: Nested) -> Term:
    """The old resource turned dashes into underscores, and the new one does not."""
    name = region.term("region_name") or literal("")
    pieces = name.code.pieces if name.code.form is Form.TEMPLATE else ()
    spelled = (piece for piece in pieces if isinstance(piece, str))
    is_seen_to_have_dashes = any("-" in text for text in (*name.known.strings, *spelled))
    if not is_seen_to_have_dashes and (not name.known.opaque or _replaces_dashes(region)):
        return replace(name, known=replace(name.known, opaque=False))  # Nor does a copy need it.
    if name.is_literal:
        return literal(name.known.strings[0].replace("-", "_"))
    seen = frozenset(text.replace("-", "_") for text in name.known.strings)
    dash, underscore = code.string("-"), code.string("_")
    replaced = code.call("replace", name.code, dash, underscore)
    if None in name.known.seen:
        replaced = mapped(name, lambda text: code.call("replace", text, dash, underscore)).code
    return Term(replaced, replace(name.known, seen=seen, opaque=False))


def _replaces_dashes(region: Nested) -> bool:
    """Whether the author has done so, as in `upper(replace(data.x.y.region, "-", "_"))`."""
    origin = (region.field("region_name") or region).origin
    if not isinstance(origin.item, nodes.Attribute) or not origin.scope:
        return False
    parts = (each for each, _ in locals_first(origin.item.value, origin.scope, set()))
    calls = (node for part in parts for node in part.walk() if isinstance(node, nodes.Call))
    cutting = (call for call in calls if call.name in ("replace", "split"))
    return any("-" in map(literal_string, call.arguments[:2]) for call in cutting)


def in_atlas_order(written: Sequence[Nested], target: int) -> list[Nested]:
    regions = deduplicated(written)
    if ordered := sorted_now(regions):
        return ordered
    if is_in_order(regions):
        return [regions[0] if len(regions) == 1 else _gathered(regions)]
    # A dynamic block would lose the keys of a collection that has been sorted.
    is_one_loop = len(regions) == 1 and (target == 2 or not _uses_keys(regions[0]))
    return [_sorted_later(regions[0] if is_one_loop else _gathered(regions))]


def _uses_keys(region: Nested) -> bool:
    return bool(region.roles(region.loops[0].variables) - {"value"})


def _is_at_most_one(region: Nested) -> bool:
    collections = (loop.collection.known for loop in region.loops)
    return all(not known.open and max(known.lengths, default=0) <= 1 for known in collections)


def is_in_order(regions: list[Nested]) -> bool:
    """Whether the priorities fall as they are written: any literals, and then `6 - index`."""
    if regions[0].loops and regions[0].loops[0].is_ordered:
        return True
    if regions[-1].fallback_note:  # It has no others beside it.
        regions = regions[:-1]
    *single, last = regions
    if len(last.loops) != 1 or not all(map(_is_at_most_one, single)):
        return False
    priorities = [priority_of(region).integer for region in single]
    match (last.term("priority") or literal(0)).code.bare:
        case Code(Form.OPERATION, "-", [Code(Form.LITERAL, Decimal() as first), index]):
            numbers = [each for each in (*priorities, int(first)) if each is not None]
            is_falling = len(numbers) == len(regions) and all(a > b for a, b in pairwise(numbers))
            return is_falling and index == last.loops[0].variables.key
    return False


def sorted_now(regions: list[Nested]) -> list[Nested] | None:
    """None if only a plan can tell their order."""
    if not all(_is_at_most_one(each) and not each.fallback_note for each in regions):
        return None
    if len(regions) == 1:
        return regions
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
    collection, variables = loop.collection, loop.variables
    if may_repeat(region, name_of(region).known) and not _uses_keys(region):
        collection = Term(code.call("distinct", collection.code), collection.known)
    priority, name = priority_of(region), name_of(region)
    key = code.string(priority.code, ":", name.code)
    if not collection.known.sensitive:
        key = unmarked(key, priority, name)
    local = None
    if not _uses_keys(region):
        listed = code.call("values", variables.to_map(collection.code, key, variables.value))
        local = as_local(code.call("reverse", listed), region.origin, "regions", _WHY)
    if local:
        known = replace(collection.known, kind="tuple")
        return replace(region, loops=(replace(loop, collection=Term(local, known)),))
    comments = loop.comments + Comments((remark(_WHY),))
    ordered = replace(loop, collection=collection, comments=comments, descending_by=key)
    return replace(region, loops=(ordered,))


def with_all_arguments(regions: Sequence[Nested]) -> list[Nested]:
    counts = [name for name in NODE_SPECS if any(map(methodcaller("field", name), regions))]

    def terms(region: Nested) -> dict[str, Term]:
        nodes = {name: or_else(region.term(name), literal(0)) for name in counts}
        return {"region_name": name_of(region), "priority": priority_of(region), **nodes}

    return [completed(region, terms(region)) for region in regions]


def _gathered(regions: list[Nested]) -> Nested:
    """One loop over all the regions, each written as an object with the same attributes."""
    regions = with_all_arguments(regions)
    listed = AttributeWriter().list_of(regions, LEGACY_REGION)
    listed = as_local(listed, regions[0].origin, "listed_regions") or listed
    return looping_over(listed, regions, "region", count_of(regions))
