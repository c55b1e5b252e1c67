"""Native syntax as JSON data: objects and lists as they are, and other expressions in strings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from ..syntax.document import Document
from ..syntax.nodes import (
    Attribute,
    BareKey,
    Block,
    Body,
    Expression,
    Interpolation,
    Item,
    Keyword,
    Object,
    Parentheses,
    Template,
    Tuple,
)
from .editing import Data, as_data, quote
from .schema import COMMENT, BlockSchema, Strings
from .strings import to_string
from .tree import NUMBER, Value


class DataWriter(Struct):
    document: Document
    # How the file spelt the strings and comments that it had.
    spellings: Mapping[tuple[str, Strings], str] = {}
    comments: Mapping[str, Value] = {}

    def body(self, body: Body, schema: BlockSchema) -> dict[str, Data]:
        comments = self.comments_in(body)
        data = {COMMENT: self.comment(comments)} if comments else {}
        return data | {name: self.items(items, schema) for name, items in by_name(body).items()}

    def items(self, items: Sequence[Item], around: BlockSchema) -> Data:
        """The value of one key: an attribute, or all the blocks of a type."""
        first = items[0]
        if isinstance(first, Attribute):
            return self.value(first.value, around.strings_of(first.name))
        blocks = [item for item in items if isinstance(item, Block)]
        return self._blocks(blocks, around.block(first.name) or BlockSchema(), 0)

    def comments_in(self, body: Body, apart_from: Iterable[Item] = ()) -> list[str]:
        """JSON has comments only in a body, so each body takes those in its attributes too."""
        found, done = [], body.start
        for item in sorted({*body.blocks(), *apart_from}, key=lambda item: item.start):
            inner = item.body if isinstance(item, Block) else item
            found += self.document.comments_between(done, inner.start)
            done = inner.end
        found += self.document.comments_between(done, body.end)
        return [comment.text for comment in found if comment.ends_line]

    def comment(self, texts: Sequence[str]) -> Data:
        values = [
            as_data(self.comments[text]) if text in self.comments else quote(text.lstrip("#/ "))
            for text in texts
        ]
        return values[0] if len(values) == 1 else values

    def value(self, node: Expression, strings: Strings) -> Data:
        source = self.document.source(node)
        if isinstance(node, Keyword) or NUMBER.fullmatch(source):
            return source
        if spelling := self.spellings.get((source, strings)):
            return spelling
        match node:
            case Parentheses(inner=inner) | Template(
                parts=[Interpolation(value=inner)], heredoc=False
            ):
                if not self.document.comments_between(node.start, node.end):
                    return self.value(inner, strings)
            case Tuple(items=items):
                return [self.value(item, strings) for item in items]
            case Object(items=items):
                keys = [self._key(item.key, strings) for item in items]
                return {
                    key: self.value(item.value, Strings.LITERAL if key == COMMENT else strings)
                    for key, item in zip(keys, items, strict=True)
                }
        return quote(to_string(self.document, node, strings))

    def _key(self, node: Expression, strings: Strings) -> str:
        return node.name if isinstance(node, BareKey) else to_string(self.document, node, strings)

    def _blocks(self, blocks: list[Block], schema: BlockSchema, depth: int) -> Data:
        if depth < len(blocks[0].labels):
            by_label = defaultdict(list)
            for block in blocks:
                by_label[block.labels[depth].value].append(block)
            return {key: self._blocks(same, schema, depth + 1) for key, same in by_label.items()}
        bodies = [self.body(block.body, schema.inside(labels_of(block))) for block in blocks]
        if schema.merges:
            return {name: value for body in bodies for name, value in body.items()}
        return list(bodies) if schema.repeats or len(bodies) > 1 else bodies[0]


def by_name(body: Body) -> dict[str, list[Item]]:
    items = defaultdict(list)
    for item in body.items:
        items[item.name].append(item)
    return dict(items)


def labels_of(block: Block) -> tuple[str, ...]:
    return tuple(label.value for label in block.labels)
