"""New HCL text, built by constructors that take care of parentheses and quoting.

Code has line breaks but no indentation: layout is left to the moment it is spliced in.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from .nodes import Comment, Conditional, Expression, Operation, Splat, Template, Traversal, Unary


class Precedence(IntEnum):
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


_OPERATORS = {
    "||": Precedence.OR,
    "&&": Precedence.AND,
    **dict.fromkeys(("==", "!="), Precedence.EQUALITY),
    **dict.fromkeys(("<", "<=", ">", ">="), Precedence.COMPARISON),
    **dict.fromkeys(("+", "-"), Precedence.SUM),
    **dict.fromkeys(("*", "/", "%"), Precedence.PRODUCT),
}
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "${": "$${", "%{": "%%{"}


@dataclass(frozen=True, slots=True)
class Slot:
    """A loop variable that has no name yet. The loop fills it in when it is written."""

    owner: object
    role: str
    text: str  # How it is spelled if nothing fills it.


@dataclass(frozen=True, slots=True)
class Code:
    parts: tuple[str | Comment | Slot, ...]
    precedence: Precedence = Precedence.TERM

    @property
    def text(self) -> str:
        return "".join([part if isinstance(part, str) else part.text for part in self.parts])

    @property
    def comments(self) -> list[Comment]:
        return [part for part in self.parts if isinstance(part, Comment)]

    def roles(self, owner: object) -> set[str]:
        """Which of a loop's variables this code uses."""
        return {part.role for part in self.parts if isinstance(part, Slot) and part.owner is owner}

    def filled(self, owner: object, values: Mapping[str, "Code"]) -> "Code":
        alone = len(self.parts) == 1
        pieces: list[Piece] = []
        for part in self.parts:
            if isinstance(part, Slot) and part.owner is owner:
                if alone:
                    return values[part.role]
                pieces.append(values[part.role].at_least(Precedence.TERM))
            else:
                pieces.append(part)
        return join(*pieces, precedence=self.precedence)

    def at_least(self, precedence: Precedence) -> "Code":
        if self.precedence >= precedence:
            return self
        return join("(", self, "\n)" if self.precedence is Precedence.HEREDOC else ")")

    def inline(self) -> "Code":
        """Fit to have more text after it on the same line."""
        return self.at_least(Precedence.CONDITIONAL)

    def attr(self, *names: str) -> "Code":
        return join(self.at_least(Precedence.TERM), *(f".{name}" for name in names))

    def index(self, key: "Code | int") -> "Code":
        inside = number(key) if isinstance(key, int) else key.inline()
        return join(self.at_least(Precedence.TERM), "[", inside, "]")

    def splat(self, *names: str) -> "Code":
        steps = "".join(f".{name}" for name in names)
        return join(self.at_least(Precedence.TERM), "[*]" + steps, precedence=Precedence.SPLAT)


Piece = str | Comment | Slot | Code


def join(*pieces: Piece, precedence: Precedence = Precedence.TERM) -> Code:
    parts: list[str | Comment | Slot] = []
    for piece in pieces:
        if isinstance(piece, Code):
            parts += piece.parts
        elif piece:
            parts.append(piece)
    return Code(tuple(parts), precedence)


def separated(separator: str, pieces: Iterable[Piece]) -> Code:
    return join(*[each for piece in pieces for each in (separator, piece)][1:])


def lines(*pieces: Piece) -> Code:
    return separated("\n", pieces)


NULL = join("null")


def precedence_of(node: Expression) -> Precedence:
    last = node
    while isinstance(last, Conditional | Operation | Unary):
        last = last.children()[-1]  # type: ignore[assignment]
    if isinstance(last, Template) and last.heredoc:
        return Precedence.HEREDOC
    match node:
        case Conditional():
            return Precedence.CONDITIONAL
        case Operation():
            return _OPERATORS[node.operators[0]]
        case Unary():
            return Precedence.UNARY
        case Traversal() if any(isinstance(step, Splat) for step in node.steps):
            return Precedence.SPLAT
    return Precedence.TERM


def number(value: int) -> Code:
    return join(str(value))


def string(*pieces: str | Code) -> Code:
    """A quoted template: text is escaped, and code is interpolated."""

    def escaped(text: str) -> str:
        return re.sub(r'["\\\n\r]|[$%]\{', lambda found: _ESCAPES[found[0]], text)

    def embedded(value: Code) -> Code:
        first, last = value.parts[0], value.parts[-1]
        is_quoted = value.precedence is Precedence.TERM and value.text[0] == value.text[-1] == '"'
        if not (is_quoted and isinstance(first, str) and isinstance(last, str)):
            return join("${", value.inline(), "}")
        if len(value.parts) == 1:
            return join(first[1:-1])
        return join(first[1:], *value.parts[1:-1], last[:-1])

    inside = (escaped(piece) if isinstance(piece, str) else embedded(piece) for piece in pieces)
    return join('"', *inside, '"')


def key(name: str) -> Code:
    """An object key, bare where that is allowed."""
    bare = re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII) and name != "for"
    return join(name) if bare else string(name)


def call(function: str, *arguments: Code) -> Code:
    return join(function, "(", separated(", ", (argument.inline() for argument in arguments)), ")")


def binary(left: Code, operator: str, right: Code) -> Code:
    level = _OPERATORS[operator]
    tighter = level if operator in ("&&", "||") else Precedence(level + 1)
    return join(left.at_least(level), f" {operator} ", right.at_least(tighter), precedence=level)


def negation(operand: Code) -> Code:
    return join("!", operand.at_least(Precedence.UNARY), precedence=Precedence.UNARY)


def conditional(test: Code, then: Code, otherwise: Code) -> Code:
    test, then, otherwise = (code.at_least(Precedence.OR) for code in (test, then, otherwise))
    return join(test, " ? ", then, " : ", otherwise, precedence=Precedence.CONDITIONAL)


def tuple_of(*items: Code) -> Code:
    return join("[", separated(", ", (item.inline() for item in items)), "]")


def object_of(members: Mapping[str, Code]) -> Code:
    """On one line while that is short."""
    entries: Sequence[Code] = [join(key(name), " = ", v.inline()) for name, v in members.items()]
    flat = join("{ ", separated(", ", entries), " }")
    return flat if len(flat.text) <= 72 and "\n" not in flat.text else lines("{", *entries, "}")
