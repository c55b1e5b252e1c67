"""Carries the difference between two native texts back into the JSON that the first came from."""

import json
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ..syntax.document import Document
from ..syntax.nodes import Block, Body, Item
from ..syntax.parser import parse
from .data import DataWriter, by_name, labels_of
from .editing import Data, JsonEditor, quote
from .schema import COMMENT, BlockSchema
from .translate import Chain, Translation, comment_text, elements
from .tree import Container, JsonEntry, Scalar

# Ways to tell which new block an old one became, the surest first.
_LIKENESSES: tuple[Callable[[Document, Block], object], ...] = (
    lambda document, block: document.source(block),
    lambda _, block: (labels_of(block), tuple(item.name for item in block.body.items)),
    lambda _, block: labels_of(block),
    lambda _, block: labels_of(block)[-1:],
    lambda _, block: len(block.labels),
)


def write_back(text: str, schema: BlockSchema, native: str) -> str | None:
    """The JSON, edited to mean `native`. None if, read again, it does not."""
    result, wanted = _edited(text, schema, native)
    return result if _file_meaning(Translation(result, schema).document, schema) == wanted else None


def _edited(text: str, schema: BlockSchema, native: str) -> tuple[str, str]:
    """With what it should mean. The trees end here, before the result is read into new ones."""
    old, new = Translation(text, schema), parse(native)
    _Updater(old, new).body(old.objects, old.document.body, new.body, schema)
    result = text[: old.root.start] + old.root.text + text[old.root.end :]
    del old
    return result, _file_meaning(new, schema)


def _file_meaning(document: Document, schema: BlockSchema) -> str:
    data = DataWriter(document).body(document.body, schema)
    for block in by_name(document.body).keys() & schema.blocks.keys():
        if isinstance(unordered := data[block], list):
            unordered.sort(key=lambda each: json.dumps(_meaning(each), sort_keys=True))
    return json.dumps(_meaning(data), sort_keys=True)


def _meaning(data: Data) -> Data:
    """Without comments, and with one block the same whether or not it stands in an array."""
    if isinstance(data, dict):
        return {key: _meaning(value) for key, value in data.items() if key != COMMENT}
    if isinstance(data, list):
        items = [_meaning(item) for item in data]
        return items[0] if len(items) == 1 and isinstance(items[0], dict) else items
    return data


