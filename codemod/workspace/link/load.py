"""Parses folders into groups of joined modules."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...findings import Finding
from ...terraform.config.module import Module
from ..find.folders import Folder, is_wanted, join
from ..find.scope import GivenPaths
from ..find.survey import survey
from .linking import ProgramView, twins
from .parsed_folder import ParsedFolder

# Room for rules to recurse through the deepest tree that the parser accepts.
_RECURSION_LIMIT = 10_000


@dataclass
class Loaded:
    groups: list[list[Module]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def load_groups(
    paths: Sequence[Path],
    needles: Sequence[str],
    *,
    exclude: Sequence[str] = (),
    search: bool = True,
) -> Loaded:
    """The groups under the paths in which some file mentions one of the needles.

    Without `search`, only the given modules and those that they call are loaded.
    A group with a file that cannot be read or parsed is left out, with a fatal finding.
    Raises UsageError for a path that is missing, or is neither a folder nor a Terraform file.
    """
    batches, findings = survey(GivenPaths(paths, lambda folder: exclude, search=search), needles)
    loaded = Loaded(findings=findings)
    for batch in batches:
        part = load_batch(batch)
        loaded.groups += part.groups
        loaded.findings += part.findings
    loaded.findings = list(dict.fromkeys(loaded.findings))
    return loaded


def load_batch(batch: list[Folder], advance: Callable[[int], None] | None = None) -> Loaded:
    """`advance` is told the size of each folder once it is parsed."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    views = [ProgramView(batch, False, advance)]
    if any(twins(folder.files) for folder in batch):
        views.append(ProgramView(batch, True, None))

    def parsed(folder: Folder) -> list[ParsedFolder]:
        return [each for view in views for each in view.parsed[folder.key]]

    def calls(folder: Folder) -> list[str]:
        return [call.folder for each in parsed(folder) for call in each.calls]

    loaded = Loaded()
    for group in join(batch, lambda folder: [*calls(folder), *folder.neighbours()]):
        if not is_wanted(group):
            for each in (each for folder in group if folder.is_named for each in parsed(folder)):
                each.parse_needed(everything=True)
                loaded.findings += each.problems
            continue
        for view in views:
            view.parse_needed(group)
        sets = join(group, calls)
        broken = {folder: [p for each in parsed(folder) for p in each.problems] for folder in group}
        loaded.findings += [problem for problems in broken.values() for problem in problems]
        if sets := _without(sets, {folder for folder in group if broken[folder]}):
            loaded.groups.append([m for view in views for m in view.link(sets, loaded.findings)])
    loaded.findings = list(dict.fromkeys(loaded.findings))
    return loaded


def _without(sets: list[list[Folder]], broken: set[Folder]) -> list[list[Folder]]:
    """A broken file stops the modules that change with it, and those whose state it may read."""
    while stopped := [folder for each in sets if broken.intersection(each) for folder in each]:
        sets = [each for each in sets if not broken.intersection(each)]
        broken = {p for folder in stopped for read in folder.reads.values() for p in read.producers}
    return sets if is_wanted([folder for each in sets for folder in each]) else []
