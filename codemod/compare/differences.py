"""One way in which the two sides differ, or could not be compared."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct

from ..terraform.config.declarations import Declaration
from .evaluation.arguments import Place


class Aspect(Enum):
    CLUSTER = auto()  # What it asks of Atlas, and whether its code evaluates.
    PROTECTION = auto()
    HANDOVER = auto()
    READER = auto()  # An argument of another resource.
    OUTPUT = auto()


class Difference(Struct, frozen=True):
    aspect: Aspect
    subject: str  # The address, and the path within it.
    old: str  # Both follow the subject: "was 3", "is 5". Either may be empty.
    new: str
    old_place: Place | None
    new_place: Place | None
    about: Declaration  # The cluster or the reader, on the old side if it is there.
    is_sure: bool = True  # Otherwise it only could not be shown that they are the same.

    @property
    def is_old_failure(self) -> bool:
        return not self.new

    @property
    def cause(self) -> object:
        """The same for each shard, instance and environment in which a line makes one mistake."""
        place = self.old_place or self.new_place
        start = place and (place.file.path, place.node.start)
        name = self.subject.rpartition(".")[2].partition("[")[0]
        return start if self.is_old_failure else (self.aspect, start, name)

    @property
    def is_of_reader(self) -> bool:
        return self.aspect in (Aspect.READER, Aspect.OUTPUT)


class Checked(Struct, frozen=True):
    """One cluster or reader, in one trial."""

    name: str
    differences: Sequence[Difference]
