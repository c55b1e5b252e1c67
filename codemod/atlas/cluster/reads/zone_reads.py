"""Reads of replication_specs, which had one entry per zone and now has one per shard.

With two shards in the first zone, `replication_specs[1]` becomes `replication_specs[2]`.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....hcl.edit.loops import LoopVariables
from ....terraform.readers.flow.kept import KEPT
from ....terraform.readers.flow.views import (
    Caveat,
    ChangedValue,
    Elements,
    Leaving,
    Listed,
    Mapper,
    Note,
    OnlyIn,
    Read,
    Reading,
    Record,
    Unreadable,
    gone,
    noted,
)
from .findings import VALUE_CHANGES
from .shared_reads import as_local

BACKUP_SCHEDULE = "mongodbatlas_cloud_backup_schedule"
COPIED_SPEC = ("copy_settings", "replication_spec_id")


class ZoneId(ChangedValue):
    """A zone's id, read where the id of a replication spec was."""

    def argument_name(self, owner_type: str, path: tuple[str, ...]) -> str | None:
        return "zone_id" if (owner_type, path) == (BACKUP_SCHEDULE, COPIED_SPEC) else None

    def caveat_elsewhere(self) -> Caveat:
        message = "this was a replication spec's id, and is now a zone_id: pass it on as zone_id"
        return Caveat(VALUE_CHANGES, message)


ZONE_ID = ZoneId()


def zone_id(zone: Code) -> Reading:
    return Reading(zone.attr("zone_id"), ZONE_ID)


class Zone(Record):
    """An old entry. All shards of a zone are alike, so it is read from the first of them."""

    def __init__(self, reads: Mapping[str, Read], same: Collection[str] | None) -> None:
        uncounted = gone("num_shards cannot be told from a single shard")
        super().__init__({"num_shards": uncounted, **reads}, same, Leaving.RESTORE)


class _ZoneInList(Record):
    """A zone just taken from its list, so that `specs[0].num_shards` can become `length(specs)`."""

    def __init__(self, zone: Zone, **values: Code) -> None:
        reads = {name: _always(value) for name, value in values.items()}
        super().__init__({**zone.reads, **reads}, zone.same, zone.leaving)
        self._zone = zone

    def carried(self, value: Code) -> Reading:
        return Reading(value, self._zone)


class Zones(Elements):
    """Zones that are told apart by name: `specs[1]` is the first shard with the second name."""

    leaving = Leaving.RESTORE
    is_regrouped = True

    def __init__(self, zone: Zone, doubt: Note | None = None) -> None:
        """`doubt` holds for each read that needs more than the first shard."""
        self.zone, self._doubt = zone, doubt

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if position == 0:
            name = value.index(0).attr("zone_name")
            count = _count(value, name)
            count = noted(count, self._doubt) if isinstance(self._doubt, Unreadable) else count
            return Reading(value.index(0), _ZoneInList(self.zone, num_shards=count))
        reading = self._named(value, _names(value).index(key))
        return Reading(noted(reading.code, self._doubt), reading.view)

    def length(self, value: Code) -> Code:
        return noted(code.call("length", _names(value)), self._doubt)

    def mapped(self, value: Code, read: Mapper) -> Code:
        zone = LoopVariables("zone")
        element = read(self._named(value, zone.value))
        listed = _names(value) if element == zone.value else zone.to_list(_names(value), element)
        return noted(listed, self._doubt)

    def carried(self, value: Code) -> Reading:
        firsts = self.mapped(value, lambda zone: zone.code)
        if firsts.bare.form is Form.FOR:
            why = "The first shard of each of the replication_specs that provider 1.x had."
            firsts = as_local(firsts, "zones", why)
        return Reading(firsts, Listed(self.zone, "spec"))

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        return _kept(super().restored(value, names))

    def _named(self, value: Code, name: Code) -> Reading:
        first = value.index(code.call("index", value.splat("zone_name"), name))
        return Reading(
            first, _ZoneInList(self.zone, zone_name=name, num_shards=_count(value, name))
        )


