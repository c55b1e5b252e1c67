"""One batch of folders, from text to checked changes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import describe_crash
from ..findings import Location
from ..hcl.collector import collector_paused
from ..result import Result
from ..terraform.config.module import Module, Outcome
from ..workspace.folders import Folder
from ..workspace.load import load_batch
from .findings import INTERNAL_ERROR, OUT_OF_MEMORY

if TYPE_CHECKING:
    from ..terraform.dumps.state import State

# A command's own work, on one group of joined modules. It may run in another process.
Step = Callable[[list[Module]], Outcome]
# Told the size of each piece of text that has been dealt with.
Advance = Callable[[int], None]


@dataclass
class Batch:
    folders: list[Folder]
    step: Step
    states: Mapping[Path, list["State"]]  # By root module or Terragrunt unit.

    @property
    def size(self) -> int:
        return sum(folder.size for folder in self.folders)

    def run(self, advance: Advance | None = None) -> Result:
        with collector_paused():
            return _contained(Path(self.folders[0].path), partial(self._run_groups, advance))

    def _run_groups(self, advance: Advance | None) -> Result:
        loaded = load_batch(self.folders, advance)
        result = Result(findings=loaded.findings)
        for modules in loaded.groups:
            extend(result, _contained(modules[0].folder, partial(self._run_group, modules)))
        return result

    def _run_group(self, modules: list[Module]) -> Result:
        from .checks import accept

        for module in modules:
            roots = dict.fromkeys([module.folder, *module.units])
            module.states = [state for root in roots for state in self.states.get(root, ())]
        if any(file.path.suffix == ".json" for module in modules for file in module.files):
            from ..atlas.json_blocks import read_atlas_blocks

            read_atlas_blocks(modules)
        return accept(modules, self.step(modules))


def extend(result: Result, part: Result) -> None:
    result.files += part.files
    result.changes += part.changes
    result.findings += part.findings
    result.clusters += part.clusters


def _contained(folder: Path, work: Callable[[], Result]) -> Result:
    """A failure costs these modules their changes, and no others."""
    try:
        return work()
    except MemoryError:
        pass  # Reported below, once the traceback has let go of the trees.
    except Exception as error:
        return Result(findings=[INTERNAL_ERROR.at(Location(folder), describe_crash(error))])
    return Result(findings=[OUT_OF_MEMORY.at(Location(folder), "these files need more memory")])
