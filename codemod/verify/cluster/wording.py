"""A cluster and its differences in words, with no secret in them."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from ...atlas.cluster.schema import SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS, Snapshot
from ...atlas.cluster.snapshot.outline import outline
from ...result import ClusterOutline
from ...terraform.dumps.values import Pending, ValuePath, listed, members, spell_path, value_at
from ..secrets import HIDDEN
from .planned import LABELS, PlannedCluster

_MOST_CHANGES = 3
_MOST_NAMES = 10  # Atlas allows nine zones.


def summarise(cluster: PlannedCluster, differences: Sequence[Difference]) -> str:
    """One change in full, or many as "`instance_size` goes from M50 to M40 on 45 specs"."""
    first, secrets, more = differences[0], cluster.secrets, len(differences) - 1
    path, live, planned = cluster.as_printed(first)
    if secrets.hides(path, None):
        return secrets.show_change(path, live, planned)
    if first.is_of_list:
        return _of_list(cluster, first) + (f" (and {more} more like it)" if more else "")
    # While `use_effective_fields` changes, the provider sends something else than the plan shows.
    shown = secrets.show_change(path, live, first.new if planned is Pending.UNKNOWN else planned)
    if not more:
        return shown
    if first.new is Pending.UNKNOWN:
        return f"{shown}, as for {more} more values"
    changes = Counter(
        " to ".join(secrets.show(at, value).strip('"') or '""' for value in values)
        for at, *values in map(cluster.as_printed, differences)
    )
    counted = [
        f"from {change} on {count} {_holder(first.path)}{'s' if count > 1 else ''}"
        for change, count in changes.items()
    ]
    return f"`{path[-1]}` goes {listed(counted, _MOST_CHANGES)}"


def item_names(cluster: PlannedCluster, path: ValuePath, items: Any) -> str:
    """Of shards or regions, such as `[2 x "EU", "US"]`."""
    label = LABELS[str(path[-1])]
    at = cluster.planned.own_path((*path, 0, label))
    names = [cluster.secrets.show(at, value_at(item, (label,))) for _, item in members(items)]
    runs = [(name, len(list(run))) for name, run in groupby(names)]
    shown = [name if count == 1 else f"{count} x {name}" for name, count in runs]
    return f"[{listed(shown, _MOST_NAMES)}]"


def outlines(
    cluster: PlannedCluster, *, keeps_unknowns: bool
) -> tuple[ClusterOutline | None, ClusterOutline | None]:
    """Before and after. With `keeps_unknowns`, what the plan leaves open stays as it is."""

    def shown(side: Snapshot) -> ClusterOutline | None:
        def mask(path: ValuePath, value: Any) -> Any:
            if value is Pending.UNKNOWN and path[-1] in SPECS[1:]:  # As for any that is omitted.
                return None
            return HIDDEN if cluster.secrets.hides(side.own_path(path), value) else value

        return outline(side, mask) if side.values else None

    planned = cluster.planned
    if keeps_unknowns:
        planned = replace(planned, values=_filled(planned.values, cluster.live.values))
    return shown(cluster.live), shown(planned)


def _filled(planned: Any, live: Any) -> Any:
    if isinstance(planned, dict):
        return {name: _filled(member, value_at(live, (name,))) for name, member in planned.items()}
    if isinstance(planned, list):
        return [_filled(item, value_at(live, (index,))) for index, item in enumerate(planned)]
    return live if planned is Pending.UNKNOWN else planned


def _of_list(cluster: PlannedCluster, difference: Difference) -> str:
    lists, path = (difference.old, difference.new), difference.path
    if difference.is_resized and path == (SHARDS,):
        live, planned = (f"{len(shards)} listed" for shards in lists)
    else:
        live, planned = (item_names(cluster, path, items) for items in lists)
    return f"`{spell_path(cluster.planned.own_path(path))}`: {live} -> {planned}"


def _holder(path: ValuePath) -> str:
    for names, noun in ((SPECS, "spec"), ((REGIONS,), "region"), ((SHARDS,), "shard")):
        if any(step in names for step in path[:-1]):
            return noun
    return "place"
