"""container_id was one id. Now each replication spec has a map of them, by "AWS:US_EAST_1"."""

from collections.abc import Sequence

from msgspec import Struct

from ....hcl.edit import code
from ....hcl.edit.code import Code
from ....terraform.blocks.members import Member, Nested, find_blocks, find_term
from ....terraform.readers.flow.views import Caveat, ChangedValue, Reading
from ..reads.findings import CONTAINER_CHANGES
from ..reads.shared_reads import as_local, first_region
from ..topology import span_of
from .region_order import name_of, priority_of

_PEERING = ("mongodbatlas_network_peering", ("container_id",))


class _MaybeAnother(ChangedValue):
    """With several regions, the old id was that of the project's oldest container."""

    def __init__(self, is_likely: bool) -> None:
        super().__init__()
        self._is_likely = is_likely

    def why_ignored(self, owner_type: str, path: tuple[str, ...]) -> str | None:
        why = (
            "A cluster in several regions may now name another container, which would replace this."
        )
        return why if (owner_type, path) == _PEERING else None

    def caveat_elsewhere(self) -> Caveat | None:
        message = (
            "with several regions, container_id was the project's oldest container, and is now"
            " that of the region with the highest priority"
        )
        return Caveat(CONTAINER_CHANGES, message) if self._is_likely else None


_OF_SEVERAL, _OF_UNSEEN = _MaybeAnother(is_likely=True), _MaybeAnother(is_likely=False)


class Containers(Struct, frozen=True):
    """The defaults are for a cluster of which nothing is known."""

    has_one_region: bool = False  # In its first zone.
    is_shared_by_regions: bool = False  # GCP has one container for a whole project.
    primary: str | None = None
    may_change: bool = False

    def read(self, cluster: Code, *, may_fail: bool, is_mocked: bool) -> Reading:
        """A mock cannot know a computed key, so with mocks any entry of the map will do."""
        ids = cluster.attr("replication_specs").index(0).attr("container_id")
        any_entry = code.call("values", ids).index(0)
        if self.has_one_region and not is_mocked:
            found = _or_null(may_fail, code.call("one", code.call("values", ids)))
        elif self.primary and not self.has_one_region:
            found = _or_null(may_fail, ids.index(code.string(self.primary)))
        elif self.has_one_region or self.is_shared_by_regions:
            found = _or_null(may_fail, any_entry)
        else:
            region = _or_null(may_fail, first_region(cluster))
            region = as_local(region, "primary_region")
            key = code.string(region.attr("provider_name"), ":", region.attr("region_name"))
            found = code.call("lookup", ids, key, code.NULL)
            if may_fail or is_mocked:
                found = _or_null(True, ids.index(key), *([any_entry] if is_mocked else []))
            found = as_local(found, "container_id", only_if_repeated=True)
        if self.may_change:
            return Reading(found, _OF_SEVERAL)
        return Reading(
            found, None if self.has_one_region or self.is_shared_by_regions else _OF_UNSEEN
        )


def _or_null(may_fail: bool, *values: Code) -> Code:
    return code.call("try", *values, code.NULL) if may_fail else values[0]


def containers_of(members: Sequence[Member], has_one_zone: bool) -> Containers:
    zones = find_blocks(members, "replication_specs")
    regions = [region for zone in zones for region in zone.blocks("regions_config")]
    spans = [span_of(zone.blocks("regions_config")) for zone in zones]
    has_one_region = all(span.is_limit and span.most <= 1 for span in spans)
    provider = find_term(members, "provider_name")
    cloud = provider.known.string if provider else None
    primary = _primary(regions) if len(zones) == 1 and not zones[0].loops else None
    return Containers(
        has_one_region,
        is_shared_by_regions=cloud == "GCP",
        primary=f"{cloud}:{primary}" if cloud and primary else None,
        may_change=cloud != "GCP" and not (has_one_region and has_one_zone),
    )


def _primary(regions: Sequence[Nested]) -> str | None:
    """Atlas gives exactly one region the priority 7."""
    highest = [each for each in regions if priority_of(each).known.integer == 7 and not each.loops]
    return name_of(highest[0]).known.string if len(highest) == 1 else None
