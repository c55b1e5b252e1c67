"""One version of a configuration, and the environments in which it runs."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from ...hcl.syntax.nodes import Block
from ...needle import NEEDLE
from ...options import RootSettings
from ...result import EntryKind
from ...terraform.config.declarations import Declaration, Declarations, Inputs, declare
from ...terraform.config.module import Module, SourceFile
from ...terraform.config.variable_files import loaded_by_themselves
from ...terraform.config.versions import Range, provider_constraints
from ...terraform.values.exact.files import Files
from ...terraform.values.exact.value import Value
from ..provider.forms import ADVANCED, CLUSTER_TYPES
from .arguments import Items, by_name, items_of
from .local_order import LocalOrder
from .reach import unnamed_readers, with_callers
from .workspace_files import workspaces_with_files

T = TypeVar("T")
_VERSION_2 = Range((2, 0, 0))
RootsAt = Callable[[Path], Sequence[RootSettings]]


class Environment(Struct, frozen=True):
    """A root, unit or library, with one set of variable files and one workspace."""

    start: Module  # The folder in which a person runs it.
    root: Declarations
    variant: str = ""  # What tells it from the others of that folder.
    files: Sequence[SourceFile] = ()  # A later one wins.
    workspace: str | None = None

    @property
    def is_library(self) -> bool:
        return bool(self.start.entry and self.start.entry.kind is EntryKind.LIBRARY)

    def name(self, top: Path, top_name: str = "") -> str:
        folder = os.path.relpath(self.start.folder, top).replace(os.sep, "/")
        folder = (top_name or top.name) if folder == "." else folder
        return f"{folder} ({self.variant})" if self.variant else folder


class Contents(Struct, frozen=True):
    """What one module declares, in the order in which evaluation asks for it."""

    by_root: dict[str, dict[str, Declaration]]  # By "var", "module", "a_type" or "data.a_type".
    clusters: list[Declaration]
    inputs: dict[Path, list[Inputs]]  # Those that read a dependency, by their file's folder.
    locals: LocalOrder
    # The locals that are the same in every trial, by their name and the root's folder.
    constants: dict[tuple[str, str], Value]


class Syntax(Struct, frozen=True):
    """What the code of an environment shows about its provider."""

    requires_1: bool
    requires_2: bool
    in_blocks: int  # How many advanced clusters are written so.
    in_attributes: int


class Configuration:
    def __init__(self, modules: Sequence[Module], roots_at: RootsAt) -> None:
        self.modules, self._roots_at = declare(modules), roots_at
        self._files: dict[Path | None, Files] = {}
        self._declared = {each.source: each for each in self.modules}
        self._contents: dict[Declarations, Contents] = {}
        self._items: dict[Declaration, Items] = {}
        self._bodies: dict[Block, Items] = {}
        self._syntax: dict[Declarations, Syntax] = {}
        self._environments: dict[Module, list[Environment]] = {}
        self._found: dict[object, list[Any]] = {}
        self._workspaces: dict[Path, tuple[str, ...]] = {}

    def with_modules(self, modules: Sequence[Module]) -> "Configuration":
        """Another version in the same checkout, which shares the data files that were read."""
        other = Configuration(modules, self._roots_at)
        other._files, other._workspaces = self._files, self._workspaces
        return other

    def files(self, top: Path | None) -> Files:
        """Those of the checkout with this top."""
        if top not in self._files:
            self._files[top] = Files(top)
        return self._files[top]

    def environments(self, start: Module) -> list[Environment]:
        if start not in self._environments:
            self._environments[start] = list(self._find_environments(start))
        return self._environments[start]

    def producing(self, root: Declarations) -> Environment | None:
        """One whose outputs can stand for the state that another root reads."""
        starts = self._starts.get(root.source, ())
        return next((each for start in starts for each in self.environments(start)), None)

    def contents(self, module: Declarations) -> Contents:
        if module not in self._contents:
            by_root: dict[str, dict[str, Declaration]] = {}
            for each in (*module.all(), *unnamed_readers(module)):
                is_typed = each.keyword in ("resource", "data", "ephemeral")
                root = each.address.rpartition(".")[0] if is_typed else each.keyword
                by_root.setdefault(root, {})[each.name] = each
            clusters = [each for type in CLUSTER_TYPES for each in by_root.get(type, {}).values()]
            inputs: dict[Path, list[Inputs]] = {}
            for given in module.inputs:
                inputs.setdefault(given.file.path.parent, []).append(given)
            self._contents[module] = Contents(by_root, clusters, inputs, LocalOrder(module), {})
        return self._contents[module]

    def items(self, declaration: Declaration) -> Items:
        if declaration not in self._items:
            self._items[declaration] = items_of(declaration.definitions)
        return self._items[declaration]

    def items_in(self, file: SourceFile, block: Block) -> Items:
        if block not in self._bodies:
            self._bodies[block] = by_name(file, block.body.items)
        return self._bodies[block]

    def found_by(
        self, search: Callable[["Configuration", Declarations], Iterator[T]], module: Declarations
    ) -> list[T]:
        """For a search whose result is the same in every environment."""
        if (search, module) not in self._found:
            self._found[search, module] = list(search(self, module))
        return self._found[search, module]

    @cached_property
    def has_states(self) -> bool:
        return any(each.source.states for each in self.modules)

    @cached_property
    def with_clusters(self) -> set[Declarations]:
        """The modules that declare one, and those that call them."""
        return with_callers(each for each in self.modules if self.contents(each).clusters)

    def code(self, root: Declarations) -> list[Declarations]:
        return [self._declared[each] for each in root.source.code() if each in self._declared]

    def syntax(self, root: Declarations) -> Syntax:
        each = list(map(self._syntax_of, self.code(root)))
        return Syntax(
            any(one.requires_1 for one in each),
            any(one.requires_2 for one in each),
            sum(one.in_blocks for one in each),
            sum(one.in_attributes for one in each),
        )

    def _syntax_of(self, module: Declarations) -> Syntax:
        if module not in self._syntax:
            ranges = [each.admits for each in provider_constraints(module, NEEDLE)]
            advanced = self.contents(module).by_root.get(ADVANCED, {}).values()
            in_attributes = sum(map(is_in_attributes, advanced))
            self._syntax[module] = Syntax(
                any(not each.overlaps(_VERSION_2) for each in ranges),
                any(each.within(_VERSION_2) for each in ranges),
                len(advanced) - in_attributes,
                in_attributes,
            )
        return self._syntax[module]

    @cached_property
    def _starts(self) -> dict[Module, list[Module]]:
        found: dict[Module, list[Module]] = {}
        for start in (each.source for each in self.modules if each.source.entry):
            found.setdefault(start.runs or start, []).append(start)
        return found

    def _workspaces_with_files(self, root: Module) -> tuple[str, ...]:
        if root.folder not in self._workspaces:
            self._workspaces[root.folder] = workspaces_with_files(root, self.files(root.top))
        return self._workspaces[root.folder]

    def _find_environments(self, start: Module) -> Iterator[Environment]:
        root = self._declared.get(start.runs or start)
        if start.entry is None or root is None or (start.is_unit and not start.runs):
            return
        workspaces = start.entry.workspaces
        if start.is_unit:
            for workspace in workspaces or [None]:
                variant = f"workspace {workspace}" if workspace else ""
                yield Environment(start, root, variant, start.tfvars, workspace)
            return
        workspaces = workspaces or self._workspaces_with_files(start)
        files = {Path(os.path.normpath(file.path)): file for file in start.tfvars}
        always = loaded_by_themselves(files.values(), start.folder)
        named: set[SourceFile] = set()
        is_planned = False
        for settings in self._roots_at(start.folder):
            for workspace in settings.workspaces or [None]:
                names = [
                    n.replace("{workspace}", workspace or "default") for n in settings.var_files
                ]
                paths = (Path(os.path.normpath(start.folder / name)) for name in names)
                given = [files[path] for path in paths if path in files]
                if given:
                    variant = ", ".join(
                        [*([f"workspace {workspace}"] if workspace else []), *names]
                    )
                    yield Environment(start, root, variant, always + given, workspace)
                    named.update(given)
                    workspaces = tuple(each for each in workspaces if each != workspace)
                    is_planned = True
        variables = self.contents(root).by_root.get("variable", {})
        for file in files.values():
            if file in always or file in named or not _names_in([file]) & variables.keys():
                continue
            words = file.path.relative_to(file.path.parents[1]).as_posix().replace(".", "/")
            workspace = next((each for each in workspaces if each in words.split("/")), None)
            variant = Path(os.path.relpath(file.path, start.folder)).as_posix()
            yield Environment(start, root, variant, [*always, file], workspace)
            workspaces = tuple(each for each in workspaces if each != workspace)
            is_planned = True
        for workspace in workspaces:
            yield Environment(start, root, f"workspace {workspace}", always, workspace)
        required = (name for name, each in variables.items() if not each.argument("default"))
        if not workspaces and (not is_planned or _names_in(always).issuperset(required)):
            yield Environment(start, root, files=always)


def is_in_attributes(cluster: Declaration) -> bool:
    return cluster.argument("replication_specs") is not None


def _names_in(files: Sequence[SourceFile]) -> set[str]:
    return {each.name for file in files for each in file.document.body.attributes()}
