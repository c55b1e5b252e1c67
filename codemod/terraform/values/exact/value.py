"""A value of Terraform's, which may be or hold a symbol for something unknown."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any
from weakref import WeakValueDictionary

from msgspec import Struct
from msgspec.structs import replace

from .errors import EvaluationError, NoValue, check_count
from .numbers import number_text
from .passages import Insertion, Origin, Passage, Snippet
from .types import ANY, BOOL, NUMBER, STRING, UNDECIDED, Type, object_type


class Symbol:
    """Stands for what only Terraform or a provider knows. `unknown` makes each one only once."""

    __slots__ = ("operation", "operands", "__weakref__")

    def __init__(self, operation: str, operands: tuple["Value", ...]) -> None:
        self.operation, self.operands = operation, operands

    def __repr__(self) -> str:
        return f"<{self.operation}>"


class _Summary(Struct, frozen=True):
    size: int
    is_known: bool
    has_sensitive: bool
    hash: int


class Value:
    """Never changed once made. Two are equal if their kinds and data are, at every depth."""

    __slots__ = ("kind", "data", "sensitive", "origin", "_type", "_summary")

    is_known = True  # A known collection may still hold symbols.
    is_sequence = False  # A list, set or tuple that is neither null nor unknown.
    is_mapping = False  # Likewise a map or an object.

    def __init__(self, kind: str, data: Any, type: Type | None = None) -> None:
        self.kind = kind
        # None, bool, Decimal or str. In a subclass: a tuple of values, a mapping or a Symbol.
        self.data = data
        self.sensitive = False
        self.origin: Origin | None = None
        self._type = type  # That of a tuple or an object follows from its contents.
        self._summary: _Summary | None = None

    @property
    def type(self) -> Type:
        if self._type is None:
            self._summarised()  # Checks the size.
            if self.kind == "tuple":
                self._type = Type("tuple", tuple(item.type for item in self.data))
            else:
                self._type = object_type({name: each.type for name, each in self.data.items()})
        return self._type

    @property
    def is_null(self) -> bool:
        return self.data is None

    @property
    def is_wholly_known(self) -> bool:
        return self._summarised().is_known if self.is_sequence or self.is_mapping else self.is_known

    @property
    def may_be_null(self) -> bool:
        return self.data is None

    @property
    def has_sensitive(self) -> bool:
        is_collection = self.is_sequence or self.is_mapping
        return self._summarised().has_sensitive if is_collection else self.sensitive

    @property
    def size(self) -> int:
        """How many values it holds at every depth, itself included."""
        return self._summarised().size

    @property
    def items(self) -> tuple["Value", ...]:
        return self.data if self.is_sequence else ()

    @property
    def members(self) -> Mapping[str, "Value"]:
        """For an unknown object, those that it surely has."""
        members: Mapping[str, Value] = self.data if self.is_mapping else {}
        return members

    @property
    def string(self) -> str | None:
        """As it reads inside a template, if it can stand there and is known."""
        if isinstance(self.data, bool):
            return "true" if self.data else "false"
        if isinstance(self.data, Decimal):
            return number_text(self.data)
        return self.data if isinstance(self.data, str) else None

    @property
    def literal(self) -> Passage | None:
        return self.origin.literal if self.origin else None

    @property
    def parts(self) -> tuple[Snippet | Insertion, ...]:
        return self.origin.parts if self.origin else ()

    def pairs(self) -> list[tuple["Value", "Value"]]:
        """The keys and elements of a known collection, as a loop goes through them."""
        if self.is_mapping:
            return [(string_of(name), self.data[name]) for name in sorted(self.data)]
        if not self.is_sequence:
            raise EvaluationError(f"a loop needs a collection, and this is {self.description}")
        if self.kind == "set":
            return [(item, item) for item in self.data]
        return [(number_of(position), item) for position, item in enumerate(self.data)]

    def plain(self) -> Any:
        """In Python's own types. A symbol stays a symbol."""
        if not (self.is_sequence or self.is_mapping):
            return self.data
        self._summarised()  # Checks the size.
        if self.is_mapping:
            return {name: member.plain() for name, member in self.data.items()}
        return [item.plain() for item in self.data]

    @property
    def description(self) -> str:
        return "null" if self.is_null else f"{'an' if self.kind[0] in 'ao' else 'a'} {self.kind}"

    def marked(self, sensitive: bool = True) -> "Value":
        """Sensitive if it was already, or if `sensitive` is true."""
        return self if self.sensitive or not sensitive else self._copy(True, self.origin)

    def unmarked(self) -> "Value":
        return self._copy(False, self.origin) if self.sensitive else self

    def written_at(self, origin: Origin) -> "Value":
        return self._copy(self.sensitive, origin)

    def _copy(self, sensitive: bool, origin: Origin | None) -> "Value":
        copy = self._bare()
        copy.sensitive, copy.origin = sensitive, origin
        if self._summary and sensitive >= self.sensitive:
            has_sensitive = sensitive or self._summary.has_sensitive
            copy._summary = replace(self._summary, has_sensitive=has_sensitive)
        return copy

    def _bare(self) -> "Value":
        return type(self)(self.kind, self.data, self._type)

    def _summarised(self) -> _Summary:
        """Kept, since values that each hold the one before twice would double the work."""
        if self._summary:
            return self._summary
        if not (self.is_sequence or self.is_mapping):
            return _Summary(1, self.is_known, self.sensitive, hash(self.data))
        names = sorted(self.data) if self.is_mapping else ()
        size, is_known, has_sensitive, hashes = 1, True, self.sensitive, []
        for each in map(self.data.__getitem__, names) if self.is_mapping else self.data:
            inside = each._summarised()
            size += inside.size
            is_known = is_known and inside.is_known
            has_sensitive = has_sensitive or inside.has_sensitive
            hashes.append(inside.hash)
        check_count(size)
        self._summary = _Summary(size, is_known, has_sensitive, hash((*names, *hashes)))
        return self._summary

    def __hash__(self) -> int:
        return self._summarised().hash if self.is_sequence or self.is_mapping else hash(self.data)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value):
            return NotImplemented
        if self.data is other.data and not (self.is_sequence or self.is_mapping):
            return True
        is_alike = self.kind == other.kind and hash(self) == hash(other)
        return is_alike and bool(self.data is other.data or self.data == other.data)

    def __repr__(self) -> str:
        return f"{self.kind}({'sensitive' if self.sensitive else repr(self.data)})"


