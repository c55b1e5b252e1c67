"""From the new text of each source file to one change for each file on disk.

Several modules may link to one file, and one file may hold several source files, as Terragrunt's
`generate` blocks do.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from msgspec.structs import replace

from ..findings import Finding, Location
from ..result import FileChange
from ..terraform.config.module import Module, Replacement, SourceFile
from .findings import LINKED_FILE_CONFLICT, SHARED_VALUE

_Span = tuple[Path, int, int]


def file_changes(
    modules: Sequence[Module], texts: Mapping[SourceFile, str]
) -> list[FileChange] | Finding:
    if not texts:
        return []
    by_path: dict[Path, set[Replacement]] = defaultdict(set)
    first_uses: dict[_Span, tuple[SourceFile, set[Replacement]]] = {}
    real = cache(lambda name: Path(os.path.realpath(name)))
    own = (file for module in modules if not module.is_bystander for file in module.files)
    for file in dict.fromkeys([*own, *texts]):
        found = replacements_in(file, texts.get(file, file.document.text))
        if isinstance(found, Finding):
            return found
        found = [replace(each, path=real(str(each.path))) for each in found]
        whole = [(str(file.path), 0, len(file.document.text))]
        for (name, start, end), uses in Counter(
            file.origin.spans() if file.origin else whole
        ).items():
            path = real(name)
            here = [each for each in found if each.path == path and touches(each, start, end)]
            first, agreed = first_uses.setdefault((path, start, end), (file, set(here)))
            if set(here) != agreed or 0 < len(here) < uses:
                return _conflict(file, first, [*here, *agreed][0])
        for replacement in found:
            by_path[replacement.path].add(replacement)

    changes = []
    for path, replacements in by_path.items():
        change = _merged(replacements)
        if change is None:
            return LINKED_FILE_CONFLICT.at(Location(path), "two edits to this file overlap")
        changes.append(change)
    return [change for change in changes if change.after != change.before]


def touches(edit: Replacement, start: int, end: int) -> bool:
    if edit.start == edit.end:
        return start <= edit.start <= end
    return edit.start < end and start < edit.end


def _conflict(file: SourceFile, first: SourceFile, edit: Replacement) -> Finding:
    if first.path != file.path and first.path.resolve() == file.path.resolve() == edit.path:
        other = os.path.relpath(first.path, file.path.parent)
        message = f"this is the same file as {other}, which needs other text"
        return LINKED_FILE_CONFLICT.at(Location(file.path), message)
    if not file.origin:
        message = "the modules that share this need different text in it"
        return LINKED_FILE_CONFLICT.at(Location(file.path), message)
    line = edit.before.count("\n", 0, edit.start) + 1
    message = "this has to change for the Atlas provider, but something else is made from it too"
    return SHARED_VALUE.at(Location(edit.path, line), message)


def replacements_in(file: SourceFile, text: str) -> list[Replacement] | Finding:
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
            yield replace(whole, start=starts[first], end=starts[last], text=text)
