"""What the configuration shows about a value before Terraform runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from ..config.literals import as_bool, as_number

Scalar = None | bool | Decimal | str


@lru_cache(maxsize=256)
def _shared_names(names: frozenset[str]) -> frozenset[str]:
    """A set is large, and the entries of a long map mostly have the same names."""
    return names


@lru_cache(maxsize=256, typed=True)
def _only(value: Any, spelling: str = "") -> frozenset[Any]:
    """Likewise for their values. The spelling keeps 1.0 apart from 1."""
    return frozenset([value])


class Contents(Mapping[str, "Known"]):
    """What a collection holds: its members by name, and any one of its elements.

    Each is worked out when it is first asked for. A value that names another twice would otherwise
    double the work at every level.
    """

    def __init__(
        self,
        names: Iterable[str] = (),
        member: Callable[[str], "Known | None"] = lambda name: None,
        element: Callable[[], "Known"] | None = None,
    ) -> None:
        self.names, self._member, self._element = _shared_names(frozenset(names)), member, element
        self._found: dict[str, Known | None] = {}

    def __getitem__(self, name: str) -> "Known":
        if name in self.names and (found := self.find(name)):
            return found
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.names))

    def __len__(self) -> int:
        return len(self.names)

    def find(self, name: str) -> "Known | None":
        if name not in self._found:
            self._found[name] = self._member(name)
        return self._found[name]

    @property
    def has_elements(self) -> bool:
        return self._element is not None

    @cached_property
    def element(self) -> "Known | None":
        return self._element() if self._element else None


class _Alternatives(Contents):
    """The contents of one of several values."""

    def __init__(self, options: Sequence["Known"]) -> None:
        names = frozenset().union(*(option.members.names for option in options))
        has_elements = any(option.members.has_elements for option in options)
        super().__init__(names, self._any_member, self._any_element if has_elements else None)
        self._options = options

    def _any_member(self, name: str) -> "Known | None":
        found = [member for option in self.leaves if (member := option.find(name))]
        return either(found) if found else None

    def _any_element(self) -> "Known":
        return either(each.each() for each in self.leaves if each.element or each.open)

    @cached_property
    def leaves(self) -> list["Known"]:
        """Without recursion, since a chain of conditionals nests as deep as it is long."""
        found, seen, pending = [], set(), list(reversed(self._options))
        while pending:
            option = pending.pop()
            if not isinstance(option.members, _Alternatives):
                found.append(option)
            elif id(option.members) not in seen:
                seen.add(id(option.members))
                pending += reversed(option.members._options)
        return found


_NOTHING = Contents()


class Known(Struct, frozen=True, eq=False):
    """Evidence about a value. A default, a tfvars file or a caller is evidence, but no limit."""

    seen: frozenset[Scalar] = frozenset()  # Values that it is shown to take.
    lengths: frozenset[int] = frozenset()  # Likewise, for a collection.
    open: bool = True  # It may take others too.
    nullable: bool = False  # Nothing rules out null, even if none is seen.
    kind: str | None = None  # As in a type constraint: "string", "list", "object" and so on.
    members: Contents = field(default_factory=lambda: _NOTHING)
    late: bool = False  # Unknown while Terraform validates.
    sensitive: bool = False
    keys: frozenset[str] = frozenset()  # Seen in a map, whose type keeps no names.
    all_shown: bool = False  # Whoever sets it was scanned, so today it takes only what is seen.
    # Computed by something that cannot be worked out, such as a data source, so it may be spelled
    # in any way. What a person types at an unseen input is only `open`.
    opaque: bool = False

    @property
    def is_constant(self) -> bool:
        return not self.open and len(self.seen) == 1 and not self.lengths

    @property
    def is_complete(self) -> bool:
        """Whether the evidence covers every environment as it is today."""
        return self.all_shown or not self.open

    @property
    def may_be_null(self) -> bool:
        return self.nullable or None in self.seen

    @property
    def string(self) -> str | None:
        (value,) = self.seen if self.is_constant else (None,)
        return value if isinstance(value, str) else None

    @property
    def integer(self) -> int | None:
        numbers = self.numbers if self.is_constant else []
        return int(numbers[0]) if numbers and numbers[0] == int(numbers[0]) else None

    @property
    def truth(self) -> bool | None:
        """Whether it is surely on or surely off, where null counts as off."""
        answers = {value is not None and as_bool(value) for value in self.seen}
        return answers.pop() if not self.open and len(answers) == 1 else None

    @property
    def is_seen_on(self) -> bool:
        return any(as_bool(value) for value in self.seen)

    @property
    def numbers(self) -> list[Decimal]:
        """The values seen that Terraform would take as numbers."""
        numbers = (as_number(value) if isinstance(value, str) else value for value in self.seen)
        return sorted(number for number in numbers if isinstance(number, Decimal))

    @property
    def strings(self) -> list[str]:
        return sorted(value for value in self.seen if isinstance(value, str))

    @property
    def length(self) -> int | None:
        return min(self.lengths) if not self.open and len(self.lengths) == 1 else None

    @property
    def may_be_empty(self) -> bool:
        return self.open or 0 in self.lengths

    @property
    def element(self) -> "Known | None":
        return self.members.element

    @property
    def alternatives(self) -> list["Known"]:
        """The collections that it may be, each on its own."""
        if not isinstance(self.members, _Alternatives):
            return [self]
        return [self._handing_down(each) for each in self.members.leaves]

    def could_be(self, value: Scalar) -> bool:
        return self.open or value in self.seen

    def find(self, name: str) -> "Known | None":
        """The member of this name, unless the value surely has none."""
        if name in self.members.names or isinstance(self.members, _Alternatives):
            found = self.members.find(name)
        elif self.kind == "object" or not (self.open or self.element):
            found = None
        else:
            found = self.element or self._undescribed(nullable=True)
        return found and self._handing_down(found)

    def member(self, name: str) -> "Known":
        return self.find(name) or self._handing_down(self._undescribed(nullable=True))

    def each(self) -> "Known":
        return self._handing_down(self.element or self._undescribed(nullable=self.opaque))

    def without(self, value: Scalar) -> "Known":
        nullable = self.nullable and value is not None
        return replace(self, seen=self.seen - {value}, nullable=nullable)

    def _undescribed(self, nullable: bool) -> "Known":
        """A part of which nothing is seen. If all of the whole is seen, it is simply absent."""
        return Known(nullable=nullable, opaque=self.opaque, all_shown=self.is_complete)

    def _handing_down(self, part: "Known") -> "Known":
        is_undecided = self.open or isinstance(self.members, _Alternatives)
        late = part.late or (self.late and is_undecided)
        sensitive = part.sensitive or self.sensitive
        if (late, sensitive) == (part.late, part.sensitive):
            return part
        return replace(part, late=late, sensitive=sensitive)


def holding(element: Known) -> Contents:
    return Contents(element=lambda: element)


def constant(value: Scalar | int) -> Known:
    if value is None:
        return Known(frozenset([None]), open=False)
    kind = "bool" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"
    exact = Decimal(value) if kind == "number" else value
    return Known(_only(exact, str(exact)), open=False, kind=kind)


def collection(kind: str, length: int, members: Contents) -> Known:
    return Known(kind=kind, lengths=_only(length), open=False, members=members)


def converted(value: Known, kind: str) -> Known:
    """To a "string", "number" or "bool", as a type constraint converts it."""

    def convert(seen: Scalar) -> Scalar:
        if kind == "string" and isinstance(seen, bool | Decimal):
            return str(seen).lower() if isinstance(seen, bool) else f"{seen.normalize():f}"
        if kind == "string" or not isinstance(seen, str):
            return seen
        result = as_number(seen) if kind == "number" else as_bool(seen)
        return seen if result is None else result

    return replace(value, seen=frozenset(map(convert, value.seen)), kind=kind)


def computed_from(parts: Iterable[Known], kind: str | None = None) -> Known:
    parts = list(parts)
    late, sensitive = any(p.late for p in parts), any(p.sensitive for p in parts)
    return Known(kind=kind, late=late, sensitive=sensitive, opaque=any(p.opaque for p in parts))


def unified(options: Sequence[Known]) -> Known:
    """One of these, where Terraform converts them to one type: beside text, 0 becomes "0"."""
    is_text = any(option.kind == "string" for option in options)
    return either(
        converted(option, "string") if is_text and option.kind in ("number", "bool") else option
        for option in options
    )


def either(options: Iterable[Known]) -> Known:
    """A value that is one of these."""
    options = list(dict.fromkeys(options))
    if len(options) == 1:
        return options[0]
    # Null and an empty collection take the type of whatever they stand beside.
    typed = [o for o in options if o.open or o.seen - {None} or o.members.has_elements]
    kinds = {option.kind for option in typed}
    has_contents = any(option.members.names or option.members.has_elements for option in typed)
    return Known(
        seen=frozenset().union(*(option.seen for option in options)),
        lengths=frozenset().union(*(option.lengths for option in options)),
        open=any(option.open for option in options),
        nullable=any(option.nullable for option in options),
        kind=kinds.pop() if len(kinds) == 1 else None,
        members=_Alternatives(typed) if has_contents else _NOTHING,
        keys=frozenset().union(*(option.keys for option in options)),
        late=any(option.late for option in options),
        sensitive=any(option.sensitive for option in options),
        all_shown=all(option.is_complete for option in options),
        opaque=any(option.opaque for option in options),
    )
