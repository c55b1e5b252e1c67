"""How the outputs, and the arguments of other resources, that read a cluster differ."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..needle import NEEDLE
from ..terraform.config.declarations import Declaration
from ..terraform.dumps.values import ValuePath, spell_path
from ..terraform.values.exact.errors import EvaluationError, NoValue
from ..terraform.values.exact.show import shown
from ..terraform.values.exact.value import NULL, Value, unknown
from .addresses import Key, parse, spelled
from .arguments import META_ARGUMENTS, Arguments, Invalid, Items, lifecycle_of
from .differences import Aspect, Checked, Difference
from .forms import DATA_TYPES
from .handover import Handover
from .instances import Instance, NotKnown
from .protections import ignored_paths, listed_in
from .reach import Reach, is_cluster
from .samples import Variation
from .sides import Side, header_of

_CONDITIONS = ("precondition", "postcondition")
_OF_A_CLUSTER = ("provisioner", "connection")  # These read the cluster itself, as `self`.
# No part of an operand is lost in these.
_KEEPING_ALL = ("template", "if", "jsonencode", "yamlencode", "format", "base64encode")
_LONGEST_VALUE = 200


class Reading(NamedTuple):
    """What one reader of the old side comes to."""

    instance: Instance
    declaration: Declaration
    names: list[str]  # Of the arguments that read a cluster.
    result: dict[Key, Arguments] | NoValue


class _Mismatch(NamedTuple):
    path: ValuePath
    old: Value
    new: Value
    is_sure: bool


def read_all(side: Side, reach: Reach) -> Iterator[Reading]:
    for instance in side.instances.values():
        for reader in reach.readers(instance.module):
            # The output of a called module matters only through what reads it.
            if reader.keyword != "output" or instance is side.root:
                yield _read(instance, reader, reach.arguments(reader))
        for cluster in side.configuration.contents(instance.module).clusters:
            if _with_conditions(side.configuration.items(cluster)).keys() & {
                *_CONDITIONS,
                *_OF_A_CLUSTER,
            }:
                yield _read(instance, cluster, ["lifecycle", *_OF_A_CLUSTER])


def compare_readings(old: Side, new: Side, reading: Reading, handover: Handover) -> Checked:
    address = reading.instance.address_of(reading.declaration)
    return Checked(
        f"{spelled(address)} as a reader", list(_Pair(old, new, reading, handover).differences())
    )


def broken_names(old: Side, new: Side) -> Iterator[Checked]:
    """Terraform evaluates every local, whether or not anything reads it."""
    for address, instance in new.instances.items():
        before = old.instances.get(address)
        for name, definitions in instance.module.locals.items() if before else ():
            file, written = definitions[-1]
            earlier = before.module.locals.get(name) if before else None
            if earlier and earlier[-1][0].document.source(earlier[-1][1]) == file.document.source(
                written
            ):
                continue
            error = _error_in(instance, name)
            if error and not (before and earlier and _error_in(before, name)):
                clusters = old.configuration.contents(before.module).clusters if before else []
                about = next((c for c in clusters if name.startswith(c.name)), None)
                yield from _broken(new, f"local.{name}", error, about or next(iter(clusters), None))


def _broken(new: Side, name: str, error: NoValue, about: Declaration | None) -> Iterator[Checked]:
    if about:
        place = new.place_of(error, about)
        failure = f"no longer evaluates: {error.message}"
        yield Checked(name, [Difference(Aspect.READER, name, "", failure, None, place, about)])


def _error_in(instance: Instance, local: str) -> NoValue | None:
    try:
        instance.local(local)
    except NoValue as error:
        return error if isinstance(error, EvaluationError) else None
    return None


def _with_conditions(items: Items) -> Items:
    lifecycle = lifecycle_of(items)
    return items | {name: lifecycle[name] for name in _CONDITIONS if name in lifecycle}


def _read(instance: Instance, reader: Declaration, names: list[str]) -> Reading:
    items = _with_conditions(instance.side.configuration.items(reader))
    wanted = [*names, *(_CONDITIONS if "lifecycle" in names else ())]
    chosen = {n: items[n] for n in wanted if n in items and n not in (*META_ARGUMENTS, "type")}
    result: dict[Key, Arguments] | NoValue = {}
    try:
        _check_references(instance, items)
        for key, bound in instance.repeats(reader).items():
            itself = (
                instance.side.answer(instance, reader, key)
                if is_cluster(reader)
                else unknown("self")
            )
            assert isinstance(result, dict)
            result[key] = Arguments(header_of(reader), chosen, instance, {**bound, "self": itself})
            if reader.keyword == "output" and "value" in chosen:
                result[key].values["value"] = instance.outputs().members[reader.name]
            for name in chosen:
                hash(result[key].as_value(name))  # Works out every lazy part.
    except NoValue as error:
        result = error
    return Reading(instance, reader, names, result)


def _check_references(instance: Instance, items: Items) -> None:
    listed = listed_in(items, "depends_on") + listed_in(lifecycle_of(items), "replace_triggered_by")
    for place in listed:
        for step in parse(place.node, lambda _: None)[:1]:  # type: ignore[arg-type]
            type, name = step.type.removeprefix("data."), step.name.rpartition(".")[2]
            keyword = "data" if step.type.startswith("data.") else "resource"
            if type in DATA_TYPES and not instance.module.find(keyword, type, name):
                raise Invalid(f"{step.name} is not declared", place)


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
            yield found._replace(old_place=place)
            return
        instance, counterpart = self._counterpart()
        if instance is None or counterpart is None:
            yield from self._gone()
            return
        after = _read(instance, counterpart, self._reading.names).result
        if isinstance(after, NoValue):
            is_new = self._new.assumptions.trial.variation is Variation.NEW
            is_sure = isinstance(after, EvaluationError) or (is_new and isinstance(after, NotKnown))
            verb = "no longer evaluates" if is_sure else "could not be evaluated"
            found = self._difference("", f"{verb}: {after.message}", is_sure)
            yield found._replace(new_place=self._new.place_of(after, counterpart))
        elif self._new.assumptions.trial.variation is Variation.NEW:
            return
        elif before.keys() != after.keys():
            if not is_cluster(self._reader):
                had, has = (", ".join(map(str, each)) or "none" for each in (before, after))
                found = self._difference(f"had the instances {had}", f"has {has}")
                yield found._replace(new_place=header_of(counterpart))
        else:
            for key in before:
                yield from self._arguments(key, before[key], after[key], counterpart)

    def _counterpart(self) -> tuple[Instance | None, Declaration | None]:
        reader = self._reader
        for address in self._handover.candidates(self._address):
            instance = self._new.instances.get(address[:-1])
            root, _, name = address[-1].name.rpartition(".")
            if instance and (
                found := self._new.configuration.contents(instance.module)
                .by_root.get(root, {})
                .get(name)
            ):
                return instance, found
        instance = self._new.instances.get(self._address[:-1])
        if instance and reader.keyword in ("resource", "data") and reader.type.startswith(NEEDLE):
            old_names = {each.address for each in self._reading.instance.module.all(reader.keyword)}
            retyped = (e for e in instance.module.all(reader.keyword) if e.address not in old_names)
            return instance, next((each for each in retyped if each.name == reader.name), None)
        return None, None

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
            for path, was, now, is_sure in _mismatches((name,), old, new, is_output):
                if ignored.covering(path) or _names_same_zone(path, old, new):
                    continue
                if not is_sure:
                    self._old.assumptions.unfold(was)
                is_secret = before.is_secret(path) or after.is_secret(path)
                texts = ["(sensitive)" if is_secret else _brief(each) for each in (was, now)]
                inner = spell_path(("", *path[is_output:]))[4:]
                yield Difference(
                    self._aspect,
                    address + inner,
                    f"was {texts[0]}",
                    f"is {texts[1]}",
                    before.place_of(path),
                    after.place_of(path),
                    reader,
                    is_sure and not may_be_renamed,
                )
            if (
                is_output
                and new.has_sensitive
                and not (new.sensitive and "sensitive" in after.items)
                and not old.has_sensitive
            ):
                found = self._difference("", "is now sensitive, which Terraform refuses")
                yield found._replace(new_place=after.place_of((name,)))

    def _difference(self, old: str, new: str, is_sure: bool = True) -> Difference:
        place, reader = header_of(self._reader), self._reader
        return Difference(
            self._aspect, spelled(self._address), old, new, place, None, reader, is_sure
        )


def _mismatches(path: ValuePath, old: Value, new: Value, is_typed: bool) -> Iterator[_Mismatch]:
    """A list equals a tuple, and null an absent attribute. An argument converts its value."""
    if old == new or (old.is_null and new.is_null):
        return
    if old.is_mapping and new.is_mapping:
        for name in {**old.members, **new.members}:
            one, other = (each.members.get(name, NULL) for each in (old, new))
            yield from _mismatches((*path, name), one, other, is_typed)
    elif old.is_sequence and new.is_sequence and len(old.items) == len(new.items):
        found = list(_in_items(path, old.items, new.items, is_typed))
        is_reordered = found and not is_typed and "set" in (old.kind, new.kind)
        if not (is_reordered and set(old.items) == set(new.items)):
            yield from found
    elif not (old.is_known and new.is_known):
        yield from _in_symbols(path, old, new, is_typed)
    elif is_typed or old.string is None or old.string != new.string:
        yield _Mismatch(path, old, new, True)


def _in_items(
    path: ValuePath, old: tuple[Value, ...], new: tuple[Value, ...], is_typed: bool
) -> Iterator[_Mismatch]:
    for position, pair in enumerate(zip(old, new, strict=True)):
        yield from _mismatches((*path, position), *pair, is_typed)


def _in_symbols(path: ValuePath, old: Value, new: Value, is_typed: bool) -> Iterator[_Mismatch]:
    """The same operation, such as a template, on what may differ."""
    one, other = (each.data for each in (old, new))
    is_alike = not (old.is_known or new.is_known) and one.operation == other.operation
    if is_alike and len(one.operands) == len(other.operands):
        for each in islice(_in_items((), one.operands, other.operands, is_typed), 1):
            is_sure = each.is_sure and one.operation in _KEEPING_ALL
            yield each._replace(path=path) if is_sure else _Mismatch(path, old, new, False)
    else:
        yield _Mismatch(path, old, new, False)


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


def _brief(value: Value) -> str:
    text = shown(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
