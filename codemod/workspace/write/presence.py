"""Adds and deletes files. A hidden one may describe its folder, so comes first and goes last."""

import errno
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...result import FileChange
from .. import files


def add_files(changes: Sequence[FileChange], added: list[Path]) -> None:
    """Each appears whole or not at all, and is then listed in `added`."""
    for change in sorted(changes, key=lambda each: not _is_hidden(each.path)):
        path = change.path
        if os.path.lexists(path):
            raise OSError(errno.EEXIST, "something else is there", str(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(f".{path.name}.tf-migrate-add")
        mode = 0o666 if change.mode is None else change.mode
        try:
            staged.unlink(missing_ok=True)
            with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                file.write(files.encoded(change.after))
                file.flush()
                os.fsync(file.fileno())
            os.replace(staged, path)
        finally:
            staged.unlink(missing_ok=True)
        added.append(path)


def delete_files(paths: Sequence[Path]) -> None:
    """With the folders that this empties. What `init` put in one does not keep it."""
    for path in sorted(paths, key=_is_hidden):
        path.unlink()
    for folder in sorted({path.parent for path in paths}, reverse=True):
        with suppress(OSError):
            if set(os.listdir(folder)) <= {".terraform", files.LOCK_FILE}:
                shutil.rmtree(folder)
                os.removedirs(folder.parent)


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".")
