"""The record of a write in progress, from which it can be undone even after a kill.

Beside each file, a write stages the new text and then a copy of the old. Only when all are staged
does it rename the new ones into place. So a file with an old copy and no new one has been swapped.
The journal stands in the first file's folder, and every other folder has a pointer to it.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any
from zlib import crc32

from msgspec import Struct

from ...findings import Finding, Location
from ..findings import INTERRUPTED_WRITE

NAME = ".tf-migrate-journal"


class Entry(Struct, frozen=True):
    path: Path
    checksum: int  # Of the new text.
    old_checksum: int | None = None  # The first release recorded none.

    @property
    def new(self) -> Path:
        return self.path.with_name(f".{self.path.name}.tf-migrate-new")

    @property
    def old(self) -> Path:
        return self.path.with_name(f".{self.path.name}.tf-migrate-old")

    def is_swapped(self) -> bool:
        return os.path.exists(self.old) and not os.path.exists(self.new)

    def is_waiting(self) -> bool:
        """Whether the file has its old text: it was never swapped, or has been put back."""
        return os.path.exists(self.new) or _has_checksum(self.path, self.old_checksum)

    def can_go_back(self) -> bool:
        return not self.is_swapped() or _has_checksum(self.old, self.old_checksum)

    def can_go_on(self) -> bool:
        """Whether the new text is whole, and would replace nothing but the text that was read."""
        if not os.path.exists(self.new):
            return _has_checksum(self.path, self.checksum)
        data, copy = self.path.read_bytes(), self.old.read_bytes()
        # The copy was given the file's time, which may outlast a power cut that its text does not.
        is_as_old = self.old.stat().st_mtime_ns == self.path.stat().st_mtime_ns
        is_unedited = data == copy or crc32(data) == self.old_checksum or is_as_old
        return _has_checksum(self.new, self.checksum) and is_unedited

    def is_edited(self) -> bool:
        """Whether a swapped file now holds neither the new text nor the old."""
        data = self.path.read_bytes()
        return crc32(data) != self.checksum and data != self.old.read_bytes()


class Journal(Struct):
    path: Path
    entries: list[Entry]  # None are known if the record is damaged.

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Undoes the write if the block raises. Leaves nothing behind unless that fails too."""
        by_name = {self._name(entry.path): entry for entry in self.entries}
        record = {
            "files": {name: entry.checksum for name, entry in by_name.items()},
            "old": {name: entry.old_checksum for name, entry in by_name.items()},
        }
        with self.path.open("xb") as file:
            try:
                lock(file)
                file.write(json.dumps(record).encode())
                file.flush()
                os.fsync(file.fileno())
                for pointer in self._pointers():
                    with pointer.open("x") as pointer_file:
                        json.dump({"see": os.path.relpath(self.path, pointer.parent)}, pointer_file)
                yield
            except BaseException:
                self.undo()
                self.clear(file)
                raise
            try:
                self.clear(file)
            except KeyboardInterrupt:
                self.clear(file)
                raise

    def undo(self) -> None:
        for entry in self.entries:
            if entry.is_swapped() and self._holds(entry.path.parent):
                os.replace(entry.old, entry.path)

    def finish(self) -> None:
        for entry in self.entries:
            if os.path.exists(entry.new):
                os.replace(entry.new, entry.path)

    def clear(self, file: IO[bytes]) -> None:
        holds = cache(self._holds)
        for entry in self.entries:
            for copy in (entry.old, entry.new):
                if os.path.lexists(copy) and holds(copy.parent):
                    copy.unlink()
        for pointer in self._pointers():
            if os.path.lexists(pointer) and holds(pointer.parent):
                pointer.unlink()
        if sys.platform == "win32":
            file.close()  # An open file cannot be removed there.
        self.path.unlink(missing_ok=True)

    def is_partial(self) -> bool:
        return any(entry.is_waiting() for entry in self.entries) and any(
            entry.is_swapped() for entry in self.entries
        )

    def describe(self) -> str:
        migrated = [self._name(entry.path) for entry in self.entries if entry.is_swapped()]
        waiting = [self._name(entry.path) for entry in self.entries if not entry.is_swapped()]
        return f"migrated: {', '.join(migrated)}; not migrated: {', '.join(waiting)}"

    def _holds(self, folder: Path) -> bool:
        """False where another run got to the folder first."""
        if folder == self.path.parent:
            return True
        return follow(folder / NAME) == self.path or not _record(folder / NAME)

    def _pointers(self) -> list[Path]:
        return sorted({entry.path.with_name(NAME) for entry in self.entries} - {self.path})

    def _name(self, path: Path) -> str:
        return os.path.relpath(path, self.path.parent)


def describe(found: Path) -> Finding:
    """What a journal, or a pointer to one, says about the files."""
    journal = read_journal(found)
    if journal.is_partial():
        return INTERRUPTED_WRITE.at(Location(journal.path), journal.describe())
    message = "its temporary files are still here" if journal.entries else "its record is damaged"
    return INTERRUPTED_WRITE.at(Location(journal.path), message)


def read_journal(found: Path) -> Journal:
    path = follow(found)
    if not path.exists():
        path = found
    record = _record(path)
    new, old = record.get("files", {}), record.get("old", {})
    return Journal(path, [Entry(_beside(path, name), new[name], old.get(name)) for name in new])


def follow(pointer: Path) -> Path:
    return _beside(pointer, _record(pointer).get("see", NAME))


def _record(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    match record:
        case {"see": str(name)} if _is_file_name(name):
            return {"see": name}
        case {"files": dict(new), **rest} if isinstance(old := rest.get("old", {}), dict):
            if all(_is_file_name(name) and isinstance(new[name], int) for name in new):
                return {"files": new, "old": old}
    return {}


def _is_file_name(name: str) -> bool:
    return os.path.basename(name) not in ("", ".", "..") and "\0" not in name


def _has_checksum(path: Path, checksum: int | None) -> bool:
    try:
        return crc32(path.read_bytes()) == checksum
    except OSError:
        return False


def _beside(path: Path, name: str) -> Path:
    return Path(os.path.normpath(path.parent / name))


def lock(file: IO[bytes]) -> None:
    """The lock dies with its process, which tells a killed run from one still at work."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
