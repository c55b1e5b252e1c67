"""Which roots run a file, and whether a module is a root, a library or an example.

Every command takes its answer from here, through `Module.entry` and `Module.run_by`.
"""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...result import EntryKind, EntryPoint
from ...terraform.config.declarations import Declarations, declare
from ...terraform.config.module import Module
from .. import files
from ..find.folders import Folder, UnitFolder
from ..find.stages import is_staged

_TRIAL_FOLDERS = {"example", "examples", "test", "tests"}
_LOCAL_WORKSPACES = "terraform.tfstate.d"
_LOCAL_STATES = ("terraform.tfstate", _LOCAL_WORKSPACES)
_MANAGES = r'(?m)^\s*(resource|module)\b|"(resource|module)"\s*:'


class Runners:
    """The entry points that read each real file, also through a link or Terragrunt."""

    def __init__(self, modules: Iterable[Module]) -> None:
        self._readers: dict[str, list[Module]] = {}
        for module in modules:
            for path in module.real_files:
                self._readers.setdefault(path, []).append(module)

    def modules_with(self, path: Path) -> list[Module]:
        return self._readers.get(os.path.realpath(path), [])

    def of_file(self, path: Path) -> list[EntryPoint]:
        entries = (entry for module in self.modules_with(path) for entry in module.run_by)
        return list(dict.fromkeys(entries))


def entries_of(modules: Iterable[Module]) -> list[EntryPoint]:
    return list(dict.fromkeys(module.entry for module in modules if module.entry))


def assign_entries(modules: list[Module], folders: Mapping[Module, Folder]) -> None:
    """Fills in what each module of a linked group is, and who runs it."""
    declared = [each for each in declare(modules) if each.source in folders]
    for module in declared:
        source, folder = module.source, folders[module.source]
        source.real_files = folder.real_files()
        source.is_root = _is_surely_root(module, folder)
    staged = {module for module, folder in folders.items() if is_staged(folder)}
    libraries = set(filter(_is_library, declared))
    linked = {f.target for each in folders.values() for f in each.files if f.target != f.path}
    for module in declared:
        source, folder = module.source, folders[module.source]
        kind = _kind(module, folder, libraries)
        if kind and not _only_lends_files(source, folder, linked):
            code = source.code()
            runs = frozenset(each.folder for each in code)
            is_readable = all(each.is_readable for each in code)
            source.entry = EntryPoint(
                source.folder,
                kind,
                runs,
                source.is_scanned,
                is_readable,
                _workspaces(folder),
                not staged.isdisjoint(code),
            )
            for each in code:
                each.run_by.append(source.entry)
    for module in declared:
        source = module.source
        source.has_unseen_callers = module in libraries or source.stack_reads is not None
        for file in source.terragrunt_files if source.entry else ():
            file.run_by += source.run_by


def _has_own_state(module: Declarations, folder: Folder) -> bool:
    """Whether a state is known for the folder itself, whoever else may call it."""
    source = module.source
    is_stored = bool(module.has_backend or source.states) and not source.units
    return is_stored or _is_run_in_place(folder)


def _is_run_in_place(folder: Folder) -> bool:
    has_local_state = any(os.path.exists(os.path.join(folder.path, n)) for n in _LOCAL_STATES)
    return has_local_state or bool(folder.root_settings)


def _only_lends_files(module: Module, folder: Folder, linked: set[str]) -> bool:
    """As a folder of provider and backend settings does, to which the roots link."""
    return (
        any(file.path in linked for file in folder.files)
        and not (module.is_unit or module.states or _is_run_in_place(folder))
        and not any(file.problem or re.search(_MANAGES, file.text) for file in folder.files)
    )


def _is_surely_root(module: Declarations, folder: Folder) -> bool:
    # `init` in a library leaves a lock file too, which its authors keep out of git.
    has_lock = module.source.lock_file is not None and not folder.is_lock_ignored
    is_run = bool(module.source.units) or has_lock or _has_own_state(module, folder)
    return is_run or any(module.definitions("provider"))


def _is_library(module: Declarations) -> bool:
    """Whether it is written for callers in other repositories."""
    source = module.source
    if source.is_published and not module.has_backend:
        return True
    users = [call.module.source.folder for call in module.callers] + source.units
    return all(_is_trial(user, source.folder) for user in users) if users else not source.is_root


def _is_trial(user: Path, library: Path) -> bool:
    return not _TRIAL_FOLDERS.isdisjoint(os.path.relpath(user, library).split(os.sep))


def _kind(module: Declarations, folder: Folder, libraries: set[Declarations]) -> EntryKind | None:
    """None for code that runs only through another folder."""
    source = module.source
    if source.is_unit:
        return EntryKind.UNIT
    if source.is_remote or source.folder in source.units:
        return None
    if _has_own_state(module, folder):
        return EntryKind.ROOT
    if source.units:
        return EntryKind.LIBRARY if module.has_backend and module in libraries else None
    if module.callers:
        return EntryKind.LIBRARY if module in libraries else None
    tried = (called.source.folder for called in module.called.values() if called in libraries)
    has_lock = source.lock_file is not None and not folder.is_lock_ignored
    if not has_lock and any(_is_trial(source.folder, library) for library in tried):
        return EntryKind.EXAMPLE
    is_required = any(not variable.argument("default") for variable in module.all("variable"))
    is_filed_as_module = source.is_published or source.folder.parent.name == "modules"
    needs_a_caller = is_filed_as_module or (is_required and not source.tfvars)
    # What does not parse may hold the backend.
    is_root = source.is_root or not needs_a_caller or not source.is_readable
    return EntryKind.ROOT if is_root else EntryKind.LIBRARY


def _workspaces(folder: Folder) -> tuple[str, ...]:
    """Those that the settings name, those with a local state, and the one that is selected."""
    names = [name for settings in folder.root_settings for name in settings.workspaces]
    if not isinstance(folder, UnitFolder):
        local = os.path.join(folder.path, _LOCAL_WORKSPACES)
        names += sorted(os.listdir(local)) if os.access(local, os.R_OK | os.X_OK) else []
        selected = files.text_or_none(os.path.join(folder.path, files.data_folder(), "environment"))
        # Selecting `default` again leaves its name there, whether it has a state or not.
        names += [name for name in (selected or "").split() if name != "default"]
        default = os.path.join(folder.path, "terraform.tfstate")
        names += ["default"] if names and os.path.isfile(default) else []
    return tuple(dict.fromkeys(names))
