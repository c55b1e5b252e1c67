"""One stage: take back the earlier ones, rewrite, and separate the result from the other roots."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ...atlas.catalogue import running_rules
from ...findings import Finding, Location, Severity
from ...options import Options
from ...result import Result
from ...terraform.config.module import Module, Outcome
from ...terragrunt.resolved import pattern_of
from ...workspace import files
from ...workspace.find.folders import Folder, UnitFolder
from ...workspace.find.scope import GivenPaths, Selection
from ...workspace.find.stages import is_copy
from ...workspace.link.load import load_batch
from ..bystanders import disturbances, spare_bystanders, why_stuck_under
from . import overrides
from .calls import Turn, turn_calls, turn_unit_back
from .contents import Contents
from .copies import Copy, read_copy
from .edits import Edits
from .findings import CANNOT_SEPARATE, Stuck
from .ignored import settle_exceptions
from .result import staged_result
from .separate import Group, Separation
from .sides import Sides, choose_sides, leave_behind

# Runs the rules on one group.
Migrate = Callable[[list[Module], Options], Outcome]
# Rewrites in memory, in this process. It takes a `Migrate`, and keywords of the pipeline.
Rewrite = Callable[..., Result]


def run_stage(
    batches: list[list[Folder]],
    scope: GivenPaths,
    only: Sequence[Path],
    migrate: Migrate,
    rewrite: Rewrite,
) -> Result:
    """Raises UsageError if a path of `only` holds no root."""
    try:
        return _Stage(batches, scope, only).run(migrate, rewrite)
    except Stuck as stuck:
        return Result(findings=[stuck.finding])


class _Stage:
    def __init__(
        self, batches: list[list[Folder]], scope: GivenPaths, only: Sequence[Path]
    ) -> None:
        self._scope, self._is_partial = scope, bool(only)
        self._folders = [folder for batch in batches for folder in batch]
        homes = (each for each in self._folders if each.key == each.path and each.is_scanned)
        self._copies = [read_copy(Path(each.path)) for each in homes if is_copy(each.path)]
        movable = [each for each in self._copies if not scope.why_frozen(str(each.original))]
        self._entries = [entry for batch in batches for entry in load_batch(batch).entries]
        self._sides: Sides = choose_sides(self._entries, movable, self._folders, only)
        self._edits = Edits()
        self._groups: list[Group] = []

    def run(self, migrate: Migrate, rewrite: Rewrite) -> Result:
        due = self._sides.due
        turned = self._turn_back()
        selection = Selection(self._takes, tuple(str(copy.folder) for copy in due))
        result = rewrite(
            partial(self._migrate, migrate), buffers=dict(self._edits.texts), selection=selection
        )
        if result.failed and due:
            return Result(findings=result.findings, entries=result.entries)
        separation = Separation(self._groups, result.files, self._edits, self._scope, due)
        try:
            separation.turn_callers(self._unit_sources())
            separation.settle_overrides()
            result.findings += self._fill_copies(separation)
        except Stuck as stuck:
            errors = [each for each in result.findings if each.severity is Severity.ERROR]
            return Result(findings=[stuck.finding, *errors], entries=result.entries)
        for path, message in settle_exceptions([*due, *separation.copies.values()], self._edits):
            separation.note(path, message)
        for path in turned if not separation.copies else ():
            separation.note(path, "calls the original again")
        running = {folder for entry in self._sides.moving for folder in entry.runs}
        left = {each.folder for each in self._entries if each.has_state} - running
        left.update(copy.folder for copy in due)
        return staged_result(result, separation, self._edits.changes(), left)

    def _takes(self, folder: str) -> bool:
        """An original that only the remaining roots run waits with them, excluded or not."""
        path = Path(folder)
        waiting = (each.original for each in self._copies if each not in self._sides.due)
        is_left = self._is_partial or any(map(path.is_relative_to, waiting))
        return path in self._sides.taken or not is_left

    def _turn_back(self) -> list[Path]:
        """Points the callers of the copies that are due at the originals. Returns their files."""
        for folder in self._folders if self._sides.due else ():
            runs = folder.runs if isinstance(folder, UnitFolder) else None
            if not folder.is_scanned or self._back(Path(folder.path)):
                continue
            for file in (file for file in folder.files if not file.origin):
                text = turn_calls(file.text, Path(runs or folder.path), self._back)
                if text != file.text and file.frozen:
                    message = f"this has to call the original again, but the file {file.frozen}"
                    raise Stuck(CANNOT_SEPARATE.at(Location(Path(file.path)), message))
                if text != file.text:
                    self._edits.write(Path(file.path), text)
            if runs and (turn := self._back(Path(runs))):
                path = Path(folder.path, files.TERRAGRUNT_FILES[0])
                before = self._edits.read(path) or ""
                if (text := turn_unit_back(before, turn)) == before:
                    message = f"this runs {turn.old.name} through a source that it does not write"
                    raise Stuck(CANNOT_SEPARATE.at(Location(path), message))
                self._edits.write(path, text)
        return list(self._edits.texts)

    def _back(self, path: Path) -> Turn | None:
        holding = (each for each in self._sides.due if path.is_relative_to(each.folder))
        return next((Turn(copy.folder, copy.original) for copy in holding), None)

    def _migrate(self, migrate: Migrate, modules: list[Module], options: Options) -> Outcome:
        """Without `--only`, nothing new is separated: only an override goes on standing in."""
        if self._is_partial:
            # A later stage without the rule would take its edits out of the copy again.
            if chosen := [rule.name for rule in running_rules(options) if rule.opt_in]:
                message = f"select {chosen[0]} once every root is migrated, and not with --only"
                return Outcome(findings=[CANNOT_SEPARATE.at(Location(modules[0].folder), message)])
            leave_behind(modules)
        outcome = migrate(modules, options)
        why_stuck = (
            (lambda code: "stays") if self._is_partial else why_stuck_under(options, outcome)
        )
        found = disturbances(modules, outcome, why_stuck)
        if not self._is_partial:
            covered = {
                p for p in {d.location.path for d in found} if self._has_overrides(p, modules)
            }
            outcome = spare_bystanders(
                outcome, [d for d in found if d.location.path not in covered]
            )
            found = [each for each in found if each.location.path in covered]
        if found:
            outcome.provider_major = None  # The constraints that stay are no leftovers.
        self._groups.append(Group(modules, outcome, {d.location.path.resolve() for d in found}))
        return outcome

    def _has_overrides(self, shared: Path, modules: list[Module]) -> bool:
        path = os.path.realpath(shared)
        own = [each for each in modules if path in each.real_files and not each.is_bystander]
        found = [overrides.read_override(module, self._edits) for module in own if module.run_by]
        return bool(found) and all(found)

    def _unit_sources(self) -> dict[Path, str]:
        """As they are once the copies are taken back."""
        sources = {}
        for folder in self._folders:
            if isinstance(folder, UnitFolder) and folder.runs and folder.unit.source:
                source, turn = pattern_of(folder.unit.source[0]), self._back(Path(folder.runs))
                sources[Path(folder.path)] = (turn and turn.renamed(source)) or source
        return sources

    def _fill_copies(self, separation: Separation) -> Iterator[Finding]:
        with_states = {
            each.folder for group in self._groups for each in group.modules if each.states
        }

        def contents(copy: Copy) -> Contents:
            ahead = {e.folder for e in self._entries if copy.folder in e.runs} - {copy.folder}
            return Contents(copy, self._edits, ahead, with_states)

        def back_for_good(called: Path) -> Turn | None:
            turn = self._back(called)
            return turn if turn and turn.new not in separation.copies else None

        for copy in separation.copies.values():
            yield from contents(copy).derive(separation)
            if not copy.written:
                message = f"a copy of {copy.original.name}, which the other roots keep"
                separation.note(copy.folder, message)
        for copy in (each for each in self._sides.due if each.original not in separation.copies):
            yield from contents(copy).give_back(back_for_good)
            separation.note(
                copy.original, f"takes the place of {copy.folder.name}, which is deleted"
            )
