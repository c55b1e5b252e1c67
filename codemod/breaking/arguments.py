"""Walks a declaration beside its schema, to see how it sets or leaves out each field."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..findings import Location
from ..hcl.syntax.nodes import Block, Body, Node, Object, ObjectItem
from ..terraform.config.literals import literal_string
from ..terraform.config.module import SourceFile
from ..terraform.config.scope import Scope, contents, field_name
from ..terraform.values.evaluate import Evaluator
from .diff import Pair
from .fit import Fit, fit
from .values import WrittenValue


class Argument(Struct, frozen=True):
    """How one body or object sets one field."""

    pair: Pair
    location: Location  # Where it is first set. If it is not, the head of what should hold it.
    blocks: Sequence[Block] = ()
    value: WrittenValue | None = None
    is_null: bool = False

    @property
    def is_written(self) -> bool:
        return bool(self.blocks or self.value)

    @property
    def is_set(self) -> bool:
        return self.is_written and not self.is_null


class UnseenObjects(Struct, frozen=True):
    """A value whose members are not in the text, such as a variable."""

    pair: Pair
    location: Location


def is_written_in(body: Body, name: str) -> bool:
    return bool(body.attribute(name) or _blocks_of_type(body, name))


def locate_head(file: SourceFile, block: Block) -> Location:
    end = block.labels[-1].end if block.labels else block.start + len(block.name)
    return file.locate(Node(block.start, end))


def find_arguments(
    block: Block, pair: Pair, scope: Scope, evaluator: Evaluator
) -> Iterator[Argument | UnseenObjects]:
    for name, member in pair.members.items():
        if attribute := block.body.attribute(name):
            key = Node(attribute.start, attribute.start + len(name))
            yield from _in_value(member, key, WrittenValue(attribute.value, scope, evaluator))
        elif blocks := _blocks_of_type(block.body, name):
            yield Argument(member, locate_head(scope.file, blocks[0]), blocks)
            for each in blocks:
                inside = scope.inside_dynamic(each) if each.name == "dynamic" else scope
                for content in contents(each):
                    yield from find_arguments(content, member, inside, evaluator)
        else:
            yield Argument(member, locate_head(scope.file, block))


def _in_value(pair: Pair, key: Node, value: WrittenValue) -> Iterator[Argument | UnseenObjects]:
    yield Argument(pair, value.locate(key), value=value, is_null=not any(value.elements()))
    for element in _objects(pair, value):
        items = _items_by_name(element)
        if items is None:
            yield UnseenObjects(pair, element.locate())
        else:
            yield from _in_object(pair, element, items)


def _objects(pair: Pair, value: WrittenValue) -> list[WrittenValue]:
    """By the new nesting if the value is already written that way, and else by the old."""
    if not (pair.members and pair.old and pair.new):
        return []
    written_for = pair.old if fit(value, pair.old, pair.new) is Fit.NO else pair.new
    return list(value.elements(len(written_for.collections)))


def _in_object(
    pair: Pair, element: WrittenValue, items: dict[str, ObjectItem]
) -> Iterator[Argument | UnseenObjects]:
    brace = element.locate(Node(element.node.start, element.node.start + 1))
    for name, member in pair.members.items():
        if item := items.get(name):
            yield from _in_value(member, item.key, element.at(item.value))
        else:
            yield Argument(member, brace)


def _blocks_of_type(body: Body, name: str) -> list[Block]:
    return [block for block in body.blocks(name, "dynamic") if field_name(block) == name]


def _items_by_name(element: WrittenValue) -> dict[str, ObjectItem] | None:
    """None unless it is an object with literal keys."""
    if not isinstance(element.literal, Object):
        return None
    items = {literal_string(item.key) or "": item for item in element.literal.items}
    return None if "" in items else items
