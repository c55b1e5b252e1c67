"""Terraform's pure functions. Any other function gives a symbol."""

from collections.abc import Sequence

from ..evaluate import Context
from ..value import Value, unknown
from . import collections, encodings, files, formats, numbers, patterns, strings, types
from .table import FUNCTIONS

__all__ = [
    "call",
    "collections",
    "encodings",
    "files",
    "formats",
    "numbers",
    "patterns",
    "strings",
    "types",
]


def call(name: str, arguments: Sequence[Value], context: Context) -> Value:
    function = context.functions.get(name) or FUNCTIONS.get(name)
    return function.call(name, arguments, context) if function else unknown(name, *arguments)
