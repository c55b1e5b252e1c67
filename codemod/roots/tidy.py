"""Removes what the migration no longer needs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..atlas.rules.project_key_assignments import reminder_above
from ..engine import Settings, run
from ..findings import Location, Severity
from ..hcl.edit.edits import Editor
from ..result import Change, Result
from ..terraform.config.declarations import Definition
from ..terraform.config.module import Module, Outcome, SourceFile
from .findings import HANDOVER_KEPT
from .overview import Overview
from .root import PRIVATE_FOLDER
from .status import Stage, Standing

TIDY = "tidy"


def tidy(paths: Sequence[Path], settings: Settings, seen: Overview, *, write: bool) -> Result:
    """Only a block that still reads as it did when the states were pulled is removed."""
    finished = {
        _identity(each.definition): each for each in seen.handovers if not each.reason_to_keep
    }

    def remove_finished(file: SourceFile, outcome: Outcome) -> None:
        editor, body = Editor(file.document), file.document.body
        blocks = (Definition(file, body, block) for block in body.blocks())
        found = [(each, finished[key]) for each in blocks if (key := _identity(each)) in finished]
        reminders = [reminder_above(each) for each, _ in found if each.block.name == "resource"]
        for each, handover in found:
            if each.block.name != "resource":
                editor.remove_item(body, each.block)
            outcome.changes.append(Change(TIDY, each.location, f"{handover.what} is not needed"))
        text = editor.result()
        for comment in filter(None, reminders):
            outcome.spent_comments.add(comment.text)
            text = re.sub(rf"(?m)^[ \t]*{re.escape(comment.text)}\r?\n", "", text, count=1)
        if found:
            outcome.texts[file] = text

    def step(modules: list[Module]) -> Outcome:
        outcome = Outcome()
        for file in (file for module in modules for file in module.files):
            remove_finished(file, outcome)
        return outcome

    result = run(step, paths, settings, write=write, in_process=True) if finished else Result()
    kept = (
        HANDOVER_KEPT.at(block.location, f"{what} stays: {reason}")
        for block, what, reason in seen.handovers
        if reason
    )
    problems = [each for each in result.findings if each.severity is Severity.ERROR]
    result.findings = list(dict.fromkeys([*seen.problems, *problems, *kept]))
    return result


def _identity(definition: Definition) -> tuple[Location, str]:
    return definition.location, definition.file.document.source(definition.block)


def spent_plans(standings: Sequence[Standing]) -> Iterator[Path]:
    """The private folders of the roots in which no workspace has a plan left to apply."""
    waiting = {each.root.folder for each in standings if each.stage is not Stage.APPLIED}
    for folder in dict.fromkeys(each.root.folder for each in standings):
        private = folder / PRIVATE_FOLDER
        if folder not in waiting and private.is_dir() and not private.is_symlink():
            yield private
