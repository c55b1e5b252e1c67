"""A whole run: find the modules, rewrite each batch, and gather one result."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..findings import Finding, Severity
from ..needle import NEEDLE
from ..result import Result
from ..workspace import journal
from ..workspace.findings import INTERRUPTED_WRITE, OUTSIDE_PATHS
from ..workspace.folders import Folder, is_wanted
from ..workspace.scope import GivenPaths
from ..workspace.survey import survey
from .batch import Batch, extend
from .pool import rewrite_batches
from .settings import Settings

if TYPE_CHECKING:
    from ..terraform.dumps.state import State

# Told how much of the text is done, and how much there is.
Progress = Callable[[int, int], None]


def rewrite(
    paths: Sequence[Path],
    settings: Settings,
    *,
    state: "State | None" = None,
    buffers: Mapping[Path, str] = {},
    on_save: Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """Works out the rewrite, and writes nothing. Raises UsageError for a bad path or setting.

    `buffers` stand in for files on disk. With `on_save`, only that file may change.
    Paths in the result are absolute, with links resolved.
    """
    scope = GivenPaths(
        paths, lambda at: settings.in_folder(at).exclude, buffers=buffers, on_save=on_save
    )
    found, findings = survey(scope, [NEEDLE])
    owner = None if state is None else _state_owner(found)
    batches = []
    for folders in found:
        by_folder = {
            path: settings.in_folder(path) for path in (Path(folder.path) for folder in folders)
        }
        own_state = state if owner in folders else None
        batches.append(Batch(folders, by_folder, own_state, on_save is not None))

    result = Result(findings=findings)
    done, total = 0, sum(batch.size for batch in batches)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done, total)

    for part in rewrite_batches(batches, advance):
        extend(result, part)

    def is_shown(finding: Finding) -> bool:
        if on_save and finding.kind == OUTSIDE_PATHS:
            return False
        ignored = settings.in_folder(finding.location.path).ignore
        return finding.severity is Severity.ERROR or finding.name not in ignored

    result.files.sort(key=lambda change: change.path)
    result.findings = list(dict.fromkeys(filter(is_shown, result.findings)))
    return result


def _state_owner(batches: list[list[Folder]]) -> Folder | None:
    """A state describes one root module. Another with the same addresses must not borrow it."""
    folders = [folder for batch in filter(is_wanted, batches) for folder in batch]
    called = {path for f in folders for path in f.sources.values() if path != f.path}
    roots = [folder for folder in folders if folder.is_scanned and folder.path not in called]
    roots = [folder for folder in roots if folder.is_named] or roots
    if len(roots) > 1:
        examples = " and ".join(os.path.relpath(folder.path) for folder in roots[:2])
        raise UsageError(
            f"--state describes one root module, but these paths hold {len(roots)}, such as"
            f" {examples}; give the one that it belongs to as a PATH"
        )
    return roots[0] if roots else None


def rewrite_in_place(
    paths: Sequence[Path],
    settings: Settings,
    *,
    state: "State | None" = None,
    progress: Progress | None = None,
) -> Result:
    """Rewrites and writes, after clearing up behind any run that was killed."""
    from ..workspace.write import write

    result = rewrite(paths, settings, state=state, progress=progress)
    journals = [f.location.path for f in result.findings if f.kind == INTERRUPTED_WRITE]
    if journals:
        recoveries = [journal.recover(path) for path in journals]
        result = rewrite(paths, settings, state=state, progress=progress)
        result.findings = recoveries + [f for f in result.findings if f.kind != INTERRUPTED_WRITE]
    return write(result)
