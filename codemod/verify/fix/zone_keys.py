"""Gives zones that come from a map, a set or a decoded file an order, as a list of their keys."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from ...atlas.cluster.snapshot.model import SHARDS
from ...findings import Location
from ...hcl.edit.code import Code
from ...hcl.edit.rearrange import Declined
from ...hcl.syntax.nodes import Block, Call, For, Object
from ...terraform.config.literals import literal_string, step_key, unwrapped
from ...terraform.config.scope import resolve
from ...terraform.dumps.values import value_at
from ...terraform.sources.reorder import Loop, collection_of
from ...terraform.sources.written import Written
from ...terraform.values.evaluate import Evaluator
from ..cluster.planned import PlannedCluster
from .as_code import as_value
from .by_name import by_name
from .order import collections_of, live_order, named_items
from .readers import check_unread_by_position
from .repair import Edits
from .sharing import Sharing, Use, check_kept

_COMMENT = "The order in which Atlas keeps the zones. Any other zone comes last."


class _Zones(NamedTuple):
    """Where one cluster's zones come from."""

    cluster: PlannedCluster
    loop: Loop
    collection: Written  # What the loop runs over.
    ends: list[Written]  # Where that is written.

    @property
    def place(self) -> Location:
        return self.loop.scope.file.locate(self.loop.node)


def order_by_keys(cluster: PlannedCluster, sharing: Sharing) -> Edits | None:
    """None unless the zones come from one loop over a map or a set."""
    zones = _find(cluster, sharing)
    if zones is None:
        return None
    everyone = sharing.once("zone maps", lambda: _by_place(sharing))[zones.place]
    return sharing.once(("keys", zones.place), lambda: _edits(zones, everyone, sharing))


def _edits(zones: _Zones, everyone: list[_Zones], sharing: Sharing) -> Edits:
    file = zones.loop.scope.file
    steps = zones.collection.steps
    if any(_COMMENT in step.scope.file.document.source(step.node) for step in steps):
        raise Declined("a list of keys gives the order already: correct it, or plan again")
    for name in list(zones.collection.names)[:1]:
        check_unread_by_position(name, sharing)
    loop = zones.loop
    try:
        orders = {
            each.cluster: _ordered(each, _key_of_each_shard(each, sharing)) for each in everyone
        }
    except Declined:  # Objects in a set have no keys, and those of a computed map are not known.
        role, label = _zone_name(zones)
        if role != "value" or not label or loop.uses_key:
            raise
        loop = loop._replace(label=label)
        orders = {each.cluster: _ordered(each, _zone_names(each)) for each in everyone}
    if any(cluster.secrets.hides_any((), keys) for cluster, keys in orders.items()):
        raise Declined("the keys are sensitive")
    unsorted = {cluster: keys if _order(cluster) else [] for cluster, keys in orders.items()}
    listed = _merged(list(orders.values())) or by_name(unsorted, [], loop.node, loop.scope)
    return Edits([(file, loop.in_order(listed, _COMMENT))])


def _merged(orders: Sequence[list[str]]) -> Code | None:
    """One order that suits all, if there is one."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for earlier, later in (pair for keys in orders for pair in pairwise(keys)):
        sorter.add(later, earlier)
    try:
        return as_value(list(sorter.static_order()))
    except CycleError:
        return None


def _order(cluster: PlannedCluster) -> Sequence[int]:
    """Where each planned shard belongs. New ones come after all that Atlas has."""
    found = cluster.differences.get((SHARDS,))
    if not (found and found.added) or found.removed:
        return live_order(Use(cluster, (SHARDS,)))
    old = (cluster.comparison.old_path((SHARDS, index))[1] for index in range(len(found.new)))
    return [len(found.old) + new if new in found.added else int(at) for new, at in enumerate(old)]


def _ordered(zones: _Zones, keys: list[str]) -> list[str]:
    """The keys in Atlas's order, given that of each planned shard."""
    cluster = zones.cluster
    check_kept(cluster)
    order = _order(cluster) or range(len(keys))
    runs = [key for key, _ in groupby(key for _, key in sorted(zip(order, keys, strict=True)))]
    if len(runs) != len(set(runs)):
        raise Declined("the order does not keep the items of one loop together")
    return runs


def _key_of_each_shard(zones: _Zones, sharing: Sharing) -> list[str]:
    """Terraform visits the keys in their sorted order, and each gives one zone."""
    cluster = zones.cluster
    names = _zone_names(zones)
    if _is_named_by_key(zones):
        return names
    runs = [len(list(run)) for _, run in groupby(names)]
    for end in zones.ends:
        keys = sorted(_keys(cluster, end, zones.loop.is_over_set, sharing))
        if len(keys) == len(runs):
            return [key for key, count in zip(keys, runs, strict=True) for _ in range(count)]
        if isinstance(node := unwrapped(end.node), Object) and len(keys) == len(node.items):
            # A filter leaves some out.
            values = [item.value for item in node.items]
            found = named_items(Use(cluster, (SHARDS,)), values, end.scope)
            if all(len(each) == 1 for each in found):
                return [literal_string(node.items[each[0]].key) or "" for each in found]
    raise Declined(f"it is not clear which key gives which zone of {cluster.name}")


