"""What a kind of difference hands to `--fix`."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from ...atlas.cluster.snapshot.differences import Difference
from ...hcl.edit.rearrange import Declined, Edit
from ...terraform.config.module import SourceFile
from ...terraform.dumps.values import ValuePath
from ..cluster.planned import PlannedCluster
from .sharing import Sharing

NOT_LITERAL = "the value is not a literal"

FileEdit = tuple[SourceFile, Edit]


class Stale(Declined):
    """The source has changed since the plan, so no other repair is tried either."""

    def __str__(self) -> str:
        return "the file does not say what the plan does, so plan again"


class Edits(Struct, frozen=True):
    in_files: Sequence[FileEdit] = ()
    to_ignore: Sequence[ValuePath] = ()  # All that a resource gets are added in one edit.


class Repair(Struct, frozen=True):
    words: str  # The edit as an instruction, such as "set `paused` to false".
    # Raises Declined, with the reason, to leave the edit to a person.
    make: Callable[[PlannedCluster, Difference, Sharing], Edits]
    copies_atlas: bool = False  # It writes what this cluster has, which another may not have.
