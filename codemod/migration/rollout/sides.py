"""Which roots a stage takes along, and which copies it has to derive again or give back."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from ...errors import UsageError
from ...findings import Location
from ...result import EntryKind, EntryPoint
from ...terraform.config.declarations import declare
from ...terraform.config.module import Module, RemoteCall
from ...workspace.find.folders import Folder
from ...workspace.find.stages import has_override
from .copies import Copy
from .findings import CANNOT_SEPARATE, Stuck


class Sides(Struct, frozen=True):
    moving: list[EntryPoint]
    due: list[Copy]
    taken: set[Path]  # The folders that the moving roots run, once those copies are taken back.


def choose_sides(
    entries: Sequence[EntryPoint],
    copies: Sequence[Copy],
    folders: Sequence[Folder],
    only: Sequence[Path],
) -> Sides:
    """Raises UsageError if a path of `only` holds no root."""
    twins = [folder for copy in copies for folder in (copy.folder, copy.original)]
    roots = [each for each in entries if not _is_stray(each, twins)]
    given = [each for each in roots if each.is_given]
    moving = [each for path in only for each in _under(path, given)] if only else given
    # The last root to follow takes their overrides away.
    overriding = {Path(folder.path) for folder in folders if has_override(folder)}
    moving = [*moving, *(each for each in given if each.runs & overriding)]
    taken = _run_by(moving)
    others = set(roots).difference(moving)
    staying = {
        each
        for each in others
        if each.kind is not EntryKind.EXAMPLE and (each.has_state or each.folder not in taken)
    }
    for each in (each for each in staying if only and each.folder in taken):
        message = "this root stays, but one that is named calls it as a module"
        raise Stuck(CANNOT_SEPARATE.at(Location(each.folder), message))
    kept = _run_by(staying)

    def is_due(copy: Copy) -> bool:
        if not all(each.is_given and each.is_readable for each in _running(copy, roots)):
            return False
        is_wanted = bool(only) and _reaches(taken, copy.original)
        return is_wanted or not _reaches(kept, copy.original)

    due = list(filter(is_due, copies))
    # An original calls the originals, so a copy waits for those that it calls.
    while waiting := [copy for copy in due if _calls_any(copy, folders, copies, due)]:
        due = [copy for copy in due if copy not in waiting]
    for copy in due:
        ahead = _running(copy, roots)
        moving = [*moving, *ahead]
        staying.difference_update(ahead)
        taken |= {copy.original, *_run_by(ahead)}
    for copy in due:
        taken = {copy.in_original(p) if p.is_relative_to(copy.folder) else p for p in taken}
    kept = _run_by(staying)
    for each in entries if only else ():  # An example follows a module that is migrated in place.
        if each.kind is EntryKind.EXAMPLE and each.runs & taken and not each.runs & kept:
            taken |= each.runs
    return Sides(list(dict.fromkeys(moving)), due, taken)


def leave_behind(modules: Sequence[Module]) -> None:
    """The other roots keep the old code, like the callers of an earlier release.

    Their values still count, since they will run the result one day, but nothing is written for
    their reads and states.
    """
    for module in (each for each in declare(modules) if each.source.is_bystander):
        source = module.source
        for name, called in module.called.items():
            if not called.source.is_bystander and (call := module.find("module", name)):
                old = RemoteCall(name, "", call.location, True, checkout=called.source)
                source.remote_calls.append(old)


def _is_stray(entry: EntryPoint, twins: Sequence[Path]) -> bool:
    """Nothing may call a copy or its original any longer, and that makes neither a root."""
    is_twin = entry.folder in twins
    return is_twin or (not entry.has_state and any(map(entry.folder.is_relative_to, twins)))


def _under(path: Path, entries: Sequence[EntryPoint]) -> list[EntryPoint]:
    real = Path(os.path.realpath(path))
    if found := [each for each in entries if each.folder.is_relative_to(real)]:
        return found
    if not path.is_dir():
        raise UsageError(f"--only {path}: not a folder")
    raise UsageError(
        f"--only {path}: no root there uses Atlas, is under the PATHs and is not excluded"
    )


def _run_by(entries: Iterable[EntryPoint]) -> set[Path]:
    return {folder for entry in entries for folder in entry.runs}


def _reaches(folders: Iterable[Path], top: Path) -> bool:
    return any(folder.is_relative_to(top) for folder in folders)


def _running(copy: Copy, entries: Iterable[EntryPoint]) -> list[EntryPoint]:
    return [each for each in entries if copy.folder in each.runs]


def _calls_any(
    copy: Copy, folders: Sequence[Folder], copies: Sequence[Copy], due: Sequence[Copy]
) -> bool:
    """Whether it calls a copy that is not due."""
    own = (folder for folder in folders if Path(folder.path).is_relative_to(copy.folder))
    called = [Path(path) for folder in own for path in folder.sources.values()]
    return any(_reaches(called, other.folder) for other in copies if other not in due)
