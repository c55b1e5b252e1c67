"""Values that are written out, as opposed to computed."""

from ...hcl.nodes import (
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


def unwrapped(node: Expression) -> Expression:
    """Without the parentheses and `"${...}"` wrappers that mean nothing."""
    while True:
        match node:
            case Parentheses(inner=inner) | Template(parts=[Interpolation(value=inner)]):
                node = inner
            case _:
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
    """Terraform converts a string of digits wherever it needs a number."""
    node = unwrapped(node)
    text = node.text if isinstance(node, Number) else literal_string(node)
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 20 else None


def is_literal(node: Expression) -> bool:
    node = unwrapped(node)
    if isinstance(node, Unary) and node.operator == "-":
        return literal_integer(node.operand) is not None
    return isinstance(node, Number | Keyword) or literal_string(node) is not None


def step_key(step: Step) -> str | int | None:
    """The name or position that a step selects, if it is written out."""
    if isinstance(step, GetAttr):
        return step.name
    if not isinstance(step, Index):
        return None
    position = literal_integer(step.key)
    return literal_string(step.key) if position is None else position


def is_identifier(text: str) -> bool:
    return (text[:1] + text[1:].replace("-", "_")).isidentifier()
