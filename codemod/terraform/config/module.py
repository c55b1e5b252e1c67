"""Modules and their files, already read and parsed."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct
from msgspec.structs import replace

from ...findings import Finding, Location
from ...hcl.syntax.document import Document
from ...hcl.syntax.nodes import Node
from ...result import Change, ClusterRow, Comparison, EntryPoint
from ...unprinted import Unprinted
from .frozen import Frozen

if TYPE_CHECKING:
    from ..dumps.state import State

COMPUTED_SOURCE = "the module at "  # Stands before a `source` that is an expression.


class Replacement(Struct, frozen=True):
    """New text for `before[start:end]`, where `before` is all the text of a real file."""

    path: Path
    before: str
    start: int
    end: int
    text: str


class LocalCall(Struct, frozen=True):
    source: str
    folder: str
    location: Location
    is_test: bool


class StackRead(Struct, frozen=True):
    """A reference to a component, in a file of a Terraform stack."""

    keys: tuple[str, ...]  # The first names after the component's. One is that of the output.
    location: Location


class Backend(Struct, frozen=True):
    """What a folder's code shows of where it keeps its state."""

    type: str = "local"  # A `cloud` block counts as "remote".
    is_in_place: bool = True  # The state is the terraform.tfstate in the folder itself.
    is_partial: bool = False  # Something outside the code decides which state it is.


class TextOrigin(Protocol):
    """Where a text comes from, if it stands for a JSON file or for part of a Terragrunt file."""

    def locate(self, start: int, end: int) -> Location: ...

    def spans(self) -> list[tuple[str, int, int]]:
        """The stretches of real files that make up the text, each as often as it is used."""

    def write_back(self, text: str) -> list[Replacement] | Finding:
        """What makes the real files say `text`, or why they cannot."""


class SourceFile(Unprinted, Struct, eq=False, weakref=True):
    path: Path
    document: Document
    frozen: Frozen | None = None  # Why it may be read but not changed.
    origin: TextOrigin | None = None  # None if the document is the text of the file at `path`.

    @property
    def is_test(self) -> bool:
        return str(self.path).rpartition(".")[0].endswith((".tftest", ".tofutest", ".tfmock"))

    @property
    def is_override(self) -> bool:
        stem = self.path.name.removesuffix(".json").rpartition(".")[0]
        return stem == "override" or stem.endswith("_override")

    def locate(self, node: Node) -> Location:
        return self.locate_span(node.start, node.end)

    def locate_span(self, start: int, end: int) -> Location:
        if self.origin:
            return self.origin.locate(start, end)
        return Location(self.path, *self.document.position(start), *self.document.position(end))


