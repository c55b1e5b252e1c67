"""Operators, and the choice that a conditional makes."""

import operator
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from .convert import convert
from .errors import EvaluationError, Inexact
from .numbers import calculate, divide, remainder
from .types import ANY, BOOL, NUMBER, UNDECIDED, Type, unified
from .value import FALSE, Value, bool_of, from_plain, number_of, unknown

_ON_NUMBERS: dict[str, Callable[[Decimal, Decimal], Decimal | bool]] = {
    "+": partial(calculate, operator.add),
    "-": partial(calculate, operator.sub),
    "*": partial(calculate, operator.mul),
    "/": divide,
    "%": remainder,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def result_type(sign: str) -> Type:
    return NUMBER if sign in "+-*/%" else BOOL


def required(value: Value, type: Type) -> Value:
    if value.is_null:
        raise EvaluationError(f"a {type.kind} is required, and this is null")
    return convert(value, type)


def unary(sign: str, operand: Value) -> Value:
    operand = required(operand, result_type(sign))
    if not operand.is_known:
        return unknown(sign, operand, type=operand.type, may_be_null=False)
    result = bool_of(not operand.data) if sign == "!" else number_of(operand.data.copy_negate())
    return result.marked(operand.sensitive)


def binary(sign: str, left: Value, right: Value) -> Value:
    if sign == "==":
        return equal(left, right)
    if sign in ("&&", "||"):
        return _logical(sign, required(left, BOOL), required(right, BOOL))
    left, right = required(left, NUMBER), required(right, NUMBER)
    try:
        if not (left.is_known and right.is_known):
            raise Inexact
        result = from_plain(_ON_NUMBERS[sign](left.data, right.data))
    except Inexact:
        return unknown(sign, left, right, type=result_type(sign), may_be_null=False)
    return result.marked(left.sensitive or right.sensitive)


def equal(left: Value, right: Value) -> Value:
    """Nothing is converted: `"0" == 0` is false, and so is `tolist([1]) == [1]`."""
    if left.is_null and right.is_null:
        result = bool_of(True)
    elif left.is_null or right.is_null:
        if left.may_be_null and right.may_be_null:
            return _unknown_equality(left, right)
        result = FALSE
    elif left.is_wholly_known and right.is_wholly_known:
        result = bool_of(left == right and left.type == right.type)
    elif _surely_differ(left, right):
        result = FALSE
    else:
        return _unknown_equality(left, right)
    return result.marked(left.has_sensitive or right.has_sensitive)


def chosen(test: Value, then: Value, otherwise: Value) -> Value:
    """Either branch is converted to the type that suits both."""
    type = _common_type(then, otherwise)
    if test.is_known:
        result = convert(then if test.data else otherwise, type)
    elif then == otherwise:
        result = convert(then, type)
    else:
        if test.data.operation == "!":
            test, then, otherwise = test.data.operands[0].marked(test.sensitive), otherwise, then
        branches = convert(then, type), convert(otherwise, type)
        may_be_null = then.may_be_null or otherwise.may_be_null
        result = unknown("if", test, *branches, type=type, may_be_null=may_be_null)
    return result.marked(test.sensitive or then.sensitive or otherwise.sensitive)


def _common_type(then: Value, otherwise: Value) -> Type:
    for one, other in ((then, otherwise), (otherwise, then)):
        if one.type == ANY:
            return other.type
    if UNDECIDED in (then.type, otherwise.type):
        return UNDECIDED
    if type := unified([then.type, otherwise.type]):
        return type
    kinds = f"{then.description} and {otherwise.description}"
    raise EvaluationError(f"the results of this conditional, {kinds}, have no common type")


def _logical(sign: str, left: Value, right: Value) -> Value:
    deciding = sign == "||"
    if left.data is deciding or right.data is deciding:
        result = bool_of(deciding)
    elif left.is_known or right.is_known:
        result = right if left.is_known else left
    else:
        return unknown(sign, left, right, type=BOOL, may_be_null=False)
    return result.marked(left.sensitive or right.sensitive)


def _surely_differ(left: Value, right: Value) -> bool:
    if left.kind != right.kind:
        are_typed = "any" not in (left.kind, right.kind)
        return are_typed and not (left.may_be_null and right.may_be_null)
    return left.is_known and right.is_known and len(left.data) != len(right.data)


def _unknown_equality(left: Value, right: Value) -> Value:
    operands = (right, left) if left.is_wholly_known else (left, right)
    return unknown("==", *operands, type=BOOL, may_be_null=False)
