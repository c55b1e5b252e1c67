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
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from zlib import crc32

from ..findings import Finding, Location
from .findings import INCONSISTENT_FILES, INTERRUPTED_WRITE, WRITE_FAILED, WRITE_UNDONE

NAME = ".tf-migrate-journal"


@dataclass(frozen=True)
class Entry:
    path: Path
    checksum: int  # Of the new text.

    @property
    def new(self) -> Path:
        return self.path.with_name(f".{self.path.name}.tf-migrate-new")

    @property
    def old(self) -> Path:
        return self.path.with_name(f".{self.path.name}.tf-migrate-old")

    def is_swapped(self) -> bool:
        return os.path.exists(self.old) and not os.path.exists(self.new)

    def is_edited(self) -> bool:
        """Whether a swapped file now holds neither the new text nor the old."""
        data = self.path.read_bytes()
        return crc32(data) != self.checksum and data != self.old.read_bytes()


@dataclass
class Journal:
    path: Path
    entries: list[Entry]

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Undoes the write if the block raises. Leaves nothing behind unless that fails too."""
        names = {self._name(entry.path): entry.checksum for entry in self.entries}
        with self.path.open("xb") as file:
            try:
                _lock(file)
                file.write(json.dumps({"files": names}).encode())
                file.flush()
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

    def clear(self, file: IO[bytes]) -> None:
        for entry in self.entries:
            for copy in (entry.old, entry.new):
                if os.path.lexists(copy) and self._holds(copy.parent):
                    copy.unlink()
        for pointer in self._pointers():
            if os.path.lexists(pointer) and self._holds(pointer.parent):
                pointer.unlink()
        if sys.platform == "win32":
            file.close()  # An open file cannot be removed there.
        self.path.unlink(missing_ok=True)

    def is_partial(self) -> bool:
        return any(os.path.exists(entry.new) for entry in self.entries) and any(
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
        return _follow(folder / NAME) == self.path or not _record(folder / NAME)

    def _pointers(self) -> list[Path]:
        return sorted({entry.path.with_name(NAME) for entry in self.entries} - {self.path})

    def _name(self, path: Path) -> str:
        return os.path.relpath(path, self.path.parent)


def describe(found: Path) -> Finding:
    """What a journal, or a pointer to one, says about the files."""
    journal = _read(found)
    if journal.is_partial():
        return INTERRUPTED_WRITE.at(Location(journal.path), journal.describe())
    return INTERRUPTED_WRITE.at(Location(journal.path), "its temporary files are still here")


def recover(found: Path) -> Finding:
    """Makes the files of a killed run all old, unless they are all new already."""
    journal = _read(found)
    location = Location(journal.path)
    message = "removed its temporary files"
    if not os.path.lexists(found):  # Cleared together with another folder's.
        return WRITE_UNDONE.at(location, message)
    if (missing := _follow(found)) != journal.path:
        message = f"the record in {missing.parent} is gone; delete this file once all is restored"
        return INCONSISTENT_FILES.at(location, message)
    try:
        with journal.path.open("r+b") as file:
            _lock(file)
            if journal.is_partial():
                swapped = [entry for entry in journal.entries if entry.is_swapped()]
                if edited := [entry.path.name for entry in swapped if entry.is_edited()]:
                    message = f"edited since: {', '.join(edited)}; {journal.describe()}"
                    return INCONSISTENT_FILES.at(location, message)
                journal.undo()
                message = "put back the files that it had replaced"
            journal.clear(file)
    except BlockingIOError:
        return WRITE_FAILED.at(location, "another run is writing these files")
    except OSError as error:
        return INCONSISTENT_FILES.at(location, f"{error}; {journal.describe()}")
    return WRITE_UNDONE.at(location, message)


def _read(found: Path) -> Journal:
    path = _follow(found)
    if not path.exists():
        path = found
    names = _record(path).get("files", {})
    return Journal(path, [Entry(_beside(path, name), names[name]) for name in names])


def _follow(pointer: Path) -> Path:
    return _beside(pointer, _record(pointer).get("see", NAME))


def _record(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}  # Cut short, which is before anything was staged.


def _beside(path: Path, name: str) -> Path:
    return Path(os.path.normpath(path.parent / name))


def _lock(file: IO[bytes]) -> None:
    """The lock dies with its process, which tells a killed run from one still at work."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
