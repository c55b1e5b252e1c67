"""Picks out the folders that are worth parsing, and joins them into batches."""

from collections.abc import Sequence
from pathlib import Path

from ...findings import Finding
from .. import files
from .folders import Folder, UnitFolder, is_wanted, join, reads_state
from .outside import find_outside_callers
from .scope import GivenPaths
from .walk import Walker


def survey(scope: GivenPaths, needles: Sequence[str]) -> tuple[list[list[Folder]], list[Finding]]:
    """Batches of folders, with no module joined to one of another batch, and findings."""
    walker = Walker(scope, needles)
    folders = walker.find_folders()
    has_units = any(isinstance(folder, UnitFolder) for folder in folders)
    if has_units:
        from .units import suspect_lost_units

        suspect_lost_units(folders)
    if walker.json_units:
        from .units import unread_units

        paths = [path for path in sorted(walker.json_units) if not scope.excludes(path)]
        walker.findings += unread_units(paths, folders, needles)
    if any(folder.remote_sources for folder in folders):
        from .remote import find_checkouts

        find_checkouts(folders)
    if has_units or any(map(reads_state, folders)):
        from ..link.state_readers import link_states

        link_states(folders)

    batches = []
    for batch in join(folders, lambda folder: [*folder.sources.values(), *folder.neighbours()]):
        if is_wanted(batch):
            batches.append(batch)
        else:
            named = (f for f in batch if f.is_named and not isinstance(f, UnitFolder))
            batches.extend([folder] for folder in named if folder.is_scanned)
    loaded = [folder for batch in batches for folder in batch]
    for folder in loaded + find_outside_callers(loaded, scope, needles):
        here = folder.unit.original if isinstance(folder, UnitFolder) else folder.path
        folder.variable_files = files.variable_files(Path(here))
        folder.variable_files += scope.var_files_at(Path(folder.path))
    return batches, walker.findings
