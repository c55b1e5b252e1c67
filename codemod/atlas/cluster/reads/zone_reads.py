"""Reads of replication_specs, which had one entry per zone and now has one per shard.

With two shards in the first zone, `replication_specs[1]` becomes `replication_specs[2]`.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....hcl.edit.loops import LoopVariables
from ....terraform.readers.flow.views import (
    KEPT,
    Caveat,
    Elements,
    Leaving,
    Listed,
    Mapper,
    Read,
    Reading,
    Record,
    gone,
    noted,
)
from .shared_reads import as_local


class Zone(Record):
    """An old entry. All shards of a zone are alike, so it is read from the first of them."""

    def __init__(self, reads: Mapping[str, Read], same: Collection[str]) -> None:
        uncounted = gone("num_shards cannot be told from a single shard")
        super().__init__({"num_shards": uncounted, **reads}, same, Leaving.RESTORE)


class _ZoneInList(Record):
    """While the list is at hand: `specs[0].num_shards` becomes `length(specs)`."""

    def __init__(self, zone: Zone, **values: Code) -> None:
        reads = {name: _always(value) for name, value in values.items()}
        super().__init__({**zone.reads, **reads}, zone.same, zone.leaving)
        self._zone = zone

    def carried(self, value: Code) -> Reading:
        return Reading(value, self._zone)


class Zones(Elements):
    """Any zones: `length(specs)` becomes `length(distinct(specs[*].zone_name))`."""

    leaving = Leaving.RESTORE
    is_regrouped = True

    def __init__(self, zone: Zone, caveat: Caveat | None = None) -> None:
        self.zone, self._caveat = zone, caveat

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if position == 0:
            name = value.index(0).attr("zone_name")
            return Reading(value.index(0), _ZoneInList(self.zone, num_shards=_count(value, name)))
        reading = self._named(value, _names(value).index(key))
        return Reading(_noted(reading.code, self._caveat), reading.view)

    def mapped(self, value: Code, read: Mapper) -> Code:
        zone = LoopVariables("zone")
        element = read(self._named(value, zone.value))
        if element == zone.value:
            return _noted(_names(value), self._caveat)
        return _noted(zone.to_list(_names(value), element), self._caveat)

    def carried(self, value: Code) -> Reading:
        return Reading(self.mapped(value, lambda zone: zone.code), Listed(self.zone, "spec"))

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        return _kept(super().restored(value, names))

    def _named(self, value: Code, name: Code) -> Reading:
        first = value.index(code.call("index", value.splat("zone_name"), name))
        return Reading(
            first, _ZoneInList(self.zone, zone_name=name, num_shards=_count(value, name))
        )


class FixedZones(Zones):
    """Zones whose shard counts are written out. A count of None is all the shards there are."""

    def __init__(self, zone: Zone, counts: Sequence[int | None]) -> None:
        super().__init__(zone)
        self._counts = counts
        self._starts = [0, *accumulate(count or 0 for count in counts)]

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if position is None and len(self._counts) > 1:
            return super().item(value, key, position)
        if position is not None and position >= len(self._counts):  # It failed, and still must.
            return Reading(self.carried(value).code.index(key))
        count = self._counts[position or 0]
        shards = code.call("length", value) if count is None else code.number(count)
        first = value.index(self._starts[position or 0])
        return Reading(first, _ZoneInList(self.zone, num_shards=shards))

    def only(self, value: Code) -> Reading | None:
        return self.item(value, code.number(0), 0) if len(self._counts) == 1 else None

    def mapped(self, value: Code, read: Mapper) -> Code:
        positions = range(len(self._counts))
        return code.tuple_of(*(read(self.item(value, code.number(n), n)) for n in positions))


class SameZones(Listed):
    """Entries that were one shard each already: `specs[1].num_shards` becomes `1`."""

    def __init__(self, zone: Zone, is_single: bool, caveat: Caveat | None = None) -> None:
        one = {"num_shards": _always(code.number(1))}
        super().__init__(Record({**zone.reads, **one}, zone.same, Leaving.RESTORE), "spec")
        self._is_single, self._caveat = is_single, caveat

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return super().item(value if position == 0 else _noted(value, self._caveat), key, position)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return _noted(super().mapped(value, read), self._caveat)

    def carried(self, value: Code) -> Reading:
        return super().carried(_noted(value, self._caveat))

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


def _noted(value: Code, caveat: Caveat | None) -> Code:
    return noted(value, caveat) if caveat else value


def _names(specs: Code) -> Code:
    return code.call("distinct", specs.splat("zone_name"))


def _count(specs: Code, name: Code) -> Code:
    shard = LoopVariables("shard")
    in_zone = code.binary(shard.value.attr("zone_name"), "==", name)
    return code.call("length", shard.to_list(specs, shard.value, in_zone))
