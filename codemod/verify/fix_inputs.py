"""Reorders zones or regions in the list that a loop runs over, wherever that is written.

Its items have whatever shape the module's author chose, so each is recognised by the names of
zones and regions among its strings.
"""

from collections.abc import Iterator
from typing import Any

from ..findings import Location
from ..hcl.edit.rearrange import Declined, rearrange
from ..hcl.syntax.nodes import Call, Expression, Object, Tuple
from ..terraform.config.declarations import Declarations
from ..terraform.config.literals import literal_string
from ..terraform.config.scope import Scope, through_locals
from ..terraform.dumps.values import ValuePath, at_every_index, value_at
from .clusters import NAMED_BY, REGIONS, SHARDS, field, items
from .configuration import where
from .fix_lists import arranged
from .instances import FileEdit, PlannedInstance
from .list_sources import ListSource, list_sources
from .readers import check_unread_by_position


def fix_input_order(
    instance: PlannedInstance,
    path: ValuePath,
    everything: list[PlannedInstance],
    modules: list[Declarations],
) -> tuple[list[FileEdit], Location]:
    """The edit, and where the list stands."""
    source = _only_source(instance, path)
    file, old = source.scope.file, _items(source)
    new = _arrangement(instance, path, source)
    for other, place, its_source in _users(source, everything):
        if not other.is_kept:
            raise Declined(f"{other.name} shares this list, and is not kept as it is")
        if _arrangement(other, place, its_source) != new:
            sharer = "another shard" if other is instance else other.name
            raise Declined(f"{sharer} shares this list, and needs another order")
    reordered = [old[index] for index in new]
    # Otherwise a second run with the same plan would shuffle them again.
    if _yielding(instance, path, reordered, source.scope):
        raise Declined("no literal name tells the items apart")
    if source.name:
        check_unread_by_position(source.name, modules)
    moved = [(was, now) for was, now in zip(old, reordered, strict=True) if was is not now]
    before, after = [was for was, _ in moved], [now for _, now in moved]
    return [(file, rearrange(file.document, source.node, before, after))], file.locate(source.node)


def _only_source(instance: PlannedInstance, path: ValuePath) -> ListSource:
    sources = list_sources(instance, path)
    fitting = _fitting(instance, path, sources)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        places = " or ".join(where(each.scope.file, each.node) for each in fitting[:2])
        raise Declined(f"the plan does not tell whether the list comes from {places}")
    for node in (source.node for source in sources):
        if isinstance(node, Object) or (isinstance(node, Call) and node.name in ("map", "set")):
            raise Declined("the items come from a map or a set, which Terraform sorts by itself")
    raise Declined("the items are not written out in this order in any file that was read")


def _fitting(
    instance: PlannedInstance, path: ValuePath, sources: list[ListSource]
) -> list[ListSource]:
    return [each for each in sources if _yielding(instance, path, _items(each), each.scope)]


def _users(
    source: ListSource, everything: list[PlannedInstance]
) -> Iterator[tuple[PlannedInstance, ValuePath, ListSource]]:
    """By place, since each Terragrunt unit has its own copy of a list that it includes."""
    location = source.scope.file.locate(source.node)
    for other in everything:
        for place in ((SHARDS,), *at_every_index(other.change.after, (SHARDS, 0, REGIONS[0]))):
            sources = list_sources(other, place)
            for each in _fitting(other, place, sources) or sources:
                if each.scope.file.locate(each.node) == location:
                    yield other, place, each


def _arrangement(instance: PlannedInstance, path: ValuePath, source: ListSource) -> list[int]:
    """The indexes of the written items, in the order that this instance needs."""
    indexes = range(len(_items(source)))
    if not (order := instance.order(path)):
        return list(indexes)
    yielding = _yielding(instance, path, _items(source), source.scope)
    if yielding is None:
        raise Declined(f"it is not clear what {instance.name} takes from this list")
    return arranged(indexes, yielding, order)


def _yielding(
    instance: PlannedInstance, path: ValuePath, written: list[Expression], scope: Scope
) -> list[int] | None:
    """The written item behind each planned one, if the planned list can have come from these."""
    strings = [_strings(item, scope) for item in written]
    planned = items(value_at(instance.change.after, path[:-1]), str(path[-1]))
    candidates = [_naming(item, str(path[-1]), strings) for item in planned]
    if len(planned) == len(written) and all(n in each for n, each in enumerate(candidates)):
        return list(range(len(planned))) or None
    indexes = [each[0] for each in candidates if len(each) == 1]
    return (
        indexes if indexes and len(indexes) == len(planned) and indexes == sorted(indexes) else None
    )


def _naming(item: Any, name: str, strings: list[set[str]]) -> list[int]:
    """The written items that name a zone or a region. A zone may go by its regions alone."""
    regions = {_plain(field(region, "region_name")) for region in items(item, *REGIONS)}
    label = _plain(field(item, NAMED_BY[name]))
    by_label = [index for index, each in enumerate(strings) if label in each]
    by_regions = [index for index, each in enumerate(strings) if regions and regions <= each]
    return [index for index in by_label if index in by_regions] or by_label or by_regions


def _strings(node: Expression, scope: Scope) -> set[str]:
    parts = (through_locals(part, scope)[0] for part in node.walk() if isinstance(part, Expression))
    found = (inner for part in parts for inner in part.walk() if isinstance(inner, Expression))
    return {_plain(text) for each in found if (text := literal_string(each))}


def _plain(name: Any) -> str:
    """Modules often take `eu-west-1` for `EU_WEST_1`."""
    return str(name).upper().replace("-", "_")


def _items(source: ListSource) -> list[Expression]:
    return source.node.items if isinstance(source.node, Tuple) else []
