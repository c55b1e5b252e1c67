"""The copy of a shared module that the roots which went ahead call, and the record in it."""

import json
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain, count
from pathlib import Path

from msgspec import Struct

from ...findings import Location
from ...workspace import files
from ...workspace.find.gitignore import ignored_below
from ...workspace.find.stages import COPY_RECORD
from .edits import on_disk
from .findings import COPY_DAMAGED, COPY_DIFFERS, Stuck
from .merge import Conflict, checksums, merge

_SUFFIX = "-migrated"
_ABOUT = (
    "`tf-migrate rewrite --only` made this folder. The run that migrates the last root merges it"
    " into the original, by these checksums of the lines that it wrote, and deletes it."
)


class Copy(Struct, frozen=True):
    folder: Path
    original: Path  # Always beside it, so that relative paths in its files hold.
    written: Mapping[str, list[str]] = {}  # The checksums of each file as it was last derived.
    has_states: bool = False  # The run that derived it was given states of its roots.

    @property
    def record(self) -> Path:
        return self.folder / COPY_RECORD

    def record_of(self, texts: Mapping[str, str], has_states: bool) -> str:
        lines = {name: " ".join(checksums(texts[name])) for name in sorted(texts)}
        record = {"about": _ABOUT, "version": 1, "original": self.original.name}
        return json.dumps(record | {"states": has_states, "lines": lines}, indent=2) + "\n"

    def in_original(self, path: Path) -> Path:
        return self.original / path.relative_to(self.folder)

    def in_copy(self, path: Path) -> Path:
        return self.folder / path.relative_to(self.original)


def new_copy(original: Path) -> Copy:
    suffixes = chain([_SUFFIX], (f"{_SUFFIX}-{number}" for number in count(2)))
    folders = (original.with_name(original.name + suffix) for suffix in suffixes)
    return Copy(next(folder for folder in folders if not _holds_files(folder)), original)


def read_copy(folder: Path) -> Copy:
    path = folder / COPY_RECORD
    try:
        record = json.loads((on_disk(path) or "").removeprefix("\ufeff"))
    except ValueError:
        record = None
    match record:
        case {"version": 1, "original": str(name), "lines": dict(lines)} if _is_sound(name, lines):
            original = folder.with_name(name)
            if original == folder or not original.is_dir():
                raise Stuck(COPY_DAMAGED.at(Location(path), f"its original, {name}, is gone"))
            written = {file: sums.split() for file, sums in lines.items()}
            return Copy(folder, original, written, record.get("states") is True)
    raise Stuck(COPY_DAMAGED.at(Location(path), "this is not a record that this release reads"))


def module_files(folder: Path, is_part: Callable[[Path], bool]) -> Iterator[str]:
    """What a fresh clone holds of a module, by name. `is_part` chooses among the modules below."""
    ignored = ignored_below(str(folder))
    pending = [(folder, {folder})]
    while pending:
        here, above = pending.pop()
        for path in sorted(here.iterdir()):
            if str(path) in ignored or is_left_by_a_run(path.name):
                continue
            if path.is_file():
                yield path.relative_to(folder).as_posix()
            elif path.is_dir() and (is_part(path) or not _is_module(path)):
                is_loop = path.resolve() in above
                pending += [] if is_loop else [(path, {*above, path.resolve()})]


def merged(
    copy: Copy, derived: Callable[[str], str | None], names: Collection[str], is_called: bool
) -> tuple[dict[str, str | None], list[str]]:
    """The migrated original with the edits that were made to the copy, and the edited names.

    `derived` gives a file of the migrated original. `names` are those to take beside the copy's.
    """
    texts: dict[str, str | None] = {}
    edited = []
    present = module_files(copy.folder, lambda path: True) if copy.written else ()
    for name in sorted({*names, *copy.written, *present}):
        ancestor, ours, theirs = copy.written.get(name), derived(name), on_disk(copy.folder / name)
        # A copy that nothing calls may be what a killed run had half written, or half deleted.
        is_as_written = (theirs is None and not is_called) or not differs(theirs, ancestor)
        if is_as_written or _sums(theirs) == _sums(ours):
            texts[name] = ours
            continue
        texts[name] = _both(copy, name, ours, theirs) if differs(ours, ancestor) else theirs
        edited.append(name)
    return texts, edited


def _both(copy: Copy, name: str, ours: str | None, theirs: str | None) -> str:
    other = f"{copy.original.name}/{name}"
    if ours is None or theirs is None:
        message = f"this and {other} differ: one was edited, and the other deleted"
        raise Stuck(COPY_DIFFERS.at(Location(copy.folder / name), message))
    text = merge(copy.written.get(name, []), ours, theirs)
    if isinstance(text, Conflict):
        line = (ours.splitlines()[text.ours - 1 :] or [""])[0].strip()
        message = f"this was edited, and once migrated {other} has changed here too, to `{line}`"
        raise Stuck(COPY_DIFFERS.at(Location(copy.folder / name, text.theirs), message))
    return text


def differs(text: str | None, sums: list[str] | None) -> bool:
    return _sums(text) != sums


def _is_sound(original: str, lines: Mapping[str, object]) -> bool:
    """No name in a record may lead out of the two folders."""
    is_name = _is_inside(original) and Path(original).name == original != ""
    return is_name and all(_is_inside(name) and isinstance(lines[name], str) for name in lines)


def _sums(text: str | None) -> list[str] | None:
    return None if text is None else checksums(text)


def _is_inside(name: str) -> bool:
    return not os.path.isabs(name) and ".." not in Path(name).parts and "\0" not in name


def _holds_files(path: Path) -> bool:
    return os.path.lexists(path) and (not path.is_dir() or any(path.iterdir()))


def _is_module(folder: Path) -> bool:
    endings = (*files.CONFIGURATION_SUFFIXES, *files.TERRAGRUNT_FILES)
    return any(files.has_suffix(name, endings) for name in os.listdir(folder))


def is_left_by_a_run(name: str) -> bool:
    is_ours = name.startswith(".") and ".tf-migrate-" in name
    return is_ours or ".tfstate" in name or name == files.LOCK_FILE or files.is_tool_folder(name)
