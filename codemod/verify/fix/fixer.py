"""Decides which differences `--fix` removes, and gathers the edits."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS
from ...findings import Kind, Location
from ...hcl.edit.rearrange import Declined, Edit, apply, span_of
from ...terraform.config.declarations import Declaration, Declarations
from ...terraform.config.module import SourceFile
from ...terraform.dumps.values import ValuePath
from ...workspace.find.stages import is_copy
from ..cluster.planned import PlannedCluster
from ..secrets import Secrets
from .ignoring import ignore
from .readers import Orders, follow_reordering
from .repair import FileEdit, Repair, Stale
from .sharing import Sharing

_CONTEXT = 3

# Why a file may not be edited, such as a root that runs it and has no plan.
Obstacle = Callable[[Path], str | None]


class Fix(Struct, eq=False):
    """For some differences of one cluster that the same code causes."""

    cluster: PlannedCluster
    differences: list[Difference]
    kind: Kind
    repairs: Sequence[Repair]  # The first that is not declined is made.
    done: str = ""
    edits: list[FileEdit] = []
    to_ignore: Sequence[ValuePath] = ()
    refusal: str | None = None

    @property
    def location(self) -> Location:
        return _locate(self.edits[0])


def decide(
    fixes: Sequence[Fix],
    modules: list[Declarations],
    clusters: Sequence[PlannedCluster],
    obstacle: Obstacle,
) -> None:
    """Gives each fix its edits, or else a refusal."""
    fixable = ((fix.cluster, each) for fix in fixes for each in fix.differences)
    fixer = _Fixer(Sharing(modules, clusters, fixable), obstacle)
    by_resource: dict[Declaration, list[Fix]] = defaultdict(list)
    for fix in fixes:
        by_resource[fix.cluster.resource].append(fix)
    for resource, its_fixes in by_resource.items():
        with _declining(its_fixes):
            if sum(not each.file.is_override for each in resource.definitions) > 1:
                raise Declined("the resource is declared more than once")
            fixer.decide(resource, its_fixes)


def texts(fixes: Iterable[Fix]) -> dict[SourceFile, str]:
    by_file: dict[SourceFile, list[Edit]] = defaultdict(list)
    for fix in fixes:
        for file, edit in fix.edits:
            by_file[file].append(edit)
    return {file: apply(file.document, edits) for file, edits in by_file.items()}


class _Fixer:
    def __init__(self, sharing: Sharing, obstacle: Obstacle) -> None:
        self._sharing, self._obstacle = sharing, obstacle

    def decide(self, resource: Declaration, fixes: list[Fix]) -> None:
        for fix in fixes:
            self._try_repairs(fix)
        moves = [fix for fix in fixes if fix.edits and fix.differences[0].order]
        with _declining(moves):
            if moves:
                orders = _orders(self._sharing.instances[resource], moves)
                following = follow_reordering(resource, self._sharing, orders)
                moves[0].edits = [*moves[0].edits, *self._writable(following, moves[0].cluster)]
        ignoring = [fix for fix in fixes if fix.to_ignore]
        with _declining(ignoring):
            if any(fix.edits for fix in moves):
                raise Declined("the order is mended first, so plan again")
            edit = ignore(resource, (path for fix in ignoring for path in fix.to_ignore))
            for fix in ignoring:
                fix.edits = [*fix.edits, *self._writable([edit], fix.cluster)]

    def _try_repairs(self, fix: Fix) -> None:
        for repair in fix.repairs:
            try:
                edits = repair.make(fix.cluster, fix.differences[0], self._sharing)
                if repair.copies_atlas:
                    _check_outside_copies(edits.in_files)
                fix.edits = self._writable(edits.in_files, fix.cluster)
            except Declined as reason:
                fix.refusal = fix.refusal or str(reason)
                if isinstance(reason, Stale):
                    return
            else:
                fix.done, fix.to_ignore, fix.refusal = repair.words, edits.to_ignore, None
                return

    def _writable(self, edits: Sequence[FileEdit], cluster: PlannedCluster) -> list[FileEdit]:
        for edit in edits:
            file, location = edit[0], _locate(edit)
            if file.frozen:
                raise Declined(f"{file.path.name} {file.frozen}")
            if reason := self._obstacle(location.path):
                raise Declined(reason)
            if file.path in (each.path for each in cluster.finder.instance.inputs.files):
                _check_context(location, cluster.secrets)
        return list(edits)


def _locate(edit: FileEdit) -> Location:
    """A unit's inputs are gathered from several files, so the place decides which one changes."""
    return edit[0].locate_span(*span_of(edit[1]))


def _check_outside_copies(edits: Sequence[FileEdit]) -> None:
    """The last stage of `--only` merges a copy into the module that every root runs."""
    if any(is_copy(folder) for edit in edits for folder in _locate(edit).path.parents):
        raise Declined("the roots that follow will run this copy too, so set it from the root")


@contextmanager
def _declining(fixes: list[Fix]) -> Iterator[None]:
    try:
        yield
    except Declined as reason:
        for fix in fixes:
            fix.edits, fix.refusal = [], str(reason)


def _check_context(location: Location, secrets: Secrets) -> None:
    """Reports show each edit as a patch, with the lines around it."""
    lines = location.path.read_text(errors="replace").splitlines()
    shown = lines[max(location.line - 1 - _CONTEXT, 0) : location.end_line + _CONTEXT]
    if secrets.are_in("\n".join(shown)):
        raise Declined(f"a patch of {location.path.name} would show a sensitive value")


def _orders(instances: list[PlannedCluster], moves: list[Fix]) -> dict[PlannedCluster, Orders]:
    """Where every shard and region of each instance goes, whether it moves or not."""
    made = {(fix.cluster, each.path): each.order for fix in moves for each in fix.differences}
    orders: dict[PlannedCluster, Orders] = {}
    for cluster in instances:
        shards = cluster.planned.shards
        lengths: dict[ValuePath, int] = {(SHARDS,): len(shards)}
        lengths |= {(SHARDS, at, REGIONS): len(shard.regions) for at, shard in enumerate(shards)}
        orders[cluster] = {p: made.get((cluster, p), range(n)) for p, n in lengths.items()}
    return orders
