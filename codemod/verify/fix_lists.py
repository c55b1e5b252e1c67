"""Puts zones and regions in the order that Atlas has, and corrects a literal shard count."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from ..hcl.edit.code import number
from ..hcl.edit.rearrange import Declined, Replace, rearrange
from ..terraform.config.literals import literal_integer
from ..terraform.config.scope import Scope
from ..terraform.dumps.values import ValuePath, value_at
from .clusters import NAMED_BY, REGIONS, SHARDS, field, items
from .differences import Reordered, Resized
from .fix_values import STALE
from .instances import FileEdit, PlannedInstance, served_by
from .segments import Segment
from .trace import SourceTrace, member_of

T = TypeVar("T")
_NOT_WRITTEN_OUT = "the items are not written out one after another here"


def fix_order(
    instance: PlannedInstance, difference: Reordered, instances: list[PlannedInstance]
) -> list[FileEdit]:
    path = difference.path
    found = _written_list(instance, path)
    old = found.segments
    new = _arrangement(instance, path, found)
    for other, place in served_by(found, path, instances):
        if _arrangement(other, place, found) != new:
            sharer = "another shard" if other is instance else other.name
            raise Declined(f"{sharer} shares this code, and needs another order")
    if not _fits_plan(instance, path, found.scope, old):
        raise Declined(STALE)
    # Otherwise a second run with the same plan would shuffle them again.
    if _fits_plan(instance, path, found.scope, new):
        raise Declined("no literal name tells the items apart")

    moved = [(was, now) for was, now in zip(old, new, strict=True) if was != now]
    parent = moved[0][0].parent
    if parent is None or any(was.parent is not parent for was, _ in moved):
        raise Declined("the items stand in different lists")
    before, after = [was.node for was, _ in moved], [now.node for _, now in moved]
    return [(found.file, rearrange(found.file.document, parent, before, after))]


def fix_count(
    instance: PlannedInstance, difference: Resized, instances: list[PlannedInstance]
) -> list[FileEdit]:
    path = difference.path
    found = _written_list(instance, path)
    counts = _live_counts(instance, path, found)
    for other, place in served_by(found, path, instances):
        if _live_counts(other, place, found) != counts:
            raise Declined(f"{other.name} shares this code, and needs another count")
    edits: list[FileEdit] = []
    for part, planned in Counter(_sources(instance, path, found)).items():
        if counts[part] == planned:
            continue
        written = part.counter and literal_integer(part.counter)
        if part.counter is None or written is None or not counts[part]:
            raise Declined("it takes more than another literal in `range`")
        if written != planned:
            raise Declined(STALE)
        edits.append((found.file, Replace(part.counter, number(counts[part]))))
    return edits


def _written_list(instance: PlannedInstance, path: ValuePath) -> SourceTrace:
    found = instance.tracer.trace(path)
    if not found.is_written:
        raise Declined(_NOT_WRITTEN_OUT)
    if any(part.is_sorted for part in found.segments):
        raise Declined("an expression sorts the items")
    return found


def _sources(instance: PlannedInstance, path: ValuePath, found: SourceTrace) -> list[Segment]:
    sources = instance.tracer.sources(path, found)
    if None in sources:
        raise Declined("it is not clear which code yields which item")
    return [source for source in sources if source]


def _arrangement(instance: PlannedInstance, path: ValuePath, found: SourceTrace) -> list[Segment]:
    """The segments in the order that this instance needs."""
    order = instance.order(path)
    return (
        arranged(found.segments, _sources(instance, path, found), order)
        if order
        else found.segments
    )


def arranged(parts: Sequence[T], sources: Sequence[T], order: Sequence[int]) -> list[T]:
    """The parts in the order of the live list. `sources` has the part of each planned item."""
    if len(set(sources)) == 1:
        raise Declined(_NOT_WRITTEN_OUT)
    indexes = sorted(range(len(sources)), key=order.__getitem__)
    wanted = list(dict.fromkeys(sources[index] for index in indexes))
    if indexes != sorted(range(len(sources)), key=lambda index: wanted.index(sources[index])):
        raise Declined("Atlas does not keep the items of one loop together and in order")
    queue = iter(wanted)
    return [next(queue) if part in wanted else part for part in parts]


def _fits_plan(
    instance: PlannedInstance, path: ValuePath, scope: Scope, parts: Sequence[Segment]
) -> bool:
    """Whether the planned list could have come from these segments in this order."""
    sources = instance.tracer.assign(path, scope, parts)
    positions = [parts.index(source) for source in sources if source]
    planned = value_at(instance.change.after, path)
    return positions == sorted(positions) and all(
        source and _describes(instance, scope, source, str(path[-1]), item)
        for source, item in zip(sources, planned, strict=True)
    )


def _describes(
    instance: PlannedInstance, scope: Scope, part: Segment, name: str, item: Any
) -> bool:
    keys = [NAMED_BY[name]] if name == SHARDS else [NAMED_BY[name], "provider_name"]
    if any(instance.tracer.label(scope, part, key) not in (None, field(item, key)) for key in keys):
        return False
    regions = items(item, REGIONS[0])
    return all(
        any(_describes(instance, scope, written, REGIONS[0], region) for region in regions)
        for written in member_of(part, REGIONS[0], scope).segments
        if written.is_single
    )


def _live_counts(
    instance: PlannedInstance, path: ValuePath, found: SourceTrace
) -> Counter[Segment]:
    """How many shards each segment should yield."""
    sources = _sources(instance, path, found)
    counts = Counter(sources)
    difference = instance.difference(path)
    if isinstance(difference, Resized):
        counts.subtract(sources[index] for index in difference.extra)
        zones = [instance.live((*path, index, "zone_name")) for index in range(len(sources))]
        for index in difference.missing:
            zone = field(difference.live[index], "zone_name")
            owners = {source for source, name in zip(sources, zones, strict=True) if name == zone}
            if len(owners) != 1:
                raise Declined("it takes a new block or object")
            counts.update(owners)
    return counts
