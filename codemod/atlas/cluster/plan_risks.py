"""What may show in the first plan although the rewrite is right, and what a state can settle."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal

from msgspec.structs import replace

from ...findings import Location
from ...hcl.edit import code
from ...terraform.blocks.members import Field, Member, Nested, find_field, find_term
from ...terraform.values.known import Known, constant
from ...terraform.values.terms import Term, literal
from .findings import (
    AUTO_SCALED,
    ONLY_ATLAS_KNOWS,
    PAUSED,
    SHIFTED_ZONES,
    SIZE_FROM_STATE,
    ZONE_ORDER,
)
from .live import Live
from .root_settings import Report
from .shards import is_sharded
from .topology import fixed_type, span_of

ORDER_UNKNOWN = "if Atlas has these zones in another order, the plan swaps their shards"
_SCALED_BY = {"instance_size": "compute_enabled", "disk_size_gb": "disk_gb_enabled"}


def may_have_several_zones(zones: Sequence[Nested], cluster_type: str | None) -> bool:
    span = span_of(zones)
    names = [zone.term("zone_name") for zone in zones]
    has_one_name = len({name and name.code for name in names}) == 1 and not any(
        name and name.code.roles(loop.variables)
        for zone, name in zip(zones, names, strict=True)
        for loop in zone.loops
    )
    is_at_most_one = span.is_limit and span.most <= 1
    return cluster_type in (None, "GEOSHARDED") and not has_one_name and not is_at_most_one


def warn_of_zone_order(
    zones: Sequence[Nested], members: Sequence[Member], live: Live, report: Report
) -> None:
    running = max((len({zone.name for zone in each.zones}) for each in live.clusters), default=0)
    if not may_have_several_zones(zones, fixed_type(members)):
        return
    span, cluster_type = span_of(zones), find_term(members, "cluster_type")
    types = cluster_type.known if cluster_type else Known()
    may_be_global = "GEOSHARDED" in types.seen or not types.is_complete
    where = zones[0].origin.location
    if running > 1 or (span.most > 1 and may_be_global):
        from .later_changes import note_shifting_zones

        note_shifting_zones(zones, report)
        report(ZONE_ORDER.at(where, ORDER_UNKNOWN))
    elif may_be_global and not (span.is_complete or live.is_everywhere):
        report(ONLY_ATLAS_KNOWS.at(where, "several zones have to be given in Atlas's order"))


def warn_of_pause(members: Sequence[Member], live: Live, where: Location, report: Report) -> None:
    paused = find_field(members, "paused")
    is_paused = any(cluster.is_paused for cluster in live.clusters)
    if is_paused or (paused and paused.term.known.is_seen_on):
        message = "the first apply fails while this cluster is paused"
        report(PAUSED.at(paused.origin.location if paused else where, message))


def warn_of_shifted_zones(zones: Sequence[Nested], report: Report) -> None:
    """For target 1, where added shards take the positions that later zones have in the state."""
    is_shifted = False
    for position, zone in enumerate(zones):
        is_shifted |= is_sharded(zone)
        others = zones[position + 1 :] if is_shifted else ()
        later = {block for other in others for block in _blocks_of(other)}
        regions = len(_regions(zone))
        if missing := sorted(block for block in later - _blocks_of(zone) if block[0] < regions):
            message = f"a shard of this zone may get the {missing[0][1]} of a later one"
            report(SHIFTED_ZONES.at(zone.origin.location, message))
        elif zone.loops and is_shifted and any(map(_has_optional_blocks, _regions(zone))):
            message = "these zones may differ in their blocks, and take each other's positions"
            report(SHIFTED_ZONES.at(zone.origin.location, message))


def _regions(zone: Nested) -> list[Nested]:
    return zone.blocks("region_configs")


def _blocks_of(zone: Nested) -> set[tuple[int, str]]:
    """By the position of their region."""
    regions = enumerate(_regions(zone))
    return {(at, m.name) for at, region in regions for m in region.members if isinstance(m, Nested)}


def _has_optional_blocks(region: Nested) -> bool:
    return any(isinstance(member, Nested) and member.loops for member in region.members)


class Scaling:
    """Sizes that Atlas may have changed by itself, which a plan would then change back.

    ignore_changes prevents that, except for shards that the first plan adds to the state.
    """

    def __init__(
        self,
        flags: Sequence[Field],
        ignored: Collection[str],
        adds_shards: bool,
        live: Live,
        report: Report,
    ) -> None:
        self._flags, self._ignored, self._adds_shards = flags, ignored, adds_shards
        self._live, self._report = live, report
        self._reported: set[str] = set()

    def settled(self, field: Field, what: str) -> Field:
        """`what` says whether the field is the "instance_size" or the "disk_size_gb"."""
        if not self._is_at_risk(what) or field.term.is_null:
            return field
        running = {value for cluster in self._live.clusters for value in cluster.hardware(what)}
        known, where = field.term.known, field.origin.location
        is_settled = len(running) == 1 and self._live.is_everywhere
        if is_settled and running <= {*known.seen, *known.numbers} and len(known.seen) == 1:
            return field
        if is_settled and field.term.is_literal:
            (value,) = running
            message = f"{field.name} was {field.term.code.text}, and the state has {value}"
            self._report(SIZE_FROM_STATE.at(where, message))
            if isinstance(value, str):
                return replace(field, term=literal(value))
            spelled = code.join(f"{Decimal(value).normalize():f}")
            return replace(field, term=Term(spelled, constant(value), is_literal=True))
        found = f" (the state has {', '.join(sorted(map(str, running)))})" if running else ""
        message = f"if Atlas has scaled {field.name}{found}, the plan sets it back"
        if self._adds_shards:
            message += " on the added shards"
        if what == "disk_size_gb" and not running and self._is_at_risk("instance_size"):
            return field  # The size has the same cause, and says so.
        # A disk that had grown would have shown in the old plan, unless that was ignored.
        is_unlikely = what == "disk_size_gb" and not (running or self._adds_shards)
        if what not in self._reported:
            self._reported.add(what)
            self._report((ONLY_ATLAS_KNOWS if is_unlikely else AUTO_SCALED).at(where, message))
        return field

    def _is_at_risk(self, what: str) -> bool:
        flags = [flag.term.known for flag in self._flags if flag.name.endswith(_SCALED_BY[what])]
        if self._adds_shards:
            return any(flag.truth is not False for flag in flags) or what in self._ignored
        return any(flag.is_seen_on for flag in flags) and what not in self._ignored


def fields_in(members: Sequence[Member]) -> Iterator[Field]:
    for member in members:
        if isinstance(member, Field):
            yield member
        elif isinstance(member, Nested):
            yield from fields_in(member.members)
