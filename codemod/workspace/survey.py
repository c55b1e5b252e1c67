"""Walks the given paths and picks out, without parsing, the folders that are worth parsing."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..findings import Finding, Location
from . import files, journal
from .findings import NO_FILES, OUTSIDE_PATHS
from .folders import Folder, TextFile, is_wanted, join
from .scope import EXCLUDED, GivenPaths, holds_tests_of_parent

_GAP = r"(?:\s|/\*[^\n]{0,200}?\*/){0,200}+"
_LOCAL_SOURCE = re.compile(rf'source"?{_GAP}[=:]{_GAP}"(\.\.?(?:[/\\][^"\n]*)?)"')

Entry = os.DirEntry[str]


def survey(scope: GivenPaths, needles: Sequence[str]) -> tuple[list[list[Folder]], list[Finding]]:
    """Batches of folders, with no module joined to one of another batch, and findings."""
    walker = _Walker(scope, needles)
    folders = walker.find_folders()

    batches = []
    for batch in join(folders, lambda folder: folder.sources.values()):
        if is_wanted(batch):
            batches.append(batch)
        else:
            batches.extend([folder] for folder in batch if folder.is_named and folder.is_scanned)
    return batches, walker.findings


def source_key(source: str) -> str:
    """One spelling for a source with Windows separators, escaped or not."""
    return re.sub(r"\\+", "/", source)


class _Walker:
    def __init__(self, scope: GivenPaths, needles: Sequence[str]) -> None:
        self.findings: list[Finding] = []
        self._scope = scope
        self._needles = needles
        self._buffers = {os.path.realpath(path): text for path, text in scope.buffers.items()}
        self._unsaved = [path for path in scope.buffers if not os.path.lexists(path)]
        self._listings: dict[str, list[Entry]] = {}
        self._folders: dict[str, Folder | None] = {}

    def find_folders(self) -> list[Folder]:
        for tree in self._scope.trees:
            if not self._walk(tree):
                self.findings.append(NO_FILES.at(Location(Path(tree)), "nothing to read here"))
        for path in self._scope.named:
            if folder := self._scan(path):
                folder.is_named = True

        found = [folder for folder in self._folders.values() if folder]
        for caller in found:  # Grows as it goes.
            for path in caller.sources.values():
                if path not in self._folders and (called := self._read(path)):
                    found.append(called)
        return sorted(found, key=lambda folder: folder.path)

    def _walk(self, tree: str) -> bool:
        """Whether it holds a module. Excluded folders are read too, as they may call others."""
        found = False
        seen = {tree}
        pending = [tree]
        while pending:
            path = pending.pop()
            found |= self._scan(path) is not None
            for entry in self._list(path):
                if not files.is_searched(entry.name) or not _is_folder(entry):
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
        folder = self._folders[path] if path in self._folders else self._read(path)
        if folder:
            folder.is_scanned = any(file.frozen != EXCLUDED for file in folder.files)
        return folder

    def _read(self, path: str) -> Folder | None:
        self._folders[path] = None
        interruption = None
        if any(entry.name == journal.NAME for entry in self._list(path)):
            interruption = journal.describe(Path(path, journal.NAME))
        found = self._files_in(path, files.CONFIGURATION_SUFFIXES)
        if not found:
            self.findings += [interruption] if interruption else []
            return None
        found += self._test_files(path)

        folder = self._folders[path] = Folder(path, found, interruption=interruption)
        folder.is_outside = not self._scope.contains(path)
        folder.is_relevant = interruption is not None or any(
            file.frozen != EXCLUDED and (file.problem or file.mentions_needle) for file in found
        )
        for file in found:
            for source in map(source_key, _LOCAL_SOURCE.findall(file.text)):
                called = os.path.normpath(os.path.join(path, source))
                if os.path.isdir(called):
                    folder.sources[source] = os.path.realpath(called)
        return folder

    def _test_files(self, path: str) -> list[TextFile]:
        found = [] if holds_tests_of_parent(path) else self._files_in(path, files.TEST_SUFFIXES)
        for entry in self._list(path):
            if entry.name == files.TEST_FOLDER and _is_folder(entry):
                found += self._files_in(entry.path, files.TEST_SUFFIXES, entry.is_symlink())
        return found

    def _files_in(
        self, folder: str, suffixes: tuple[str, ...], is_link: bool = False
    ) -> list[TextFile]:
        targets = {
            entry.path: os.path.realpath(entry) if is_link else _target(entry)
            for entry in self._list(folder)
            if files.has_suffix(entry.name, suffixes) and not _is_folder(entry)
        }
        for path in self._unsaved:
            parent, name = os.path.split(path)
            if parent == folder and files.has_suffix(name, suffixes):
                targets[path] = path
        return [self._read_file(path, targets[path]) for path in sorted(targets)]

    def _read_file(self, path: str, target: str) -> TextFile:
        frozen = self._scope.why_frozen(path, target)
        text = self._buffers[target] if target in self._buffers else files.read_text(path)
        if isinstance(text, Finding):
            return TextFile(path, target, "", frozen, problem=text)
        return TextFile(path, target, text, frozen, any(word in text for word in self._needles))

    def _list(self, folder: str) -> list[Entry]:
        if folder not in self._listings:
            self._listings[folder] = []
            try:
                with os.scandir(folder) as entries:
                    self._listings[folder] = list(entries)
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
