"""Why a list of shards, regions or tags differs in its order or its length."""

from itertools import groupby
from typing import Any

from ..terraform.dumps.values import listed, spell_path
from .causes import Explanation
from .clusters import NAMED_BY, SHARDS, field
from .differences import Difference, Reordered, Resized
from .findings import REGION_ORDER, SHARD_COUNT, ZONE_ORDER
from .regrouping import is_grouped
from .secrets import Secrets

_MOST_NAMES = 10  # Atlas allows nine zones.


def explain_list(difference: Reordered | Resized, secrets: Secrets) -> Explanation:
    is_shards = difference.path[-1] == SHARDS
    live = _outline(difference, difference.live, secrets)
    if isinstance(difference, Reordered):
        edit = f"list them in the order {live}"
        if is_shards:
            cause = "Shards are compared by position, and only Atlas knows the order of zones"
            return Explanation(cause, edit, ZONE_ORDER, f"order the zones as {live}")
        if any(
            field(region, "priority") != field(difference.live[index], "priority")
            for region, index in zip(difference.planned, difference.order, strict=True)
        ):
            cause = "The regions have other priorities in Atlas"
            return Explanation(cause, f"{edit}, with those priorities", REGION_ORDER)
        cause = "Regions are compared by position, and Atlas has its own order for equal priorities"
        return Explanation(cause, edit, REGION_ORDER, f"order the regions as {live}")
    if is_shards and is_grouped(difference.planned) and not is_grouped(difference.live):
        return Explanation(
            "The state lists shards one by one, and the provider refuses to group them again",
            "repeat the block for each shard, as `tf-migrate rewrite` does",
            SHARD_COUNT,
        )
    effect = "would be removed" if difference.missing else "would be added"
    cause = f"The configuration does not list what Atlas has, so some {effect}"
    if is_shards:
        edit = f"list the shards {live}"
        return Explanation(cause, edit, SHARD_COUNT, edit)
    return Explanation(cause, f"list {live}")


def summarise_list(difference: Reordered | Resized, secrets: Secrets) -> str:
    lists = (difference.live, difference.planned)
    if isinstance(difference, Resized) and difference.path[-1] == SHARDS:
        live, planned = (f"{len(shards)} listed" for shards in lists)
    else:
        live, planned = (_outline(difference, items, secrets) for items in lists)
    return f"`{spell_path(difference.path)}`: {live} -> {planned}"


def _outline(difference: Difference, items: list[Any], secrets: Secrets) -> str:
    """The names of the items, such as `[2 x "EU", "US"]`."""
    path = difference.path
    label = NAMED_BY[str(path[-1])]
    names = [secrets.show((*path, 0, label), field(item, label)) for item in items]
    runs = [(name, len(list(run))) for name, run in groupby(names)]
    shown = [name if count == 1 else f"{count} x {name}" for name, count in runs]
    return f"[{listed(shown, _MOST_NAMES)}]"