class _Updater:
    def __init__(self, old: Translation, new: Document) -> None:
        self._old, self._new = old, new
        self._editor = JsonEditor(old.text)
        self._writer = DataWriter(new, old.spellings, old.comments)

    def body(self, objects: list[Container], old: Body, new: Body, schema: BlockSchema) -> None:
        if self._old.document.source(old) == self._new.source(new):
            return
        before, after = by_name(old), by_name(new)
        is_file = new is self._new.body
        # An empty array of blocks goes too, since the key may now want something else.
        gone = [(o, s) for o in objects for s in o.slots if s.name not in (*after, COMMENT)]
        unchanged: list[Item] = []
        holder, index = objects[0], int(any(s.name == COMMENT for s in objects[0].slots[:1]))
        for name, items in after.items():
            if self._are_same(before.get(name, []), items):
                unchanged += items
            elif is_file and isinstance(items[0], Block):
                self._unordered(objects, _blocks(before.get(name, [])), _blocks(items), schema)
            elif name in before:
                self._replace(_slots(objects, name), before[name], items, schema)
            else:
                gone += _slots(objects, name)
                self._editor.insert(holder, index, name, self._writer.items(items, schema))
            holder, slot = next(each for each in _slots(objects, name) if each not in gone)
            index = holder.slots.index(slot) + 1
        self._comments(objects, self._writer.comments_in(new, unchanged))
        for holder, slot in gone:
            if slot.name in before or not is_file:
                holder.remove(slot)

    def _are_same(self, old: Sequence[Item], new: Sequence[Item]) -> bool:
        return list(map(self._old.document.source, old)) == list(map(self._new.source, new))

    def _replace(
        self, slots: Chain, old: Sequence[Item], new: Sequence[Item], schema: BlockSchema
    ) -> None:
        headers = [[labels_of(block) for block in _blocks(side)] for side in (old, new)]
        if headers[0] and headers[0] == headers[1]:
            for pair in zip(_blocks(old), _blocks(new), strict=True):
                self._block(*pair, schema)
            return
        self._editor.update(*slots[0], self._writer.items(new, schema))
        for holder, slot in slots[1:]:
            holder.remove(slot)

    def _block(self, old: Block, new: Block, around: BlockSchema) -> None:
        schema = (around.block(new.name) or BlockSchema()).inside(labels_of(new))
        self.body(self._old.places[old.start].objects, old.body, new.body, schema)

    def _comments(self, objects: list[Container], texts: list[str]) -> None:
        slots = _slots(objects, COMMENT)
        had = (comment_text(each) for _, slot in slots for each in elements(slot.value))
        if sorted(had) == sorted(texts):
            return
        if texts:
            holder = slots[0][0] if slots else objects[0]
            index = holder.slots.index(slots[0][1]) if slots else 0
            self._editor.insert(holder, index, COMMENT, self._writer.comment(texts))
        for holder, slot in slots:
            holder.remove(slot)

    def _unordered(
        self, objects: list[Container], old: list[Block], new: list[Block], schema: BlockSchema
    ) -> None:
        """The blocks of one type at the top of a file, where order means nothing."""
        pairs, gone, added = _pair(self._old.document, old, self._new, new)
        for before, after in pairs:
            self._block(before, after, schema)
            if labels_of(before) != labels_of(after):
                self._relabel(self._old.places[before.start].chain, labels_of(after))
        for block in added:
            holder = next((o for o in objects if o.named(block.name)), objects[-1])
            data = {block.name: self._writer.items([block], schema)}
            merges = (schema.block(block.name) or BlockSchema()).merges
            self._add(holder, data, len(block.labels) + merges)
        for block in gone:
            _remove(self._old.places[block.start].chain)

    def _add(self, holder: Container, data: dict[str, Data], depth: int) -> None:
        """Objects are shared with the blocks that are there already, down to this depth."""
        for name, value in data.items():
            slot = next(iter(holder.named(name)), None)
            if slot is None:
                self._editor.insert(holder, len(holder.slots), name, value)
            elif isinstance(old := slot.value, Scalar) or not old.slots:
                self._editor.update(holder, slot, value)
            elif depth and old.is_object and isinstance(value, dict):
                self._add(old, value, depth - 1)
            else:
                array = self._editor.wrap(holder, slot) if old.is_object else old
                for each in value if isinstance(value, list) else [value]:
                    self._editor.insert(array, len(array.slots), "", each)

    def _relabel(self, chain: Chain, labels: tuple[str, ...]) -> None:
        """Moves a block, bytes and all, to keys beside its old ones or to those that exist."""
        names = iter((chain[0][1].name, *labels))
        target = chain[0][0]
        for holder, slot in chain:
            name = next(names) if holder.is_object else ""
            value = slot.value
            assert isinstance(value, Container)
            if target is holder and name == slot.name:
                target = value
                continue
            is_last = slot is chain[-1][1]
            found = next((each.value for each in target.named(name) if name and not is_last), None)
            if isinstance(found, Container) and found.opener == value.opener:
                target = found
                continue
            if not is_last:
                value = replace(value, slots=[], gaps=[value.gaps[0], value.gaps[-1]])
            key = slot.key and Scalar(0, 0, quote(name))
            index = holder.slots.index(slot) if target is holder else len(target.slots)
            self._editor.put(target, index, JsonEntry(key, slot.colon, value))
            target = value
        _remove(chain)


def _pair(
    before: Document, old: list[Block], after: Document, new: list[Block]
) -> tuple[list[tuple[Block, Block]], list[Block], list[Block]]:
    """Each block with what became of it, then those that are gone and those that are new."""
    pairs = []
    for likeness in _LIKENESSES:
        waiting: dict[object, list[Block]] = {}
        for block in reversed(old):
            waiting.setdefault(likeness(before, block), []).append(block)
        for block in new:
            if alike := waiting.get(likeness(after, block)):
                pairs.append((alike.pop(), block))
        paired = {block for pair in pairs for block in pair}
        old, new = ([block for block in side if block not in paired] for side in (old, new))
    return sorted(pairs, key=lambda pair: pair[0].start), old, new


def _remove(chain: Chain) -> None:
    """And the keys that this leaves with nothing in them."""
    for holder, slot in reversed(chain):
        holder.remove(slot)
        if holder.slots:
            return


def _slots(objects: list[Container], name: str) -> Chain:
    return tuple((holder, slot) for holder in objects for slot in holder.named(name))


def _blocks(items: Sequence[Item]) -> list[Block]:
    return [item for item in items if isinstance(item, Block)]
