"""How the clusters of two sides differ."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from ...atlas.cluster.snapshot.differences import Comparison
from ...atlas.cluster.snapshot.differences import Difference as Change
from ...atlas.cluster.snapshot.model import SHARDS, TAGS
from ...terraform.dumps.values import ValuePath, leaves, spell_path, value_at
from ...terraform.values.exact.errors import EvaluationError
from ...terraform.values.exact.show import shown
from ...terraform.values.exact.value import Value, from_plain
from ..differences import Aspect, Checked, Difference
from ..evaluation.addresses import Address, spelled, without_keys
from ..evaluation.sides import Cluster, Failure, Side, header_of
from ..inputs.symbols import is_reference
from ..inputs.symbols import spelled as spelled_symbol
from ..provider.atlas import identity_of
from ..provider.forms import Form
from ..provider.requests import SCALINGS, Request
from .handover import Handover
from .protections import changed_guards

# The old resource sizes an Azure disk by its tier.
_AZURE_DISKS = {
    **{"P4": 32, "P6": 64, "P10": 128, "P15": 256},
    **{"P20": 512, "P30": 1024, "P40": 2048, "P50": 4095},
}
# Leaving these out means "none", where leaving out anything else means "keep".
_CLEARED_IF_OMITTED = (*TAGS, "pinned_fcv")


class Clusters:
    def __init__(self, old: Side, new: Side, handover: Handover) -> None:
        self._old, self._new, self._handover = old, new, handover
        self._by_identity = {
            identity_of(each.request.written): each for each in new.clusters.values()
        }
        self._taken: set[Address] = set()
        self.pairs: list[tuple[Cluster, Cluster | None]] = []

    def compare(self) -> Iterator[Checked]:
        for address, failure in self._old.failures.items():
            yield Checked(spelled(address), [self._failed_before(address, failure)])
        for address, cluster in self._old.clusters.items():
            yield Checked(spelled(address), list(self._compare(cluster)))
        if self._old.failures:
            return
        for address, failure in self._new.failures.items():
            if address not in self._taken:
                yield Checked(spelled(address), [self._fails(address, failure, None)])
        for address, cluster in self._new.clusters.items():
            if address not in self._taken:
                is_new = address not in self._handover.imports
                new = (
                    "would be created" if is_new else "is imported, and was no cluster here before"
                )
                place, about = header_of(cluster.declaration), cluster.declaration
                found = Difference(Aspect.HANDOVER, spelled(address), "", new, None, place, about)
                yield Checked(spelled(address), [replace(found, is_sure=is_new)])

    def _compare(self, old: Cluster) -> Iterator[Difference]:
        addresses = list(self._handover.candidates(old.address))
        free = (each for each in addresses if each not in self._taken)
        new = next(filter(None, map(self._new.clusters.get, free)), None)
        twin = new or self._by_identity.get(identity_of(old.request.written))
        twin = twin if twin and twin.address not in self._taken else None
        self.pairs.append((old, twin))
        if new is None and (failed := self._failure_at(old, addresses, twin)):
            self._taken.add(failed)
            yield self._fails(failed, self._new.failures[failed], old)
            return
        yield from self._handed_over(old, new, twin)
        if twin:
            self._taken.add(twin.address)
            comparison = Comparison(old.request.snapshot, twin.request.snapshot)
            yield from _changes(old, twin, comparison, self._has_states)
            yield from _unprotected(old, twin, comparison, self._handover)

    @property
    def _has_states(self) -> bool:
        return self._old.configuration.has_states

    def _failure_at(
        self, old: Cluster, addresses: list[Address], twin: Cluster | None
    ) -> Address | None:
        """Of the cluster that should take over, or of a call above it."""
        failures = self._new.failures
        for address in addresses:
            for length in range(len(address), 0, -1):
                for part in (
                    address[:length],
                    (*address[: length - 1], *without_keys(address)[length - 1 : length]),
                ):
                    if part in failures:
                        return part
        is_imported = twin is None and self._handover.is_forgotten(old.address)
        return (
            next((each for each in failures if each[:-1] == old.address[:-1]), None)
            if is_imported
            else None
        )

    def _handed_over(
        self, old: Cluster, moved: Cluster | None, twin: Cluster | None
    ) -> Iterator[Difference]:
        def difference(new: str, is_sure: bool = True) -> Difference:
            places = header_of(old.declaration), header_of(twin.declaration) if twin else None
            return Difference(
                Aspect.HANDOVER, spelled(old.address), "", new, *places, old.declaration, is_sure
            )

        if place := self._handover.ambiguous_move(old.address):
            found = difference("has `moved` blocks that Terraform refuses as ambiguous")
            yield replace(found, new_place=place)
        if moved:
            can_move = old.request.form is Form.LEGACY and not moved.request.form.has_blocks
            if moved.declaration.type != old.declaration.type and not can_move:
                yield difference("is moved to another type, which this provider refuses")
        elif not self._handover.is_forgotten(old.address):
            again = f", and created again as {spelled(twin.address)}" if twin else ""
            yield difference(f"would be destroyed{again}")
        elif twin is None:
            yield difference("would no longer be managed")
        elif twin.address not in self._handover.imports and self._handover.faults:
            error, place = self._handover.faults[0]
            is_sure = isinstance(error, EvaluationError)
            found = difference(f"has an import that fails: {error.message}", is_sure)
            yield replace(found, new_place=place)
        elif twin.address not in self._handover.imports:
            yield difference(f"has to be imported as {spelled(twin.address)}", is_sure=False)
        else:
            given = self._handover.imports[twin.address].id.string
            wanted = "{}-{}".format(*identity_of(old.request.written))
            if given != wanted:
                is_exact = given is not None and "<" not in given + wanted
                if is_exact or not self._has_states:
                    yield difference("is imported with another id than its own", is_exact)

    def _failed_before(self, address: Address, failure: Failure) -> Difference:
        old = f"could not be evaluated before: {failure.error.message}"
        place = self._old.place_of(failure.error, failure.declaration)
        return Difference(
            Aspect.CLUSTER, spelled(address), old, "", place, None, failure.declaration, False
        )

    def _fails(self, address: Address, failure: Failure, old: Cluster | None) -> Difference:
        is_sure = isinstance(failure.error, EvaluationError)
        verb = "no longer evaluates" if is_sure else "could not be evaluated"
        about = old.declaration if old else failure.declaration
        place = self._new.place_of(failure.error, failure.declaration)
        new = f"{verb}: {failure.error.message}"
        return Difference(
            Aspect.CLUSTER,
            spelled(address),
            "",
            new,
            header_of(about) if old else None,
            place,
            about,
            is_sure,
        )


def _changes(
    old: Cluster, new: Cluster, comparison: Comparison, has_states: bool
) -> Iterator[Difference]:
    before, after = old.request, new.request
    for change in comparison.differences:
        if _is_no_change(change, before) or _was_never_kept(change, before):
            continue
        is_ignored = new.ignored.covering(after.snapshot.own_path(change.path))
        if (
            has_states
            and is_ignored
            and old.ignored.covering(before.snapshot.own_path(change.old_path))
        ):
            continue  # It is the size to which Atlas has scaled.
        is_secret = before.is_secret(change.old_path) or after.is_secret(change.path)
        show = partial(_shown, change, is_secret)
        symbols = [x for _, x in leaves([change.old, change.new]) if isinstance(x, Value)]
        is_sure = not symbols or (symbols == [change.new] and is_reference(change.new))
        # A rewrite that was given the states writes what they hold, where the code was silent.
        is_sure &= not (has_states and _is_left_to_atlas(change, before, after))
        counted = (SHARDS, 0, "num_shards") if change.path == (SHARDS,) else None
        path = change.path[:1] if is_secret and change.path[0] in TAGS else change.path
        verbs = ("had", "has") if change.is_resized else ("was", "is")
        yield Difference(
            Aspect.CLUSTER,
            f"{spelled(new.address)}.{spell_path(path)}",
            f"{verbs[0]} {show(change.old)}",
            f"{verbs[1]} {show(change.new)}",
            before.place_of(counted or change.old_path),
            after.place_of(change.path),
            old.declaration,
            is_sure,
        )


def _is_no_change(change: Change, before: Request) -> bool:
    if before.form is not Form.LEGACY:
        return False
    if change.path == (SHARDS,):
        return bool(change.order)  # The zones were a set. Only Atlas knows their order.
    if change.path == ("cluster_type",):  # Creation needed it beside replication_specs.
        return SHARDS in before.written and "cluster_type" not in before.written
    tier = _AZURE_DISKS.get(before.written.get("provider_disk_type_name", ""))
    return change.path[-1] == "disk_size_gb" and change.old is None and change.new == tier


def _was_never_kept(change: Change, before: Request) -> bool:
    """Such as nodes on a free tier. The old plan showed it too, so copying it changes nothing."""
    if before.form is not Form.BLOCKS or change.old is not None or change.path[0] != SHARDS:
        return False
    written = value_at(before.written, before.snapshot.own_path(change.old_path))
    if isinstance(change.new, dict):  # A whole spec, or scaling.
        is_shared = before.snapshot.region_at(change.old_path).provider in ("TENANT", "FLEX")
        return bool(written) and is_shared
    is_idle_limit = str(change.path[-1]).endswith("_instance_size")
    return bool(written) and not is_idle_limit and written == change.new


def _is_left_to_atlas(change: Change, before: Request, after: Request) -> bool:
    if change.path[0] not in (SHARDS, "cluster_type"):
        return False
    tiers = [{region.provider for region in each.snapshot.regions} for each in (before, after)]
    is_unwritten = before.snapshot.own_path(change.old_path)[0] not in before.written
    is_grown = before.leaves_topology_to_atlas and (change.is_of_list or is_unwritten)
    scaling = before.snapshot.region_at(change.old_path).values.keys() & SCALINGS
    is_scaled = bool(scaling) and change.path[-1] in ("instance_size", "disk_size_gb", "disk_iops")
    return is_grown or is_scaled or tiers == [{"TENANT"}, {"FLEX"}]


def _shown(change: Change, is_secret: bool, value: Any) -> str:
    if value is None:
        return "not set"
    if is_secret:
        return "(sensitive)"
    if change.is_resized and change.path[-1] == SHARDS:
        return f"{len(value)} shard{'s' * (len(value) != 1)}"
    if change.is_of_list:
        name = "zone_name" if change.path[-1] == SHARDS else "region_name"
        return shown(from_plain([each.get(name) for each in value]))
    is_symbol = isinstance(value, Value)
    return spelled_symbol(value.data) if is_symbol else shown(from_plain(value))


def _unprotected(
    old: Cluster, new: Cluster, comparison: Comparison, handover: Handover
) -> Iterator[Difference]:
    def difference(path: ValuePath, before: str, after: str) -> Difference:
        subject = f"{spelled(new.address)}.{spell_path(path)}"
        place = new.request.place_of(path)
        return Difference(Aspect.PROTECTION, subject, before, after, None, place, old.declaration)

    was, now = (each.instance.side.configuration.items(each.declaration) for each in (old, new))
    successor = partial(handover.successor, before=old.instance, after=new.instance)
    for each in changed_guards(was, now, successor):
        yield replace(difference((each.name,), each.old, each.new), old_place=each.place)
    before, after = old.request, new.request
    path: ValuePath = ("delete_on_create_timeout",)
    is_upgraded = after.form is Form.CURRENT and before.form.has_blocks
    if is_upgraded and path[0] in after.written and not new.ignored.covering(path):
        yield difference(path, "", "is not ignored, and the upgraded state has lost it")
    if not old.ignored.paths:
        return
    paths = [*after.sent, *((name,) for name in _CLEARED_IF_OMITTED)]
    paths += [(SHARDS, 0, "num_shards")] if before.snapshot.cluster_type != "REPLICASET" else []
    for path in paths:
        entry = old.ignored.covering(before.snapshot.own_path(comparison.old_path(path)))
        own = after.snapshot.own_path(path)
        if path[-1] == "num_shards" and not (
            after.form is Form.LEGACY or after.snapshot.is_grouped
        ):
            path = own = own if new.ignored.covering(own) and after.form.has_blocks else (SHARDS,)
        if entry and not new.ignored.covering(own):
            yield replace(difference(path, "was ignored", "is not"), old_place=entry)
