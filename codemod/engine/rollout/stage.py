"""One stage: take back the earlier ones, rewrite, and separate the result from the other roots."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...atlas.catalogue import running_rules
from ...findings import Finding, Location, Severity
from ...options import Options
from ...result import Change, FileChange, Result
from ...terraform.config.module import Module, Outcome
from ...terragrunt.resolved import pattern_of
from ...workspace import files
from ...workspace.find.folders import Folder, UnitFolder
from ...workspace.find.scope import GivenPaths, Selection
from ...workspace.find.stages import is_copy
from ...workspace.link.load import load_batch
from ..bystanders import Disturbance, disturbances, spare_bystanders, why_stuck_under
from . import overrides
from .calls import Turn, turn_calls, turn_unit_back
from .copies import Copy, merged, module_files, read_copy
from .edits import Edits, on_disk
from .findings import CANNOT_SEPARATE, COPY_DIFFERS, Stuck
from .old_forms import handovers, old_forms
from .separate import RULE, Group, Separation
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
            for copy in separation.copies.values():
                result.findings += self._derive(copy, separation)
            for copy in (each for each in due if each.original not in separation.copies):
                result.findings += self._give_back(copy, separation)
                message = f"takes the place of {copy.folder.name}, which is deleted"
                separation.changes.append(Change(RULE, Location(copy.original), message))
        except Stuck as stuck:
            errors = [each for each in result.findings if each.severity is Severity.ERROR]
            return Result(findings=[stuck.finding, *errors], entries=result.entries)
        if not separation.copies:
            separation.changes += (
                Change(RULE, Location(p), "calls the original again") for p in turned
            )
        return self._relocated(result, separation, self._edits.changes())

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
        found = list(disturbances(modules, outcome, why_stuck))
        if not self._is_partial:
            covered = {d.location.path for d in found if self._has_overrides(d, modules)}
            outcome = spare_bystanders(
                outcome, [d for d in found if d.location.path not in covered]
            )
            found = [each for each in found if each.location.path in covered]
        if found:
            outcome.provider_major = None  # The constraints that stay are no leftovers.
        self._groups.append(Group(modules, outcome, {d.location.path.resolve() for d in found}))
        return outcome

    def _has_overrides(self, found: Disturbance, modules: list[Module]) -> bool:
        path = os.path.realpath(found.location.path)
        own = [each for each in modules if path in each.real_files and not each.is_bystander]
        return all(overrides.read_override(module, self._edits) for module in own)

    def _unit_sources(self) -> dict[Path, str]:
        """As they are once the copies are taken back."""
        sources = {}
        for folder in self._folders:
            if isinstance(folder, UnitFolder) and folder.runs and folder.unit.source:
                source, turn = pattern_of(folder.unit.source[0]), self._back(Path(folder.runs))
                sources[Path(folder.path)] = (turn and turn.renamed(source)) or source
        return sources

    def _derive(self, copy: Copy, separation: Separation) -> list[Finding]:
        def is_part(folder: Path) -> bool:
            return separation.is_run(folder) and not is_copy(folder)

        def derived(name: str) -> str | None:
            return separation.derived(copy.original / name)

        names = list(module_files(copy.original, is_part))
        texts, findings = self._merged(copy, derived, names)
        for name, text in texts.items():
            self._edits.write(copy.folder / name, text, like=copy.original / name)
        written = {name: text for name in texts if (text := derived(name)) is not None}
        self._edits.write(copy.record, copy.record_of(written))
        if not copy.written:
            message = f"a copy of {copy.original.name}, which the other roots keep"
            separation.changes.append(Change(RULE, Location(copy.folder), message))
        return findings

    def _give_back(self, copy: Copy, separation: Separation) -> list[Finding]:
        def back_for_good(called: Path) -> Turn | None:
            turn = self._back(called)
            return turn if turn and turn.new not in separation.copies else None

        texts, findings = self._merged(
            copy, lambda name: self._edits.read(copy.original / name), ()
        )
        for name, text in texts.items():
            path = copy.original / name
            if text and name.endswith(files.SUFFIXES):
                text = turn_calls(text, path.parent, back_for_good)
            self._edits.write(path, text, like=copy.folder / name)
            # Writing would follow a link that someone has put there.
            if not (copy.folder / name).resolve().is_relative_to(copy.folder):
                message = "this link leaves the copy, which is to be deleted"
                raise Stuck(COPY_DIFFERS.at(Location(copy.folder / name), message))
            self._edits.write(copy.folder / name, None)
        self._edits.write(copy.record, None)
        return findings

    def _merged(
        self, copy: Copy, derived: Callable[[str], str | None], names: Sequence[str]
    ) -> tuple[dict[str, str | None], list[Finding]]:
        """Neither side may end up with less of the migration than it needs."""
        is_called = any(copy.folder in e.runs for e in self._entries if e.folder != copy.folder)
        texts, findings = merged(copy, derived, names, is_called)
        if copy.written and is_called:
            now = old_forms(copy.folder, {name: on_disk(copy.folder / name) for name in texts})
            if behind := sorted(old_forms(copy.original, texts) - now):
                message = (
                    f"this run leaves {behind[0]} as it is, but {copy.folder.name} has migrated it"
                )
                raise Stuck(COPY_DIFFERS.at(Location(copy.original), message))
            wanted = handovers(copy.original, {name: derived(name) for name in texts})
            if lost := sorted(wanted - handovers(copy.original, texts)):
                message = f"the other roots need {lost[0]}, which was taken out of this copy"
                raise Stuck(COPY_DIFFERS.at(Location(copy.folder), message))
        return texts, findings

    def _relocated(
        self, result: Result, separation: Separation, changed: list[FileChange]
    ) -> Result:
        """The report names a copy where the copy is what changes, and leaves the others out."""
        paths = {file.path for file in changed}
        running = {folder for entry in self._sides.moving for folder in entry.runs}
        left = {each.folder for each in self._entries if each.has_state} - running
        left |= {copy.folder for copy in self._sides.due}

        def moved(item: Any) -> Any:
            copy = separation.copy_of(item.location.path)
            where = replace(item.location, path=copy.in_copy(item.location.path)) if copy else None
            return replace(item, location=where) if where else item

        def is_made(change: Change) -> bool:
            path = change.location.path
            is_whole = change.rule == RULE and any(map(lambda p: path in p.parents, paths))
            return path.resolve() in paths or is_whole

        def findings() -> Iterator[Finding]:
            for each in result.findings:
                is_elsewhere = each.name.startswith("leftover-") and not left.isdisjoint(
                    each.location.path.parents
                )
                if not is_elsewhere:
                    yield moved(each)

        changes = [*map(moved, result.changes), *separation.changes]
        entries = [
            (
                replace(
                    entry,
                    runs=entry.runs
                    | {c.in_copy(p) for p in entry.runs if (c := separation.copy_of(p))},
                )
                if entry.is_given
                else entry
            )
            for entry in result.entries
        ]
        return replace(
            result,
            files=changed,
            changes=list(dict.fromkeys(filter(is_made, changes))),
            findings=list(findings()),
            clusters=list(map(moved, result.clusters)),
            entries=entries,
        )
