"""Finds the loop that takes a cluster's zones from a map, a set or a decoded file, and its keys."""

from itertools import groupby
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...atlas.cluster.snapshot.model import SHARDS
from ...findings import Location
from ...hcl.edit.rearrange import Declined
from ...hcl.syntax.nodes import Block, Call, Expression, For, Object
from ...terraform.config.literals import literal_string, step_key, unwrapped
from ...terraform.config.scope import resolve
from ...terraform.dumps.values import leaves, value_at
from ...terraform.sources.lists import Collection
from ...terraform.sources.reorder import Loop, collection_of, keys_in_order
from ...terraform.sources.written import Written
from ...terraform.values.evaluate import Evaluator
from ..cluster.planned import PlannedCluster
from .order import collections_of, named_items
from .sharing import Sharing, Use

_DECODING = ("csvdecode", "jsondecode", "yamldecode")


class ZoneLoop(Struct, frozen=True):
    cluster: PlannedCluster
    loop: Loop
    collection: Written  # What the loop runs over.
    ends: list[Written]  # Where that is written.
    listed: Expression | None = None  # The list of keys that an earlier run has written.

    @property
    def place(self) -> Location:
        return self.loop.scope.file.locate(self.loop.node)

    @property
    def names(self) -> list[str]:
        """Of the zone of each planned shard."""
        return [shard.zone for shard in self.cluster.planned.shards]

    @property
    def zone_name(self) -> tuple[str | None, tuple[str, ...]]:
        """The loop's "key" or "value" that gives `zone_name`, and the attributes read from it."""
        cluster = self.cluster
        for start in cluster.finder.starts(cluster.source((SHARDS, 0, "zone_name"))):
            read = resolve(unwrapped(start.node), start.scope)
            if read and read.binding and read.binding.collection is collection_of(self.loop.node):
                names = tuple(name for step in read.rest if isinstance(name := step_key(step), str))
                if len(names) == len(read.rest):
                    return read.names[0], names
        return None, ()

    @property
    def is_named_by_key(self) -> bool:
        role, steps = self.zone_name
        return not steps and (role == "key" or (role == "value" and self.loop.is_over_set))

    def keys(self, sharing: Sharing) -> list[str]:
        """The key that gives each planned shard."""
        names = self.names
        listed = {literal_string(each) for each in _expressions(self.listed)}
        if self.is_named_by_key or not listed.isdisjoint(names):
            return names
        runs = [len(list(run)) for _, run in groupby(names)]
        for end in self.ends:
            value = _value(self.cluster, end, sharing)
            if keys := self._keys_by_content(end, value):
                return keys
            # Terraform visits the keys in their sorted order, and each gives one zone.
            is_keys = isinstance(value, list if self.loop.is_over_set else dict) and not self.listed
            if is_keys and len(value) == len(runs) and all(isinstance(k, str) for k in value):
                return [key for key, n in zip(sorted(value), runs, strict=True) for _ in range(n)]
        raise Declined(f"it is not clear which key gives which zone of {self.cluster.name}")

    def _keys_by_content(self, end: Written, value: Any) -> list[str] | None:
        """If each zone's name stands in one entry of the map, or is its key."""
        if not isinstance(value, dict) or None in value:
            return None
        if isinstance(node := unwrapped(end.node), Object) and len(node.items) == len(value):
            use, entries = Use(self.cluster, (SHARDS,)), [item.value for item in node.items]
            found = [
                [list(value)[n] for n in each] for each in named_items(use, entries, end.scope)
            ]
        else:
            texts = {key: [leaf for _, leaf in leaves(entry)] for key, entry in value.items()}
            found = [[key for key in texts if name in texts[key]] for name in self.names]
        found = [
            [name] if name in value else keys for name, keys in zip(self.names, found, strict=True)
        ]
        return [keys[0] for keys in found] if all(len(keys) == 1 for keys in found) else None


def find_zone_loop(cluster: PlannedCluster, sharing: Sharing) -> ZoneLoop | None:
    collections = collections_of(Use(cluster, (SHARDS,)))
    found = list(filter(None, (_with_list(cluster, each) for each in collections)))
    found = found or list(filter(None, (_without_list(cluster, e, sharing) for e in collections)))
    if len({each.loop.node for each in found}) != 1:
        return None
    return replace(found[0], ends=[end for each in found for end in each.ends])


def _with_list(cluster: PlannedCluster, collection: Collection) -> ZoneLoop | None:
    for step in collection.written.steps:
        if isinstance(node := unwrapped(step.node), For) and (listed := keys_in_order(node)):
            loop = Loop(node, step.scope, is_over_set=False)
            return ZoneLoop(cluster, loop, step, [collection.written], listed)
    return None


def _without_list(
    cluster: PlannedCluster, collection: Collection, sharing: Sharing
) -> ZoneLoop | None:
    """The first loop after the map or the set. Where none shows, the first after the last step."""
    end = collection.written
    for step in (collection.sorted_at or end).steps:
        if node := _loop_over(cluster, step):
            loop = Loop(node, step.scope, is_over_set=collection.sorted_as == "set")
            found = ZoneLoop(cluster, loop, step, [end])
            return found if collection.sorted_as or _needs_list(found, sharing) else None
    return None


def _needs_list(found: ZoneLoop, sharing: Sharing) -> bool:
    """For a value whose text and type do not show what it is."""
    node = unwrapped(found.ends[0].node)
    if isinstance(node, Call) and node.name in _DECODING:
        return True  # Such a file is never edited, so even a list in it gets its order here.
    if isinstance(_value(found.cluster, found.ends[0], sharing), dict):
        return True
    return found.is_named_by_key and not all(map(str.isdecimal, found.names))


def _expressions(node: Expression | None) -> list[Expression]:
    return [each for each in node.walk() if isinstance(each, Expression)] if node else []


def _value(cluster: PlannedCluster, end: Written, sharing: Sharing) -> Any:
    """A map with the strings in each entry, or the strings of a list, as far as is known."""
    # A decoded file does not spell its parts out, but what reads one can be evaluated.
    whole = next((step for step in end.steps if not step.path), end)
    instance, node = cluster.finder.instance, unwrapped(whole.node)
    if isinstance(node, Object):
        return dict.fromkeys(literal_string(item.key) for item in node.items)
    read = resolve(node, whole.scope)
    if read and read.kind == "var" and not instance.caller(whole.scope.module):
        steps = (key for step in read.rest if (key := step_key(step)) is not None)
        return value_at(instance.inputs.values, (*read.names, *steps))
    known = sharing.once("evaluator", Evaluator).known(node, whole.scope)
    entries = ((key, known.member(key)) for key in known.members)
    texts = {
        key: [s for name in entry.members for s in entry.member(name).strings]
        for key, entry in entries
    }
    return texts or list(known.each().strings)


def _loop_over(cluster: PlannedCluster, step: Written) -> For | Call | Block | None:
    """The loop that has this expression as its collection."""
    if step.reader is None:
        blocks = (each for each in cluster.source((SHARDS,)).members if isinstance(each, Block))
        return next((each for each in blocks if each.start < step.node.start < each.end), None)
    match unwrapped(step.reader.node):
        case For(key=None) | Call(name="keys" | "values") as loop if (
            collection_of(loop) is step.node
        ):
            return loop
    return None
