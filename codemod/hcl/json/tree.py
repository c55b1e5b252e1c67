"""JSON as a tree that can be edited, and that prints every untouched byte as it was read."""

import json
import re
from sys import intern

from msgspec import Struct

from ..syntax.errors import SyntaxFault, located
from ..syntax.limits import MAX_DEPTH, TOO_DEEP

_SPACE = re.compile(r"[ \t\r\n]*")
_STRING = re.compile(r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_WORD = re.compile(rf"{NUMBER.pattern}|true|false|null")
_CLOSERS = {"{": "}", "[": "]"}


class Scalar(Struct, eq=False):
    start: int
    end: int
    text: str  # As it is spelt, with any quotes.

    @property
    def string(self) -> str | None:
        if not self.text.startswith('"'):
            return None
        return json.loads(self.text) if "\\" in self.text else self.text[1:-1]


class JsonEntry(Struct, eq=False):
    """A member of an object, or an element of an array, which has no key."""

    key: Scalar | None
    colon: str  # With the space around it.
    value: "Value"

    @property
    def name(self) -> str:
        return (self.key and self.key.string) or ""


class Container(Struct, eq=False):
    start: int
    end: int
    opener: str
    slots: list[JsonEntry] = []
    gaps: list[str] = []  # Around the slots, with the commas.

    @property
    def is_object(self) -> bool:
        return self.opener == "{"

    @property
    def text(self) -> str:
        parts = [self.opener]
        for gap, slot in zip(self.gaps, self.slots, strict=False):
            parts += [gap, slot.key.text if slot.key else "", slot.colon, slot.value.text]
        return "".join([*parts, self.gaps[-1], _CLOSERS[self.opener]])

    def named(self, name: str) -> list[JsonEntry]:
        """HCL lets a key come more than once."""
        return [slot for slot in self.slots if slot.name == name]

    def remove(self, slot: JsonEntry) -> None:
        index = self.slots.index(slot)
        del self.slots[index]
        if self.slots:
            del self.gaps[max(index, 1)]
        else:
            self.gaps = [""]


Value = Scalar | Container


def parse_json(text: str) -> Value:
    """Raises `HclSyntaxError`."""
    with located(text):
        value = _value(text, _skip(text, int(text.startswith("\ufeff"))), 0)
        if (end := _skip(text, value.end)) < len(text):
            raise SyntaxFault(end, "there is more text after the JSON value")
    return value


def _value(text: str, start: int, depth: int) -> Value:
    if text[start : start + 1] in _CLOSERS:
        return _container(text, start, depth)
    if match := _STRING.match(text, start) or _WORD.match(text, start):
        return Scalar(start, match.end(), match[0])
    if text.startswith('"', start):
        raise SyntaxFault(start, "this string has a bad escape, or is not closed on its line")
    raise SyntaxFault(start, "expected a JSON value")


def _container(text: str, start: int, depth: int) -> Container:
    if depth > MAX_DEPTH:
        raise SyntaxFault(start, TOO_DEEP)
    container = Container(start, start, text[start])
    closer, end = _CLOSERS[container.opener], start + 1
    while not text.startswith(closer, position := _skip(text, end)):
        if container.slots:
            if not text.startswith(",", position):
                raise SyntaxFault(position, f"expected `,` or `{closer}`")
            position = _skip(text, position + 1)
        container.gaps.append(intern(text[end:position]))
        key, colon = _key(text, position) if container.is_object else (None, "")
        value = _value(text, key.end + len(colon) if key else position, depth + 1)
        container.slots.append(JsonEntry(key, colon, value))
        end = value.end
    container.gaps.append(intern(text[end:position]))
    container.end = position + 1
    return container


def _key(text: str, start: int) -> tuple[Scalar, str]:
    if not (match := _STRING.match(text, start)):
        raise SyntaxFault(start, "expected a key in double quotes")
    if not text.startswith(":", colon := _skip(text, match.end())):
        raise SyntaxFault(colon, "expected `:` after this key")
    key = Scalar(start, match.end(), intern(match[0]))
    return key, intern(text[key.end : _skip(text, colon + 1)])


def _skip(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    assert match
    return match.end()
