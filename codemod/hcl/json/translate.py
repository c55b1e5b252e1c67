"""Reads a JSON file as the native text that means the same, and remembers where each part was."""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

from msgspec import Struct

from ..syntax.errors import HclSyntaxError, SyntaxFault, located
from ..syntax.literals import is_identifier
from ..syntax.parser import parse
from .schema import COMMENT, BlockSchema, Strings
from .strings import to_native, to_quoted
from .tree import Container, JsonEntry, Scalar, Value, parse_json

_KEYWORDS = ("for", "null", "true", "false")

Chain = tuple[tuple[Container, JsonEntry], ...]


class BlockPlace(Struct, frozen=True):
    chain: Chain  # From the body around the block, through its type and labels, to its own body.
    objects: list[Container]  # A body may be spread over an array of objects.


class SourceMap:
    """Where the parts of the native text were in the JSON. Arrays, as a large file has many."""

    def __init__(self) -> None:
        self._native_starts, self._json_starts = array("I", [0]), array("I", [0])
        self._native_ends, self._json_ends = array("I", [0]), array("I", [0])

    def add_start(self, native: int, json: int) -> None:
        self._native_starts.append(native)
        self._json_starts.append(json)

    def add_end(self, native: int, json: int) -> None:
        self._native_ends.append(native)
        self._json_ends.append(json)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The keys and values of the JSON that a span of the native text stands for."""
        first = self._json_starts[bisect_right(self._native_starts, start) - 1]
        index = min(bisect_left(self._native_ends, end), len(self._native_ends) - 1)
        return first, max(first, self._json_ends[index])


class Translation:
    """Raises `HclSyntaxError`, with a place in the JSON."""

    def __init__(self, text: str, schema: BlockSchema) -> None:
        self.text, self.schema = text, schema
        self.root = parse_json(text)
        self.places: dict[int, BlockPlace] = {}  # By where the native block starts.
        self.spellings: dict[tuple[str, Strings], str] = {}  # The JSON behind native strings.
        self.comments: dict[str, Value] = {}  # And that behind native comments.
        self._parts: list[str] = []
        self._length = 0
        self.source_map = SourceMap()
        with located(text):
            self.objects = list(_objects(self.root))
            self._body(self.objects, schema, "")
            native = "".join(self._parts) + "\n"
            self._parts.clear()
            try:
                self.document = parse(native)
            except HclSyntaxError as error:
                lines = [0, *accumulate(len(line) + 1 for line in native.split("\n"))]
                offset = lines[error.line - 1] + error.column - 1
                raise SyntaxFault(self.source_map.span(offset, offset)[0], error.cause) from None

    def _emit(self, text: str, start: int | None = None, end: int | None = None) -> None:
        if start is not None:
            self.source_map.add_start(self._length, start)
        self._parts.append(text)
        self._length += len(text)
        if end is not None:
            self.source_map.add_end(self._length, end)

    def _body(self, objects: list[Container], schema: BlockSchema, indent: str) -> None:
        """Each item starts with a line break, except a comment that opens a block."""
        members = [(holder, slot) for holder in objects for slot in holder.slots]
        counts = Counter(slot.name for _, slot in members)
        for holder, slot in members:
            assert slot.key
            name, value = slot.name, slot.value
            block = schema.block(name, None if counts[name] > 1 else value)  # Only blocks repeat.
            if name == COMMENT:
                for comment in elements(value):
                    opens_block = bool(indent) and self._parts[-1].endswith("{")
                    self._emit(" " if opens_block else f"\n{indent}")
                    self.comments[comment_text(comment)] = comment
                    start = None if opens_block else comment.start
                    self._emit(comment_text(comment), start, comment.end)
            elif not is_identifier(name):
                continue  # No expression can name it.
            elif block and _holds_blocks(value):
                self._blocks(((holder, slot),), block, (), indent)
            else:
                self._emit(f"\n{indent}")
                self._emit(name, slot.key.start, slot.key.end)
                self._emit(" = ")
                self._value(value, schema.strings_of(name), indent)

    def _blocks(
        self, chain: Chain, schema: BlockSchema, labels: tuple[str, ...], indent: str
    ) -> None:
        value = chain[-1][1].value
        if isinstance(value, Scalar):
            if value.text != "null":
                raise SyntaxFault(value.start, f"expected an object, for `{chain[0][1].name}`")
        elif value.is_object and len(labels) == schema.labels:
            self._block(chain, schema.inside(labels), labels, indent)
        else:
            for slot in value.slots:
                label = (slot.name,) if value.is_object else ()
                self._blocks((*chain, (value, slot)), schema, labels + label, indent)

    def _block(
        self, chain: Chain, schema: BlockSchema, labels: tuple[str, ...], indent: str
    ) -> None:
        slot = chain[-1][1]
        objects = list(_objects(slot.value))
        quoted = (to_quoted(label, Strings.LITERAL) for label in labels)
        self._emit(f"\n{indent}" if indent else "\n\n")
        self.places[self._length] = BlockPlace(chain, objects)
        header = " ".join([chain[0][1].name, *quoted, "{"])
        self._emit(header, (slot.key or slot.value).start, slot.value.start + 1)
        self._body(objects, schema, indent + "  ")
        self._emit(f"\n{indent}}}", None, slot.value.end)

    def _value(self, value: Value, strings: Strings, indent: str) -> None:
        if isinstance(value, Scalar):
            native = value.text
            if (string := value.string) is not None:
                with _within(value):
                    native = to_native(string, strings)
                self.spellings.setdefault((native, strings), value.text)
            self._emit(native, value.start, value.end)
            return
        is_flat = not value.is_object and all(isinstance(s.value, Scalar) for s in value.slots)
        self._emit(value.opener, value.start)
        for index, slot in enumerate(value.slots):
            self._emit((", " if index else "") if is_flat else f"\n{indent}  ")
            if slot.key:
                with _within(slot.key):
                    self._emit(_key(slot.name, strings), slot.key.start, slot.key.end)
                self._emit(" = ")
            # In a block that the schema does not know, this is a comment, and may hold anything.
            inner = Strings.LITERAL if slot.name == COMMENT else strings
            self._value(slot.value, inner, indent + "  ")
            self._emit("" if is_flat or value.is_object else ",")
        self._emit("" if is_flat or not value.slots else f"\n{indent}")
        self._emit("}" if value.is_object else "]", None, value.end)


def elements(value: Value) -> list[Value]:
    """Those of an array, or else the value alone."""
    if isinstance(value, Container) and not value.is_object:
        return [slot.value for slot in value.slots]
    return [value]


def comment_text(value: Value) -> str:
    string = value.string if isinstance(value, Scalar) else None
    return f"# {' '.join((string or value.text).split())}".encode(errors="replace").decode().strip()


def _objects(value: Value) -> Iterator[Container]:
    for each in elements(value):
        if not isinstance(each, Container) or not each.is_object:
            raise SyntaxFault(each.start, "expected a JSON object")
        yield each


def _holds_blocks(value: Value) -> bool:
    """Some keys may be blocks or an attribute, and only an attribute can be computed."""
    if isinstance(value, Scalar):
        return value.text == "null"
    return value.is_object or all(_holds_blocks(slot.value) for slot in value.slots)


def _key(name: str, strings: Strings) -> str:
    if name.isascii() and is_identifier(name) and name not in _KEYWORDS:
        return name
    return to_native(name, strings) if strings is Strings.EXPRESSION else to_quoted(name, strings)


@contextmanager
def _within(string: Scalar) -> Iterator[None]:
    try:
        yield
    except (SyntaxFault, HclSyntaxError) as error:
        raise SyntaxFault(string.start, f"in this string: {error.cause}") from None
