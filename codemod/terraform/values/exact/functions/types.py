"""Conversions and sensitivity."""

from ..convert import convert
from ..errors import Inexact
from ..types import ANY, BOOL, NUMBER, STRING, list_type, map_type, set_type
from ..value import Value
from .table import Anything, function


@function
def tostring(value: Anything) -> Value:
    return convert(value, STRING)


@function
def tonumber(value: Anything) -> Value:
    return convert(value, NUMBER)


@function
def tobool(value: Anything) -> Value:
    return convert(value, BOOL)


@function
def tolist(value: Anything) -> Value:
    return convert(value, list_type(ANY))


@function
def toset(value: Anything) -> Value:
    return convert(value, set_type(ANY))


@function
def tomap(value: Anything) -> Value:
    return convert(value, map_type(ANY))


@function
def sensitive(value: Anything) -> Value:
    return value.marked()


@function
def nonsensitive(value: Anything) -> Value:
    return value.unmarked()


@function
def issensitive(value: Anything) -> bool:
    if not (value.is_known or value.sensitive):
        raise Inexact
    return value.sensitive
