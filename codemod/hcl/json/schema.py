"""What JSON does not say for itself: which keys are blocks, and how strings are meant."""

from collections.abc import Callable, Mapping
from enum import Enum, auto

from msgspec import Struct

from .tree import Value

COMMENT = "//"


class Strings(Enum):
    TEMPLATE = auto()  # "${var.name}-db"
    LITERAL = auto()  # The same, with nothing interpolated.
    EXPRESSION = auto()  # "list(string)", "module.db"


class BlockSchema(Struct, frozen=True):
    """Of a type of block, or of a whole file."""

    labels: int = 0
    blocks: Mapping[str, "BlockSchema"] = {}
    strings: Mapping[str, Strings] = {}  # By attribute.
    other_strings: Strings = Strings.TEMPLATE
    repeats: bool = False  # Even one such block is written in an array.
    merges: bool = False  # Several such blocks mean the same as one.
    # For a body that depends on the block's labels.
    by_labels: Callable[[tuple[str, ...]], "BlockSchema"] | None = None
    # For a key that `blocks` lacks. It gets no value if the key is known to be a block.
    guess: Callable[[Value | None], "BlockSchema | None"] | None = None

    def block(self, name: str, value: Value | None = None) -> "BlockSchema | None":
        return self.blocks.get(name) or (self.guess and self.guess(value))

    def inside(self, labels: tuple[str, ...]) -> "BlockSchema":
        return self.by_labels(labels) if self.by_labels else self

    def strings_of(self, attribute: str) -> Strings:
        return self.strings.get(attribute, self.other_strings)
