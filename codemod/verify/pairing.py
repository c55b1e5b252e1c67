"""Which live shard, region or tag each planned one stands for."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from .clusters import NAMED_BY, REGIONS, SHARDS, TAGS, field, items


def pair(name: str, live: list[Any], planned: list[Any]) -> dict[int, int]:
    """The live index for each planned index that has one."""
    likenesses = _likenesses(name)
    pairs: dict[int, int] = {}
    for likeness in likenesses:
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for index in sorted(set(range(len(live))) - set(pairs.values())):
            waiting[repr(likeness(live[index]))].append(index)
        for index, item in enumerate(planned):
            if index not in pairs and (candidates := waiting[repr(likeness(item))]):
                pairs[index] = candidates.popleft()
    # Live items that are alike can trade partners, and so are never out of order.
    twins: dict[str, deque[int]] = defaultdict(deque)
    for index in sorted(pairs.values()):
        twins[repr(likenesses[0](live[index]))].append(index)
    return {
        index: twins[repr(likenesses[0](live[pairs[index]]))].popleft() for index in sorted(pairs)
    }


def _likenesses(name: str) -> list[Callable[[Any], Any]]:
    """Ways to be the same item, closest first. The last pairs up what was renamed."""

    def label(item: Any) -> Any:
        return field(item, NAMED_BY[name])

    if name in TAGS:
        return [label]
    if name == SHARDS:
        # An omitted zone name is planned as whichever name stood at that index.
        return [lambda shard: (label(shard), _places(shard)), label, _places, lambda _: None]
    return [_place, label, lambda _: None]


def _place(region: Any) -> str:
    return repr((field(region, "provider_name"), field(region, "region_name")))


def _places(shard: Any) -> list[str]:
    return sorted(map(_place, items(shard, *REGIONS)))
