"""Terraform's pure functions. Any other function gives a symbol."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from ..evaluate import Context
from ..value import Value, unknown
from .table import FUNCTIONS, Function

# Importing a family enters its functions in the table. The most used come first.
_FAMILIES = (
    *("collections", "types", "strings", "numbers"),
    *("encodings", "formats", "patterns", "files"),
)


@cache
def function_named(name: str) -> Function | None:
    for family in _FAMILIES:
        if name not in FUNCTIONS:
            import_module(f".{family}", __name__)
    return FUNCTIONS.get(name)


def call(name: str, arguments: Sequence[Value], context: Context) -> Value:
    function = context.functions.get(name) or function_named(name)
    return function.call(name, arguments, context) if function else unknown(name, *arguments)
