"""Turns the folders of a batch into modules that point at each other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...findings import Finding
from ...terraform.config.frozen import Reason
from ...terraform.config.module import Module, Producers
from .. import files
from ..find.folders import Folder, TextFile, UnitFolder, is_wanted, users_of_needles
from .calls import connect_calls
from .entries import assign_entries
from .evidence import read_evidence
from .modules import parse_module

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
        self.modules: dict[Folder, list[Module]] = {}  # Several, if a folder's units differ.
        self._units: dict[Module, list[UnitFolder]] = {}
        choose = partial(_files_for, is_tofu)
        all_units = [folder for folder in batch if isinstance(folder, UnitFolder)]
        # A module that is handed values is parsed whole, since any variable may carry one.
        handed = {path for folder in batch for path in folder.sources.values()}
        handed.update(unit.runs for unit in all_units if unit.runs and unit.reads)
        is_only_checked = not is_wanted(batch)
        units: dict[str | None, list[UnitFolder]] = {}
        # What a unit outside the run generates is no part of the module that is rewritten.
        for unit in (unit for unit in all_units if unit.is_scanned):
            units.setdefault(unit.runs, []).append(unit)
        if all_units:
            from .unit_modules import added_files, variants
        for folder in batch:
            readings: Iterable[tuple[list[TextFile], list[UnitFolder]]] = [(folder.files, [])]
            if isinstance(folder, UnitFolder):
                readings = [([] if folder.host and folder.is_scanned else added_files(folder), [])]
            elif folder.key in units:
                readings = variants(folder, units[folder.key])
            for texts, members in readings:
                is_whole = is_only_checked or folder.key in handed
                module = parse_module(folder, choose(texts), members, is_whole=is_whole)
                self.modules.setdefault(folder, []).append(module)
                self._units[module] = members
            if advance:
                advance(folder.size)
        self._runs: dict[Folder, Module] = {
            unit: module for module, members in self._units.items() for unit in members
        }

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
        first = {folder.key: self.modules[folder][0] for folder in folders}
        members = {module: folder for folder in folders for module in self.modules[folder]}
        for module, folder in members.items():
            module.provider_group = numbers[folder]
            if folder in bystanders:
                _stand_by(module)
            connect_calls(module, [folder, *self._units[module]], first)
            if not isinstance(folder, UnitFolder):
                read_evidence(module, folder)
                self._link_reads(folder, module, first)
        terragrunt_files = self._link_units(folders, first, findings)
        # What one unit gives must count for all who share the module's files.
        for siblings in (self.modules[folder] for folder in folders if self.modules[folder][1:]):
            given = {file.path: file for each in siblings for file in each.tfvars}
            unknown = sorted({path for each in siblings for path in each.unknown_tfvars})
            for module in siblings:
                module.tfvars, module.unknown_tfvars = list(given.values()), list(unknown)
        modules = [*members, *terragrunt_files]
        for module in modules if states else ():
            roots = dict.fromkeys([module.folder, *module.units])
            module.states = [state for root in roots for state in states.get(root, ())]
        assign_entries(modules, members)
        return modules

    def _module_of(self, unit: UnitFolder, first: dict[str, Module]) -> Module | None:
        return self._runs.get(unit) or first.get(unit.runs or "")

    def _link_units(
        self, folders: list[Folder], first: dict[str, Module], findings: list[Finding]
    ) -> list[Module]:
        units = [folder for folder in folders if isinstance(folder, UnitFolder)]
        if not units:
            return []
        from .unit_modules import connect_unit, terragrunt_module

        users = users_of_needles(folders)
        by_path: dict[str, Module] = {}
        for folder in units:
            module = first[folder.key]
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
        self, folder: Folder, module: Module, first: dict[str, Module], path: str = ""
    ) -> None:
        """`path` is that of a Terragrunt file, which reads dependencies and no data sources."""
        for key, read in folder.reads.items():
            if (key[0] == "dependency") == bool(path):
                producers = module.producers.setdefault(key, Producers())
                loaded = [root for root in read.producers if root.key in first]
                found = [self._runs.get(root) or first[root.key] for root in loaded]
                producers.modules = list(dict.fromkeys(producers.modules + found))
                is_contested = (
                    isinstance(folder, UnitFolder) and (path, key[-1]) in folder.contested
                )
                producers.may_be_others |= is_contested or loaded != read.producers
                producers.may_be_others |= not (read.is_sure and read.is_same_store)
                if read.is_sure and not path:
                    first[folder.key].upstream += [Path(root.path) for root in read.producers]
