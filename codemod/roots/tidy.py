"""Removes what the migration no longer needs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..engine import Settings, run
from ..findings import Severity
from ..hcl.edit.edits import Editor
from ..result import Change, Result
from ..terraform.config.module import Module, Outcome, SourceFile
from .findings import HANDOVER_KEPT
from .overview import Overview
from .root import PRIVATE_FOLDER
from .status import Stage, Standing

TIDY = "tidy"


def tidy(paths: Sequence[Path], settings: Settings, seen: Overview, *, write: bool) -> Result:
    """Only a block that still reads as it did when the states were pulled is removed."""
    finished = {
        (
            each.definition.location,
            each.definition.file.document.source(each.definition.block),
        ): each
        for each in seen.handovers
        if not each.reason_to_keep
    }

    def without_finished(file: SourceFile, outcome: Outcome) -> None:
        editor, body = Editor(file.document), file.document.body
        for block in body.blocks("moved", "removed", "import"):
            location = file.locate_span(block.start, block.body.start + 1)
            if found := finished.get((location, file.document.source(block))):
                editor.remove_item(body, block)
                message = f"the `{block.name}` block of {found.subject} is no longer needed"
                outcome.changes.append(Change(TIDY, location, message))
        if editor.removed:
            outcome.texts[file] = editor.result()

    def step(modules: list[Module]) -> Outcome:
        outcome = Outcome()
        for file in (file for module in modules for file in module.files):
            without_finished(file, outcome)
        return outcome

    result = run(step, paths, settings, write=write, in_process=True) if finished else Result()
    kept = (
        HANDOVER_KEPT.at(block.location, f"this `{block.block.name}` block stays: {reason}")
        for block, _, reason in seen.handovers
        if reason
    )
    problems = [each for each in result.findings if each.severity is Severity.ERROR]
    result.findings = list(dict.fromkeys([*seen.problems, *problems, *kept]))
    return result


def spent_plans(standings: Sequence[Standing]) -> Iterator[Path]:
    """The private folders of the roots in which no workspace has a plan left to apply."""
    waiting = {each.root.folder for each in standings if each.stage is not Stage.APPLIED}
    for folder in dict.fromkeys(each.root.folder for each in standings):
        private = folder / PRIVATE_FOLDER
        if folder not in waiting and private.is_dir() and not private.is_symlink():
            yield private
