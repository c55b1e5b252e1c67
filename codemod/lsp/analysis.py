"""Rewrites of the modules being edited, kept for as long as nothing that they read changes."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from ..hcl.syntax.reparse import LatestDocuments
from ..migration import Settings, rewrite, rewrite_on_save
from ..needle import NEEDLE
from ..result import Result
from ..workspace.find.scope import module_folder
from ..workspace.link.evidence import fingerprint
from ..workspace.link.survey import survey
from .module_saves import saves_module

Buffers = Mapping[Path, str]


class Analyses:
    """Both kinds raise UsageError for a faulty settings file."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, Path], tuple[list[object], Result]] = {}
        self._documents = LatestDocuments()

    def of_module(self, path: Path, buffers: Buffers) -> Result:
        """What `tf-migrate rewrite` would do to the file's module."""
        settings = Settings()
        work = partial(rewrite, [path], settings, buffers=buffers, documents=self._documents)
        key = "module", Path(module_folder(str(path)))
        return self._result(key, _inputs(path, settings, buffers), work)

    def on_save(self, path: Path, buffers: Buffers) -> Result:
        """The part of it that is safe, and that a save of this file may make."""
        settings = Settings()
        is_whole = saves_module(path, buffers, settings)
        if is_whole:  # The others are written as they are on disk, with any BOM.
            buffers = {each: text for each, text in buffers.items() if each == path}
        work = partial(
            rewrite_on_save,
            path,
            settings,
            whole_module=is_whole,
            buffers=buffers,
            documents=self._documents,
        )
        return self._result(("save", path), [is_whole, *_inputs(path, settings, buffers)], work)

    def keep_only(self, paths: list[Path]) -> None:
        wanted = {*paths, *(Path(module_folder(str(path))) for path in paths)}
        self._kept = {key: entry for key, entry in self._kept.items() if key[1] in wanted}
        self._documents.keep_only({str(path) for path in wanted})

    def _result(
        self, key: tuple[str, Path], inputs: list[object], work: Callable[[], Result]
    ) -> Result:
        if key not in self._kept or self._kept[key][0] != inputs:
            self._kept[key] = inputs, work()
        return self._kept[key][1]


def _inputs(path: Path, settings: Settings, buffers: Buffers) -> list[object]:
    """All that a rewrite would read. Reading costs little beside parsing, and unlike an editor's
    notifications it cannot miss a change on disk, such as a switch of branch."""
    batches, findings = survey(settings.scope([path], buffers=buffers), [NEEDLE])
    inputs: list[object] = [findings]
    for folder in (folder for batch in batches for folder in batch):
        inputs += [fingerprint(folder), settings.in_folder(folder.path)]
    return inputs
