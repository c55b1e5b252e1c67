"""Moves the changes that a remaining root would see into copies and overrides."""

import os
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from msgspec import Struct

from ...engine.file_changes import replacements_in
from ...findings import Location
from ...result import Change, FileChange
from ...terraform.config.module import Module, Outcome, SourceFile
from ...terraform.config.versions import Range
from ...workspace import files
from ...workspace.find.scope import GivenPaths
from . import overrides
from .calls import Turn, turn_calls, turn_unit
from .copies import Copy, new_copy
from .edits import Edits
from .findings import CANNOT_SEPARATE, Stuck

RULE = "only"


class Group(Struct, frozen=True):
    modules: list[Module]
    outcome: Outcome
    shared: set[Path]  # The files that the outcome changes, and that a remaining root reads.


class _Constraints(Struct, frozen=True):
    """What the files of one module say about the provider."""

    withheld: dict[str, str | None]  # The override for each edited shared file, if one would do.
    admitted: set[tuple[Range, bool]]  # After the stage, with whether other roots share it.


class Separation:
    """Fills `edits` with all but the contents of the copies, which `derived` gives."""

    def __init__(
        self,
        groups: Sequence[Group],
        rewritten: Sequence[FileChange],
        edits: Edits,
        scope: GivenPaths,
        due: Sequence[Copy],
    ) -> None:
        self._edits, self._scope, self._groups = edits, scope, groups
        self._changed = {file.path for file in rewritten}
        shared = {path for group in groups for path in group.shared}
        self.withheld = {file.path: file.after for file in rewritten if file.path in shared}
        self._own = [m for group in groups for m in group.modules if _is_own(m)]
        self._roots = {m.folder for m in self._own if m.entry and m.entry.has_state}
        self.run_by_units = {module.folder for module in self._own if module.units}
        self.called = {module.folder for module in self._own if module.is_called}
        sharing = (m for group in groups for m in group.modules if _is_shared(m))
        self._read_by_others = {path for module in sharing for path in module.real_files}
        self.copies = self._choose_copies(due)
        self._derived: dict[Path, str] = {}  # What the copies get, by the path in the original.
        self.changes: list[Change] = []
        for file in rewritten:
            if self.copy_of(file.path):
                self.withheld[file.path] = file.after
            elif file.path not in shared:
                edits.write(file.path, file.after)

    def copy_of(self, path: Path) -> Copy | None:
        """The innermost copy that takes this file or folder. A root below an original stays put."""
        marked = (at for at in (path, *path.parents) if at in self.copies or at in self._roots)
        return self.copies.get(next(marked, path))

    def derived(self, path: Path) -> str | None:
        """A file of an original, as its copy should have it."""
        return (
            self._derived.get(path) or self.withheld.get(path.resolve()) or self._edits.read(path)
        )

    def holds_called(self, folder: Path) -> bool:
        """Whether a module in it, or below it, is called from a moving root."""
        called = (module.folder for module in self._own if module.folder not in self._roots)
        return any(path.is_relative_to(folder) for path in called)

    def roots_of(self, copy: Copy) -> set[Path]:
        own = (module for module in self._own if module.folder == copy.original)
        return {entry.folder for module in own for entry in module.run_by if entry.is_given}

    def turn_callers(self, sources: Mapping[Path, str]) -> None:
        """`sources` has that of each Terragrunt unit, as worked out."""
        for module in self._own if self.copies else ():
            if not module.is_unit:
                self._turn_calls(module)
            elif module.runs and (turn := self._turn(module, module.runs.folder)):
                path = module.folder / files.TERRAGRUNT_FILES[0]
                if _has_state_in_cache(module.folder):
                    message = (
                        "its state is in Terragrunt's cache, where another source would lose it"
                    )
                    raise _stuck(path, message)
                text = None if module.stack else self._edits.read(path)
                text = text and turn_unit(text, module.folder, sources[module.folder], turn)
                if not text:
                    raise _stuck(module.stack or path, "this source cannot be pointed at a copy")
                self._write(path, text, f"runs {turn.new.name} for now")

    def settle_overrides(self) -> None:
        """Adds one where an edit is withheld, and removes each that is no longer needed."""
        for group in self._groups:
            # Many units may run one module, which then holds the generated files of them all.
            look_into = cache(partial(self._constraints, group.outcome))
            for module in filter(_is_own, group.modules):
                if not self.copy_of(module.folder):
                    self._settle_override(
                        module, [look_into(m) for m in (module, module.runs) if m]
                    )

    def _choose_copies(self, due: Sequence[Copy]) -> dict[Path, Copy]:
        """Of each shared module that changes, or that calls one which is copied."""
        shared = [module for module in self._own if _is_shared(module)]
        withheld, earlier = set(map(str, self.withheld)), {each.original: each for each in due}
        chosen = {
            module.folder
            for module in shared
            if module.folder in earlier or not module.real_files.isdisjoint(withheld)
        }
        for module in shared:
            if any(each.folder in chosen for each in module.code()):
                chosen.add(module.folder)
        for module in (each for each in shared if each.folder in chosen):
            if module.folder in module.units or (module.entry and module.entry.has_state):
                raise _stuck(module.folder, "this root is itself called by a root that stays")
        outermost = (path for path in chosen if path in earlier or chosen.isdisjoint(path.parents))
        copies = {path: earlier.get(path) or new_copy(path) for path in sorted(outermost)}
        for copy in copies.values():
            if reason := self._scope.why_frozen(str(copy.record)):
                raise _stuck(copy.original, f"its copy would be {copy.folder.name}, which {reason}")
        return copies

    def _turn(self, caller: Module, called: Path) -> Turn | None:
        """Calls within a copy need none, since they are relative."""
        copy, home = self.copy_of(called), self.copy_of(caller.folder)
        if copy is None or (home and called.is_relative_to(home.original)):
            return None
        return Turn(copy.original, copy.folder)

    def _turn_calls(self, module: Module) -> None:
        turns = {each.folder: self._turn(module, each.folder) for each in module.sources.values()}
        waiting = {folder for folder, turn in turns.items() if turn}

        def turn_for(called: Path) -> Turn | None:
            waiting.discard(called)
            copied = (turn for turn in turns.values() if turn and called.is_relative_to(turn.new))
            for turn in copied:  # Another reading of the same file has turned it.
                waiting.discard(Turn(turn.new, turn.old).of(called))
            return turns.get(called)

        for file in list(module.files) if waiting else ():
            is_copied = self.copy_of(file.path)
            text = self.derived(file.path) if is_copied else self._edits.read(file.path)
            if text is None or (new := turn_calls(text, module.folder, turn_for)) == text:
                continue
            if is_copied:
                self._derived[file.path] = new
            elif file.frozen or os.path.realpath(file.path) in self._read_by_others:
                raise _stuck(file.path, "this call has to name a copy, but the file must stay")
            else:
                self._write(file.path, new, "calls the migrated copy for now")
        if waiting:
            message = f"its call of {min(waiting).name} is generated, and cannot name a copy"
            raise _stuck(module.folder, message)

    def _settle_override(self, module: Module, found: Sequence[_Constraints]) -> None:
        present = overrides.read_override(module, self._edits)
        for each in found:
            for path in filter(each.withheld.__contains__, sorted(module.real_files)):
                block = each.withheld[path]
                if block is None or module.stack:
                    raise _stuck(Path(path), "this has to change, but a root that stays shares it")
                if present is None:
                    overrides.add_override(module, present := block, self._edits)
                    message = f"overrides the constraint in {os.path.basename(path)}"
                    self.note(overrides.home_of(module), message)
        if present is None:
            return
        for wanted in overrides.admitted(present):
            for admits, is_shared in (pair for each in found for pair in each.admitted):
                is_older = admits.lowest[0] < wanted.lowest[0]
                if not admits.overlaps(wanted) or (is_shared and is_older):
                    return
        overrides.remove_override(module, self._edits)
        self.note(overrides.home_of(module), "follows the shared constraint again")

    def _constraints(self, outcome: Outcome, module: Module) -> _Constraints:
        found = _Constraints({}, set())
        for file in module.files:
            text = file.document.text
            edited = _edited_paths(file, outcome.texts.get(file, text))
            for path in edited.intersection(self.withheld):
                if found.withheld.get(str(path), "") is not None:
                    found.withheld[str(path)] = overrides.override_for(text, outcome.texts[file])
            if edited and edited <= self._changed and edited.isdisjoint(self.withheld):
                text = outcome.texts[file]
            hosts = (
                [path for path, _, _ in file.origin.spans()] if file.origin else [str(file.path)]
            )
            is_shared = not self._read_by_others.isdisjoint(map(os.path.realpath, set(hosts)))
            if "required_providers" in text:
                found.admitted.update((admits, is_shared) for admits in overrides.admitted(text))
        return found

    def _write(self, path: Path, text: str, message: str) -> None:
        self._edits.write(path, text)
        self.note(path, message)

    def note(self, path: Path, message: str) -> None:
        self.changes.append(Change(RULE, Location(path), message))


def _edited_paths(file: SourceFile, text: str) -> set[Path]:
    edits = replacements_in(file, text)
    return {each.path.resolve() for each in edits} if isinstance(edits, list) else set()


def _has_state_in_cache(unit: Path) -> bool:
    """Terragrunt also copies a state that lies in the unit's folder, and that copy can go."""

    def is_only_there(state: Path) -> bool:
        is_of_workspace = state.parent.parent.name == "terraform.tfstate.d"
        return is_of_workspace or not (unit / state.name).exists()

    states = unit.glob(".terragrunt-cache/**/terraform.tfstate")
    return any(is_only_there(path) for path in states if path.parent.name != ".terraform")


def _is_own(module: Module) -> bool:
    is_apart = module.is_bystander or module.is_remote or module.is_terragrunt
    return bool(module.run_by) and not is_apart


def _is_shared(module: Module) -> bool:
    return not all(entry.is_given for entry in module.run_by)


def _stuck(path: Path, message: str) -> Stuck:
    return Stuck(CANNOT_SEPARATE.at(Location(path), message))
