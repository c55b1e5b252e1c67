"""Puts new values into a JSON tree, laid out as the file lays out its own."""

import json
import re
from statistics import mode

from .tree import Container, JsonEntry, Scalar, Value, parse_json

# A value to write. A `str` is JSON text, so that a number keeps its spelling.
Data = dict[str, "Data"] | list["Data"] | str


def quote(string: str) -> str:
    text = json.dumps(string, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()  # A lone surrogate stays an escape.


def as_data(value: Value) -> Data:
    if isinstance(value, Scalar):
        return value.text
    if value.is_object:
        return {slot.name: as_data(slot.value) for slot in value.slots}
    return [as_data(slot.value) for slot in value.slots]


class JsonEditor:
    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r"\n([ \t]+)", text)
        self._step = indent[1] if indent else ""
        self._colon: str = mode(re.findall(r'(?<=")[ \t]*:[ \t]*', text) or [": "])
        self._comma = ", " if self._colon.endswith(" ") else ","

    def insert(self, container: Container, index: int, name: str, data: Data) -> JsonEntry:
        """In an array, the name is not used."""
        slot = JsonEntry(None, "", self._parsed(data, container))
        if container.is_object:
            slot.key, slot.colon = Scalar(0, 0, quote(name)), self._colon
        self.put(container, index, slot)
        return slot

    def put(self, container: Container, index: int, slot: JsonEntry) -> None:
        if container.slots:
            container.gaps.insert(max(index, 1), self._separator(container))
        elif len(container.gaps) == 1:
            container.gaps.insert(0, "")
        container.slots.insert(index, slot)

    def update(self, container: Container, slot: JsonEntry, data: Data) -> None:
        """Gives a slot a new value. Whatever the old one had in common with it stays."""
        old = slot.value
        if isinstance(old, Scalar):
            if old.string is None or not isinstance(data, str) or old.string != json.loads(data):
                slot.value = self._parsed(data, container)
        elif isinstance(data, dict) and old.is_object and old.slots:
            self._update_object(old, data)
        elif isinstance(data, list) and not old.is_object and old.slots:
            self._update_array(old, data)
        else:
            slot.value = self._parsed(data, container)

    def wrap(self, container: Container, slot: JsonEntry) -> Container:
        """Makes a slot's value the one element of an array."""
        inner = slot.value.text
        array = slot.value = self._parsed(["null"], container)
        assert isinstance(array, Container)
        if "\n" in inner and (margin := _margin(container)) is not None:
            array.gaps = [self._newline + margin + self._step, self._newline + margin]
            inner = inner.replace("\n", "\n" + self._step)
        array.slots[0].value = parse_json(inner)
        return array

    def _update_object(self, old: Container, data: dict[str, Data]) -> None:
        kept = {slot.name: slot for slot in old.slots if slot.name in data}
        gone = [slot for slot in old.slots if kept.get(slot.name) is not slot]
        index = 0
        for name, value in data.items():
            if slot := kept.get(name):
                self.update(old, slot, value)
            index = old.slots.index(slot or self.insert(old, index, name, value)) + 1
        for slot in gone:
            old.remove(slot)

    def _update_array(self, old: Container, data: list[Data]) -> None:
        for slot, value in zip(old.slots, data, strict=False):
            self.update(old, slot, value)
        for value in data[len(old.slots) :]:
            self.insert(old, len(old.slots), "", value)
        for slot in old.slots[len(data) :]:
            old.remove(slot)

    def _separator(self, container: Container) -> str:
        if len(container.gaps) > 2:
            return container.gaps[-2]
        return "," + container.gaps[0] if "\n" in container.gaps[0] else self._comma

    def _parsed(self, data: Data, container: Container) -> Value:
        return parse_json(self._format(data, _margin(container) if self._step else None))

    def _format(self, data: Data, margin: str | None) -> str:
        """On one line if there is no margin."""
        if isinstance(data, str):
            return data
        inner = None if margin is None else margin + self._step
        if isinstance(data, dict):
            opener, closer = "{}"
            parts = [quote(key) + self._colon + self._format(data[key], inner) for key in data]
        else:
            opener, closer = "[]"
            parts = [self._format(each, inner) for each in data]
        is_short = isinstance(data, list) and len(data) == 1 and isinstance(data[0], str)
        if margin is None or not parts or is_short:
            return opener + self._comma.join(parts) + closer
        lines = ",".join(f"{self._newline}{inner}{part}" for part in parts)
        return f"{opener}{lines}{self._newline}{margin}{closer}"


def _margin(container: Container) -> str | None:
    """The indentation of its slots, if they stand on lines of their own."""
    gap = next((gap for gap in reversed(container.gaps[:-1]) if "\n" in gap), None)
    return gap and gap.rpartition("\n")[2].replace(",", " ")
