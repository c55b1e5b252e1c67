"""Walks the given paths, and reads the files of each module as text."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...findings import Finding, Location
from ...terraform.config.frozen import Frozen, GeneratedBy, Reason
from .. import files
from ..findings import NO_FILES, OUTSIDE_PATHS
from ..write import journal
from .folders import Folder, TextFile, UnitFolder
from .scope import GivenPaths, holds_tests_of_parent
from .sources import names_needle, note_sources, sources_in

Entry = os.DirEntry[str]

_STACKS = (".tfcomponent.hcl", ".tfstack.hcl")


class Walker:
    def __init__(self, scope: GivenPaths, needles: Sequence[str]) -> None:
        self.findings: list[Finding] = []
        self.json_units: set[str] = set()  # These are not read.
        self.stack_files: set[str] = set()
        self.hidden: list[str] = []  # The folders that were not searched, and may hold a root.
        self._scope = scope
        self._needles = tuple(needles)
        self._buffers = {os.path.realpath(path): text for path, text in scope.buffers.items()}
        self._unsaved = [path for path in scope.buffers if not os.path.lexists(path)]
        self._listings: dict[str, dict[str, Entry]] = {}
        self._folders: dict[str, Folder | None] = {}
        self._terragrunt_files: set[str] = set()
        self._initialised: set[str] = set()

    def find_folders(self) -> list[Folder]:
        for tree in self._scope.trees:
            if not self._walk(tree):
                self.findings.append(NO_FILES.at(Location(Path(tree)), "nothing to read here"))
        for path in self._scope.named:
            if folder := self._scan(path):
                folder.is_named = True

        units = self.units(sorted(self._terragrunt_files)) if self._terragrunt_files else []
        for folder in [*filter(None, self._folders.values()), *units]:
            for path in folder.sources.values():
                self.with_callees(path)
        if self._initialised:
            from .remote import find_installed

            for root in sorted(self._initialised):
                find_installed(root, self.with_callees)
        found = [*filter(None, self._folders.values()), *units]
        return sorted(found, key=lambda folder: folder.key)

    def with_callees(self, path: str) -> list[Folder]:
        """The module in a folder, if there is one, and then all that it calls locally."""
        found, paths = [], [path]
        for each in paths:  # Grows as it goes.
            if folder := self.folder(each):
                found.append(folder)
                paths += sorted(set(folder.sources.values()).difference(paths))
        return found

    def units(self, paths: Sequence[str]) -> list[UnitFolder]:
        """`paths` are those of terragrunt.hcl and terragrunt.stack.hcl files."""
        from .units import survey_units

        def read(path: str) -> str | None:
            target = os.path.realpath(path) if self._buffers else path
            return self._buffers[target] if target in self._buffers else files.text_or_none(path)

        units, findings = survey_units(paths, self._scope, self._needles, read, self.with_callees)
        self.findings += findings
        for each in units:
            each.is_scanned &= self._scope.selection.takes(each.path)
        called = {path for f in self._folders.values() if f for path in f.sources.values()}
        called.update(each.runs for each in units if each.runs)
        for each in units:  # The files beside a `source` are no module by themselves.
            if each.unit.original not in called:
                self._folders[each.unit.original] = None
        return units

    def other_units(self, paths: Sequence[str]) -> list[UnitFolder]:
        """Like `units`, for those that the run was not given. Nothing is reported of them."""
        findings = list(self.findings)
        units = self.units([path for path in paths if path not in self._terragrunt_files])
        self.findings = findings
        for unit in units:
            unit.is_scanned = unit.is_relevant = False
        return units

    def _walk(self, tree: str) -> bool:
        """Whether it holds a module. Excluded folders are read too, as they may call others."""
        found = False
        seen = {tree}
        pending = [tree]
        while pending:
            path = pending.pop()
            self._scan(path)
            found = found or bool(self._folders[path] or self._terragrunt_in(path))
            for entry in filter(_is_folder, self._list(path).values()):
                if files.is_tool_folder(entry.name):
                    continue
                if entry.path == os.path.normpath(os.path.join(path, files.data_folder())):
                    continue
                if entry.name.startswith("."):
                    self.hidden += [] if entry.is_symlink() else [entry.path]
                    continue
                target = _target(entry)
                if not self._scope.contains(target):
                    self._report_link(entry.path, target)
                elif target not in seen:
                    seen.add(target)
                    pending.append(target)
        return found

    def _report_link(self, path: str, target: str) -> None:
        if not self._scope.excludes(path):
            message = f"this link to {target} was not searched"
            self.findings.append(OUTSIDE_PATHS.at(Location(Path(path)), message))

    def _scan(self, path: str) -> Folder | None:
        self._terragrunt_files.update(self._terragrunt_in(path))
        listing = self._list(path)
        if files.JSON_UNIT_FILE in listing:
            self.json_units.add(listing[files.JSON_UNIT_FILE].path)
        self.stack_files.update([listing[name].path for name in listing if name.endswith(_STACKS)])
        if folder := self.folder(path):
            if os.path.isdir(os.path.join(path, files.data_folder())):
                self._initialised.add(path)
            folder.is_scanned = self._scope.selection.takes(path) and any(
                file.frozen is not Reason.EXCLUDED for file in folder.files
            )
        return folder

    def _terragrunt_in(self, path: str) -> list[str]:
        listing = self._list(path)
        return [listing[name].path for name in files.TERRAGRUNT_FILES if name in listing]

    def folder(self, path: str) -> Folder | None:
        return self._folders[path] if path in self._folders else self._read(path)

    def _read(self, path: str) -> Folder | None:
        self._folders[path] = None
        interruption = None
        if journal.NAME in self._list(path):
            interruption = journal.describe(Path(path, journal.NAME))
        found = self._files_in(path, files.CONFIGURATION_SUFFIXES)
        if not found:
            self.findings += [interruption] if interruption else []
            return None
        found += self._test_files(path)

        folder = self._folders[path] = Folder(path, found, self._needles, self._scope.why_frozen)
        folder.interruption = interruption
        folder.is_outside = not self._scope.contains(path)
        folder.is_relevant = interruption is not None or any(
            file.frozen is not Reason.EXCLUDED and (file.problem or file.mentions_needle)
            for file in found
        )
        texts = (files.rough_text(file.path) if file.problem else file.text for file in found)
        note_sources(folder, texts, path)
        folder.is_relevant |= any(names_needle(s, self._needles) for s in folder.remote_sources)
        return folder

    def _test_files(self, path: str) -> list[TextFile]:
        found = [] if holds_tests_of_parent(path) else self._files_in(path, files.TEST_SUFFIXES)
        if (entry := self._list(path).get(files.TEST_FOLDER)) and _is_folder(entry):
            found += self._files_in(entry.path, files.TEST_SUFFIXES, entry.is_symlink())
        if not found:
            return []
        mocking = (file.text for file in found if "mock_provider" in file.text)
        for source in {source for text in mocking for source in sources_in(text)}:
            if os.path.isdir(mocks := os.path.realpath(os.path.join(path, source))):
                found += self._files_in(mocks, files.MOCK_SUFFIXES)
        return sorted({file.target: file for file in found}.values(), key=lambda file: file.path)

    def _files_in(
        self, folder: str, suffixes: tuple[str, ...], is_link: bool = False
    ) -> list[TextFile]:
        targets = {
            entry.path: os.path.realpath(entry) if is_link else _target(entry)
            for name, entry in self._list(folder).items()
            if files.has_suffix(name, suffixes) and not _is_folder(entry)
        }
        for path in self._unsaved:
            parent, name = os.path.split(path)
            if parent == folder and files.has_suffix(name, suffixes):
                targets[path] = path
        return [self._read_file(path, targets[path]) for path in sorted(targets)]

    def _read_file(self, path: str, target: str) -> TextFile:
        frozen: Frozen | None = self._scope.why_frozen(path, target)
        text = self._buffers[target] if target in self._buffers else files.read_text(path)
        if isinstance(text, Finding):
            return TextFile(path, target, "", frozen, problem=text)
        if text.startswith(files.TERRAGRUNT_SIGNATURE):
            frozen = frozen or Reason.TERRAGRUNT_COPY
        elif text.startswith(files.TERRAMATE_SIGNATURES):
            frozen = frozen or GeneratedBy("Terramate")
        mentions = any(word in text for word in self._needles)
        return TextFile(path, target, text, frozen, mentions, documents=self._scope.documents)

    def _list(self, folder: str) -> dict[str, Entry]:
        if folder not in self._listings:
            self._listings[folder] = {}
            if self._scope.selection.is_gone(folder):
                return {}
            try:
                with os.scandir(folder) as entries:
                    self._listings[folder] = {entry.name: entry for entry in entries}
            except FileNotFoundError:
                pass  # The folder of a buffer that was never saved.
            except OSError as error:
                if not self._scope.excludes(folder):
                    self.findings.append(files.unreadable(folder, error))
        return self._listings[folder]


def _is_folder(entry: Entry) -> bool:
    # DirEntry.is_dir raises on a link that leads to itself.
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def _target(entry: Entry) -> str:
    return os.path.realpath(entry) if entry.is_symlink() else entry.path
