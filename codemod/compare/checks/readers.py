"""How the outputs, and the arguments of other resources, that read a cluster differ."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.syntax.nodes import Expression
from ...needle import NEEDLE
from ...terraform.config.declarations import Declaration
from ...terraform.dumps.values import ValuePath, spell_path
from ...terraform.values.exact.errors import EvaluationError, NoValue
from ...terraform.values.exact.value import NULL, Value, unknown
from ..differences import Aspect, Checked, Difference
from ..evaluation.addresses import Key, name_in, spelled
from ..evaluation.arguments import META_ARGUMENTS, Arguments, Items, lifecycle_of
from ..evaluation.instances import Instance, NotKnown
from ..evaluation.reach import Reach, is_cluster
from ..evaluation.sides import Side, header_of
from ..inputs.samples import Variation
from ..provider.forms import CLUSTER_TYPES
from .handover import Handover
from .mismatches import brief, mismatches
from .protections import Changed, changed_guards, ignored_paths, listed_in
from .sensitivity import is_declared_sensitive

_CONDITIONS = ("precondition", "postcondition")
_OF_A_CLUSTER = ("provisioner", "connection")  # These read the cluster itself, as `self`.


class Reading(Struct, frozen=True):
    """What one reader of the old side comes to."""

    instance: Instance
    declaration: Declaration
    names: list[str]  # Of the arguments that read a cluster.
    result: dict[Key, Arguments] | NoValue


def read_all(side: Side, reach: Reach) -> Iterator[Reading]:
    for instance in side.instances.values():
        for reader, names in reach.readers(instance.module):
            # The output of a called module matters only through what reads it.
            if reader.keyword != "output" or instance is side.root:
                yield _read(instance, reader, names)
        for cluster in side.configuration.contents(instance.module).clusters:
            items = _with_conditions(side.configuration.items(cluster))
            if any(name in items for name in (*_CONDITIONS, *_OF_A_CLUSTER)):
                yield _read(instance, cluster, ["lifecycle", *_OF_A_CLUSTER])
        for source in filter(is_cluster, instance.module.all("data")):
            if source.argument("depends_on"):
                yield _read(instance, source, [])


def compare_readings(old: Side, new: Side, reading: Reading, handover: Handover) -> Checked:
    address = reading.instance.address_of(reading.declaration)
    return Checked(
        f"{spelled(address)} as a reader", list(_Pair(old, new, reading, handover).differences())
    )


def _with_conditions(items: Items) -> Items:
    lifecycle = lifecycle_of(items)
    return items | {name: lifecycle[name] for name in _CONDITIONS if name in lifecycle}


def _read(instance: Instance, reader: Declaration, names: list[str]) -> Reading:
    items = _with_conditions(instance.side.configuration.items(reader))
    wanted = [*names, *(_CONDITIONS if "lifecycle" in names else ())]
    chosen = {n: items[n] for n in wanted if n in items and n not in META_ARGUMENTS}
    try:
        result = {
            key: _arguments(instance, reader, key, chosen) for key in instance.repeats(reader)
        }
    except NoValue as error:
        return Reading(instance, reader, names, error)
    return Reading(instance, reader, names, result)


def _arguments(instance: Instance, reader: Declaration, key: Key, chosen: Items) -> Arguments:
    itself = instance.side.answer(instance, reader, key) if is_cluster(reader) else unknown("self")
    bound = {**instance.repeats(reader)[key], "self": itself}
    found = Arguments(header_of(reader), chosen, instance, bound)
    if reader.keyword == "output" and "value" in chosen:
        found.values["value"] = instance.output(reader.name)  # With its type and sensitivity.
    for name in chosen:
        hash(found.as_value(name))  # Works out each lazy part, which may fail.
    lifecycle = lifecycle_of(instance.side.configuration.items(reader))
    for file, trigger in listed_in(lifecycle, "replace_triggered_by"):
        if isinstance(trigger, Expression) and name_in(trigger).startswith(CLUSTER_TYPES):
            instance.evaluate(file, trigger, bound)
    return found


class _Pair:
    def __init__(self, old: Side, new: Side, reading: Reading, handover: Handover) -> None:
        self._old, self._new, self._reading, self._handover = old, new, reading, handover
        self._reader = reading.declaration
        self._address = reading.instance.address_of(self._reader)
        self._aspect = Aspect.OUTPUT if self._reader.keyword == "output" else Aspect.READER

    def differences(self) -> Iterator[Difference]:
        before = self._reading.result
        if isinstance(before, NoValue):
            place = self._old.place_of(before, self._reader)
            found = self._difference(f"could not be evaluated before: {before.message}", "", False)
            yield replace(found, old_place=place)
            return
        instance, counterpart = self._counterpart()
        if instance is None or counterpart is None:
            yield from self._gone()
            return
        if not (is_cluster(self._reader) and self._reader.keyword == "resource"):
            yield from self._unprotected(instance, counterpart)
        after = _read(instance, counterpart, self._reading.names).result
        if isinstance(after, NoValue):
            is_new = self._new.assumptions.trial.variation is Variation.NEW
            is_sure = isinstance(after, EvaluationError) or (is_new and isinstance(after, NotKnown))
            verb = "no longer evaluates" if is_sure else "could not be evaluated"
            found = self._difference("", f"{verb}: {after.message}", is_sure)
            yield replace(found, new_place=self._new.place_of(after, counterpart))
        elif self._new.assumptions.trial.variation is Variation.NEW:
            return
        elif before.keys() != after.keys():
            if not is_cluster(self._reader):
                had, has = (", ".join(map(str, each)) or "none" for each in (before, after))
                found = self._difference(f"had the instances {had}", f"has {has}")
                yield replace(found, new_place=header_of(counterpart))
        else:
            for key in before:
                yield from self._arguments(key, before[key], after[key], counterpart)

    def _counterpart(self) -> tuple[Instance | None, Declaration | None]:
        reader = self._reader
        for address in self._handover.candidates(self._address):
            instance = self._new.instances.get(address[:-1])
            root, _, name = address[-1].name.rpartition(".")
            declared = self._new.configuration.contents(instance.module).by_root if instance else {}
            if name in declared.get(root, ()):
                return instance, declared[root][name]
        instance = self._new.instances.get(self._address[:-1])
        if instance and reader.keyword in ("resource", "data") and reader.type.startswith(NEEDLE):
            old_names = {each.address for each in self._reading.instance.module.all(reader.keyword)}
            retyped = (e for e in instance.module.all(reader.keyword) if e.address not in old_names)
            return instance, next((each for each in retyped if each.name == reader.name), None)
        return None, None

    def _unprotected(self, instance: Instance, counterpart: Declaration) -> Iterator[Difference]:
        was = self._old.configuration.items(self._reader)
        now = self._new.configuration.items(counterpart)
        successor = partial(self._handover.successor, before=self._reading.instance, after=instance)
        changed = list(changed_guards(was, now, successor))
        still_ignored = ignored_paths(now)
        for path, place in ignored_paths(was).paths.items():
            may_be_renamed = path and self._reader.type.startswith(NEEDLE)
            if not (may_be_renamed or still_ignored.covering(path)):
                changed.append(Changed("ignore_changes", place))
        for each in changed:
            subject = f"{spelled(self._address)}.{each.name}"
            places = each.place, header_of(counterpart)
            yield Difference(Aspect.READER, subject, each.old, each.new, *places, self._reader)

    def _gone(self) -> Iterator[Difference]:
        is_held_up = any(self._address[:n] in self._new.failures for n in range(len(self._address)))
        if self._reader.keyword != "data" and not is_cluster(self._reader) and not is_held_up:
            yield self._difference("", "is gone", not self._handover.is_forgotten(self._address))

    def _arguments(
        self, key: Key, before: Arguments, after: Arguments, counterpart: Declaration
    ) -> Iterator[Difference]:
        reader = self._reader
        ignored = ignored_paths(self._new.configuration.items(counterpart))
        address = spelled(self._reading.instance.address_of(reader, key))
        is_output = reader.keyword == "output"
        for name in before.values:
            old = before.as_value(name)
            new = after.as_value(name) if name in after.values else NULL
            # Other rules rename the arguments of the provider's resources.
            may_be_renamed = name not in after.values and reader.type.startswith(NEEDLE)
            for found in mismatches((name,), old, new, is_output):
                path, was, now = found.path, found.old, found.new
                if ignored.covering(path) or _names_same_zone(path, old, new):
                    continue
                if not found.is_sure:
                    self._old.assumptions.explore(was)
                is_secret = before.is_secret(path) or after.is_secret(path)
                texts = ["(sensitive)" if is_secret else brief(each) for each in (was, now)]
                # An output has only its value, and the keys inside a secret are secret too.
                steps = (path[:1] if is_secret else path)[is_output:]
                yield Difference(
                    self._aspect,
                    address + spell_path(("_", *steps))[1:],
                    f"was {texts[0]}",
                    f"is {texts[1]}",
                    before.place_of(path),
                    after.place_of(path),
                    reader,
                    found.is_sure and not may_be_renamed,
                )
            if (
                is_output
                and name == "value"
                and (change := self._sensitivity(old, new, counterpart))
            ):
                yield replace(self._difference("", change), new_place=after.place_of((name,)))

    def _sensitivity(self, old: Value, new: Value, counterpart: Declaration) -> str:
        was, now = (is_declared_sensitive(each) for each in (self._reader, counterpart))
        if was != now:
            return f"is {'now' if now else 'no longer'} declared sensitive"
        is_refused = new.has_sensitive and not (now or old.has_sensitive)
        return "is now sensitive, which Terraform refuses" if is_refused else ""

    def _difference(self, old: str, new: str, is_sure: bool = True) -> Difference:
        place, reader = header_of(self._reader), self._reader
        return Difference(
            self._aspect, spelled(self._address), old, new, place, None, reader, is_sure
        )


def _names_same_zone(path: ValuePath, old: Value, new: Value) -> bool:
    """A backup schedule names a zone by a replication spec's id, or since 1.18 by its own."""
    match path:
        case ("copy_settings", int(position), "replication_spec_id" | "zone_id"):
            settings = [each.items[position].members for each in (old, new)]
            ids = [
                each.get("zone_id") or each.get("replication_spec_id", NULL) for each in settings
            ]
            before, after = (each.string or "" for each in ids)
            return (
                "zone_id" in settings[1] and before.replace("<spec id", "<zone_id") == after != ""
            )
    return False
