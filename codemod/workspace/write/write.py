"""Writes all of a result's files, or none."""

import errno
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from ...findings import Finding, Location
from ...result import FileChange, Presence, Result
from ..files import encoded
from ..findings import INTERRUPTED_WRITE, WRITE_FAILED
from . import journal


def write(result: Result) -> Result:
    """Returns the result as it stands on disk: after a failure it has a finding and no changes."""
    if result.files and (failure := _write_files(result.files)):
        return Result(findings=[*result.findings, failure])
    return result


def _write_files(changes: Sequence[FileChange]) -> Finding | None:
    """New files come first and deletions last, so that a killed run leaves no call dangling."""
    kept = [each for each in changes if each.presence is Presence.KEPT]
    if len(kept) == len(changes):
        return _replace_files(kept)
    from .presence import add_files, delete_files

    new = [each for each in changes if each.presence is Presence.NEW]
    gone = [each for each in changes if each.presence is Presence.GONE]
    added: list[Path] = []
    failure, is_done = None, False
    try:
        for each in gone:
            _check_writable(each.path.parent)
            _check_unedited(each.path, each.before)
        add_files(new, added)
        failure = _replace_files(kept) if kept else None
        is_done = failure is None or failure.kind is not WRITE_FAILED
    except OSError as error:
        place = Location(Path(error.filename or changes[0].path))
        failure = WRITE_FAILED.at(place, f"cannot write this: {error.strerror}")
    finally:
        if not is_done:
            delete_files(added)
    try:
        delete_files([] if failure else [each.path for each in gone])
    except OSError as error:
        message = f"all else was written, but this cannot be deleted: {error.strerror}"
        return INTERRUPTED_WRITE.at(Location(Path(error.filename)), message)
    return failure


def _replace_files(changes: Sequence[FileChange]) -> Finding | None:
    entries = {
        journal.Entry(
            change.path.resolve(), crc32(encoded(change.after)), crc32(encoded(change.before))
        ): change
        for change in changes
    }
    record = journal.Journal(next(iter(entries)).path.with_name(journal.NAME), list(entries))
    entry = None
    try:
        with record.recording():
            for entry, change in entries.items():
                _check_writable(entry.path)
                _stage(entry, change)
            for entry, change in entries.items():
                _check_unedited(entry.path, change.before)
                os.replace(entry.new, entry.path)
    except FileExistsError as error:
        message = "this is in the way; another run may be writing here"
        return WRITE_FAILED.at(Location(Path(error.filename)), message)
    except OSError as error:
        if record.path.exists():
            return journal.describe(record.path)
        if entry:
            return WRITE_FAILED.at(Location(entry.path), f"cannot write this: {error.strerror}")
        folder = Path(error.filename or record.path).parent
        return WRITE_FAILED.at(Location(folder), f"cannot write in this folder: {error.strerror}")
    return None


def _check_writable(path: Path) -> None:
    if not os.access(path, os.W_OK):  # A rename would succeed all the same.
        raise OSError(errno.EACCES, "the file is read-only", str(path))


def _check_unedited(path: Path, before: str) -> None:
    if path.read_bytes() != encoded(before):
        raise OSError(errno.EBUSY, "the file was edited after it was read", str(path))


def _stage(entry: journal.Entry, change: FileChange) -> None:
    status = entry.path.stat()
    new = entry.new
    for copy, text in ((new, change.after), (entry.old, change.before)):
        # Private until it has the original's permissions.
        with open(copy, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(encoded(text))
            if copy is new:  # Recovery can do without the old copy, but not without both.
                file.flush()
                os.fsync(file.fileno())
        if sys.platform != "win32":
            with suppress(PermissionError):
                os.chown(copy, -1, status.st_gid)
                os.chown(copy, status.st_uid, -1)
        shutil.copystat(entry.path, copy)
    os.utime(new)
