"""The checkout as a stage would leave it."""

import os
from pathlib import Path

from ...result import FileChange, Presence
from ...workspace.files import unreadable
from .findings import Stuck


class Edits:
    """New texts by real path. None stands for a file that is not there."""

    def __init__(self) -> None:
        self.texts: dict[Path, str | None] = {}
        self._models: dict[Path, Path] = {}

    def read(self, path: Path) -> str | None:
        path = path.resolve()
        return self.texts[path] if path in self.texts else on_disk(path)

    def write(self, path: Path, text: str | None, *, like: Path | None = None) -> None:
        """If the file is new, it gets the permissions of `like`."""
        self.texts[path := path.resolve()] = text
        if like:
            self._models[path] = like

    def changes(self) -> list[FileChange]:
        found = []
        for path, after in sorted(self.texts.items()):
            if (before := on_disk(path)) == after:
                continue
            if before is None or after is None:
                model = self._models.get(path, path)
                mode = model.stat().st_mode & 0o777 if model.exists() else None
                presence = Presence.NEW if before is None else Presence.GONE
                found.append(
                    FileChange(path, before or "", after or "", presence=presence, mode=mode)
                )
            else:
                found.append(FileChange(path, before, after))
        return found


def on_disk(path: Path) -> str | None:
    """A module may hold files that are not text, and their bytes survive as surrogates."""
    try:
        return path.read_bytes().decode(errors="surrogateescape") if os.path.isfile(path) else None
    except OSError as error:
        raise Stuck(unreadable(str(path), error)) from None
