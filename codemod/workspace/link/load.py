"""Parses folders into groups of joined modules."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ...findings import Finding
from ...result import EntryPoint
from ...terraform.config.module import Module
from ..find.folders import Folder, is_wanted, join
from .entries import entries_of
from .linking import ProgramView, twins

if TYPE_CHECKING:
    from ...terraform.dumps.state import State

# Room for rules to recurse through the deepest tree that the parser accepts.
_RECURSION_LIMIT = 10_000


class Loaded(Struct):
    groups: list[list[Module]] = []
    findings: list[Finding] = []
    entries: list[EntryPoint] = []  # Also of groups that were left out.


def load_batch(
    batch: list[Folder],
    advance: Callable[[int], None] | None = None,
    states: Mapping[Path, Sequence["State"]] = {},
) -> Loaded:
    """A group with a file that cannot be read or parsed is left out, with a fatal finding.

    `advance` is told the size of each folder once it is parsed.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    views = [ProgramView(batch, False, advance)]
    if any(twins(folder.files) for folder in batch):
        views.append(ProgramView(batch, True, None))

    def parsed(folder: Folder) -> list[Module]:
        return [each for view in views for each in view.modules[folder]]

    def calls(folder: Folder) -> list[str]:
        return [call.folder for each in parsed(folder) for call in each.local_calls]

    loaded = Loaded()
    for group in join(batch, lambda folder: [*calls(folder), *folder.neighbours()]):
        if not is_wanted(group):
            for each in (each for folder in group if folder.is_named for each in parsed(folder)):
                loaded.findings += each.problems
            continue
        bystanders = _bystanders(group, calls)
        own = [folder for folder in group if folder not in bystanders]
        sets = join(own, calls)
        broken = {folder: [p for each in parsed(folder) for p in each.problems] for folder in own}
        loaded.findings += [problem for problems in broken.values() for problem in problems]
        sound = _without(sets, {folder for folder in own if broken[folder]})
        others = [[folder for folder in group if folder in bystanders]]
        if sound:
            linked = (
                view.link(sound + others, bystanders, states, loaded.findings) for view in views
            )
            loaded.groups.append([module for modules in linked for module in modules])
            loaded.entries += entries_of(loaded.groups[-1])
        if len(sound) < len(sets):
            kept = set(map(id, sound))
            stopped = [each for each in sets if id(each) not in kept] + ([] if sound else others)
            loaded.entries += entries_of(views[0].link(stopped, bystanders, states, []))
    loaded.findings = list(dict.fromkeys(loaded.findings))
    return loaded


def _bystanders(group: list[Folder], calls: Callable[[Folder], Iterable[str]]) -> set[Folder]:
    """Those that are outside the paths or excluded, and that nothing in the run calls or runs."""
    others = {folder.key: folder for folder in group if not folder.is_scanned}
    reached = [folder for folder in group if folder.is_scanned] if others else []
    for folder in reached:  # Grows as it goes.
        called = dict.fromkeys([*calls(folder), *folder.callees()])
        reached += [others.pop(key) for key in called if key in others]
    return set(others.values())


def _without(sets: list[list[Folder]], broken: set[Folder]) -> list[list[Folder]]:
    """A broken file stops the modules that change with it, and those whose state it may read."""
    while stopped := [folder for each in sets if broken.intersection(each) for folder in each]:
        sets = [each for each in sets if not broken.intersection(each)]
        broken = {p for folder in stopped for read in folder.reads.values() for p in read.producers}
    return sets if is_wanted([folder for each in sets for folder in each]) else []
