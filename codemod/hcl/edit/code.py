"""HCL as a tree, built by constructors that take care of parentheses and quoting.

Code has line breaks but no indentation: layout is left to the moment it is spliced in.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from ..syntax.literals import is_identifier
from ..syntax.nodes import Comment


# This and `Form` are no enums, whose members are slow to look up.
class Precedence:
    HEREDOC = 0  # Nothing may follow it on its line.
    CONDITIONAL = 1
    OR = 2
    AND = 3
    EQUALITY = 4
    COMPARISON = 5
    SUM = 6
    PRODUCT = 7
    UNARY = 8
    SPLAT = 9  # A further step would apply to each element.
    TERM = 10


class Form:
    """What a node is. Beside each: its `name`, and its `operands`."""

    TEXT = "text"  # No expression, such as a block or an argument. Its words are compared.
    LITERAL = "literal"  # The value, as None, a bool, a str or a number.
    VARIABLE = "variable"  # The identifier, or a Slot.
    ELEMENT = "element"  # Stands for each element in the steps after a splat.
    GROUP = "group"  # Parentheses, or a note as its name. `bare` and `operands` look through it.
    ATTRIBUTE = "attribute"  # The attribute; the object.
    INDEX = "index"  # The collection and the key.
    SPLAT = "splat"  # The list, and the steps from ELEMENT.
    CALL = "call"  # The function; the arguments.
    UNARY = "unary"  # The operator; the operand.
    OPERATION = "operation"  # The operator; two or more operands.
    CONDITIONAL = "conditional"  # The test and both results.
    TUPLE = "tuple"  # The items.
    OBJECT = "object"  # Keys and values in turn.
    TEMPLATE = "template"  # The names that it binds; what is interpolated. Its words are compared.
    FOR = "for"  # The names that it binds; the collection, then the rest. Its words are compared.
    NAMED = "named"  # A Naming; the value that asks for it.


_UNBRACKETED = {
    Form.ATTRIBUTE,
    Form.INDEX,
    Form.SPLAT,
    Form.UNARY,
    Form.OPERATION,
    Form.CONDITIONAL,
    Form.NAMED,
}
OPERATORS = {
    "||": Precedence.OR,
    "&&": Precedence.AND,
    **dict.fromkeys(("==", "!="), Precedence.EQUALITY),
    **dict.fromkeys(("<", "<=", ">", ">="), Precedence.COMPARISON),
    **dict.fromkeys(("+", "-"), Precedence.SUM),
    **dict.fromkeys(("*", "/", "%"), Precedence.PRODUCT),
}
# The backslash comes first, since the others add more.
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "${": "$${", "%{": "%%{"}


class Slot(Struct, frozen=True):
    """A loop variable that has no name yet. The loop fills it in when it is written."""

    owner: object
    role: str
    text: str  # How it is spelled if nothing fills it.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Slot) and (self.owner, self.role) == (other.owner, other.role)

    def __hash__(self) -> int:
        return hash((self.owner, self.role))


class Naming(Struct, frozen=True):
    name: str
    why: str
    least_uses: int
    is_safe: bool = False  # Whoever asks knows that it may be evaluated anywhere.
    guard: "Code | None" = None  # The local is null unless this holds.
    instances: "Code | None" = None  # A `for_each`: the local is a map with the same keys.


class Code:
    """A node and its spelling. Equal nodes may differ in spaces, comments and parentheses."""

    __slots__ = ("_meant", "_operands", "_spelled", "form", "name", "pieces", "precedence")
    __match_args__ = ("form", "name", "operands")

    def __init__(
        self,
        pieces: tuple["Piece", ...],
        precedence: int = Precedence.TERM,
        form: str = Form.TEXT,
        name: object = "",
    ) -> None:
        self.pieces, self.precedence = pieces, precedence
        self.form, self.name = form, name
        # Each is worked out on first use.
        self._operands: tuple[Code, ...] | None = None
        self._meant: tuple[object, ...] | None = None
        self._spelled: list[str | Comment | Slot] | None = None

    def __repr__(self) -> str:
        return f"Code({self.text!r})"

    def with_pieces(self, pieces: tuple["Piece", ...]) -> "Code":
        return Code(pieces, self.precedence, self.form, self.name)

    def with_precedence(self, precedence: int) -> "Code":
        return Code(self.pieces, precedence, self.form, self.name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Code) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def _meaning(self) -> tuple[object, ...]:
        if self._meant is None:
            if self.form is Form.GROUP:
                self._meant = self.bare._meaning()
            elif self.form in (Form.TEXT, Form.TEMPLATE, Form.FOR):
                self._meant = self.form, *[p for p in self.pieces if not isinstance(p, Comment)]
            else:
                self._meant = self.form, self.name, isinstance(self.name, bool), *self.operands
        return self._meant

    @property
    def bare(self) -> "Code":
        return self.operands[0] if self.form is Form.GROUP else self

    @property
    def operands(self) -> tuple["Code", ...]:
        if self._operands is None:
            self._operands = tuple([each.bare for each in self.pieces if isinstance(each, Code)])
        return self._operands

    def _spelling(self) -> list[str | Comment | Slot]:
        if self._spelled is None:
            parts: list[str | Comment | Slot] = []
            for piece in self.pieces:
                if isinstance(piece, Code):
                    parts += piece._spelling()
                else:
                    parts.append(piece)
            self._spelled = parts
        return self._spelled

    @property
    def text(self) -> str:
        return "".join([part if isinstance(part, str) else part.text for part in self._spelling()])

    @property
    def comments(self) -> list[Comment]:
        return [part for part in self._spelling() if isinstance(part, Comment)]

    @property
    def is_multiline(self) -> bool:
        return "\n" in self.text

    @property
    def breaks_outside_brackets(self) -> bool:
        """Whether it has a line break that only the brackets around it allow."""
        is_wrapper = self.form is Form.GROUP and isinstance(self.pieces[0], Code)
        if not (is_wrapper or self.form in _UNBRACKETED):
            return False
        for piece in self.pieces:
            if isinstance(piece, Code):
                if piece.breaks_outside_brackets:
                    return True
            elif isinstance(piece, str):
                before, bracket, _ = piece.partition("[")
                if "\n" in before:
                    return True
                if bracket and self.form is Form.INDEX:
                    break
        return False

    def noted(self, note: object) -> "Code":
        """The same code, carrying a note for whoever writes it."""
        return Code((self,), self.precedence, Form.GROUP, note)

    @property
    def notes(self) -> list[object]:
        inner = [note for piece in self.pieces if isinstance(piece, Code) for note in piece.notes]
        return [*inner, self.name] if self.form is Form.GROUP and self.name != "" else inner

    def without_notes(self) -> "Code":
        def plain(node: Code) -> Code | None:
            first = node.pieces[0] if node.form is Form.GROUP else None
            return first.without_notes() if isinstance(first, Code) else None

        return self.rewritten(plain)

    def steps_after(self, base: "Code") -> "Code | None":
        """If this is `base.a[0]`, those steps from ELEMENT, for `splat_of` or `after`."""
        if self is base or (self == base and self.notes == base.notes):
            return ELEMENT
        first, *rest = self.pieces or [""]
        is_step = self.form in (Form.ATTRIBUTE, Form.INDEX, Form.SPLAT, Form.GROUP)
        steps = first.steps_after(base) if is_step and isinstance(first, Code) else None
        return steps and self.with_pieces((steps, *rest))

    def after(self, base: "Code") -> "Code":
        """These steps from ELEMENT, taken from `base`."""
        first, *rest = self.pieces or [""]
        if not isinstance(first, Code):
            return base.at_least(Precedence.TERM)
        return self.with_pieces((first.after(base), *rest))

    def walk(self) -> Iterator["Code"]:
        """This node and all below it, so that `part in code.walk()` finds a part."""
        pending = [self.bare]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.operands)

    def rewritten(self, change: Callable[["Code"], "Code | None"]) -> "Code":
        """With the outermost nodes for which `change` has an answer replaced by that."""
        if (changed := change(self)) is not None:
            return changed
        pieces = None
        for index, old in enumerate(self.pieces):
            if isinstance(old, Code) and (new := old.rewritten(change)) is not old:
                pieces = pieces or list(self.pieces)
                pieces[index] = new.at_least(old.precedence)
        return self.with_pieces(tuple(pieces)) if pieces else self

    def roles(self, owner: object) -> set[str]:
        """Which of a loop's variables this code uses."""
        return {
            part.role for part in self._spelling() if isinstance(part, Slot) and part.owner is owner
        }

    def filled(self, owner: object, values: Mapping[str, "Code"]) -> "Code":
        slots = {Slot(owner, role, ""): value for role, value in values.items()}
        return self.rewritten(lambda n: slots.get(n.name) if isinstance(n.name, Slot) else None)

    def at_least(self, precedence: int) -> "Code":
        if self.precedence >= precedence:
            return self
        closer = "\n)" if self.precedence == Precedence.HEREDOC else ")"
        return Code(("(", self, closer), form=Form.GROUP)

    def inline(self) -> "Code":
        """Fit to have more text after it on the same line."""
        return self.at_least(Precedence.CONDITIONAL)

    def assignable(self) -> "Code":
        """Fit to follow `=`, where a line break would end it."""
        if not self.breaks_outside_brackets:
            return self
        return Code(("(\n", self, "\n)"), form=Form.GROUP)

    def attr(self, *names: str) -> "Code":
        code = self.at_least(Precedence.TERM)
        for name in names:
            code = Code((code, f".{name}"), form=Form.ATTRIBUTE, name=name)
        return code

    def index(self, key: "Code | int") -> "Code":
        inside = number(key) if isinstance(key, int) else key.inline()
        return Code((self.at_least(Precedence.TERM), "[", inside, "]"), form=Form.INDEX)

    def splat(self, *names: str) -> "Code":
        return self.splat_of(ELEMENT.attr(*names))

    def splat_of(self, steps: "Code") -> "Code":
        """`self[*]`, and then steps that start from ELEMENT."""
        return Code((self.at_least(Precedence.TERM), "[*]", steps), Precedence.SPLAT, Form.SPLAT)


