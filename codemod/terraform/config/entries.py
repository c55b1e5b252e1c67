"""The folders of a group at which Terraform starts: roots, Terragrunt units and libraries."""

from collections.abc import Sequence

from ...result import EntryKind, EntryPoint
from .declarations import Declarations, declare
from .module import Module


def entries(modules: Sequence[Module]) -> list[EntryPoint]:
    found = (
        EntryPoint(
            module.source.folder, kind, frozenset(each.folder for each in run_by(module.source))
        )
        for module in declare(modules)
        if module.source.is_scanned and (kind := entry_kind(module))
    )
    return list(dict.fromkeys(found))


def entry_kind(module: Declarations) -> EntryKind | None:
    """None for code that runs only through another folder, and for a library's examples."""
    source = module.source
    if source.is_remote:
        return None
    if source.is_unit or source.is_terragrunt:
        return EntryKind.UNIT if source.is_unit else None
    if source.units and (source.folder in source.units or not module.has_backend):
        return None
    if module.has_backend and not source.units:
        return EntryKind.ROOT
    if module.callers or source.units:
        return EntryKind.LIBRARY if module.has_unseen_callers else None
    tries_a_library = any(called.has_unseen_callers for called in module.called.values())
    if tries_a_library and source.lock_file is None and not source.states:
        return None
    return EntryKind.ROOT if module.is_root or not _needs_a_caller(module) else EntryKind.LIBRARY


def run_by(entry: Module) -> list[Module]:
    """The module, and all that it runs or calls."""
    reached = [entry]
    for module in reached:
        called = dict.fromkeys([module.runs, *module.sources.values()])
        reached += [each for each in called if each and each not in reached]
    return reached


def _needs_a_caller(module: Declarations) -> bool:
    is_required = any(not variable.argument("default") for variable in module.all("variable"))
    return module.source.is_published or (is_required and not module.source.tfvars)
