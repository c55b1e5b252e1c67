"""One state, and all that is needed to reach it."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..atlas.cluster.schema import ADVANCED, LEGACY
from ..errors import UsageError
from ..options import RootSettings
from ..terraform.config.declarations import Declarations
from ..terraform.config.module import Backend
from ..workspace import files

if TYPE_CHECKING:
    from .upstream import Links

DEFAULT_WORKSPACE = "default"
CLUSTER_TYPES = (LEGACY, ADVANCED)
PRIVATE_FOLDER = ".tf-migrate"


class Root(Struct, frozen=True, eq=False, dict=True):
    """A root module or Terragrunt unit, with one workspace of one backend."""

    folder: Path
    is_unit: bool
    code: tuple[Declarations, ...] = ()  # Its own module, and then all that this runs.
    # For a root that uses no Atlas itself: the roots that do, and whose outputs reach it.
    producers: frozenset[Path] = frozenset()
    group: frozenset[Path] = frozenset()  # The folders that are rewritten together with it.
    links: "Links" = {}  # Between all the roots that were loaded with it.
    loaded_with: Sequence[Declarations] = ()  # The code of all of those.
    is_configured: bool = False  # The settings list it, and so say which states it has.
    named_workspace: str | None = None  # None stands for the one that is selected.
    listed_workspaces: tuple[str, ...] = ()  # All that the settings name for its backend.
    var_files: tuple[str, ...] = ()
    backend_config: tuple[str, ...] = ()
    number: int = 0  # Which of its folder's entries in the settings, if there are several.
    plan_name: str = ""  # The file that `--from` gave, if its folder has several states.
    shares_data_folder: bool = False  # TF_DATA_DIR gives other roots of the run the same one.

    @property
    def is_reader(self) -> bool:
        return bool(self.producers)

    @property
    def is_ahead(self) -> bool:
        """Whether `rewrite --only` has parted it from code that other roots still run."""
        return any(module.source.entry and module.source.entry.is_ahead for module in self.code[:1])

    @property
    def top(self) -> Declarations | None:
        """The module at which its state's addresses start. None if that is not installed."""
        source = self.code[0].source
        if not self.is_unit:
            return self.code[0]
        return next((module for module in self.code if module.source is source.runs), None)

    @cached_property
    def backend(self) -> Backend:
        """A unit that sets none has the one that its module declares."""
        own = self.code[0].source.find_backend()
        if own == Backend() and self.is_unit and self.top:
            return self.top.source.find_backend()
        return own

    @property
    def may_hold_clusters(self) -> bool:
        resources = (each for module in self.code for each in module.all("resource"))
        is_partly_remote = any(module.source.remote_calls for module in self.code)
        return is_partly_remote or any(each.type in CLUSTER_TYPES for each in resources)

    @property
    def has_own_data_folder(self) -> bool:
        """Whether the user's own `init` may stand for another state, so must be left aside."""
        is_picked_by_files = bool(self.var_files) and any(map(_reads_variables, self.code[:1]))
        return bool(self.backend_config) or is_picked_by_files or self.shares_data_folder

    @property
    def data_folder(self) -> str:
        """What TF_DATA_DIR must be, from the root's folder."""
        if self.has_own_data_folder:
            return f"{PRIVATE_FOLDER}/data" + (f"-{self.number}" if self.number else "")
        return files.data_folder()

    @property
    def workspace(self) -> str:
        if named := self.named_workspace or os.environ.get("TF_WORKSPACE"):
            return named
        selected = self.folder / files.data_folder() / "environment"
        if self.backend_config or self.shares_data_folder or not selected.is_file():
            return DEFAULT_WORKSPACE
        return selected.read_text(errors="replace").strip() or DEFAULT_WORKSPACE

    @property
    def variant(self) -> str:
        """What tells it from others in its folder. A backend's `key=value` may be a secret."""
        if self.plan_name:
            return self.plan_name
        details = [] if self.workspace == DEFAULT_WORKSPACE else [self.workspace]
        if self.number:
            names = [name for name in self.backend_config if "=" not in name] or self.var_files
            details.append(names[0] if names else f"entry {self.number}")
        return ", ".join(details)

    @property
    def path(self) -> str:
        """Its folder, from the working directory."""
        return Path(os.path.relpath(self.folder)).as_posix()

    @property
    def label(self) -> str:
        """Such as `envs/prod (eu)`."""
        return f"{self.path} ({self.variant})" if self.variant else self.path


def as_configured(root: Root, entries: Sequence[RootSettings]) -> Iterator[Root]:
    """One for each workspace of each of its entries in the settings."""
    if not entries:
        yield root
    for number, entry in enumerate(entries, 1):
        if root.is_unit and entry.backend_config:
            raise UsageError(f"{root.label}: Terragrunt sets the backend; remove backend-config")
        alike = (each for each in entries if each.backend_config == entry.backend_config)
        selected = replace(root, backend_config=entry.backend_config).workspace
        listed = tuple(name for each in alike for name in each.workspaces or [selected])
        for workspace in entry.workspaces or [None]:
            one = replace(root, named_workspace=workspace, backend_config=entry.backend_config)
            yield replace(
                one,
                is_configured=True,
                listed_workspaces=listed,
                var_files=tuple(n.replace("{workspace}", one.workspace) for n in entry.var_files),
                number=number if len(entries) > 1 else 0,
            )


def unlisted_workspaces(root: Root, existing: Sequence[str]) -> list[str]:
    """Those that no root stands for. Of the roots of one backend, only the first gets them."""
    listed = root.listed_workspaces or (root.workspace,)
    return [name for name in existing if name not in listed] if root.workspace == listed[0] else []


def _reads_variables(module: Declarations) -> bool:
    """Whether its backend does, as OpenTofu allows."""
    return any(
        re.search(r"\b(var|local)\.", settings.file.document.source(backend))
        for settings in module.definitions("terraform")
        for backend in settings.block.body.blocks("backend")
    )
