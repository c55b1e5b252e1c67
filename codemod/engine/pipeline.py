"""What every command does around its own step: find, load, check, recover and write."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from ..findings import Finding, Severity
from ..hcl.syntax.reparse import LatestDocuments
from ..options import Options
from ..result import Result
from ..workspace.find.folders import Folder
from ..workspace.find.scope import GivenPaths, Selection
from ..workspace.findings import INTERRUPTED_WRITE
from ..workspace.link.survey import survey
from .batch import Batch, Step, Tally
from .checks import Check
from .pool import Progress, run_batches
from .states import GivenState, states_by_root

Instead = Callable[[list[list[Folder]], GivenPaths], Result | None]


class Settings(Protocol):
    def scope(self, paths: Sequence[Path], **choices: Any) -> GivenPaths: ...

    def in_folder(self, folder: Path) -> Options: ...


def run(
    step: Step,
    paths: Sequence[Path],
    settings: Settings,
    needles: Sequence[str],
    *,
    check: Check | None = None,
    search: bool = True,
    every_root: bool = False,
    write: bool = False,
    in_process: bool = False,
    states: Sequence[GivenState] = (),
    buffers: Mapping[Path, str] = {},
    documents: LatestDocuments | None = None,
    only_file: Path | None = None,
    selection: Selection | None = None,
    instead: Instead = lambda batches, scope: None,
    progress: Progress = lambda done, total: None,
) -> Result:
    """Gives `step` each group of joined modules that mentions a needle.

    Without `search`, only the given modules and those that they call are loaded. Roots elsewhere
    that run the given modules come along as bystanders, and with `every_root` so do those that
    run the called ones. Without `in_process`, the step may run in a worker. `buffers` stand in for
    files on disk, and `documents` keep what was parsed for the next run. With `only_file`, no
    other may change. `instead` sees the folders that were found, and may give the result itself.
    Paths in the result are absolute, with links resolved.
    Raises UsageError for a bad path or setting.
    """
    scope = settings.scope(
        paths,
        buffers=buffers,
        documents=documents,
        on_save=only_file,
        search=search,
        every_root=every_root,
        selection=selection,
    )
    found, findings = survey(scope, needles)
    journals = _journals(found, findings) if write else []
    recoveries = []
    if journals:
        from ..workspace.write.recovery import recover_all

        recoveries = recover_all(journals)
        found, findings = survey(scope, needles)

    if result := instead(found, scope):
        result.findings = recoveries + result.findings
    else:
        by_root = states_by_root(states, found, scope)
        batches = [Batch(folders, step, check, by_root) for folders in found]
        tally = Tally(Result(findings=recoveries + findings))
        for part in run_batches(batches, progress, in_process):
            tally.add(part)
        result = tally.result
        result.findings += _leftovers(tally, scope)

    def is_shown(finding: Finding) -> bool:
        if finding.kind == INTERRUPTED_WRITE:  # A recovery has said what became of it.
            return finding.location.path not in journals
        ignored = settings.in_folder(finding.location.path).ignore
        return finding.severity is Severity.ERROR or finding.name not in ignored

    result.files.sort(key=lambda change: change.path)
    result.findings = list(dict.fromkeys(filter(is_shown, result.findings)))
    if not write:
        return result
    from ..workspace.write.write import write as write_result

    return write_result(result)


def _leftovers(tally: Tally, scope: GivenPaths) -> list[Finding]:
    # After an error, an old constraint may be that of a module which was held back.
    major = None if tally.result.has_errors else min(tally.provider_majors, default=None)
    if not (tally.renamed or major) or not scope.trees:
        return []
    from ..workspace.find.leftovers import find_leftovers

    return list(find_leftovers(scope, tally.renamed, tally.kept, tally.result.files, major))


def _journals(batches: list[list[Folder]], findings: list[Finding]) -> list[Path]:
    """Those that killed runs left behind."""
    found = [*findings, *(folder.interruption for batch in batches for folder in batch)]
    return sorted({each.location.path for each in found if each and each.kind == INTERRUPTED_WRITE})
