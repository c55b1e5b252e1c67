"""What the configuration shows about a value before Terraform runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice, product

Scalar = None | bool | Decimal | str


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """Evidence about a value. A default, a tfvars file or a caller is evidence, but no limit."""

    seen: frozenset[Scalar] = frozenset()  # Values that it is shown to take.
    lengths: frozenset[int] = frozenset()  # Likewise, for a collection.
    open: bool = True  # It may take others too.
    nullable: bool = False  # Nothing rules out null, even if none is seen.
    kind: str | None = None  # As in a type constraint: "string", "list", "object" and so on.
    members: Mapping[str, "Known"] = field(default_factory=dict)
    element: "Known | None" = None
    late: bool = False  # Unknown while Terraform validates.
    sensitive: bool = False

    @property
    def is_constant(self) -> bool:
        return not self.open and len(self.seen) == 1 and not self.lengths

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
        answers = {value is True or value == "true" for value in self.seen}
        return answers.pop() if not self.open and len(answers) == 1 else None

    @property
    def numbers(self) -> list[Decimal]:
        """The values seen that Terraform would take as numbers."""
        texts = (str(value) for value in self.seen if isinstance(value, str | Decimal))
        digits = (text for text in texts if text.isascii() and len(text) < 40)
        return [Decimal(t) for t in digits if t.removeprefix("-").replace(".", "", 1).isdigit()]

    @property
    def strings(self) -> list[str]:
        return [value for value in self.seen if isinstance(value, str)]

    @property
    def length(self) -> int | None:
        return min(self.lengths) if not self.open and len(self.lengths) == 1 else None

    @property
    def may_be_empty(self) -> bool:
        return self.open or 0 in self.lengths

    def could_be(self, value: Scalar) -> bool:
        return self.open or value in self.seen

    def member(self, name: str) -> "Known":
        found = self.members.get(name) or (self.element if self.kind != "object" else None)
        return self._handing_down(found or Known(nullable=True))

    def each(self) -> "Known":
        return self._handing_down(self.element or Known())

    def without(self, value: Scalar) -> "Known":
        nullable = self.nullable and value is not None
        return replace(self, seen=self.seen - {value}, nullable=nullable)

    def _handing_down(self, part: "Known") -> "Known":
        late = part.late or (self.late and self.open)
        return replace(part, late=late, sensitive=part.sensitive or self.sensitive)


def constant(value: Scalar | int) -> Known:
    if value is None:
        return Known(frozenset([None]), open=False)
    kind = "bool" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"
    exact = Decimal(value) if kind == "number" else value
    return Known(frozenset([exact]), open=False, kind=kind)  # type: ignore[list-item]


def computed_from(parts: Iterable[Known], kind: str | None = None) -> Known:
    parts = list(parts)
    late, sensitive = any(p.late for p in parts), any(p.sensitive for p in parts)
    return Known(kind=kind, late=late, sensitive=sensitive)


def calculated(function: Callable[..., int], arguments: Sequence[Known]) -> Known:
    """The result of arithmetic, with what it comes to for the whole numbers that are seen."""
    choices = [sorted(int(n) for n in each.numbers if n == int(n)) for each in arguments]
    results = (function(*numbers) for numbers in islice(product(*choices), 100))
    seen = frozenset(Decimal(result) for result in results if abs(result) < 10**30)
    is_exact = bool(seen) and all(each.integer is not None for each in arguments)
    return replace(computed_from(arguments, "number"), seen=seen, open=not is_exact)


def either(options: Iterable[Known]) -> Known:
    """A value that is one of these."""
    options = list(options)
    if len(options) == 1:
        return options[0]
    # Null and an empty collection take the type of whatever they stand beside.
    typed = [option for option in options if option.open or option.seen - {None} or option.element]
    kinds = {option.kind for option in typed}
    elements = [option.each() for option in typed if option.element or option.open]
    names = {name for option in options for name in option.members}
    return Known(
        seen=frozenset().union(*(option.seen for option in options)),
        lengths=frozenset().union(*(option.lengths for option in options)),
        open=any(option.open for option in options),
        nullable=any(option.nullable for option in options),
        kind=kinds.pop() if len(kinds) == 1 else None,
        members={name: either(option.member(name) for option in typed) for name in names},
        element=either(elements) if any(option.element for option in options) else None,
        late=any(option.late for option in options),
        sensitive=any(option.sensitive for option in options),
    )


def with_evidence(declared: Known, example: Known) -> Known:
    """A variable's declared type, with what one value given to it shows."""
    names = {*declared.members, *(example.members if declared.kind in (None, "object") else ())}
    element = declared.element
    if example.element:
        element = with_evidence(element or Known(), example.element)
    members = {
        name: with_evidence(declared.member(name), example.members.get(name, Known()))
        for name in names
    }
    return replace(
        declared,
        seen=declared.seen | example.seen,
        lengths=declared.lengths | example.lengths,
        nullable=declared.nullable or example.nullable,
        members=members,
        element=element,
        sensitive=declared.sensitive or example.sensitive,
    )
