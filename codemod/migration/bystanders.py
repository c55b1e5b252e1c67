"""Keeps a rewrite from changing the code of roots that are outside the run."""

import os
import shlex
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from ..atlas.findings import RUN_IN_TERMINAL
from ..atlas.imports import IMPORT_NEEDED
from ..atlas.old_provider import why_on_old_provider
from ..engine.file_changes import replacements_in, touches
from ..findings import Finding, Kind, Location, Severity
from ..options import Options
from ..result import EntryKind, EntryPoint
from ..terraform.config.declarations import Declarations, declare
from ..terraform.config.module import Module, Outcome, Replacement, SourceFile
from ..workspace.link.entries import Runners

OTHER_ROOT = Kind(
    "other-root",
    Severity.ERROR,
    "A root that is outside the given paths, or excluded, runs this code too, and the change would"
    " break it or move it to another provider. Nothing joined to this code was changed.",
    "Run on a folder that holds all of these roots, and exclude none. To migrate only some, name"
    " them there: `tf-migrate rewrite FOLDER --only ROOT`.",
)
OTHER_EXAMPLE = Kind(
    "other-example",
    Severity.WARNING,
    "An example that is outside the given paths, or excluded, will not work with the changed"
    " module.",
    "Run `tf-migrate rewrite` on a folder that holds both.",
)
_MOST_NAMED = 10

# Given a root and all that it runs: why it cannot follow a change to a module that it calls.
WhyStuck = Callable[[Sequence[Declarations]], str | None]


class Disturbance(Struct, frozen=True):
    """An edit that a root outside the run cannot take."""

    location: Location
    entry: EntryPoint
    cause: str  # Follows the name of the root.


def why_stuck_under(options: Options, outcome: Outcome) -> WhyStuck:
    needs_import = any(each.kind is IMPORT_NEEDED for each in outcome.findings)
    otherwise = "would need an import" if needs_import else None
    return lambda code: why_on_old_provider(code, options) or otherwise


def disturbances(
    modules: Sequence[Module], outcome: Outcome, why_stuck: WhyStuck
) -> list[Disturbance]:
    """The first for each file and root."""
    runners, declared = Runners(modules), {each.source: each for each in declare(modules)}
    starts = {module.entry: module for module in modules if module.entry}

    @cache
    def cause_for(entry: EntryPoint) -> str | None:
        if not entry.is_readable:
            return "cannot be read in full"
        return why_stuck([declared[each] for each in starts[entry].code()])

    # Each unit has its own reading of a `generate` block, and they all make the same edit.
    edits: dict[tuple[Path, int, int], tuple[Replacement, SourceFile]] = {}
    for file, text in outcome.texts.items():
        made = replacements_in(file, text)
        for edit in made if isinstance(made, list) else ():
            edits[edit.path, edit.start, edit.end] = edit, file
    places = {change.location.path: change.location for change in reversed(outcome.changes)}

    found: dict[tuple[Path, EntryPoint], Disturbance] = {}
    for edit, file in edits.values():
        line = edit.before.count("\n", 0, edit.start) + 1
        place = places.get(edit.path, Location(edit.path, line))
        for module in runners.modules_with(edit.path):
            others = [entry for entry in module.run_by if not entry.is_given]
            # Nothing has checked that the rest of a bystander's module fits the edit.
            shares = f"shares {edit.path.name}" if module.is_bystander else None
            for entry in others if others and _reaches(edit, file, module) else ():
                if cause := shares or cause_for(entry):
                    found.setdefault((edit.path, entry), Disturbance(place, entry, cause))
    return list(found.values())


def spare_bystanders(outcome: Outcome, found: Sequence[Disturbance]) -> Outcome:
    """The outcome as it is, or else only its errors and one that names the roots."""
    roots = [each for each in found if each.entry.kind is not EntryKind.EXAMPLE]
    if not roots:
        outcome.findings += [_finding(OTHER_EXAMPLE, found)] if found else []
        return outcome
    errors = [each for each in outcome.findings if each.severity is Severity.ERROR]
    return Outcome(findings=[_finding(OTHER_ROOT, roots), *errors])


def as_hint(refusal: Finding, modules: Sequence[Module]) -> Finding:
    """For a save: it names the command that takes in all of these modules."""
    folders = [module.folder for module in modules if not module.is_remote]
    command = f"tf-migrate rewrite {shlex.quote(os.path.commonpath(folders))}"
    message = f"saving leaves this alone ({refusal.message}): run `{command}`"
    return RUN_IN_TERMINAL.at(refusal.location, message)


def _reaches(edit: Replacement, edited: SourceFile, module: Module) -> bool:
    """A Terragrunt file may hold text for several units, of which each generates only its own."""
    if not edited.origin or not module.is_unit or not module.is_readable:
        return True
    spans = (span for file in module.files if file.origin for span in file.origin.spans())
    return any(Path(path) == edit.path and touches(edit, start, end) for path, start, end in spans)


def _finding(kind: Kind, found: Sequence[Disturbance]) -> Finding:
    causes = {each.entry.folder: each.cause for each in reversed(found)}
    names = [f"{_name(folder)}, which {causes[folder]}" for folder in sorted(causes)]
    listed = "; ".join(names[:_MOST_NAMED])
    more = f"; and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return kind.at(found[0].location, f"this is also run from outside this run, by {listed}{more}")


def _name(folder: Path) -> str:
    try:
        name = os.path.relpath(folder)
    except (OSError, ValueError):  # No working directory, or one on another drive.
        return str(folder)
    return "the root in this folder" if name == "." else Path(name).as_posix()
