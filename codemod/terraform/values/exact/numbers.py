"""Terraform's numbers, which are binary and have 512 bits.

Each is kept as the shortest decimal that stands for it, which is how Terraform prints it.
"""

import re
from collections.abc import Callable
from decimal import Context, Decimal
from typing import Any

from .errors import EvaluationError, Inexact

_BITS = 512
_SAFE_DIGITS = 153  # So many decimal digits always survive a round trip through those bits.
_MAX_EXPONENT = 1000


def parse_number(text: str) -> Decimal:
    is_digits = text.isascii() and text.isdigit()  # As most are, which spares compiling a pattern.
    if not is_digits and not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text, re.ASCII):
        if re.fullmatch(r"[+-]?([Ii]nf|[\d.]+[pP][+-]?\d+)", text):
            raise Inexact
        raise EvaluationError("a number is required")
    if len(text) > 2 * _MAX_EXPONENT or len(text.lower().partition("e")[2]) > 6:
        raise Inexact
    number = _in_range(Decimal(text))
    return number if len(text) <= _SAFE_DIGITS else _shortest(_binary(number))


def number_text(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def is_whole(number: Decimal) -> bool:
    return number == number.to_integral_value()


def calculate(operation: Callable[[Any, Any], Any], left: Decimal, right: Decimal) -> Decimal:
    """Adds, subtracts or multiplies."""
    if all(is_whole(each) and each.adjusted() < _SAFE_DIGITS // 2 for each in (left, right)):
        return Decimal(operation(int(left), int(right)))
    return _shortest(_rounded(operation(_binary(left), _binary(right))))


def divide(left: Decimal, right: Decimal) -> Decimal:
    if not right:
        raise Inexact if left else EvaluationError("zero cannot be divided by zero")
    return _shortest(_rounded(_binary(left) / _binary(right)))


def remainder(left: Decimal, right: Decimal) -> Decimal:
    if not right:
        return left
    times = Decimal(int(divide(left, right)))
    return calculate(lambda a, b: a - b, left, calculate(lambda a, b: a * b, right, times))


def _in_range(number: Decimal) -> Decimal:
    if abs(number.adjusted()) > _MAX_EXPONENT:
        raise Inexact
    return number


def _binary(number: Decimal) -> Any:
    from fractions import Fraction

    return _rounded(Fraction(number))


def _rounded(exact: Any) -> Any:
    """The nearest fraction whose numerator has 512 significant bits."""
    two = type(exact)(2)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent += abs(exact) >= two**exponent
    unit = two ** (exponent - _BITS)
    return round(exact / unit) * unit


def _shortest(binary: Any) -> Decimal:
    for digits in range(_SAFE_DIGITS, _SAFE_DIGITS + 4):
        context = Context(prec=digits)
        number = context.divide(Decimal(binary.numerator), Decimal(binary.denominator))
        if _binary(_in_range(number)) == binary:
            break
    return Decimal(number_text(number))
