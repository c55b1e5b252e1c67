"""From the new text of each source file to one change for each file on disk.

Several modules may link to one file, and one file may hold several source files, as Terragrunt's
`generate` blocks do.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from ..findings import Finding, Location
from ..result import FileChange
from ..terraform.config.module import Module, Replacement, SourceFile
from .findings import LINKED_FILE_CONFLICT


def file_changes(
    modules: Sequence[Module], texts: Mapping[SourceFile, str]
) -> list[FileChange] | Finding:
    if not texts:
        return []
    wanted: dict[tuple[Location, str], tuple[SourceFile, set[Replacement]]] = {}
    by_path: dict[Path, set[Replacement]] = defaultdict(set)
    for file in dict.fromkeys([*(file for module in modules for file in module.files), *texts]):
        found = _replacements(file, texts.get(file, file.document.text))
        if isinstance(found, Finding):
            return found
        replacements = {each._replace(path=each.path.resolve()) for each in found}
        start = file.origin.locate(0, 0) if file.origin else Location(file.path)
        # One generate block may give each unit another text, which is then edited elsewhere.
        key = replace(start, path=start.path.resolve()), file.document.text
        first, agreed = wanted.setdefault(key, (file, replacements))
        if replacements != agreed:
            other = os.path.relpath(first.path, file.path.parent)
            message = f"this is the same file as {other}, which needs other text"
            if first.path == file.path:
                message = "the modules that share this need different text in it"
            return LINKED_FILE_CONFLICT.at(start, message)
        for replacement in replacements:
            by_path[replacement.path].add(replacement)

    changes = []
    for path, replacements in by_path.items():
        change = _merged(replacements)
        if change is None:
            return LINKED_FILE_CONFLICT.at(Location(path), "two edits to this file overlap")
        changes.append(change)
    return [change for change in changes if change.after != change.before]


def _replacements(file: SourceFile, text: str) -> list[Replacement] | Finding:
    before = file.document.text
    if text == before:
        return []
    if file.origin:
        return file.origin.write_back(text)
    return [Replacement(file.path, before, 0, len(before), text)]


def _merged(replacements: set[Replacement]) -> FileChange | None:
    if len(replacements) > 1:
        replacements = {part for whole in replacements for part in _narrowed(whole)}
    ordered = sorted(replacements, key=lambda each: (each.start, each.end, each.text))
    if any(first.end > second.start for first, second in pairwise(ordered)):
        return None
    before = after = ordered[0].before
    for each in reversed(ordered):
        after = after[: each.start] + each.text + after[each.end :]
    return FileChange(ordered[0].path, before, after)


def _narrowed(whole: Replacement) -> Iterator[Replacement]:
    """To the lines that differ, so that it leaves room for others."""
    from difflib import SequenceMatcher

    old = whole.before[whole.start : whole.end].splitlines(keepends=True)
    new = whole.text.splitlines(keepends=True)
    starts = list(accumulate(map(len, old), initial=whole.start))
    for tag, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            text = "".join(new[new_first:new_last])
            yield whole._replace(start=starts[first], end=starts[last], text=text)
