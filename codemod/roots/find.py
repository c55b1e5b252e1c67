"""Finds the roots that use Atlas, each before those that read its outputs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..atlas.cluster.schema import ADVANCED, LEGACY
from ..engine import Settings, run
from ..engine.states import GivenState
from ..errors import UsageError
from ..findings import Finding, Location
from ..needle import NEEDLE
from ..options import RootSettings
from ..result import EntryKind
from ..terraform.config.declarations import Declarations, declare
from ..terraform.config.entries import entry_kind, run_by
from ..terraform.config.module import Module, Outcome
from .findings import NO_ROOTS

DEFAULT_WORKSPACE = "default"
CLUSTER_TYPES = (LEGACY, ADVANCED)
_LOCAL_STATES = ("terraform.tfstate", "terraform.tfstate.d")


@dataclass(frozen=True, eq=False)
class Root:
    """One state: a root module or Terragrunt unit, with one workspace of one backend."""

    module: Declarations
    code: tuple[Declarations, ...]  # All that it runs.
    group: frozenset[Path]  # The folders that are rewritten together with it.
    upstream: frozenset[Path] = frozenset()  # Those whose outputs reach it, at any distance.
    named_workspace: str | None = None  # None stands for the one that is selected.
    var_files: tuple[str, ...] = ()
    backend_config: tuple[str, ...] = ()
    number: int = 0  # Which of its folder's entries in the settings, if there are several.

    @property
    def folder(self) -> Path:
        return self.module.source.folder

    @property
    def is_unit(self) -> bool:
        return self.module.source.is_unit

    @property
    def may_hold_clusters(self) -> bool:
        resources = (each for module in self.code for each in module.all("resource"))
        is_partly_remote = any(module.source.remote_calls for module in self.code)
        return is_partly_remote or any(each.type in CLUSTER_TYPES for each in resources)

    @property
    def workspace(self) -> str:
        if named := self.named_workspace or os.environ.get("TF_WORKSPACE"):
            return named
        selected = self.folder / os.environ.get("TF_DATA_DIR", ".terraform") / "environment"
        if self.backend_config or not selected.is_file():
            return DEFAULT_WORKSPACE
        return selected.read_text(errors="replace").strip() or DEFAULT_WORKSPACE

    @property
    def variant(self) -> str:
        """What tells it from others in its folder. A backend's `key=value` may be a secret."""
        details = [] if self.workspace == DEFAULT_WORKSPACE else [self.workspace]
        if self.number:
            files = [name for name in self.backend_config if "=" not in name] or self.var_files
            details.append(files[0] if files else f"entry {self.number}")
        return ", ".join(details)

    @property
    def label(self) -> str:
        """Such as `envs/prod (eu)`."""
        path = Path(os.path.relpath(self.folder)).as_posix()
        return f"{path} ({self.variant})" if self.variant else path


@dataclass
class Roots:
    roots: list[Root] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def find_roots(
    paths: Sequence[Path], settings: Settings, states: Sequence[GivenState] = ()
) -> Roots:
    """Raises UsageError for a bad path or setting."""
    by_folder: dict[Path, Root] = {}

    def collect(group: list[Module]) -> Outcome:
        for root in _in_group(group, settings):
            if root.is_unit or root.folder not in by_folder:
                by_folder[root.folder] = root
        return Outcome()

    loaded = run(collect, paths, settings, states=states, in_process=True)
    found = Roots(findings=[each for each in loaded.findings if each.kind.fatal])
    for root in sorted(by_folder.values(), key=lambda root: (len(root.upstream), root.folder)):
        found.roots += _as_configured(root, settings.roots(root.folder))
    if not found.roots and not found.findings:
        found.findings.append(NO_ROOTS.at(Location(paths[0].resolve()), "no root here uses Atlas"))
    return found


def _in_group(group: list[Module], settings: Settings) -> Iterator[Root]:
    declared = {module.source: module for module in declare(group)}
    for source, module in declared.items():
        if source.is_scanned and not source.is_remote and _has_a_state(module, settings):
            code = tuple(declared[each] for each in run_by(source) if each in declared)
            if any(map(_uses_atlas, code)):
                numbers = {each.source.provider_group for each in code}
                folders = frozenset(m.folder for m in group if m.provider_group in numbers)
                yield Root(module, code, folders, _upstream(source.folder, group))


def _has_a_state(module: Declarations, settings: Settings) -> bool:
    source = module.source
    if entry_kind(module) in (EntryKind.ROOT, EntryKind.UNIT):
        return True
    has_local_state = any((source.folder / name).exists() for name in _LOCAL_STATES)
    return not source.is_terragrunt and (has_local_state or bool(settings.roots(source.folder)))


def _uses_atlas(module: Declarations) -> bool:
    """Any mention counts, since a plan too many does no harm."""
    source = module.source
    texts = [source.lock_file or "", *(file.document.text for file in source.files)]
    return bool(source.remote_calls) or any(NEEDLE in text for text in texts)


def _upstream(folder: Path, group: list[Module]) -> frozenset[Path]:
    """With the folder itself, so that a reader always has more than its producer."""
    reached = [folder]
    for each in reached:
        code = (run for module in group if module.folder == each for run in run_by(module))
        reached += {path for module in code for path in module.upstream}.difference(reached)
    return frozenset(reached)


def _as_configured(root: Root, entries: Sequence[RootSettings]) -> Iterator[Root]:
    if not entries:
        yield root
    for number, entry in enumerate(entries, 1):
        if root.is_unit and entry.backend_config:
            raise UsageError(f"{root.label}: Terragrunt sets the backend; remove backend-config")
        for workspace in entry.workspaces or [None]:
            one = replace(root, named_workspace=workspace, backend_config=entry.backend_config)
            yield replace(
                one,
                var_files=tuple(n.replace("{workspace}", one.workspace) for n in entry.var_files),
                number=number if len(entries) > 1 else 0,
            )
