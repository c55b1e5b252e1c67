"""Where each root stands in the migration."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..atlas.findings import HELD_BACK
from ..findings import Finding, Severity
from ..result import Result
from ..terraform.config.declarations import Declarations
from ..terraform.dumps.state import State
from .applied import unapplied
from .root import CLUSTER_TYPES, Root


class Stage(StrEnum):
    """From the least advanced to the most."""

    BLOCKED = "blocked"
    ON_1 = "on-1.x"
    UNKNOWN = "unknown"  # Its state could not be read.
    REWRITTEN = "rewritten"
    APPLIED = "applied"


class Standing(NamedTuple):
    root: Root
    stage: Stage
    clusters: int | None  # In its states, or else as it declares them.
    states: Sequence[State]
    obstacles: Sequence[Finding] = ()
    remark: str = ""  # Why a root that is rewritten does not count as applied.


class PendingRewrite:
    """What a rewrite would do now, by the root that it concerns."""

    def __init__(self, result: Result) -> None:
        self._changed = {file.path for file in result.files}
        self._errors_at: dict[Path, list[Finding]] = {}
        self._errors_in: dict[Path, list[Finding]] = {}
        for error in (each for each in result.findings if each.severity is Severity.ERROR):
            path = error.location.path
            self._errors_at.setdefault(path, []).append(error)
            self._errors_in.setdefault(path if path.is_dir() else path.parent, []).append(error)
        self._of_module: dict[Declarations, tuple[bool, list[Finding]]] = {}
        self._of_group: dict[frozenset[Path], list[Finding]] = {}

    def is_done(self, root: Root) -> bool:
        return not any(self._in(module)[0] for module in root.code) and not self.obstacles(root)

    def obstacles(self, root: Root) -> Sequence[Finding]:
        """The errors that hold back its whole group, or else those in its own code."""
        if root.group not in self._of_group:
            errors = [e for folder in sorted(root.group) for e in self._errors_in.get(folder, ())]
            is_held_back = any(each.kind == HELD_BACK or each.kind.fatal for each in errors)
            errors.sort(key=lambda each: each.kind == HELD_BACK)  # The causes first.
            self._of_group[root.group] = errors if is_held_back else []
        own = (error for module in root.code for error in self._in(module)[1])
        return self._of_group[root.group] or list(dict.fromkeys(own))

    def _in(self, module: Declarations) -> tuple[bool, list[Finding]]:
        """Whether its files would change, and their errors."""
        if module not in self._of_module:
            # A generated file stands in the Terragrunt file that it comes from.
            files = (file.locate_span(0, 0).path for file in module.source.files)
            paths = dict.fromkeys([module.source.folder, *files])
            errors = [error for path in paths for error in self._errors_at.get(path, ())]
            is_changed = any(path.resolve() in self._changed for path in paths)
            self._of_module[module] = is_changed, errors
        return self._of_module[module]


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
        return found._replace(stage=Stage.BLOCKED, obstacles=obstacles)
    if not rewrite.is_done(root):
        return found._replace(stage=Stage.ON_1)
    if states is None:
        return found._replace(stage=Stage.UNKNOWN)
    if remark := unapplied(root, states, target):
        return found._replace(remark=remark)
    return found._replace(stage=Stage.APPLIED)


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
            each = each._replace(stage=Stage.ON_1 if least is Stage.BLOCKED else least, remark="")
        yield each


def _declared_clusters(module: Declarations, above: tuple[Declarations, ...] = ()) -> Iterator[str]:
    """Each call counts, but `count` and `for_each` do not."""
    yield from (each.address for each in module.all("resource") if each.type in CLUSTER_TYPES)
    for called in module.called.values():
        if called not in above:
            yield from _declared_clusters(called, (*above, module))
