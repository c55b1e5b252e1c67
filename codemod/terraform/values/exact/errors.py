"""The ways in which an evaluation gives no value, and the limits on its work."""

from typing import TYPE_CHECKING

from .passages import Passage

if TYPE_CHECKING:
    from .value import Value

MAX_VALUES = 1_000_000  # In one value, at every depth.
MAX_ROUNDS = 250_000
MAX_TEXT = 10 * 2**20


class NoValue(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.passage: Passage | None = None  # The innermost expression that failed.


class EvaluationError(NoValue):
    """Terraform would fail here too, which `try` and `can` take as an answer."""

    # A conditional ignores an error in the branch that it does not take, but still uses its type.
    remains: "Value | None" = None


class MissingFile(EvaluationError):
    """Outside `try` and `can` the file must exist when Terraform runs, so its text is unknown."""


class LimitExceeded(NoValue):
    """The value is absurdly large, or takes absurdly long to work out."""


class Inexact(Exception):
    """Raised by a function that cannot be sure of Terraform's result, which is then a symbol."""


class Rounds:
    """Counts the rounds of loops in one expression, and in the templates that it renders."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, count: int) -> None:
        self.count += count
        if self.count > MAX_ROUNDS:
            raise LimitExceeded(f"its loops run more than the limit of {MAX_ROUNDS:,} rounds")


def check_count(count: int) -> None:
    if count > MAX_VALUES:
        raise LimitExceeded(f"it holds more than the limit of {MAX_VALUES:,} values")


def check_length(length: int) -> None:
    if length > MAX_TEXT:
        raise LimitExceeded(f"its text is longer than the limit of {MAX_TEXT >> 20} MiB")
