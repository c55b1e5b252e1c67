"""Values that are written out, as opposed to computed."""

import re
from decimal import Decimal

from ...hcl.syntax.nodes import (
    BareKey,
    Expression,
    GetAttr,
    Index,
    Interpolation,
    Keyword,
    Number,
    Parentheses,
    Step,
    Template,
    Text,
    Unary,
)

# Longer numbers are valid, but count as computed, so that no rule takes one for another.
_NUMBER = re.compile(r"[+-]?(\d{1,20}\.?\d{0,8}|\.\d{1,20})([eE][+-]?0*\d)?", re.ASCII)
_BOOLS: dict[object, bool] = {"true": True, "1": True, "false": False, "0": False}


def as_number(text: str) -> Decimal | None:
    """Terraform takes text such as "+1" or "2e0" wherever it needs a number."""
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def as_bool(value: object) -> bool | None:
    return value if isinstance(value, bool) else _BOOLS.get(value)


def unwrapped(node: Expression) -> Expression:
    """Without the parentheses and `"${...}"` wrappers that mean nothing."""
    while True:
        if isinstance(node, Template):
            if len(node.parts) != 1 or not isinstance(node.parts[0], Interpolation):
                return node
            node = node.parts[0].value
        elif isinstance(node, Parentheses):
            node = node.inner
        else:
            return node


def literal_string(node: Expression) -> str | None:
    node = unwrapped(node)
    if isinstance(node, BareKey):
        return node.name
    if not isinstance(node, Template) or node.heredoc:
        return None
    texts = [part.value for part in node.parts if isinstance(part, Text)]
    return "".join(texts) if len(texts) == len(node.parts) else None


def literal_integer(node: Expression) -> int | None:
    """A whole number from 0 up, however it is spelled."""
    node = unwrapped(node)
    number = as_number(node.text if isinstance(node, Number) else literal_string(node) or "")
    return int(number) if number is not None and 0 <= number == int(number) else None


def is_literal(node: Expression) -> bool:
    node = unwrapped(node)
    if isinstance(node, Unary) and node.operator == "-":
        return literal_integer(node.operand) is not None
    if isinstance(node, Number):
        return as_number(node.text) is not None
    return isinstance(node, Keyword) or literal_string(node) is not None


def step_key(step: Step) -> str | int | None:
    """The name or position that a step selects, if it is written out."""
    if isinstance(step, GetAttr):
        return step.name
    if not isinstance(step, Index):
        return None
    name, position = literal_string(step.key), literal_integer(step.key)
    # Only plain digits say the same as a key and as a position.
    return position if name is None or name == str(position) else name
