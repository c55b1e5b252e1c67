"""Puts zones and regions in the order that Atlas has, wherever their list is written."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS
from ...findings import Location
from ...hcl.edit.rearrange import Declined
from ...hcl.syntax.nodes import Expression
from ...terraform.config.literals import literal_string, unwrapped
from ...terraform.config.scope import Scope, through_locals
from ...terraform.dumps.values import at_every_index, members, value_at
from ...terraform.sources.configuration import where
from ...terraform.sources.finder import member_of
from ...terraform.sources.lists import Collection, collections
from ...terraform.sources.reorder import arranged, moved
from ...terraform.sources.segments import Segment
from ..cluster.planned import LABELS, PlannedCluster
from .readers import check_unread_by_position
from .repair import Edits, Stale
from .sharing import Sharing, Use, check_kept, needs_another

# The part that gives each planned item, or None if the plan cannot have come from these parts.
Producers = Callable[[Sequence[Segment]], list[Segment] | None]


class WrittenList(Struct, frozen=True):
    """A list in the source, as one planned list is made from it."""

    use: Use
    parts: list[Segment]
    producers: Producers


def reorder(cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> Edits:
    use, source = Use(cluster, difference.path), cluster.source(difference.path)
    if source.is_written and any(part.is_sorted for part in source.segments):
        raise Declined("an expression sorts the items")
    if source.is_written and len(set(_producers_here(use)) - {None}) > 1:
        file, own = source.file, _in_resource(use)
        identity: object = source.members
        others: Iterable[WrittenList] = map(_in_resource, sharing.uses(*use))
    else:
        collection = _only_collection(use)
        file, own = collection.written.scope.file, _in_collection(use, collection)
        identity = file.locate(collection.written.node)
        others = sharing.once("lists", lambda: _lists_by_place(sharing))[identity]
        for name in list(collection.written.names)[:1]:
            check_unread_by_position(name, sharing)
    indexes = _new_indexes(own)

    def check_others() -> None:
        for other in others:
            check_kept(other.use.cluster)
            if _new_indexes(other) != indexes:
                raise needs_another("order", other.use.cluster, cluster)

    sharing.once(("order", identity, indexes), check_others)
    new = [own.parts[index] for index in indexes]
    # Otherwise a second run with the same plan would shuffle them again.
    if own.producers(new):
        raise Declined("no literal name tells the items apart")
    return Edits([(file, moved(file, own.parts, new))])


def live_order(use: Use) -> tuple[int, ...]:
    """Where Atlas has each item of a list. Empty if the list is in order."""
    difference = use.cluster.differences.get(use.path)
    if difference and not difference.order:
        raise Declined(f"{use.cluster.name} shares this code, and differs in more ways")
    return difference.order if difference else ()


def collections_of(use: Use) -> list[Collection]:
    finder = use.cluster.finder
    return collections(finder.instance, finder.starts(use.cluster.source(use.path)))


def named_items(use: Use, written: Sequence[Expression], scope: Scope) -> list[list[int]]:
    """For each planned zone or region, the written items that hold its name among their strings.

    The items have whatever shape the module's author chose. A zone may go by its regions alone.
    """
    strings, found = [_strings(item, scope) for item in written], []
    for item in _planned(use):
        regions = members(value_at(item, (REGIONS,)))
        names = {_plain(value_at(region, ("region_name",))) for _, region in regions}
        label = _plain(value_at(item, (LABELS[str(use.path[-1])],)))
        by_label = [index for index, each in enumerate(strings) if label in each]
        by_regions = [index for index, each in enumerate(strings) if names and names <= each]
        found.append([index for index in by_label if index in by_regions] or by_label or by_regions)
    return found


def _new_indexes(written: WrittenList) -> tuple[int, ...]:
    """Of the parts, in the order that this use needs."""
    if not (order := live_order(written.use)):
        return tuple(range(len(written.parts)))
    producers = written.producers(written.parts)
    if producers is None:
        raise Stale()
    return tuple(map(written.parts.index, arranged(written.parts, producers, order)))


def _planned(use: Use) -> list[Any]:
    return [item for _, item in members(value_at(use.cluster.planned.values, use.path))]


def _producers_here(use: Use) -> list[Segment | None]:
    return use.cluster.finder.producers(use.path, use.cluster.source(use.path))


def _in_resource(use: Use) -> WrittenList:
    """Blocks, objects and loops, one after another."""
    cluster, source = use.cluster, use.cluster.source(use.path)

    def producers(parts: Sequence[Segment]) -> list[Segment] | None:
        found = [part for part in cluster.finder.assign(use.path, source.scope, parts) if part]
        positions, items = [parts.index(part) for part in found], _planned(use)
        describes = partial(_describes, cluster, source.scope, str(use.path[-1]))
        fits = len(found) == len(items) and all(map(describes, found, items))
        return found if fits and positions == sorted(positions) else None

    return WrittenList(use, source.segments, producers)


def _describes(cluster: PlannedCluster, scope: Scope, name: str, part: Segment, item: Any) -> bool:
    keys = [LABELS[name]] if name == SHARDS else [LABELS[name], "provider_name"]
    if any(cluster.finder.label(scope, part, k) not in (None, value_at(item, (k,))) for k in keys):
        return False
    regions = members(value_at(item, (REGIONS,)))
    return all(
        any(_describes(cluster, scope, REGIONS, written, region) for _, region in regions)
        for written in member_of(part, REGIONS, scope).segments
        if written.is_single
    )


def _in_collection(use: Use, collection: Collection) -> WrittenList:
    """The list that a loop runs over."""

    def producers(parts: Sequence[Segment]) -> list[Segment] | None:
        items = [part.item for part in parts if isinstance(part.item, Expression)]
        candidates = named_items(use, items, collection.written.scope)
        if len(candidates) == len(parts) and all(n in each for n, each in enumerate(candidates)):
            return list(parts) or None
        indexes = [each[0] for each in candidates if len(each) == 1]
        fits = indexes and len(indexes) == len(candidates) and indexes == sorted(indexes)
        return [parts[index] for index in indexes] if fits else None

    parent = unwrapped(collection.written.node)
    parts = [Segment(item, item, parent, is_single=True) for item in collection.items]
    return WrittenList(use, parts, producers)


def _fitting(use: Use, found: list[Collection]) -> list[Collection]:
    lists = ((each, _in_collection(use, each)) for each in found)
    return [each for each, written in lists if written.producers(written.parts)]


def _only_collection(use: Use) -> Collection:
    found = collections_of(use)
    match _fitting(use, found):
        case [only]:
            return only
        case [*several] if several:
            places = " or ".join(where(e.written.scope.file, e.written.node) for e in several[:2])
            raise Declined(f"the plan does not tell whether the list comes from {places}")
    if any(each.sorted_as for each in found):
        raise Declined("the items come from a map or a set, which Terraform sorts by itself")
    raise Declined("the items are not written out in this order in any file that was read")


def _lists_by_place(sharing: Sharing) -> dict[Location, list[WrittenList]]:
    """By place, since each Terragrunt unit has its own copy of a list that it includes."""
    places = defaultdict(list)
    for use in _all_lists(sharing):
        found = collections_of(use)
        for each in _fitting(use, found) or found:
            place = each.written.scope.file.locate(each.written.node)
            places[place].append(_in_collection(use, each))
    return places


def _all_lists(sharing: Sharing) -> Iterator[Use]:
    for cluster in sharing.clusters:
        regions = at_every_index(cluster.planned.values, (SHARDS, 0, REGIONS))
        yield from (Use(cluster, path) for path in ((SHARDS,), *regions))


def _strings(node: Expression, scope: Scope) -> set[str]:
    parts = (through_locals(part, scope)[0] for part in node.walk() if isinstance(part, Expression))
    found = (inner for part in parts for inner in part.walk() if isinstance(inner, Expression))
    return {_plain(text) for each in found if (text := literal_string(each))}


def _plain(name: Any) -> str:
    """Modules often take `eu-west-1` for `EU_WEST_1`."""
    return str(name).upper().replace("-", "_")