Piece = str | Comment | Slot | Code


def join(*pieces: Piece, precedence: int = Precedence.TERM) -> Code:
    """Text around expressions. An expression itself is made by its constructor."""
    kept: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Code) and piece.form is Form.TEXT:
            kept += piece.pieces
        elif piece:
            kept.append(piece)
    if len(kept) == 1 and isinstance(kept[0], Code):
        return kept[0].with_precedence(precedence)
    return Code(tuple(kept), precedence)


def _node(form: str, name: object, *pieces: Piece, level: int = Precedence.TERM) -> Code:
    return Code(pieces, level, form, name)


def _listed(items: Iterable[Code]) -> Iterable[Piece]:
    return [piece for item in items for piece in (", ", item.inline())][1:]


def separated(separator: str, pieces: Iterable[Piece]) -> Code:
    return join(*[each for piece in pieces for each in (separator, piece)][1:])


def lines(*pieces: Piece) -> Code:
    return separated("\n", pieces)


ELEMENT = _node(Form.ELEMENT, "")
NULL = _node(Form.LITERAL, None, "null")
TRUE = _node(Form.LITERAL, True, "true")
FALSE = _node(Form.LITERAL, False, "false")


def variable(name: str | Slot) -> Code:
    return _node(Form.VARIABLE, name, name)


