"""`on-save = "module"`: the editor changes the buffer that it saves, and the server the rest.

The other files are written only once the save has happened, so a request that times out, or
formatting without a save, leaves them as they were.
"""

from collections.abc import Mapping
from pathlib import Path

from ..migration import Settings
from ..result import FileChange, Result
from ..workspace.files import read_text
from ..workspace.find.scope import module_folder
from ..workspace.write.write import write


class ModuleSaves:
    def __init__(self) -> None:
        self._offered: dict[Path, Result] = {}  # By the buffer that was given its part.
        self._replaced: dict[Path, str] = {}  # What each file held before it was written.

    def offer(self, path: Path, result: Result) -> None:
        if len(result.files) > 1:
            self._offered[path] = result

    def taken_offer(self, path: Path, text: str) -> Result | None:
        """The rewrite whose part the buffer now holds, if perhaps formatted or edited since."""
        result = self._offered.get(path)
        own = result and part_for(path, result)
        return result if own and holds_change(text, own) else None

    def withdraw(self, path: Path) -> None:
        self._offered.pop(path, None)

    def finish(self, path: Path, result: Result, *, is_taken: bool) -> Result:
        """Writes the files, apart from the saved one if the editor has written that."""
        self.withdraw(path)
        own = part_for(path, result) if is_taken else None
        written = write(Result([file for file in result.files if file is not own]))
        self._replaced |= {file.path: file.before for file in written.files}
        return written

    def is_stale(self, path: Path, text: str) -> bool:
        """Whether a buffer only waits for the editor to reload its file."""
        if not self._replaced:
            return False
        before = self._replaced.get(path.resolve())
        # A file that holds its old text again was reverted, so there is nothing to reload.
        if before is not None and (not _is_same(before, text) or _is_saved(path, text)):
            del self._replaced[path.resolve()]
        return path.resolve() in self._replaced


def saves_module(path: Path, buffers: Mapping[Path, str], settings: Settings) -> bool:
    """Whether the settings ask for it, and no other buffer of the module has unsaved changes."""
    folder = module_folder(str(path))
    siblings = (each for each in buffers if each != path and each.is_relative_to(folder))
    return settings.saves_module(path) and all(_is_saved(each, buffers[each]) for each in siblings)


def unsaved_parts(result: Result, buffers: Mapping[Path, str]) -> dict[FileChange, str]:
    """The changes to files whose buffers have unsaved text, each with that text."""
    parts = ((part_for(path, result), path, text) for path, text in buffers.items())
    return {part: text for part, path, text in parts if part and not _is_saved(path, text)}


def holds_change(text: str, change: FileChange) -> bool:
    """Whether most of the lines that the change adds or removes are that way in the text."""
    before, after, now = _lines(change.before), _lines(change.after), _lines(text)
    changed = before ^ after
    return len(changed & (now ^ before)) * 2 > len(changed)


def part_for(path: Path, result: Result) -> FileChange | None:
    return next((file for file in result.files if file.path == path.resolve()), None)


def _is_saved(path: Path, text: str) -> bool:
    saved = read_text(str(path))
    return isinstance(saved, str) and _is_same(saved, text)


def _is_same(saved: str, buffer: str) -> bool:
    """An editor takes off a BOM, and may add a last line ending or even out the others."""
    return saved.removeprefix("\ufeff").splitlines() == buffer.removeprefix("\ufeff").splitlines()


def _lines(text: str) -> set[str]:
    return {"".join(line.split()) for line in text.splitlines()}
