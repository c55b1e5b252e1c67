"""Terraform's pure functions. Any other function gives a symbol."""

from collections.abc import Sequence

from ..evaluate import Context
from ..value import Value, unknown

# Importing a family enters its functions in the table.
from . import (  # noqa: F401
    collections,
    encodings,
    files,
    formats,
    numbers,
    patterns,
    strings,
    types,
)
from .table import FUNCTIONS as FUNCTIONS


def call(name: str, arguments: Sequence[Value], context: Context) -> Value:
    function = context.functions.get(name) or FUNCTIONS.get(name)
    return function.call(name, arguments, context) if function else unknown(name, *arguments)
