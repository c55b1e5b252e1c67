"""Functions on numbers."""

import math
from decimal import Decimal
from functools import partial, reduce

from ..errors import EvaluationError, Inexact
from ..numbers import is_whole
from ..operators import binary, required
from ..types import NUMBER
from ..value import Value
from .table import function


@function
def abs_(number: Decimal) -> Decimal:
    return number.copy_abs()


@function
def ceil(number: Decimal) -> int:
    return math.ceil(number)


@function
def floor(number: Decimal) -> int:
    return math.floor(number)


@function
def max_(first: Decimal, *others: Decimal) -> Decimal:
    return max([first, *others])


@function
def min_(first: Decimal, *others: Decimal) -> Decimal:
    return min([first, *others])


@function
def signum(number: int) -> int:
    return (number > 0) - (number < 0)


@function
def pow_(base: Decimal, exponent: Decimal) -> int:
    """Terraform calculates this one with 53 bits."""
    if not (is_whole(base) and exponent in range(54) and abs(int(base)) ** int(exponent) <= 2**53):
        raise Inexact
    return int(int(base) ** int(exponent))


@function
def parseint(text: Value, base: int) -> int:
    if base > 36 or len(text.string or "") > 100:
        raise Inexact
    digits = text.data[1:] if text.kind == "string" and text.data[:1] in "+-" else text.data
    allowed = set("0123456789abcdefghijklmnopqrstuvwxyz"[:base])
    if text.kind != "string" or base < 2 or not digits or not allowed.issuperset(digits.lower()):
        raise EvaluationError("this is not the text of a whole number in that base")
    return int(text.data, base)


@function
def sum_(numbers: Value) -> Value:
    if not numbers.items:
        raise EvaluationError("`sum` needs a list of at least one number")
    return reduce(partial(binary, "+"), (required(each, NUMBER) for each in numbers.items))