def number(value: int) -> Code:
    return _node(Form.LITERAL, value, str(value))


def string(*pieces: str | Code) -> Code:
    """A quoted template: text is escaped, and code is interpolated."""

    def escaped(text: str) -> str:
        for plain, escape in _ESCAPES.items():
            text = text.replace(plain, escape)
        return text

    def embedded(value: Code) -> Iterable[Piece]:
        if value.form is Form.LITERAL and isinstance(value.name, str):
            return [escaped(value.name)]
        if value.form is Form.TEMPLATE and value.precedence == Precedence.TERM and value.operands:
            first, *middle, last = value.pieces
            return [str(first)[1:], *middle, str(last)[:-1]]
        return ["${", value.inline(), "}"]

    inside = [
        part for p in pieces for part in ([escaped(p)] if isinstance(p, str) else embedded(p))
    ]
    if any(isinstance(part, Code) for part in inside):
        return _node(Form.TEMPLATE, "", '"', *inside, '"')
    value = "".join(piece if isinstance(piece, str) else str(piece.name) for piece in pieces)
    return _node(Form.LITERAL, value, f'"{escaped(value)}"')


def key(name: str) -> Code:
    """An object key, bare where that is allowed."""
    bare = name.isascii() and is_identifier(name) and name != "for"
    return _node(Form.LITERAL, name, name) if bare else string(name)


def named(value: Code, name: str, why: str = "", *, only_if_repeated: bool = False) -> Code:
    """The value, asking to be defined once under a name. Where it cannot be, it stands as it is."""
    naming = Naming(name, why, 2 if only_if_repeated else 1)
    return _node(Form.NAMED, naming, value, level=value.precedence)


def call(function: str, *arguments: Code, expands: bool = False) -> Code:
    dots = "..." if expands else ""
    return _node(Form.CALL, function + dots, function, "(", *_listed(arguments), f"{dots})")


def binary(left: Code, operator: str, right: Code) -> Code:
    level = OPERATORS[operator]
    tighter = level if operator in ("&&", "||") else level + 1
    left, right = left.at_least(level), right.at_least(tighter)
    return _node(Form.OPERATION, operator, left, f" {operator} ", right, level=level)


def negation(operand: Code) -> Code:
    return _node(Form.UNARY, "!", "!", operand.at_least(Precedence.UNARY), level=Precedence.UNARY)


def conditional(test: Code, then: Code, otherwise: Code) -> Code:
    test, then, otherwise = (code.at_least(Precedence.OR) for code in (test, then, otherwise))
    return _node(
        Form.CONDITIONAL, "", test, " ? ", then, " : ", otherwise, level=Precedence.CONDITIONAL
    )


def tuple_of(*items: Code) -> Code:
    return _node(Form.TUPLE, "", "[", *_listed(items), "]")


def object_of(members: Mapping[str, Code]) -> Code:
    """On one line while that is short."""

    def written(opener: str, separator: str, closer: str) -> Code:
        entries = [
            (separator, key(name), " = ", value.inline().assignable())
            for name, value in members.items()
        ]
        return _node(Form.OBJECT, "", opener, *[p for each in entries for p in each][1:], closer)

    flat = written("{ ", ", ", " }")
    return flat if len(flat.text) <= 72 and not flat.is_multiline else written("{\n", "\n", "\n}")
