"""Terminal colours."""

from collections.abc import Callable
from enum import StrEnum


class Colour(StrEnum):
    BOLD = "1"
    DIM = "2"
    RED = "31"
    GREEN = "32"
    CYAN = "36"
    BOLD_RED = "1;31"
    BOLD_GREEN = "1;32"
    BOLD_YELLOW = "1;33"
    BOLD_CYAN = "1;36"


Painter = Callable[[Colour, str], str]


def painter(enabled: bool) -> Painter:
    def paint(colour: Colour, text: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if enabled else text

    return paint
