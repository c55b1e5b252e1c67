"""Turns the folders of a batch into modules that point at each other."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...findings import Finding
from ...terraform.config.frozen import Reason
from ...terraform.config.module import Module, Producers
from .. import files
from ..find.folders import Folder, TextFile, UnitFolder, users_of_needles
from .entries import assign_entries
from .evidence import read_evidence
from .parsed_folder import ParsedFolder

if TYPE_CHECKING:
    from ...terraform.dumps.state import State


def twins(texts: list[TextFile]) -> set[str]:
    """The files that OpenTofu skips, because it reads another in their place."""
    paths = {file.path for file in texts}
    return {path for path in paths if files.tofu_twin(path) in paths}


def _files_for(is_tofu: bool, texts: list[TextFile]) -> list[TextFile]:
    """Only a module with twins is taken to be written for both programs."""
    if not (skipped := twins(texts)):
        return texts
    if is_tofu:
        return [file for file in texts if file.path not in skipped]
    return [file for file in texts if not files.is_for_tofu(file.path)]


def _stand_by(module: Module) -> None:
    module.is_bystander = True
    for file in module.files:
        file.frozen = file.frozen or Reason.OUTSIDE


class ProgramView:
    """A batch as Terraform reads it, or as OpenTofu does."""

    def __init__(
        self, batch: list[Folder], is_tofu: bool, advance: Callable[[int], None] | None
    ) -> None:
        self.parsed: dict[str, list[ParsedFolder]] = {}  # Several, if its units differ.
        self._runs: dict[Folder, ParsedFolder] = {}
        choose = partial(_files_for, is_tofu)
        units: dict[str | None, list[UnitFolder]] = {}
        for folder in batch:
            # What a unit outside the run generates is no part of the module that is rewritten.
            if isinstance(folder, UnitFolder) and folder.is_scanned:
                units.setdefault(folder.runs, []).append(folder)
        if any(isinstance(folder, UnitFolder) for folder in batch):
            from .unit_modules import added_files, variants
        for folder in batch:
            if isinstance(folder, UnitFolder):
                texts = [] if folder.host and folder.is_scanned else added_files(folder)
                self.parsed[folder.key] = [ParsedFolder(folder, choose(texts))]
            elif folder.key in units:
                found = dict(variants(folder, units[folder.key], choose))
                self.parsed[folder.key] = list(found)
                self._runs |= {unit: each for each, members in found.items() for unit in members}
            else:
                self.parsed[folder.key] = [ParsedFolder(folder, choose(folder.files))]
            if advance:
                advance(folder.size)

    def parse_needed(self, group: list[Folder]) -> None:
        """A module that is handed values is parsed whole, since any variable may carry one."""
        found = [each for folder in group for each in self.parsed[folder.key]]
        handed = {call.folder for each in found for call in each.calls}
        handed |= {
            folder.runs or "" for folder in group if isinstance(folder, UnitFolder) and folder.reads
        }
        for each in found:
            each.parse_needed(everything=each.module.is_remote or each.folder.key in handed)

    def link(
        self,
        sets: list[list[Folder]],
        bystanders: set[Folder],
        states: Mapping[Path, Sequence["State"]],
        findings: list[Finding],
    ) -> list[Module]:
        """`sets` are the folders that change provider together."""
        numbers = {folder: number for number, each in enumerate(sets) for folder in each}
        folders = sorted(numbers, key=lambda folder: folder.key)
        first = {folder.key: self.parsed[folder.key][0] for folder in folders}
        members = [each for folder in folders for each in self.parsed[folder.key]]
        for each in members:
            each.module.provider_group = numbers[each.folder]
            if each.folder in bystanders:
                _stand_by(each.module)
            each.connect(first)
            if not isinstance(each.folder, UnitFolder):
                read_evidence(each.module, each.folder)
                self._link_reads(each.folder, each.module, first)
        terragrunt_files = self._link_units(folders, first, findings)
        for each in members:  # What one unit gives must count for all who share the module's files.
            siblings = [other.module for other in self.parsed[each.folder.key]]
            if len(siblings) > 1:
                given = {file.path: file for other in siblings for file in other.tfvars}
                each.module.tfvars = list(given.values())
                each.module.unknown_tfvars = sorted({p for o in siblings for p in o.unknown_tfvars})
        modules = [each.module for each in members] + terragrunt_files
        for module in modules if states else ():
            roots = dict.fromkeys([module.folder, *module.units])
            module.states = [state for root in roots for state in states.get(root, ())]
        assign_entries(modules, {each.module: each.folder for each in members})
        return modules

    def _module_of(self, unit: UnitFolder, first: dict[str, ParsedFolder]) -> ParsedFolder | None:
        return self._runs.get(unit) or first.get(unit.runs or "")

    def _link_units(
        self, folders: list[Folder], first: dict[str, ParsedFolder], findings: list[Finding]
    ) -> list[Module]:
        units = [folder for folder in folders if isinstance(folder, UnitFolder)]
        if not units:
            return []
        from .unit_modules import connect_unit, terragrunt_module

        users = users_of_needles(folders)
        by_path: dict[str, Module] = {}
        for folder in units:
            module = first[folder.key].module
            found = connect_unit(folder, module, self._module_of(folder, first), first)
            findings += found if folder in users else []
            if module.is_bystander:
                continue
            self._link_reads(folder, module.runs or module, first)
            for file in folder.readers:
                if file.path not in by_path:
                    by_path[file.path] = terragrunt_module(file)
                    by_path[file.path].provider_group = module.provider_group
                self._link_reads(folder, by_path[file.path], first, file.path)
            readers = [by_path[file.path] for file in folder.readers]
            for each in (module.runs or module, *readers):
                each.terragrunt_files = list(dict.fromkeys(each.terragrunt_files + readers))
        return list(by_path.values())

    def _link_reads(
        self, folder: Folder, module: Module, first: dict[str, ParsedFolder], path: str = ""
    ) -> None:
        """`path` is that of a Terragrunt file, which reads dependencies and no data sources."""
        for key, (roots, is_sure) in folder.reads.items():
            if (key[0] == "dependency") == bool(path):
                producers = module.producers.setdefault(key, Producers())
                loaded = [root for root in roots if root.key in first]
                found = [(self._runs.get(root) or first[root.key]).module for root in loaded]
                producers.modules = list(dict.fromkeys(producers.modules + found))
                is_contested = (
                    isinstance(folder, UnitFolder) and (path, key[-1]) in folder.contested
                )
                producers.may_be_others |= is_contested or not is_sure or loaded != roots
                if is_sure and not path:
                    first[folder.key].module.upstream += [Path(root.path) for root in roots]
