"""A planned or live cluster in a few words, for the reviewer's table."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from ..atlas.cluster.schema import NODE_SPECS
from ..result import ClusterOutline
from ..terraform.dumps.values import Pending, ValuePath, value_at
from .clusters import REGIONS, SHARDS, field, has_no_nodes, items, regions_of
from .regrouping import ungrouped
from .secrets import HIDDEN, Secrets

_NODE_KINDS = dict(zip(NODE_SPECS, ("electable", "read-only", "analytics"), strict=True))


def outline(cluster: Any, secrets: Secrets) -> ClusterOutline | None:
    if not isinstance(cluster, dict):
        return None
    if secrets.hides((SHARDS,), None) or cluster.get(SHARDS) is Pending.UNKNOWN:
        return ClusterOutline(*[_word(secrets, (SHARDS,), cluster.get(SHARDS))] * 5)
    shards = items(ungrouped(cluster), SHARDS)

    def words(name: str, holders: Iterable[Any]) -> list[str]:
        values = (field(holder, name) for holder in holders)
        return [
            _word(secrets, (SHARDS, name), value) for value in values if value not in (None, "")
        ]

    zones = [(name, len(list(run))) for name, run in groupby(words("zone_name", shards))]
    count = " + ".join(str(count) for _, count in zones) if zones[1:] else str(len(shards) or "")
    regions = regions_of(cluster)
    specs = [field(region, spec) for region in regions for spec in NODE_SPECS.values()]
    sizes = words("instance_size", (spec for spec in specs if not has_no_nodes(spec)))
    is_hidden = any(
        secrets.hides((SHARDS, name), None) for name in (*REGIONS, *NODE_SPECS.values())
    )
    return ClusterOutline(
        zones=_distinct(name for name, _ in zones),
        shards=HIDDEN if secrets.hides((SHARDS, "num_shards"), None) else count,
        regions=HIDDEN if is_hidden else _distinct(words("region_name", regions)),
        nodes=HIDDEN if is_hidden else _distinct((_nodes(s, secrets) for s in shards), " / "),
        size=(
            HIDDEN
            if is_hidden
            else _distinct(sizes + words("provider_instance_size_name", [cluster]))
        ),
    )


def as_kept(planned: Any, live: Any) -> Any:
    """With the live value wherever the provider leaves one open."""
    if isinstance(planned, dict):
        return {name: as_kept(member, value_at(live, (name,))) for name, member in planned.items()}
    if isinstance(planned, list):
        return [as_kept(item, value_at(live, (index,))) for index, item in enumerate(planned)]
    return live if planned is Pending.UNKNOWN else planned


def _nodes(shard: Any, secrets: Secrets) -> str:
    """Of one shard, such as "5 electable + 1 analytics"."""
    return " + ".join(_node_counts(items(shard, *REGIONS), secrets))


def _node_counts(regions: list[Any], secrets: Secrets) -> Iterator[str]:
    for legacy, kind in _NODE_KINDS.items():
        spec = NODE_SPECS[legacy]
        found = (field(each, legacy) or field(field(each, spec), "node_count") for each in regions)
        counts = list(filter(None, found))
        if any(secrets.hides((name,), n) for n in counts for name in (legacy, "node_count")):
            yield f"{HIDDEN} {kind}"
        elif not all(isinstance(count, int) for count in counts):
            yield f"{Pending.UNKNOWN.value} {kind}"
        elif counts:
            yield f"{sum(counts)} {kind}"


def _word(secrets: Secrets, path: ValuePath, value: Any) -> str:
    return secrets.show(path, value).strip('"')


def _distinct(words: Iterable[str], separator: str = ", ") -> str:
    return separator.join(dict.fromkeys(filter(None, words)))
