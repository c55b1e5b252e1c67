"""The paths in ignore_changes that keep a plan from undoing Atlas's auto-scaling."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ...terraform.blocks.ignore_changes import Path
from .layout import Layout
from .live import Live
from .schema import SPECS
from .topology import MOST_COVERED

_SCALED = ("instance_size", "disk_size_gb", "disk_iops")


class ScaledPath(NamedTuple):
    """`replication_specs[shard].region_configs[region].spec`, and then the rest."""

    shard: int
    region: int
    spec: str
    rest: Path

    @property
    def path(self) -> Path:
        region = "replication_specs", self.shard, "region_configs", self.region
        return (*region, self.spec, *self.rest)


def scaled_paths(paths: Sequence[Path]) -> Iterator[ScaledPath]:
    for path in paths:
        match path:
            case ("replication_specs", int(shard), "region_configs", int(region), str(spec), *rest):
                if spec in SPECS and rest and rest[-1] in _SCALED:
                    yield ScaledPath(shard, region, spec, tuple(rest))


def missing_paths(paths: Sequence[Path], layout: Layout, live: Live) -> list[Path]:
    """Those of the shards, regions and read-only nodes that a cluster has beyond its list."""
    listed = list(scaled_paths(paths))
    if not listed or not layout.all_scale("auto_scaling"):
        return []
    shards, regions = 1 + max(p.shard for p in listed), 1 + max(p.region for p in listed)
    zones = [zone for cluster in live.clusters for zone in cluster.zones]
    most_shards = max([shards, layout.most_shards, *(len(each.shards) for each in live.clusters)])
    most_regions = max([regions, layout.most_regions, *(len(zone.regions) for zone in zones)])
    most_shards, most_regions = min(most_shards, MOST_COVERED), min(most_regions, MOST_COVERED)

    settings = list(dict.fromkeys((each.spec, each.rest) for each in listed))
    added = []
    if all(spec != SPECS[1] for spec, _ in settings) and layout.may_have_nodes(SPECS[1]):
        added = [(SPECS[1], rest) for spec, rest in settings if spec == SPECS[0]]  # They scale too.
    # A new region may come anywhere in the order, and so move the others.
    wanted = product(range(most_shards), range(most_regions))
    everywhere = settings + added if most_regions > regions else added
    found = [ScaledPath(*place, *setting) for place in wanted for setting in everywhere]
    found += [each._replace(shard=at) for at in range(shards, most_shards) for each in listed]
    if layout.has_fixed_and_scaling_sizes():
        found = [each for each in found if each.rest[-1] != "instance_size"]
    known = set(paths)
    return [path for each in sorted(set(found)) if not _is_covered(path := each.path, known)]


def _is_covered(wanted: Path, paths: set[Path]) -> bool:
    return any(wanted[:length] in paths for length in range(len(wanted) + 1))
