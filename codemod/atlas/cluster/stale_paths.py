"""Paths of provider 1.x that a migration by hand left in the ignore_changes of a 2.x cluster."""

from itertools import product

from ...terraform.blocks.ignore_changes import Path
from ..provider_schema import TESTED_RELEASE, fields_of
from .destinations import Place, destinations
from .layout import Layout
from .schema import ADVANCED, LEGACY_READ_ONLY, OPTIONS_GONE_IN_2, SCALINGS, SPECS
from .topology import MOST_COVERED

_BLOCKS_AT = {Place.SPECS: SPECS, Place.ELECTABLE: SPECS[:1], Place.SCALING: SCALINGS[:1]}


def mended(path: Path, layout: Layout) -> list[Path] | None:
    """The paths that protect on 2.x what this one did. None if they cannot be told."""
    fields = fields_of(ADVANCED, TESTED_RELEASE[2])
    name = str(path[0]) if path else ""
    if name in LEGACY_READ_ONLY or (path and path[-1] in OPTIONS_GONE_IN_2):
        return []
    if (name,) not in fields and name in destinations(2):
        return _at_destination(name, layout)
    if path[-1:] == ("num_shards",):
        return None
    kept: list[str | int] = []
    for step in path:
        inside = fields.get(tuple(each for each in kept if isinstance(each, str)))
        if not (step == 0 and inside and inside.shape == "object"):
            kept.append(step)
    return [tuple(kept)]


def _at_destination(old_name: str, layout: Layout) -> list[Path] | None:
    place, name = destinations(2)[old_name]
    if place in (Place.ROOT, Place.NOWHERE):
        return [(name,)] if name else []
    if place is Place.SHARDS or not layout.is_counted:
        return None
    if max(layout.most_shards, layout.most_regions) > MOST_COVERED:
        return None
    blocks = [b for b in _BLOCKS_AT.get(place, ()) if any(b in r.members for r in layout.regions)]
    ends = [(name,)] if place is Place.REGION else [(block, name) for block in blocks]
    places = product(range(layout.most_shards), range(layout.most_regions), ends)
    return [("replication_specs", shard, "region_configs", at, *end) for shard, at, end in places]
