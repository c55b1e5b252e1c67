"""Where each root stands in the migration."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..findings import Finding
from ..terraform.config.declarations import Declarations
from ..terraform.dumps.state import State
from .applied import unapplied
from .pending import PendingRewrite
from .root import CLUSTER_TYPES, Root


class Stage(StrEnum):
    """From the least advanced to the most."""

    BLOCKED = "blocked"
    ON_1 = "on-1.x"
    UNKNOWN = "unknown"  # Its state could not be read.
    REWRITTEN = "rewritten"
    APPLIED = "applied"


class Standing(Struct, frozen=True):
    root: Root
    stage: Stage
    clusters: int | None  # In its states, or else as it declares them.
    states: Sequence[State]
    obstacles: Sequence[Finding] = ()
    remark: str = ""  # Why a root that is rewritten does not count as applied.


def standing(
    root: Root, states: Sequence[State] | None, rewrite: PendingRewrite, target: int
) -> Standing:
    """`states` is None if they could not be read."""
    stored = (each for state in states or () for each in state.instances if each.mode == "managed")
    clusters = sum(each.type in CLUSTER_TYPES for each in stored)
    if not states and root.top:
        clusters = sum(1 for _ in _declared_clusters(root.top))
    found = Standing(root, Stage.REWRITTEN, clusters, states or ())
    if obstacles := rewrite.obstacles(root):
        return replace(found, stage=Stage.BLOCKED, obstacles=obstacles)
    if not rewrite.is_done(root):
        return replace(found, stage=Stage.ON_1)
    if states is None:
        return replace(found, stage=Stage.UNKNOWN)
    if remark := unapplied(root, states, target):
        return replace(found, remark=remark)
    return replace(found, stage=Stage.APPLIED)


def with_readers_following(standings: Sequence[Standing]) -> Iterator[Standing]:
    """A root that only reads outputs, and needs no edit, is as far as the roots that it reads."""
    order = list(Stage)
    reached: dict[Path, int] = {}
    for each in standings:
        rank = order.index(each.stage)
        reached[each.root.folder] = min(rank, reached.get(each.root.folder, rank))
    for each in standings:
        if each.root.is_reader and each.stage not in (Stage.BLOCKED, Stage.ON_1):
            unseen = order.index(Stage.REWRITTEN)
            least = order[min(reached.get(folder, unseen) for folder in each.root.producers)]
            each = replace(each, stage=Stage.ON_1 if least is Stage.BLOCKED else least, remark="")
        yield each


def _declared_clusters(module: Declarations, above: tuple[Declarations, ...] = ()) -> Iterator[str]:
    """Each call counts, but `count` and `for_each` do not."""
    yield from (each.address for each in module.all("resource") if each.type in CLUSTER_TYPES)
    for called in module.called.values():
        if called not in above:
            yield from _declared_clusters(called, (*above, module))
