"""One batch of folders, from text to checked changes."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import describe_crash
from ..findings import Location
from ..hcl.collector import collector_paused
from ..options import Options
from ..result import Result
from ..terraform.config.module import Module
from ..workspace.folders import Folder
from ..workspace.load import load_batch
from .findings import INTERNAL_ERROR, OUT_OF_MEMORY, SETTINGS_CONFLICT

if TYPE_CHECKING:
    from ..terraform.dumps.state import State

# Told the size of each piece of text that has been dealt with.
Advance = Callable[[int], None]


@dataclass
class Batch:
    """All that is needed to rewrite some folders, so that another process can do it."""

    folders: list[Folder]
    options: dict[Path, Options]  # By folder.
    state: "State | None"
    on_save: bool

    @property
    def size(self) -> int:
        return sum(folder.size for folder in self.folders)

    def rewrite(self, advance: Advance | None = None) -> Result:
        with collector_paused():
            return _contained(Path(self.folders[0].path), partial(self._rewrite_groups, advance))

    def _rewrite_groups(self, advance: Advance | None) -> Result:
        loaded = load_batch(self.folders, advance)
        result = Result(findings=loaded.findings)
        for modules in loaded.groups:
            extend(result, _contained(modules[0].folder, partial(self._rewrite_group, modules)))
        return result

    def _rewrite_group(self, modules: list[Module]) -> Result:
        from ..atlas.migrate import migrate
        from .checks import accept

        writable = [m for m in modules if any(not file.frozen for file in m.files)] or modules[:1]
        options = self.options[writable[0].folder]
        for module in writable:
            if replace(self.options[module.folder], exclude=options.exclude) != options:
                other = os.path.relpath(writable[0].folder, module.folder)
                message = f"its settings differ from those of {other}"
                return Result(findings=[SETTINGS_CONFLICT.at(Location(module.folder), message)])

        return accept(modules, migrate(modules, options, state=self.state, on_save=self.on_save))


def extend(result: Result, part: Result) -> None:
    result.files += part.files
    result.changes += part.changes
    result.findings += part.findings


def _contained(folder: Path, work: Callable[[], Result]) -> Result:
    """A failure costs these modules their rewrite, and no others."""
    try:
        return work()
    except MemoryError:
        pass  # Reported below, once the traceback has let go of the trees.
    except Exception as error:
        return Result(findings=[INTERNAL_ERROR.at(Location(folder), describe_crash(error))])
    return Result(findings=[OUT_OF_MEMORY.at(Location(folder), "these files need more memory")])
