"""Finds the roots that the migration affects, each before those that read its outputs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..engine.states import GivenState
from ..findings import Finding, Location
from ..migration import Settings, run
from ..needle import NEEDLE
from ..result import EntryKind
from ..terraform.config.declarations import Declarations, declare
from ..terraform.config.module import Module, Outcome
from .findings import NO_ROOTS
from .root import Root, as_configured
from .upstream import Upstreams


class Roots(Struct):
    roots: list[Root] = []
    unreadable: list[Root] = []  # Their code could not be loaded.
    groups: list[list[Declarations]] = []  # All the code that was loaded.
    findings: list[Finding] = []


def find_roots(
    paths: Sequence[Path], settings: Settings, states: Sequence[GivenState] = ()
) -> Roots:
    """Raises UsageError for a bad path or setting."""
    found = Roots()
    by_folder: dict[Path, tuple[int, Root]] = {}

    def collect(group: list[Module]) -> Outcome:
        found.groups.append(modules := declare(group))
        for rank, root in _in_group(modules, settings):
            if root.is_unit or root.folder not in by_folder:
                by_folder[root.folder] = rank, root
        return Outcome()

    loaded = run(collect, paths, settings, states=states, in_process=True, every_root=True)
    found.findings = [each for each in loaded.findings if each.kind.fatal]
    loaded_folders = {module.source.folder for group in found.groups for module in group}
    found.unreadable = [
        Root(entry.folder, entry.kind is EntryKind.UNIT, group=entry.runs)
        for entry in dict.fromkeys(loaded.entries)
        if entry.has_state and entry.is_given and entry.folder not in loaded_folders
    ]
    shares = len(by_folder) > 1 and os.path.isabs(os.environ.get("TF_DATA_DIR", ""))
    for _, root in sorted(by_folder.values(), key=lambda each: (each[0], each[1].folder)):
        root = replace(root, shares_data_folder=shares)
        found.roots += as_configured(root, settings.roots(root.folder))
    if not found.roots and not found.findings:
        found.findings.append(NO_ROOTS.at(Location(paths[0].resolve()), "no root here uses Atlas"))
    return found


def _in_group(group: list[Declarations], settings: Settings) -> Iterator[tuple[int, Root]]:
    """Each with how many roots are upstream of it: a reader has more than its producer."""
    declared = {module.source: module for module in group}
    code = {
        module: tuple(declared[each] for each in module.source.code() if each in declared)
        for module in group
        if module.source.entry and module.source.entry.has_state
    }
    users = {module for module in group if _uses_atlas(module.source)}
    with_atlas = {m.source.folder for m in code if not users.isdisjoint(code[m])}
    reads = {module: set(_read_by(module.source)) for module in group}
    direct: dict[Path, set[Path]] = {}
    for module, modules in code.items():
        direct.setdefault(module.source.folder, set()).update(*(reads[each] for each in modules))
    upstreams = Upstreams(direct, with_atlas)
    folders: dict[int, set[Path]] = {}
    for source in declared:
        folders.setdefault(source.provider_group, set()).add(source.folder)
    together: dict[frozenset[int], frozenset[Path]] = {}  # Many roots share one.

    for module in (each for each in code if each.source.entry and each.source.entry.is_given):
        source = module.source
        is_reader = source.folder not in with_atlas
        producers = frozenset(upstreams.producers(source.folder) if is_reader else ())
        if is_reader and not (producers and _reads_outputs(code[module])):
            continue
        numbers = frozenset(each.source.provider_group for each in code[module])
        if numbers not in together:
            together[numbers] = frozenset().union(*(folders[number] for number in numbers))
        root = Root(source.folder, source.is_unit, code[module], producers, together[numbers])
        yield upstreams.count(source.folder), replace(root, links=direct, loaded_with=group)


def _uses_atlas(module: Module) -> bool:
    """Any mention counts, since a plan too many does no harm."""
    texts = [module.lock_file or "", *(file.document.text for file in module.files)]
    return bool(module.remote_calls) or any(NEEDLE in text for text in texts)


def _read_by(module: Module) -> Iterator[Path]:
    """The roots that it is applied after, and those whose state it may read."""
    yield from module.upstream
    for (keyword, *_), producers in module.producers.items():
        if keyword == "data" and producers.may_be_others:
            yield from (path for each in producers.modules for path in each.units or [each.folder])


def _reads_outputs(code: Sequence[Declarations]) -> bool:
    """A unit may come after another without reading it."""
    modules = (m for each in code for m in (each.source, *each.source.terragrunt_files))
    return any(found.modules for module in modules for found in module.producers.values())
