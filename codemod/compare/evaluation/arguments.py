"""The arguments and blocks of a declaration, with its overrides merged and `dynamic` expanded."""

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Protocol

from ...findings import Location
from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Attribute, Block, Expression, Item, Node
from ...terraform.config.declarations import Definition
from ...terraform.config.literals import literal_string
from ...terraform.config.module import SourceFile
from ...terraform.config.scope import field_name
from ...terraform.dumps.values import ValuePath
from ...terraform.values.exact.errors import EvaluationError, NoValue
from ...terraform.values.exact.value import Value, object_of, tuple_of

META_ARGUMENTS = ("count", "for_each", "provider", "providers", "depends_on", "lifecycle")
_PROVISIONER_KEYWORDS = ("when", "on_failure")  # Their values are not expressions.

Bound = Mapping[str, Value]


class Place(NamedTuple):
    file: SourceFile
    node: Node

    @property
    def location(self) -> Location:
        start = self.file.locate(self.node)
        return Location(start.path, start.line, start.column)

    @property
    def text(self) -> str:
        return self.file.document.source(self.node)


class Scope(Protocol):
    def evaluate(self, file: SourceFile, node: Expression, bound: Bound) -> Value: ...

    def items_in(self, file: SourceFile, block: Block) -> "Items": ...

    def elements(self, collection: Value) -> Value:
        """A sample in place of a collection that is not known."""


class Invalid(EvaluationError):
    """Terraform or the provider would refuse what stands at this place."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message)
        self.place = place


Items = dict[str, list[Place]]  # By name. Each place is that of an attribute or a block.


def items_of(definitions: Sequence[Definition]) -> Items:
    """An override replaces an argument, or all the blocks of a type. Only `lifecycle` merges."""
    merged: Items = {}
    for definition in definitions:
        own = by_name(definition.file, definition.block.body.items)
        if "lifecycle" in own:
            own["lifecycle"] = merged.get("lifecycle", []) + own["lifecycle"]
        merged |= own
    return merged


def by_name(file: SourceFile, items: Iterable[Item]) -> Items:
    found: Items = {}
    for item in items:
        found.setdefault(field_name(item), []).append(Place(file, item))
    return found


def lifecycle_of(items: Items) -> Items:
    merged: Items = {}
    for file, block in items.get("lifecycle", ()):
        merged |= by_name(file, block.body.items) if isinstance(block, Block) else {}
    return merged


def expression_of(items: Items, name: str) -> tuple[SourceFile, Expression] | None:
    for file, node in items.get(name, ())[-1:]:
        return (file, node.value) if isinstance(node, Attribute) else None
    return None


class Arguments:
    """One evaluated body. A `dynamic` block over an unknown collection is a symbol."""

    def __init__(self, place: Place, items: Items, scope: Scope, bound: Bound) -> None:
        self.place, self.items = place, items
        self.values: dict[str, Value | list[Arguments]] = {}
        self.secret_blocks: tuple[str, ...] = ()  # How many there are of these is sensitive.
        for name, places in items.items():
            file, node = places[0]
            if isinstance(node, Attribute):
                self.values[name] = scope.evaluate(file, node.value, bound)
            else:
                self.values[name] = self._blocks(name, places, scope, bound)

    @cached_property
    def has_secrets(self) -> bool:
        return bool(self.secret_blocks) or any(
            each.has_sensitive if isinstance(each, Value) else any(x.has_secrets for x in each)
            for each in self.values.values()
        )

    def forget_unless_secret(self) -> None:
        """Once the provider has received the values, only their places and marks are needed."""
        with suppress(NoValue):  # In a key that the provider never receives.
            if not self.has_secrets:
                self._forget()

    def _forget(self) -> None:
        blocks = {name: each for name, each in self.values.items() if isinstance(each, list)}
        self.values = {**blocks}
        for block in chain.from_iterable(blocks.values()):
            block._forget()

    def is_block(self, name: str) -> bool:
        return isinstance(self.items[name][0].node, Block)

    def as_value(self, name: str) -> Value:
        found = self.values[name]
        if isinstance(found, Value):
            return found
        blocks = (object_of({key: each.as_value(key) for key in each.values}) for each in found)
        return tuple_of(blocks).marked(name in self.secret_blocks)

    def place_of(self, path: ValuePath) -> Place:
        """The nearest to where the value at this path is written."""
        name = str(path[0]) if path else ""
        if name not in self.items:
            return self.place
        found, (file, node) = self.values.get(name), self.items[name][0]
        if isinstance(node, Attribute):
            return Place(file, _inside(node, path[1:]))
        if isinstance(found, list) and path[1:] and path[1] in range(len(found)):
            return found[int(path[1])].place_of(path[2:])
        return Place(file, node)

    def is_secret(self, path: ValuePath) -> bool:
        if not path or path[0] not in self.values:
            return False
        value = self.as_value(str(path[0]))
        for step in path[1:]:
            inner = dict(enumerate(value.items)) if isinstance(step, int) else value.members
            if value.sensitive or step not in inner:
                return value.sensitive or (value.is_sequence and value.has_sensitive)
            value = inner[step]  # type: ignore[index]
        return value.has_sensitive

    def _blocks(
        self, name: str, places: list[Place], scope: Scope, bound: Bound
    ) -> "Value | list[Arguments]":
        found = []
        for place in places:
            file, block = place
            if not isinstance(block, Block):
                raise Invalid(f"{name} is both an argument and a block", place)
            if block.name != "dynamic":
                items = scope.items_in(file, block)
                items = without(items, _PROVISIONER_KEYWORDS) if name == "provisioner" else items
                found.append(Arguments(place, items, scope, bound))
                continue
            source, contents = block.body.attribute("for_each"), block.body.blocks("content")
            if not (source and contents):
                raise Invalid("a dynamic block needs for_each and content", place)
            collection = scope.elements(scope.evaluate(file, source.value, bound))
            if not collection.is_known:
                return collection
            if not (collection.is_sequence or collection.is_mapping):
                raise Invalid(f"for_each is {collection.description}", Place(file, source))
            if collection.sensitive:
                self.secret_blocks += (name,)
            iterator, items = _iterator(block), scope.items_in(file, contents[0])
            for key, value in collection.pairs():
                element = object_of({"key": key, "value": value}).marked(collection.sensitive)
                found.append(Arguments(place, items, scope, {**bound, iterator: element}))
        return found


def without(items: Items, names: Container[str]) -> Items:
    return {name: places for name, places in items.items() if name not in names}


def _iterator(dynamic: Block) -> str:
    named = dynamic.body.attribute("iterator")
    if named is None:
        return dynamic.labels[0].value
    node = named.value
    return node.name if isinstance(node, nodes.Variable) else literal_string(node) or ""


def _inside(attribute: Attribute, path: ValuePath) -> Node:
    """Follows a path through the lists and objects that an expression writes out."""
    found: Node = attribute
    node: Node = attribute.value
    for step in path:
        if isinstance(step, int):
            if isinstance(node, nodes.Tuple) and step < len(node.items):
                found = node = node.items[step]
            continue
        items = (each for each in node.walk() if isinstance(each, nodes.ObjectItem))
        item = next((each for each in items if literal_string(each.key) == step), None)
        if item is None:
            break
        found, node = item, item.value
    return found
