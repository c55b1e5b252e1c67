"""What a run has to tell a person."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from msgspec import Struct


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Location(Struct, frozen=True):
    """Lines and columns start at 1, and the end is exclusive. Line 0 means the whole file."""

    path: Path
    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0


class Kind(Struct, frozen=True):
    """What all findings of one name share. Names are stable across releases."""

    name: str
    severity: Severity
    summary: str
    remedy: str
    risks_plan: bool = False  # The plan may hold more than moves: verify it before applying.
    is_unseen_code: bool = False  # What it points to was not read, and may need the migration.
    fatal: bool = False  # The job could not be done: exit status 2.

    def at(self, location: Location, message: str, excerpt: str = "") -> "Finding":
        return Finding(self, location, message, excerpt)


class Finding(Struct, frozen=True):
    kind: Kind
    location: Location  # In the text as it was read, before any rewrite.
    message: str  # The cause, in this place.
    excerpt: str = ""  # The source line, for a syntax error.
    commands: tuple[str, ...] = ()  # To type before the first plan, quoted for the shell.

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def severity(self) -> Severity:
        return self.kind.severity


def kinds_in(*packages: str) -> list[Kind]:
    """Every kind of finding that these packages of tf_migrate declare or use, by name."""
    from importlib import import_module
    from pkgutil import walk_packages

    found: set[Kind] = set()
    for name in packages:
        package = import_module(f".{name}", __package__)
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            values = vars(import_module(module.name)).values()
            found.update(value for value in values if isinstance(value, Kind))
    return sorted(found, key=lambda kind: kind.name)


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity is Severity.ERROR for finding in findings)