class Module(Unprinted, Struct, eq=False):
    folder: Path
    # Its configuration by name, with what Terragrunt adds, and then its tests and mocks.
    files: list[SourceFile] = []
    # Local modules by their `source` as written, whether in a module call or in a test's run.
    sources: dict[str, "Module"] = {}
    local_calls: list[LocalCall] = []
    is_called: bool = False  # By a `module` block of a scanned module. Tests do not count.
    lock_file: str | None = None
    # The values that it is given as a root: each variable file in, below or beside it, and the
    # inputs of each Terragrunt unit that runs it, written as a tfvars file.
    tfvars: list[SourceFile] = []
    unknown_tfvars: list[Path] = []  # These may give any value.
    units: list[Path] = []  # The Terragrunt units that run it.
    stack_reads: list[StackRead] | None = None  # None unless a stack runs it as a component.
    # Folders whose `source` may lead here. Only a run that asks for every root looks for them.
    may_be_run_by: list[Path] = []
    is_published: bool = False  # It is laid out as a module for others to call.
    states: list["State"] = []  # Those given for it, as a root.
    is_scanned: bool = True  # It is under the given paths, and not wholly excluded.
    is_outside: bool = False  # Of the given paths.
    # Folders that have nothing to do with the job call it too, and were not parsed.
    has_unloaded_callers: bool = False
    # Nothing in the run calls it: it is loaded as it runs code of the run, and never changed.
    is_bystander: bool = False
    is_readable: bool = True  # Every file that was needed could be parsed.
    problems: list[Finding] = []  # Why it cannot be worked on.
    # These five are the answers of workspace/link/entries.py.
    entry: EntryPoint | None = None  # None if it runs only through other folders.
    run_by: list[EntryPoint] = []
    is_root: bool = False  # It has something that only a root module has.
    has_unseen_callers: bool = True  # Code outside the run may set its variables or read outputs.
    real_files: set[str] = set()  # Those on disk that it is made from.
    is_remote: bool = False  # A copy that `init` installed. All its files are frozen.
    # Where it leaves the given paths. Only a command that would follow has to say so.
    exits: list[Finding] = []
    remote_calls: list["RemoteCall"] = []
    # Modules with the same number change provider together, as calls or a shared file join them.
    # The others of a group only read each other's state, or are called by version.
    provider_group: int = 0
    upstream: list[Path] = []  # The roots to apply before this one.
    # Whose outputs it reads, by the keyword and labels of the block that reads them.
    producers: dict[tuple[str, ...], "Producers"] = {}
    unparsed: list[str] = []  # Files that name nothing the job needs.
    is_terragrunt: bool = False  # It is one Terragrunt file, as each has its own locals.
    # The Terragrunt files that give it inputs, or that are merged with it. Only those are loaded
    # which read a dependency that uses the provider.
    terragrunt_files: list["Module"] = []
    is_unit: bool = False  # It stands for a Terragrunt unit, whose configuration is in `runs`.
    runs: "Module | None" = None
    terraform_constraint: tuple[Location, str] | None = None  # That Terragrunt sets for a unit.
    stack: Path | None = None  # The folder of the stack file that generates this unit.
    top: Path | None = None  # Of its checkout. Functions such as `file` read nothing outside it.
    read_text: Callable[[str], str | None] = lambda name: None  # By its path from `folder`.
    find_backend: Callable[[], Backend] = Backend

    @property
    def has_own_states(self) -> bool:
        """Whether Terraform starts here, in a root or through units, whoever else calls it."""
        return bool(self.units) or (self.entry is not None and self.entry.has_state)

    def code(self) -> list["Module"]:
        """Itself, and then all that it runs or calls."""
        reached, seen = [self], {self, None}
        for module in reached:  # Grows as it goes.
            called = dict.fromkeys([module.runs, *module.sources.values()])
            reached += [each for each in called if each and each not in seen]
            seen.update(called)
        return reached

    def relink(self, copies: Mapping["Module", "Module"]) -> None:
        """Points a copy at the copies of the modules that it is joined to."""

        def moved(module: "Module | None") -> "Module | None":
            return module and copies.get(module, module)

        self.sources = {source: copies.get(each, each) for source, each in self.sources.items()}
        self.runs = moved(self.runs)
        self.terragrunt_files = [copies.get(each, each) for each in self.terragrunt_files]
        self.producers = {
            key: replace(found, modules=[copies.get(each, each) for each in found.modules])
            for key, found in self.producers.items()
        }
        self.remote_calls = [
            replace(call, installed=moved(call.installed), checkout=moved(call.checkout))
            for call in self.remote_calls
        ]


class Producers(Unprinted, Struct, eq=False):
    modules: list[Module] = []
    may_be_others: bool = False


class RemoteCall(Unprinted, Struct, eq=False):
    """A `module` block or a Terragrunt unit whose remote source uses the provider, or may."""

    name: str  # Of the block. Empty for a unit.
    source: str
    location: Location
    names_provider: bool  # The call or the checkout shows that it does, even if not installed.
    installed: Module | None = None
    checkout: Module | None = None  # Its working copy among the given paths.


class Converted(Struct, frozen=True):
    findings: Sequence[Finding]  # Also those that a comment hides.
    is_mend: bool  # It changes what the code means, on purpose.


class Outcome(Struct):
    """What rules decided for one group of joined modules, before it is checked and written."""

    texts: dict[SourceFile, str] = {}
    changes: list[Change] = []
    findings: list[Finding] = []
    clusters: list[ClusterRow] = []
    comparisons: list[Comparison] = []
    conversions: dict[Location, Converted] = {}  # By declaration.
    documents: dict[SourceFile, Document] = {}  # `texts`, once parsed.
    # Addresses that no longer exist, such as "data.some_type.name". Only the `from` and `to`
    # of a `moved` block and the `from` of a `removed` block may still name them.
    retired: dict[Module, set[str]] = {}
    renamed: dict[str, str] = {}  # The new address of each of those.
    provider_major: int | None = None  # What the new code needs, if constraints are to say so.
    spent_comments: set[str] = set()  # Ours, and the only ones that may go.
