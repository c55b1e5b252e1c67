"""The table of functions. A function's annotations say how its arguments are converted.

    @function
    def trimprefix(text: str, prefix: str) -> str:
        return text.removeprefix(prefix)

An argument that is null or of the wrong type is an error, one that is unknown makes the result a
symbol, and one that is sensitive makes the result sensitive, all before the function runs.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

from msgspec import Struct

from ..convert import list_of
from ..errors import EvaluationError, Inexact, check_count, check_length
from ..evaluate import Context
from ..numbers import is_whole
from ..operators import required
from ..types import ANY, BOOL, NUMBER, STRING, UNDECIDED, list_type, set_type
from ..value import Value, from_plain, string_of, unknown

Anything = Annotated[Value, "It may be null, unknown or sensitive, and the function sees to that."]
SetValue = Annotated[Value, "As a result: a set, even where it is unknown."]
F = TypeVar("F", bound=Callable[..., object])

_TAKES_MORE = 0x04  # The flag of a function with `*arguments`, which spares importing `inspect`.
_TYPES = {str: STRING, Decimal: NUMBER, int: NUMBER, bool: BOOL, list[str]: list_type(STRING)}


class Function(Struct, frozen=True):
    """Its parameters are those of `_TYPES`, `Value` or `Anything`, after an optional `Context`."""

    run: Callable[..., Any]
    # It only moves elements about, so that each may be unknown or sensitive by itself.
    is_structural: bool = False

    @property
    def reads_files(self) -> bool:
        return "context" in self.run.__annotations__

    def call(self, name: str, arguments: Sequence[Value], context: Context) -> Value:
        declared, result = _signature(getattr(self.run, "__func__", self.run))
        leading = [context] if self.reads_files else []
        kinds = self._kinds(name, declared, len(arguments))
        pairs = [
            (kind, value if kind == Anything else required(value, _TYPES.get(kind, ANY)))
            for kind, value in zip(kinds, arguments, strict=True)
        ]
        checked = [value for kind, value in pairs if kind != Anything]
        try:
            if not all(v.is_known if self.is_structural else v.is_wholly_known for v in checked):
                raise Inexact
            found = _as_value(self.run(*leading, *(_as_python(*pair) for pair in pairs)), result)
        except EvaluationError:
            if any(value.has_sensitive for value in arguments):  # Its message may quote them.
                raise EvaluationError(f"`{name}` fails on a sensitive value") from None
            raise
        except Inexact:
            type = set_type(UNDECIDED) if result == SetValue else _TYPES.get(result, UNDECIDED)
            return unknown(name, *(v for _, v in pairs), type=type, may_be_null=type == UNDECIDED)
        marks = (v.sensitive if self.is_structural else v.has_sensitive for v in checked)
        return found.marked(any(marks))

    def _kinds(self, name: str, declared: list[Any], count: int) -> list[Any]:
        fixed = len(declared) - bool(self.run.__code__.co_flags & _TAKES_MORE)
        least = fixed - len(self.run.__defaults__ or ())
        if count < least or (count > fixed == len(declared)):
            raise EvaluationError(f"`{name}` does not take {count} arguments")
        return declared[: min(count, fixed)] + declared[fixed:] * (count - fixed)


FUNCTIONS: dict[str, Function] = {}


def function(run: F) -> F:
    """Enters a function under its own name, without any `_` at the end."""
    FUNCTIONS[run.__name__.rstrip("_")] = Function(run)
    return run


def structural(run: F) -> F:
    FUNCTIONS[run.__name__.rstrip("_")] = Function(run, is_structural=True)
    return run


@cache
def _signature(run: Callable[..., Any]) -> tuple[list[Any], Any]:
    """The kinds of the parameters, without any `| None`, and that of the result."""
    *kinds, result = (kind for name, kind in run.__annotations__.items() if name != "context")
    return [get_args(k)[0] if type(None) in get_args(k) else k for k in kinds], result


def _as_python(kind: Any, value: Value) -> object:
    if kind is int:
        if not is_whole(value.data) or abs(value.data) >= 2**63:
            raise EvaluationError("a whole number is required")
        return int(value.data)
    if kind == list[str]:
        return [required(item, STRING).data for item in value.items]
    return value.data if kind in _TYPES else value


def _as_value(result: Any, kind: Any) -> Value:
    if kind == list[str]:
        check_count(len(result))
        return list_of(map(string_of, result), STRING)
    value = from_plain(result)
    if isinstance(value.data, str):
        check_length(len(value.data))
    check_count(len(value.items))
    return value