class OneZone(Zones):
    """All the shards are those of one zone."""

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if position:  # It failed, and still must.
            return Reading(self.carried(value).code.index(key))
        shards = code.call("length", value)
        return Reading(value.index(0), _ZoneInList(self.zone, num_shards=shards))

    def only(self, value: Code) -> Reading:
        return self.item(value, code.number(0), 0)

    def length(self, value: Code) -> Code:
        return code.number(1)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return code.tuple_of(read(self.only(value)))


class CountedZones(Zones):
    """Zones that are found by the shard counts in the configuration, which every plan knows.

    `counts` is the list of those, and `unmarked` the same without any mark of being sensitive.
    """

    def __init__(self, zone: Zone, counts: Code, unmarked: Code, home: OnlyIn | None) -> None:
        super().__init__(zone)
        self._counts, self._unmarked, self._home = counts, unmarked, home
        self._written = counts.operands if counts.form is Form.TUPLE else ()

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if position is not None and position < len(self._written):
            start = _total(self._unmarked.operands[:position])
            return self._zone(value, start, self._written[position])
        return self._zone(value, self._start(key, position), self._counts.index(key))

    def length(self, value: Code) -> Code:
        match self._unmarked:
            case Code(Form.TUPLE):
                return code.number(len(self._written))
            case Code(Form.NAMED, _, [Code(Form.FOR, _, [zones, _])]):
                return noted(code.call("length", zones), self._home)
        return noted(code.call("length", self._unmarked), self._home)

    def mapped(self, value: Code, read: Mapper) -> Code:
        if self._written:
            positions = range(len(self._written))
            return code.tuple_of(*(read(self.item(value, code.number(n), n)) for n in positions))
        zone = LoopVariables("zone")
        positions_of = code.call("range", code.call("length", self._unmarked))
        return noted(
            zone.to_list(positions_of, read(self.item(value, zone.value, None))), self._home
        )

    def _start(self, key: Code, position: int | None) -> Code:
        if position in (0, 1):
            return self._unmarked.index(0) if position else key
        before = code.call("slice", self._unmarked, code.number(0), key)
        if position is None:  # `sum` fails on an empty list.
            before = code.call("concat", code.tuple_of(code.number(0)), before)
        return code.call("sum", before)

    def _zone(self, specs: Code, start: Code, count: Code) -> Reading:
        def local(value: Code) -> Code:
            return value if value.form is Form.LITERAL else noted(value, self._home)

        return Reading(specs.index(local(start)), _ZoneInList(self.zone, num_shards=local(count)))


def _total(counts: Sequence[Code]) -> Code:
    fixed = sum(int(str(each.name)) for each in counts if each.form is Form.LITERAL)
    terms = [each for each in counts if each.form is not Form.LITERAL]
    terms += [code.number(fixed)] if fixed or not terms else []
    return reduce(lambda left, right: code.binary(left, "+", right), terms)


class SameZones(Listed):
    """Entries that were one shard each already: `specs[1].num_shards` becomes `1`."""

    def __init__(self, zone: Zone, is_single: bool, caveat: Caveat | None = None) -> None:
        one = {"num_shards": _always(code.number(1))}
        super().__init__(Record({**zone.reads, **one}, zone.same, Leaving.RESTORE), "spec")
        self._is_single, self._caveat = is_single, caveat

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return super().item(value if position == 0 else noted(value, self._caveat), key, position)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return noted(super().mapped(value, read), self._caveat)

    def carried(self, value: Code) -> Reading:
        return super().carried(noted(value, self._caveat))

    def only(self, value: Code) -> Reading | None:
        return Reading(value.index(0), self.element) if self._is_single else None

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        return _kept(super().restored(value, names))


def _kept(specs: Code) -> Code:
    is_rebuilt = specs.bare.form is not Form.ATTRIBUTE
    return (
        as_local(specs, "replication_specs", KEPT, only_if_repeated=True) if is_rebuilt else specs
    )


def _always(value: Code) -> Read:
    return lambda _: Reading(value)


def _names(specs: Code) -> Code:
    return code.call("distinct", specs.splat("zone_name"))


def _count(specs: Code, name: Code) -> Code:
    shard = LoopVariables("shard")
    in_zone = code.binary(shard.value.attr("zone_name"), "==", name)
    return code.call("length", shard.to_list(specs, shard.value, in_zone))