def _zone_names(zones: _Zones) -> list[str]:
    return [shard.zone for shard in zones.cluster.planned.shards]


def _is_named_by_key(zones: _Zones) -> bool:
    role, steps = _zone_name(zones)
    return not steps and (role == "key" or (role == "value" and zones.loop.is_over_set))


def _zone_name(zones: _Zones) -> tuple[str | None, tuple[str, ...]]:
    """The loop's "key" or "value" that gives `zone_name`, and the attributes read from it."""
    cluster = zones.cluster
    for start in cluster.finder.starts(cluster.source((SHARDS, 0, "zone_name"))):
        read = resolve(unwrapped(start.node), start.scope)
        if read and read.binding and read.binding.collection is collection_of(zones.loop.node):
            names = tuple(name for step in read.rest if isinstance(name := step_key(step), str))
            if len(names) == len(read.rest):
                return read.names[0], names
    return None, ()


def _keys(cluster: PlannedCluster, end: Written, is_set: bool, sharing: Sharing) -> list[str]:
    found = _value(cluster, end, sharing)
    is_keys = isinstance(found, dict | list) and all(isinstance(key, str) for key in found)
    return list(found) if is_keys and isinstance(found, dict) != is_set else []


def _value(cluster: PlannedCluster, end: Written, sharing: Sharing) -> Any:
    """A map by its keys, or the strings of a list. None if it is not known."""
    # A decoded file does not spell its parts out, but what reads one can be evaluated.
    whole = next((step for step in end.steps if not step.path), end)
    instance, node = cluster.finder.instance, unwrapped(whole.node)
    if isinstance(node, Object):
        return dict.fromkeys(literal_string(item.key) for item in node.items)
    read = resolve(node, whole.scope)
    if read and read.kind == "var" and not instance.caller(whole.scope.module):
        steps = (key for step in read.rest if (key := step_key(step)) is not None)
        return value_at(instance.inputs.values, (*read.names, *steps))
    known = sharing.once("evaluator", Evaluator).known(node, whole.scope)
    return dict(known.members) or list(known.each().strings)


def _by_place(sharing: Sharing) -> dict[Location, list[_Zones]]:
    places = defaultdict(list)
    for zones in filter(None, (_find(cluster, sharing) for cluster in sharing.clusters)):
        places[zones.place].append(zones)
    return places


def _find(cluster: PlannedCluster, sharing: Sharing) -> _Zones | None:
    found: list[_Zones] = []
    for collection in collections_of(Use(cluster, (SHARDS,))):
        end, is_set = collection.written, collection.sorted_as == "set"
        # The loop nearest to the cluster that has a map or a set before it, or else the last.
        steps = collection.sorted_at.steps if collection.sorted_at else end.steps
        for step in steps:
            if node := _loop_over(cluster, step):
                zones = _Zones(cluster, Loop(node, step.scope, is_set), step, [end])
                if collection.sorted_as or _is_decoded(end) or _is_map(zones, sharing):
                    found.append(zones)
                break
    if len({zones.loop.node for zones in found}) != 1:
        return None
    return found[0]._replace(ends=[end for zones in found for end in zones.ends])


def _is_decoded(end: Written) -> bool:
    """Such a file is never edited, so even a list in it gets its order here."""
    node = unwrapped(end.node)
    return isinstance(node, Call) and node.name in ("csvdecode", "jsondecode", "yamldecode")


def _is_map(zones: _Zones, sharing: Sharing) -> bool:
    """For a value that neither its text nor a type shows, such as a decoded file."""
    if isinstance(_value(zones.cluster, zones.ends[0], sharing), dict):
        return True
    is_numbered = all(map(str.isdecimal, _zone_names(zones)))
    return _is_named_by_key(zones) and not is_numbered


def _loop_over(cluster: PlannedCluster, step: Written) -> For | Call | Block | None:
    """The loop that has this expression as its collection."""
    if step.reader is None:
        blocks = (each for each in cluster.source((SHARDS,)).members if isinstance(each, Block))
        return next((each for each in blocks if each.start < step.node.start < each.end), None)
    match unwrapped(step.reader.node):
        case For(key=None) | Call(name="keys" | "values") as loop if (
            collection_of(loop) is step.node
        ):
            return loop
    return None
