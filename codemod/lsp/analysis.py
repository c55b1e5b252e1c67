"""Rewrites of the modules being edited, kept for as long as nothing that they read changes."""

from collections.abc import Mapping
from pathlib import Path

from ..engine import Settings, rewrite
from ..needle import NEEDLE
from ..result import Result
from ..workspace.files import LOCK_FILE, read_text, variable_files
from ..workspace.scope import GivenPaths, module_folder
from ..workspace.survey import survey

Buffers = Mapping[Path, str]


class Analyses:
    """Both methods raise UsageError for a faulty settings file."""

    def __init__(self) -> None:
        self._kept: dict[Path, tuple[list[object], Result]] = {}

    def of_module(self, path: Path, buffers: Buffers) -> Result:
        """What `tf-migrate rewrite` would do to the file's module."""
        return self._result(Path(module_folder(str(path))), path, buffers, None)

    def on_save(self, path: Path, buffers: Buffers) -> Result:
        """The part of it that is safe and falls within the file."""
        return self._result(path, path, buffers, path)

    def keep_only(self, paths: list[Path]) -> None:
        wanted = {*paths, *(Path(module_folder(str(path))) for path in paths)}
        self._kept = {key: entry for key, entry in self._kept.items() if key in wanted}

    def _result(self, key: Path, path: Path, buffers: Buffers, on_save: Path | None) -> Result:
        settings = Settings()
        inputs = _inputs(path, settings, buffers)
        if key not in self._kept or self._kept[key][0] != inputs:
            self._kept[key] = inputs, rewrite([path], settings, buffers=buffers, on_save=on_save)
        return self._kept[key][1]


def _inputs(path: Path, settings: Settings, buffers: Buffers) -> list[object]:
    """All that a rewrite would read. Reading costs little beside parsing, and unlike an editor's
    notifications it cannot miss a change on disk, such as a switch of branch."""
    scope = GivenPaths([path], settings.exclude_in, buffers=buffers)
    batches, findings = survey(scope, [NEEDLE])
    inputs: list[object] = [findings]
    for folder in (folder for batch in batches for folder in batch):
        here = Path(folder.path)
        evidence = [here / LOCK_FILE, *variable_files(here)]
        inputs += [folder.files, folder.interruption, settings.in_folder(here)]
        inputs += [read_text(str(file)) for file in evidence]
    return inputs
