"""What each file under kinds/ declares as its `KIND`, and what that says of a difference."""

from collections.abc import Callable, Hashable, Iterable

from msgspec import Struct

from ..atlas.cluster.snapshot.differences import Difference
from ..findings import Kind
from .cluster.planned import PlannedCluster
from .findings import CLUSTER_CHANGED
from .fix.repair import Repair


class Explanation(Struct, frozen=True):
    cause: str
    # What `--fix` tries, in turn. Only for what the migration caused.
    repairs: tuple[Repair, ...] = ()
    adoption: Repair | None = None  # Makes the code say what Atlas has. Only under `--adopt`.
    advice: str | None = None  # What a person can do, where no edit can be made for them.
    kind: Kind = CLUSTER_CHANGED
    # Differences of one topic are one finding. By default, those with the same name and values.
    topic: Hashable = None
    summary: str | None = None  # In place of the path and both values.
    is_ordinary: bool = False  # A change like any other, to a cluster that is already migrated.


class DifferenceKind(Struct, frozen=True):
    order: int  # The kinds are asked in this order, lowest first.
    explain: Callable[[PlannedCluster, Difference], Explanation | None] | None = None
    # For what is wrong although Terraform shows no difference there.
    search: Callable[[PlannedCluster], Iterable[tuple[Difference, Explanation]]] | None = None
