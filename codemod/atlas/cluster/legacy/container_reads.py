"""container_id was one id. Now each replication spec has a map of them, by "AWS:US_EAST_1"."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....hcl import code
from ....hcl.code import Code
from ....terraform.blocks.members import Member, Nested, find_blocks, find_term
from ....terraform.readers.stand_ins import MapKeys
from ....terraform.readers.views import Caveat, Reading, noted
from ..read_findings import CONTAINER_CHANGES
from ..shared_reads import as_local, first_region
from ..topology import span_of
from .region_order import name_of, priority_of

_SEVERAL = Caveat(
    CONTAINER_CHANGES,
    "with several regions, container_id was the project's oldest container, and is now that of the"
    " region with the highest priority",
)


@dataclass(frozen=True)
class Containers:
    """The defaults are for a cluster of which nothing is known."""

    has_one_region: bool = False  # In its first zone.
    is_shared_by_regions: bool = False  # GCP has one container for a whole project.
    primary: str | None = None
    seen: tuple[str, ...] = ()  # The keys that the configuration shows.
    may_change: bool = False

    def read(self, cluster: Code, *, may_fail: bool) -> Reading:
        ids = cluster.attr("replication_specs").index(0).attr("container_id")
        if self.has_one_region:
            found = code.call("one", code.call("values", ids))
        elif self.primary:
            found = ids.index(code.string(self.primary))
        elif self.is_shared_by_regions:
            found = code.call("values", ids).index(0)
        else:
            region = first_region(cluster)
            region = code.call("try", region, code.NULL) if may_fail else region
            region = as_local(region, "primary_region", "The region with the highest priority.")
            key = code.string(region.attr("provider_name"), ":", region.attr("region_name"))
            found = ids.index(key) if may_fail else code.call("lookup", ids, key, code.NULL)
        found = code.call("try", found, code.NULL) if may_fail else found
        if not (self.has_one_region or self.primary or self.is_shared_by_regions):
            found = as_local(found, "container_id", only_if_repeated=True)
        found = found.noted(MapKeys(self.seen))
        return Reading(noted(found, _SEVERAL) if self.may_change else found)


def containers_of(members: Sequence[Member], has_one_zone: bool) -> Containers:
    zones = find_blocks(members, "replication_specs")
    regions = [region for zone in zones for region in zone.blocks("regions_config")]
    spans = [span_of(zone.blocks("regions_config")) for zone in zones]
    has_one_region = all(span.is_limit and span.most <= 1 for span in spans)
    provider = find_term(members, "provider_name")
    root_region = find_term(members, "provider_region_name")
    names = [name_of(each) for each in regions] or ([root_region] if root_region else [])
    seen = [
        f"{cloud}:{region.replace('-', '_')}"
        for cloud in (provider.known.strings if provider else ())
        for name in names
        for region in name.known.strings
    ]
    cloud = provider.known.string if provider else None
    primary = _primary(regions) if len(zones) == 1 and not zones[0].loops else None
    return Containers(
        has_one_region,
        is_shared_by_regions=cloud == "GCP",
        primary=f"{cloud}:{primary}" if cloud and primary else None,
        seen=tuple(sorted(set(seen)))[: 1 if has_one_region else None],
        may_change=cloud != "GCP" and not (has_one_region and has_one_zone),
    )


def _primary(regions: Sequence[Nested]) -> str | None:
    priorities = [priority_of(region).known.integer for region in regions]
    if None in priorities or any(region.loops for region in regions):
        return None
    highest = [region for region, each in zip(regions, priorities, strict=True) if each == 7]
    return name_of(highest[0]).known.string if len(highest) == 1 else None
