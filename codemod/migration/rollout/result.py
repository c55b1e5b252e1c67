"""The result of a stage, as the report shows it."""

from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from ...findings import Finding
from ...result import Change, ClusterRow, EntryPoint, FileChange, Result
from ...workspace.find.leftovers import LEFTOVER_CONSTRAINT, LEFTOVER_IN_CODE, LEFTOVER_IN_TEXT
from .separate import Separation

Located = TypeVar("Located", Change, Finding, ClusterRow)


def staged_result(
    rewritten: Result, separation: Separation, changed: list[FileChange], left: Collection[Path]
) -> Result:
    """It names a copy where the copy is what changes. `left` are folders that keep or lose all."""
    paths = {path for file in changed for path in (file.path, file.path.parent)}

    def in_copy(path: Path) -> Path:
        copy = separation.copy_of(path)
        return copy.in_copy(path) if copy else path

    def moved(item: Located) -> Located:
        return replace(item, location=replace(item.location, path=in_copy(item.location.path)))

    def with_copies(entry: EntryPoint) -> EntryPoint:
        runs = frozenset(map(in_copy, entry.runs)) if entry.is_given else entry.runs
        return replace(entry, runs=runs, is_ahead=entry.is_ahead or runs != entry.runs)

    def is_of_others(finding: Finding) -> bool:
        is_leftover = finding.kind in (LEFTOVER_IN_CODE, LEFTOVER_IN_TEXT, LEFTOVER_CONSTRAINT)
        return is_leftover and any(folder in left for folder in finding.location.path.parents)

    changes = dict.fromkeys([*map(moved, rewritten.changes), *separation.changes])
    return replace(
        rewritten,
        files=changed,
        changes=[each for each in changes if each.location.path.resolve() in paths],
        findings=[moved(each) for each in rewritten.findings if not is_of_others(each)],
        clusters=list(map(moved, rewritten.clusters)),
        entries=list(map(with_copies, rewritten.entries)),
    )
