"""Picks out the folders that are worth parsing, and joins them into batches."""

import os
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from ...findings import Finding
from .. import files
from ..find.folders import Folder, UnitFolder, is_wanted, join, reads_state, without_unrelated
from ..find.gitignore import ignored_below, repository_of
from ..find.scope import GivenPaths
from ..find.variable_files import VariableFiles
from ..find.walk import Walker
from .other_roots import find_other_roots


def survey(scope: GivenPaths, needles: Sequence[str]) -> tuple[list[list[Folder]], list[Finding]]:
    """Batches of folders, with no module joined to one of another batch, and findings."""
    walker = Walker(scope, needles)
    folders = walker.find_folders()
    has_units = any(isinstance(folder, UnitFolder) for folder in folders)
    if has_units:
        from ..find.units import suspect_lost_units

        suspect_lost_units(folders)
    if walker.json_units:
        from ..find.units import unread_units

        paths = [path for path in sorted(walker.json_units) if not scope.excludes(path)]
        walker.findings += unread_units(paths, folders, needles)
    if any(folder.remote_sources for folder in folders):
        from ..find.remote import find_checkouts

        find_checkouts(folders)
    if walker.stack_files:
        from .stacks import link_components

        link_components(walker.stack_files, folders)
    if has_units or any(map(reads_state, folders)):
        from .state_readers import link_states

        link_states(folders)

    wanted = [folder for batch in _batches(folders) for folder in batch]
    finder = VariableFiles()
    _read_settings(wanted, scope, finder)
    others = find_other_roots(wanted, folders, walker, scope) if wanted else []
    folders = sorted({each.key: each for each in (*others, *folders)}.values(), key=lambda f: f.key)

    batches = _batches(folders)
    # A folder that was given by name is parsed even so, to report its syntax errors.
    rest = set(folders).difference(*batches)
    named = (f for f in folders if f.is_named and f.is_scanned and not isinstance(f, UnitFolder))
    batches += [[folder] for folder in named if folder in rest]
    loaded = [folder for batch in batches for folder in batch]
    _read_settings(set(loaded).difference(wanted), scope, finder)
    _find_ignored_locks(loaded)
    return batches, walker.findings


def _batches(folders: list[Folder]) -> list[list[Folder]]:
    needed = without_unrelated(folders)
    joined = join(needed, lambda folder: [*folder.sources.values(), *folder.neighbours()])
    return list(filter(is_wanted, joined))


def _read_settings(folders: Collection[Folder], scope: GivenPaths, finder: VariableFiles) -> None:
    checkouts = sorted(scope.tops)
    called = {path for folder in folders for path in folder.sources.values()}
    called.update(each.runs for each in folders if isinstance(each, UnitFolder) and each.runs)
    read_text = cache(files.text_or_none)  # Every root asks for the same files above it.
    for folder in folders:
        folder.read_text = read_text
        here = folder.unit.original if isinstance(folder, UnitFolder) else folder.path
        top = next((each for each in checkouts if files.is_within(here, each)), here)
        folder.top = Path(top)
        folder.variable_files = finder.below(here)
        if not isinstance(folder, UnitFolder) and here not in called:
            folder.variable_files += finder.beside(here, top, [file.text for file in folder.files])
        path = Path(folder.path)
        folder.variable_files += scope.var_files_at(path)
        folder.root_settings = scope.roots_at(path)


def _find_ignored_locks(folders: list[Folder]) -> None:
    """Git is asked once for each repository, and not at all about a folder with a backend."""
    locked: dict[str | None, dict[str, Folder]] = {}
    for folder in folders:
        path = os.path.join(folder.path, files.LOCK_FILE)
        if os.path.exists(path) and not any('backend "' in file.text for file in folder.files):
            locked.setdefault(repository_of(folder.path), {})[path] = folder
    for by_path in locked.values():
        ignored = ignored_below(os.path.commonpath([each.path for each in by_path.values()]))
        for path, folder in by_path.items():
            folder.is_lock_ignored = path in ignored
