"""The changes of shape that `--fix` can carry through, and how readers follow them."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from ..hcl.edit import code
from ..hcl.edit.code import Code, join
from ..hcl.edit.loops import LoopVariables
from ..hcl.syntax.nodes import Node
from ..terraform.blocks.ignore_changes import Path
from ..terraform.dumps.schema import PRIMITIVES
from ..terraform.readers.flow.views import (
    Caveat,
    Elements,
    Leaving,
    Listed,
    Mapper,
    Pairs,
    Read,
    Reading,
    Record,
    Single,
    View,
    each,
    noted,
    restore,
    same,
)
from .access import Access, along
from .diff import Pair
from .findings import POSSIBLE_BREAK

# Each expression that reads a field in its new shape, with that field.
Settled = Collection[tuple[Node, Pair]]
_SEQUENCES = (("list",), ("set",))


def becomes_single(pair: Pair) -> bool:
    return _nestings(pair) in [(sequence, ()) for sequence in _SEQUENCES]


def becomes_list(pair: Pair) -> bool:
    return _nestings(pair) == ((), ("list",))


def becomes_map_of_values(pair: Pair) -> bool:
    """Objects of just `key` and `value` leave no doubt about the map that replaces them."""
    old, new = pair.old, pair.new
    if not (old and new and old.collections in _SEQUENCES and set(old.members) == {"key", "value"}):
        return False
    return new.collections == ("map",) and new.element in PRIMITIVES


def is_reshaped(pair: Pair) -> bool:
    return becomes_single(pair) or becomes_list(pair) or becomes_map_of_values(pair)


def _nestings(pair: Pair) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    old, new = pair.old, pair.new
    holds_objects = old and new and old.element == new.element == "object"
    return (old.collections, new.collections) if old and new and holds_objects else None


def translate_ignored(root: Pair, path: Path) -> list[Path]:
    steps = list(path)
    for position, pair, access in reversed(list(along(root, path))):
        if access is Access.POSITION and becomes_single(pair):
            if steps.pop(position + 1) != 0:
                return []  # It named an item that can no longer exist.
        elif access is Access.NAME and becomes_list(pair):
            steps.insert(position + 1, 0)
    return [tuple(steps)]


def view_of(pair: Pair, left_out: Collection[Pair], settled: Settled) -> View | None:
    """Of one object of a type or field. `left_out` has the blocks that may now be null."""
    elements = {name: view_of(member, left_out, settled) for name, member in pair.members.items()}
    views = {
        name: _field_view(pair.members[name], each, left_out) for name, each in elements.items()
    }
    reads = {name: same(name, view) for name, view in views.items() if view}
    if not reads:
        return None
    kept = [name for name, member in pair.members.items() if member.old and member.new]
    leaving = Leaving.RESTORE if pair.parent else Leaving.WHOLE
    as_they_are: dict[Node, dict[str, Read]] = defaultdict(dict)
    for node, member in settled:
        if member.parent is pair:
            name = member.path[-1]
            as_they_are[node][name] = _as_it_is(name, member, elements[name])
    by_node = {
        node: _WrittenObject(reads | own, kept, leaving) for node, own in as_they_are.items()
    }
    return _WrittenObject(reads, kept, leaving, by_node)


def _as_it_is(name: str, pair: Pair, element: View | None) -> Read:
    """The field keeps its new shape. What is read from a list of objects is judged by itself."""
    if element and pair.new and pair.new.collections:
        element = Listed(element) if pair.new.collections in _SEQUENCES else None
    return lambda value: Reading(value.attr(name), element)


def _field_view(pair: Pair, element: View | None, left_out: Collection[Pair]) -> View | None:
    if becomes_map_of_values(pair):
        return Pairs()
    if not (pair.new and (nestings := _nestings(pair))):
        return None
    if becomes_single(pair):
        return Single(element, optional=not pair.new.required)
    if becomes_list(pair):
        return _OnlyItem(element)
    old, new = nestings
    if old == new == ():
        return element
    is_nullable = pair in left_out and not pair.new.computed
    if not (element or is_nullable):
        return None
    if old in _SEQUENCES and new in _SEQUENCES:
        return _Sequence(pair, element, is_nullable)
    return _Map(element, is_nullable) if old == new == ("map",) else None


class _WrittenObject(Record):
    def __init__(
        self,
        reads: Mapping[str, Read],
        kept: Collection[str],
        leaving: Leaving,
        by_node: Mapping[Node, View] = {},
    ) -> None:
        super().__init__(reads, kept, leaving)
        self._by_node = by_node

    def at(self, node: Node) -> View:
        return self._by_node.get(node, self)

    def attribute(self, value: Code, name: str) -> Reading:
        """A removed attribute is a break of its own, and holds nothing back."""
        return self.reads[name](value) if name in self.reads else Reading(value.attr(name))


class _Sequence(Elements):
    """A list or set whose elements have changed, or that is null where it used to be empty."""

    def __init__(self, pair: Pair, element: View | None, is_nullable: bool) -> None:
        self._pair, self._element, self._is_nullable = pair, element, is_nullable
        self.leaving = element.leaving if element else Leaving.PASS

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if self._pair.new and self._pair.new.collections == ("set",):
            value = code.call("tolist", value)
            if self._pair.old and self._pair.old.collections == ("list",):
                message = f"`{self._pair.subject}` is now a set, so this may be another item"
                value = noted(value, Caveat(POSSIBLE_BREAK, message))
        return Reading(value.index(key), self._element)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return each(self.carried(value).code, self._element, read)

    def carried(self, value: Code) -> Reading:
        items = code.call("coalesce", value, join("[]")) if self._is_nullable else value
        return Reading(items, Listed(self._element) if self._element else None)


class _Map(View):
    """Likewise for a map, which is rebuilt wherever it is handed on."""

    def __init__(self, element: View | None, is_nullable: bool) -> None:
        self._element, self._is_nullable = element, is_nullable

    def attribute(self, value: Code, name: str) -> Reading:
        return Reading(value.attr(name), self._element)

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(value.index(key), self._element)

    def carried(self, value: Code) -> Reading:
        entries = code.call("coalesce", value, join("{}")) if self._is_nullable else value
        if self._element is None:
            return Reading(entries)
        loop = LoopVariables("item", "key")
        return Reading(loop.to_map(entries, loop.key, self._element.restored(loop.value, None)))


class _OnlyItem(View):
    """An object or null, which has become a list."""

    def __init__(self, element: View | None) -> None:
        self._element = element
        self.leaving = element.leaving if element else Leaving.PASS

    def attribute(self, value: Code, name: str) -> Reading:
        only = value.index(0)
        return self._element.attribute(only, name) if self._element else Reading(only.attr(name))

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(value.index(key))  # An object had no positions, so this is new code.

    def mapped(self, value: Code, read: Mapper) -> Code:
        return each(_or_empty(value), self._element, read)

    def carried(self, value: Code) -> Reading:
        return Reading(code.call("one", _or_empty(value)), self._element)

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        return code.call("one", self.mapped(value, lambda element: restore(element, names)))


def _or_empty(items: Code) -> Code:
    return code.call("coalesce", items, join("[]"))
