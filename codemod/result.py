"""The outcome of a command, in memory. Every report and every write starts from it."""

from enum import Enum, StrEnum, auto
from pathlib import Path

from msgspec import Struct

from .findings import Finding, Location, has_errors


class Presence(Enum):
    KEPT = auto()
    NEW = auto()  # Its `before` is empty.
    GONE = auto()  # Its `after` is empty.


class FileChange(Struct, frozen=True):
    path: Path
    before: str
    after: str
    presence: Presence = Presence.KEPT  # Only a migration in stages adds and deletes files.
    mode: int | None = None  # The permissions of a file that is added or deleted.


class Change(Struct, frozen=True):
    """One thing that was rewritten, such as a resource with all its readers."""

    rule: str
    location: Location
    message: str


class ClusterOutline(Struct, frozen=True):
    """In words for a table. What only a plan can tell is given as its expression."""

    zones: str
    shards: str
    regions: str
    nodes: str
    size: str


class ClusterRow(Struct, frozen=True):
    """One cluster, for the reviewer. A side that this run does not see is None."""

    address: str
    location: Location
    before: ClusterOutline | None
    after: ClusterOutline | None
    to_check: tuple[str, ...] = ()
    environment: str = ""


class Sameness(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    PARTLY_COMPARED = "partly-compared"


class Comparison(Struct, frozen=True):
    """What evaluating both versions showed for one environment."""

    environment: str
    sameness: Sameness


class EntryKind(Enum):
    ROOT = auto()
    UNIT = auto()  # Of Terragrunt.
    LIBRARY = auto()  # A module whose callers are elsewhere.
    EXAMPLE = auto()  # It only tries out a library.


class EntryPoint(Struct, frozen=True):
    """A folder at which Terraform starts, or that other repositories call."""

    folder: Path
    kind: EntryKind
    runs: frozenset[Path]  # The folders of the code that it runs, its own included.
    is_given: bool = True  # It is under the given paths, and not excluded.
    is_readable: bool = True  # All the code that it runs could be parsed.
    workspaces: tuple[str, ...] = ()  # Those that the checkout shows. A backend may have more.
    is_ahead: bool = False  # `rewrite --only` has pointed it at a copy, or given it an override.

    @property
    def has_state(self) -> bool:
        return self.kind in (EntryKind.ROOT, EntryKind.UNIT)


class Result(Struct):
    files: list[FileChange] = []
    changes: list[Change] = []
    findings: list[Finding] = []
    clusters: list[ClusterRow] = []
    comparisons: list[Comparison] = []
    entries: list[EntryPoint] = []

    @property
    def failed(self) -> bool:
        return any(finding.kind.fatal for finding in self.findings)

    @property
    def has_errors(self) -> bool:
        return has_errors(self.findings)

    @property
    def risks_plan(self) -> bool:
        return any(finding.kind.risks_plan for finding in self.findings)