class SequenceValue(Value):
    __slots__ = ()
    is_sequence = True


class MappingValue(Value):
    __slots__ = ()
    is_mapping = True


class _Unknown(Value):
    __slots__ = ("_members", "_may_be_null")
    is_known = False

    def __init__(
        self, symbol: Symbol, type: Type, members: Mapping[str, Value], may_be_null: bool
    ) -> None:
        super().__init__(type.kind, symbol, type)
        self._members, self._may_be_null = members, may_be_null

    @property
    def members(self) -> Mapping[str, Value]:
        return self._members

    @property
    def may_be_null(self) -> bool:
        return self._may_be_null

    def _bare(self) -> Value:
        return _Unknown(self.data, self.type, self._members, self._may_be_null)


_SYMBOLS: WeakValueDictionary[tuple[str, tuple[Value, ...]], Symbol] = WeakValueDictionary()


def unknown(
    operation: str,
    *operands: Value,
    type: Type = UNDECIDED,
    members: Mapping[str, Value] | None = None,
    may_be_null: bool = True,
) -> Value:
    """The same operation on equal operands gives an equal value.

    `members` are the attributes that are known of an object which may have others.
    """
    symbol = _SYMBOLS.setdefault((operation, operands), Symbol(operation, operands))
    type = UNDECIDED if type.is_open else type
    value = _Unknown(symbol, type, {} if members is None else members, may_be_null and not members)
    value.sensitive = any(each.has_sensitive for each in operands)
    return value


class LazyMembers(Mapping[str, Value]):
    """Members that are each worked out when first read."""

    def __init__(self, names: Iterable[str], work_out: Callable[[str], Value]) -> None:
        self._found: dict[str, Value | NoValue | None] = dict.fromkeys(names)
        self._work_out = work_out

    def __getitem__(self, name: str) -> Value:
        found = self._found[name]
        if found is None:
            self._found[name] = EvaluationError(f"`{name}` depends on itself")
            try:
                found = self._work_out(name)
            except EvaluationError as error:
                found = error
            finally:
                self._found[name] = found  # Still None after a limit, so that it can be retried.
        if isinstance(found, NoValue):
            raise found.with_traceback(None)
        return found

    def __contains__(self, name: object) -> bool:
        return name in self._found

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


def null_of(type: Type) -> Value:
    return Value(type.kind, None, type)


def string_of(text: str) -> Value:
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    return Value("string", text, STRING)


def number_of(number: Decimal | int) -> Value:
    return Value("number", Decimal(number), NUMBER)


def bool_of(truth: bool) -> Value:
    return TRUE if truth else FALSE


def tuple_of(items: Iterable[Value]) -> Value:
    return SequenceValue("tuple", tuple(items))


def object_of(members: Mapping[str, Value]) -> Value:
    return MappingValue("object", members)


def from_plain(data: Any) -> Value:
    """A list becomes a tuple, and a dictionary an object, as in `jsondecode`."""
    if isinstance(data, str):
        return string_of(data)
    if isinstance(data, bool):
        return bool_of(data)
    if isinstance(data, (Decimal, int, float)):
        return number_of(Decimal(repr(data)) if isinstance(data, float) else data)
    if isinstance(data, dict):
        return object_of({name: from_plain(member) for name, member in data.items()})
    if isinstance(data, (list, tuple)):
        return tuple_of(map(from_plain, data))
    assert data is None or isinstance(data, Value)
    return NULL if data is None else data


NULL = null_of(ANY)
TRUE, FALSE = Value("bool", True, BOOL), Value("bool", False, BOOL)
