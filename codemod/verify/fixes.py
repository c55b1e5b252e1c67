"""Decides which differences `--fix` removes, and gathers the edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..findings import Location
from ..hcl.edit.rearrange import Declined, Edit, apply
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.module import SourceFile
from ..terraform.dumps.values import ValuePath, spell_paths
from .causes import Explanation
from .clusters import REGIONS, SHARDS, items
from .differences import Difference, Reordered, Resized
from .fix_inputs import fix_input_order
from .fix_lists import fix_count, fix_order
from .fix_scaling import check_paths, ignore, why_not_ignored
from .fix_values import fix_value
from .instances import FileEdit, PlannedInstance
from .readers import Orders, follow_reordering
from .secrets import Secrets

_CONTEXT = 3


@dataclass(eq=False)
class Fix:
    """For some differences of one instance that come from the same source."""

    instance: PlannedInstance
    differences: list[Difference]
    explanation: Explanation
    location: Location  # Of the edit.
    done: str  # The edit, for the report.
    edits: list[FileEdit] = field(default_factory=list)
    refusal: str = ""


class Fixer:
    """An edit reaches every instance of the code in every plan, and must suit them all."""

    def __init__(
        self,
        modules: list[Declarations],
        instances: list[PlannedInstance],
        unverified: Mapping[Path, str],
    ) -> None:
        """`unverified` has the files that also serve what no plan shows, each with the reason."""
        self._modules, self._everything, self._unverified = modules, instances, unverified

    def decide(self, fixes: Iterable[Fix]) -> None:
        """Gives each fix its edits, or else a refusal."""
        wanted: dict[Declaration, list[Fix]] = defaultdict(list)
        for fix in fixes:
            wanted[fix.instance.tracer.site.resource].append(fix)
        for resource, its_fixes in wanted.items():
            with _declining(its_fixes):
                if sum(not each.file.is_override for each in resource.definitions) > 1:
                    raise Declined("the resource is declared more than once")
                self._decide(resource, its_fixes)

    def _decide(self, resource: Declaration, fixes: list[Fix]) -> None:
        instances = [each for each in self._everything if each.tracer.site.resource is resource]
        ignoring = []
        for fix in fixes:
            with _declining([fix]):
                if not fix.explanation.to_ignore:
                    fix.edits = self._edits(fix, instances)
                elif obstacle := why_not_ignored(
                    fix.instance, fix.explanation.to_ignore, instances
                ):
                    with suppress(Declined):  # The live value may still suit every instance.
                        fix.edits = self._edits(fix, instances)
                    fix.refusal = "" if fix.edits else obstacle
                else:
                    check_paths(fix.instance, fix.differences)
                    ignoring.append(fix)

        moves = [fix for fix in fixes if fix.edits and isinstance(fix.differences[0], Reordered)]
        with _declining(moves):
            if moves:
                orders = {instance: _orders(instance, moves) for instance in instances}
                moves[0].edits += self._writable(follow_reordering(resource, self._modules, orders))

        with _declining(ignoring):
            if any(fix.edits for fix in moves):
                raise Declined("the order is mended first, so plan again")
            edit = ignore(resource, [p for fix in ignoring for p in fix.explanation.to_ignore])
            for fix in ignoring:
                fix.edits, fix.location = self._writable([edit]), resource.location
                fix.done = f"ignore changes to {spell_paths(fix.explanation.to_ignore)}"

    def _edits(self, fix: Fix, instances: list[PlannedInstance]) -> list[FileEdit]:
        edits = self._matching_atlas(fix, instances)
        return self._writable(edits, fix.location)

    def _matching_atlas(self, fix: Fix, instances: list[PlannedInstance]) -> list[FileEdit]:
        instance, difference = fix.instance, fix.differences[0]
        if isinstance(difference, Resized):
            return fix_count(instance, difference, instances)
        if not isinstance(difference, Reordered):
            return fix_value(instance, difference, instances)
        trace = instance.tracer.trace(difference.path)
        if trace.is_written and any(part.is_sorted for part in trace.segments):
            raise Declined("an expression sorts the items")
        if (
            trace.is_written
            and len(set(instance.tracer.sources(difference.path, trace)) - {None}) > 1
        ):
            return fix_order(instance, difference, instances)
        edits, fix.location = fix_input_order(
            instance, difference.path, self._everything, self._modules
        )
        if edits[0][0] in instance.tracer.site.inputs.files:
            _check_context(fix.location, instance.secrets)
        return edits

    def _writable(self, edits: list[FileEdit], at: Location | None = None) -> list[FileEdit]:
        for file, _ in edits:
            if file.frozen:
                raise Declined(f"{file.path.name} {file.frozen}")
            if reason := self._unverified.get((at or file).path.resolve()):
                raise Declined(reason)
        return edits


def texts(fixes: Iterable[Fix]) -> dict[SourceFile, str]:
    by_file: dict[SourceFile, list[Edit]] = defaultdict(list)
    for fix in fixes:
        for file, edit in fix.edits:
            by_file[file].append(edit)
    return {file: apply(file.document, edits) for file, edits in by_file.items()}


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
        raise Declined(
            f"a patch of {location.path.name} would show a sensitive value near the list"
        )


def _orders(instance: PlannedInstance, moves: list[Fix]) -> Orders:
    """Where every shard and region of the instance goes, whether it moves or not."""
    shards = items(instance.change.after, SHARDS)
    lengths: dict[ValuePath, int] = {(SHARDS,): len(shards)}
    for index, shard in enumerate(shards):
        lengths[SHARDS, index, REGIONS[0]] = len(items(shard, REGIONS[0]))
    made = {
        difference.path: difference.order
        for fix in moves
        for difference in fix.differences
        if fix.instance is instance and isinstance(difference, Reordered)
    }
    return {path: made.get(path, range(length)) for path, length in lengths.items()}
