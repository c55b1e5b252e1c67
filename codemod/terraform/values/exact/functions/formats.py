"""`format` and `formatlist`."""

import re
from decimal import Decimal

from .....hcl.edit.width import width
from ..convert import list_of
from ..errors import EvaluationError, Inexact, check_length
from ..numbers import is_whole
from ..operators import required
from ..types import BOOL, NUMBER, STRING
from ..value import Value, from_plain, tuple_of
from .encodings import jsonencode
from .strings import characters
from .table import Anything, function

_VERB = r"%%|%([-+ 0#]*)(\d*)(?:\.(\d*))?(?:\[(\d+)\])?(.?)"


@function
def format_(pattern: str, *arguments: Anything) -> Value:
    whole = tuple_of(arguments)
    if not whole.is_wholly_known:
        raise Inexact
    position, used = 0, 0

    def filled(verb: re.Match[str]) -> str:
        nonlocal position, used
        if verb[0] == "%%":
            return "%"
        if len(verb[0]) > 12:
            raise Inexact
        position = int(verb[4]) if verb[4] else position + 1
        used = max(used, position)
        if not 0 < position <= len(arguments):
            raise EvaluationError("the format needs more arguments")
        check_length(max(int(verb[2] or 0), int(verb[3] or 0)))
        return _formatted(arguments[position - 1], verb[5], verb[1], int(verb[2] or 0), verb[3])

    text = re.sub(_VERB, filled, pattern, flags=re.DOTALL | re.ASCII)
    if used < len(arguments):
        raise EvaluationError("the format does not use all its arguments")
    return from_plain(text).marked(whole.has_sensitive)


@function
def formatlist(pattern: str, *arguments: Anything) -> Value:
    if not tuple_of(arguments).is_wholly_known:
        raise Inexact
    lengths = {len(each.items) for each in arguments if each.is_sequence} or {1}
    if len(lengths) > 1:
        raise EvaluationError("the lists have different lengths")
    rows = ([a.items[n] if a.is_sequence else a for a in arguments] for n in range(lengths.pop()))
    texts = (format_(pattern, *row).unmarked() for row in rows)
    return list_of(texts, STRING).marked(tuple_of(arguments).has_sensitive)


def _formatted(value: Value, letter: str, flags: str, size: int, precision: str | None) -> str:
    if letter in ("d", "b", "o", "x", "X", "f"):
        return _number(required(value, NUMBER).data, letter, flags, size, precision)
    if letter == "v":
        is_bare = "#" not in flags and value.kind in ("string", "number") and not value.is_null
        if (
            is_bare
            and value.kind == "number"
            and value.data
            and not -4 <= value.data.adjusted() < 6
        ):
            raise Inexact  # It may get an exponent.
        text = value.string or "" if is_bare else jsonencode(value).data
    elif letter in ("s", "q"):
        text = required(value, STRING).string or ""
        text = characters(text)[: int(precision)] if precision and int(precision) else text
        text = jsonencode(from_plain(text)).data if letter == "q" else text
    elif letter == "t":
        return required(value, BOOL).string or ""
    elif letter in ("e", "E", "g", "G"):
        raise Inexact
    else:
        raise EvaluationError(f"`%{letter}` is not a verb of `format`")
    padding = ("0" if "0" in flags else " ") * (size - width(text))
    return text + padding if "-" in flags else padding + text


def _number(number: Decimal, letter: str, flags: str, size: int, precision: str | None) -> str:
    digits = 6 if precision is None else int(precision or 0)
    is_tie = letter == "f" and f"{number:f}".partition(".")[2].rstrip("0")[digits:] == "5"
    if "#" in flags or is_tie or digits > 100 or (letter != "f" and precision is not None):
        raise Inexact
    if letter != "f" and not is_whole(number):
        raise EvaluationError(f"`%{letter}` needs a whole number")
    sign = "+" if "+" in flags else " " if " " in flags else ""
    layout = f"<{sign}" if "-" in flags else f"{sign}0" if "0" in flags else sign
    if letter == "f":
        return format(number, f"{layout}{size or 1}.{digits}f")
    return format(int(number), f"{layout}{size or 1}{letter}")
