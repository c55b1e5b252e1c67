"""Gives zones that come from a map, a set or a decoded file an order, as a list of their keys."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise

from msgspec.structs import replace

from ...atlas.cluster.snapshot.model import SHARDS
from ...findings import Location
from ...hcl.edit.code import Code
from ...hcl.edit.edits import Editor
from ...hcl.edit.rearrange import Declined, Replace
from ..cluster.planned import PlannedCluster
from .as_code import as_value
from .by_name import by_name
from .order import live_order
from .readers import check_unread_by_position
from .repair import Edits, Stale
from .sharing import Sharing, Use, check_kept
from .zone_loops import ZoneLoop, find_zone_loop

_COMMENT = "The order in which Atlas keeps the zones. Any other zone comes last."


def order_by_keys(cluster: PlannedCluster, sharing: Sharing) -> Edits | None:
    """None unless the zones come from one loop over a map or a set."""
    zones = find_zone_loop(cluster, sharing)
    if zones is None:
        return None
    everyone = sharing.once("zone maps", lambda: _by_place(sharing))[zones.place]
    return sharing.once(("keys", zones.place), lambda: _edits(zones, everyone, sharing))


def _edits(zones: ZoneLoop, everyone: list[ZoneLoop], sharing: Sharing) -> Edits:
    loop, file = zones.loop, zones.loop.scope.file
    for name in list(zones.collection.names)[:1]:
        check_unread_by_position(name, sharing)
    try:
        orders = {each.cluster: _ordered(each, each.keys(sharing)) for each in everyone}
    except Declined:  # Objects in a set have no keys, and those of a computed map are not known.
        role, label = zones.zone_name
        if role != "value" or not label or loop.uses_key or zones.listed:
            raise
        loop = replace(loop, label=label)
        orders = {each.cluster: _ordered(each, each.names) for each in everyone}
    if any(cluster.secrets.hides_any((), keys) for cluster, keys in orders.items()):
        raise Declined("the keys are sensitive")
    # A cluster that is in order without a list needs none.
    needed = {
        each: keys if _order(each) or keys != sorted(keys) else [] for each, keys in orders.items()
    }
    listed = _merged(list(orders.values())) or by_name(needed, [], loop.node, loop.scope)
    if not zones.listed:
        return Edits([(file, loop.in_order(listed, _COMMENT))])
    if listed == Editor(file.document).quote(zones.listed):
        raise Stale()
    return Edits([(file, Replace(zones.listed, listed))])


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


def _ordered(zones: ZoneLoop, keys: list[str]) -> list[str]:
    """The keys in Atlas's order, given that of each planned shard."""
    cluster = zones.cluster
    check_kept(cluster)
    order = _order(cluster) or range(len(keys))
    runs = [key for key, _ in groupby(key for _, key in sorted(zip(order, keys, strict=True)))]
    if len(runs) != len(set(runs)):
        raise Declined("the order does not keep the items of one loop together")
    return runs


def _by_place(sharing: Sharing) -> dict[Location, list[ZoneLoop]]:
    places = defaultdict(list)
    for zones in filter(None, (find_zone_loop(cluster, sharing) for cluster in sharing.clusters)):
        places[zones.place].append(zones)
    return places
