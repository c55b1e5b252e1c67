"""Removes what the migration no longer needs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..atlas.rules.project_key_assignments import reminder_above
from ..findings import Location, Severity
from ..hcl.edit.edits import Editor
from ..hcl.syntax.parser import parse
from ..migration import Settings, run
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
        if spent := set(filter(None, reminders)):
            outcome.spent_comments.update(comment.text for comment in spent)
            text = _without_comments(text, [each in spent for each in file.document.comments])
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


def _without_comments(text: str, is_spent: Sequence[bool]) -> str:
    """The editor keeps every comment, so each is known by its number. These have a line each."""
    for comment, goes in reversed(list(zip(parse(text).comments, is_spent, strict=True))):
        if goes:
            start, end = text.rfind("\n", 0, comment.start), text.index("\n", comment.end - 1)
            text = text[: start + 1] + text[end + 1 :]
    return text


def _identity(definition: Definition) -> tuple[Location, str]:
    return definition.location, definition.file.document.source(definition.block)


def spent_plans(standings: Sequence[Standing]) -> Iterator[Path]:
    """The private folders of the roots in which no workspace has a plan left to apply."""
    waiting = {each.root.folder for each in standings if each.stage is not Stage.APPLIED}
    for folder in dict.fromkeys(each.root.folder for each in standings):
        private = folder / PRIVATE_FOLDER
        if folder not in waiting and private.is_dir() and not private.is_symlink():
            yield private
