"""One batch of folders, from text to checked changes."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field

from ..errors import describe_crash
from ..findings import Location
from ..hcl.syntax.collector import collector_paused
from ..result import Result
from ..terraform.config.module import Module, Outcome
from ..workspace.find.folders import Folder
from ..workspace.link.load import load_batch
from .checks import Check, accept
from .findings import INTERNAL_ERROR, OUT_OF_MEMORY

if TYPE_CHECKING:
    from ..terraform.dumps.state import State

# A command's own work, on one group of joined modules. It may run in another process.
Step = Callable[[list[Module]], Outcome]
# Told the size of each piece of text that has been dealt with.
Advance = Callable[[int], None]


class Tally(Struct):
    """What the groups so far have come to."""

    result: Result = field(default_factory=Result)
    renamed: dict[str, str] = {}  # The new address for each old one.
    kept: set[str] = set()  # Addresses that are still declared.
    provider_majors: set[int] = set()  # Those that the new code needs.

    def add(self, other: "Tally") -> None:
        for name in Result.__struct_fields__:
            getattr(self.result, name).extend(getattr(other.result, name))
        self.renamed |= other.renamed
        self.kept |= other.kept
        self.provider_majors |= other.provider_majors


class Batch(Struct):
    folders: list[Folder]
    step: Step
    check: Check | None
    states: Mapping[Path, list["State"]]  # By root module or Terragrunt unit.

    @property
    def size(self) -> int:
        return sum(folder.size for folder in self.folders)

    def run(self, advance: Advance | None = None) -> Tally:
        with collector_paused():
            return _contained(Path(self.folders[0].path), partial(self._run_groups, advance))

    def _run_groups(self, advance: Advance | None) -> Tally:
        loaded = load_batch(self.folders, advance, self.states)
        tally = Tally(Result(findings=loaded.findings, entries=loaded.entries))
        for modules in loaded.groups:
            tally.add(_contained(modules[0].folder, partial(self._run_group, modules)))
        return tally

    def _run_group(self, modules: list[Module]) -> Tally:
        outcome = self.step(modules)
        result = accept(modules, outcome, self.check)
        renamed = outcome.renamed if result.files else {}
        majors = {outcome.provider_major} if outcome.provider_major and result.files else set()
        return Tally(result, renamed, set(_declared(modules)) - renamed.keys(), majors)


def _declared(modules: list[Module]) -> Iterator[str]:
    for file in (file for module in modules for file in module.files):
        for block in file.document.body.blocks("resource", "data"):
            address = ".".join(label.value for label in block.labels)
            yield f"data.{address}" if block.name == "data" else address


def _contained(folder: Path, work: Callable[[], Tally]) -> Tally:
    """A failure costs these modules their changes, and no others."""
    try:
        return work()
    except MemoryError:
        pass  # Reported below, once the traceback has let go of the trees.
    except Exception as error:
        return Tally(Result(findings=[INTERNAL_ERROR.at(Location(folder), describe_crash(error))]))
    finding = OUT_OF_MEMORY.at(Location(folder), "these files need more memory")
    return Tally(Result(findings=[finding]))
