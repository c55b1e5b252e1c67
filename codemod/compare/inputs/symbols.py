"""Looks into the symbols that stand for unknown values."""

import re

from ...hcl.syntax.tokens import IN_NAME
from ...terraform.values.exact.show import shown
from ...terraform.values.exact.value import Symbol, Value


def spelled(symbol: Symbol) -> str:
    """As in the code, if it is a reference."""
    operation, operands = symbol.operation, symbol.operands
    if not operands:
        return operation
    inner = [shown(each) if each.is_known else spelled(each.data) for each in operands[:2]]
    if operation.startswith("to "):  # Terraform converts it, and the code does not say so.
        return inner[0]
    if operation.startswith("."):
        return inner[0] + operation
    if operation == "[]":
        return f"{inner[0]}[{inner[1]}]"
    return f"({inner[0]} == {inner[1]})" if operation == "==" else f"{operation}({inner[0]})"


def is_among(symbol: Symbol, references: set[str]) -> bool:
    """Whether one of the references may stand for it, also through a loop's variable."""
    name = spelled(symbol)
    last = "." + name.rpartition(".")[2]
    return any(
        each == name or each.endswith(last) or name.startswith(f"{each}[") for each in references
    )


def is_reference(value: Value) -> bool:
    """A name, or a part of what it names, such as `var.zones[0].shards`.

    So is the document that such a text decodes to, as it may hold anything.
    """
    while not value.is_known:
        operation, operands = value.data.operation, value.data.operands
        if not operands:
            return True
        if operation in ("jsondecode", "yamldecode"):
            return is_reference(unconverted(operands[0]))
        if not (operation.startswith(".") or (operation == "[]" and operands[1].is_known)):
            return False
        value = operands[0]
    return False


def unconverted(value: Value) -> Value:
    while not value.is_known and value.data.operation.startswith(("to ", "default")):
        value = value.data.operands[0]
    return value


def words_in(code: str) -> set[str]:
    return set(re.findall(rf"(?:{IN_NAME}|\.)+", code))
