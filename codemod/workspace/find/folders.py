"""A module's files as text, before anything is parsed."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ...findings import Finding
from ...hcl.syntax.reparse import LatestDocuments
from ...options import RootSettings
from ...terraform.config.frozen import Frozen, Reason
from ...terraform.config.module import StackRead
from ..files import text_or_none

if TYPE_CHECKING:
    from ...terragrunt.stitched import StitchedText
    from ...terragrunt.units import Unit

STATE_READERS = ("terraform_remote_state", "tfe_outputs")


class TextFile(Struct):
    path: str
    target: str  # Differs from the path for a link, and for what a `generate` block writes.
    text: str
    frozen: Frozen | None
    mentions_needle: bool = False
    problem: Finding | None = None  # Why there is no text.
    origin: "StitchedText | None" = None
    documents: LatestDocuments | None = None


class Installed(Struct, frozen=True):
    """What `init` fetched for a module call."""

    source: str
    version: str
    folder: str | None  # None if nothing in it mentions a needle.


class StateRead(Struct, frozen=True):
    producers: list["Folder"]
    is_sure: bool  # The key is surely theirs.
    is_same_store: bool  # So is the bucket, or whatever else holds the keys.


class Folder(Struct, eq=False):
    path: str
    files: list[TextFile]
    needles: tuple[str, ...]
    why_frozen: Callable[[str], Reason | None]  # For any other file that it leads to.
    variable_files: list[Path] = []
    read_text: Callable[[str], str | None] = text_or_none  # For templates and version pins.
    top: Path | None = None  # Of its checkout.
    # The folder behind each local `source`. Found by pattern, so some are not module calls.
    sources: dict[str, str] = {}
    guessed_calls: list[str] = []  # Where a computed one may lead.
    # Likewise each remote `source`, with its checkout if that is among the given paths.
    remote_sources: dict[str, str | None] = {}
    installed: dict[str, list[Installed]] = {}  # By the call's name.
    # The states that it reads of roots that mention a needle, by keyword and labels.
    reads: dict[tuple[str, ...], StateRead] = {}
    stack_reads: list[StackRead] | None = None  # As in `Module`.
    may_be_run_by: list[str] = []  # As in `Module`.
    root_settings: Sequence[RootSettings] = ()  # Its entries of `[[roots]]`.
    is_lock_ignored: bool = False  # Git ignores its lock file.
    is_scanned: bool = False  # Found under the given paths, and not wholly excluded.
    is_named: bool = False
    is_outside: bool = False
    has_unloaded_callers: bool = False
    is_relevant: bool = False  # It mentions a needle, or cannot be read and so might.
    interruption: Finding | None = None

    @property
    def key(self) -> str:
        return self.path

    @property
    def size(self) -> int:
        return sum(len(file.text) for file in self.files)

    def real_files(self) -> set[str]:
        """The files on disk that it is made from, with links followed."""
        hosts = (host.path for file in self.files if file.origin for host in file.origin.files)
        variables = map(os.path.realpath, self.variable_files)
        return {*(file.target for file in self.files), *hosts, *variables}

    def callees(self) -> list[str]:
        """The folders that it runs other than by a local call."""
        return [each.folder for found in self.installed.values() for each in found if each.folder]

    def shared_texts(self) -> list[str]:
        """A name for each of its texts, which is the same in every folder that has that text."""
        return [file.target for file in self.files if not file.origin]

    def ties(self) -> list[str]:
        """Beside its local calls, what must change provider along with it."""
        return [*self.callees(), *self.shared_texts()]

    def neighbours(self) -> list[str]:
        """What must be loaded along with it, and yet has a provider of its own."""
        producers = (each.key for read in self.reads.values() for each in read.producers)
        return [*producers, *filter(None, self.remote_sources.values())]


class UnitFolder(Folder, eq=False, kw_only=True):
    """A Terragrunt unit. Its files are those that it generates or lays over its module's."""

    unit: "Unit"
    runs: str | None = None  # The module's folder, if it is local or in Terragrunt's cache.
    is_cached: bool = False
    is_guessed: bool = False  # It cannot be worked out, and only names the module in `runs`.
    input_files: set[str] = set()  # Known once its inputs are worked out.
    kept: set[str] = set()  # What it generates only if that is not there.
    shared: list[str] = []  # The generate blocks that may be edited.
    readers: list[TextFile] = []  # Its files that read a `dependency`.
    # The dependencies that those files also serve for units with other producers.
    contested: set[tuple[str, str]] = set()
    findings: list[Finding] = []  # For if its group is wanted.

    @property
    def key(self) -> str:
        return f"{self.path}\0unit"

    @property
    def host(self) -> str | None:
        """The module that its files become part of. A remote one is judged without them."""
        return None if self.is_cached else self.runs

    def real_files(self) -> set[str]:
        configurations = (each.file.path for each in self.unit.configurations)
        return {*super().real_files(), *configurations, *self.input_files}

    def callees(self) -> list[str]:
        return [*super().callees(), *filter(None, [self.runs])]

    def shared_texts(self) -> list[str]:
        return [*super().shared_texts(), *self.shared]

    def neighbours(self) -> list[str]:
        return [*super().neighbours(), *(file.target for file in self.readers)]


def join(folders: list[Folder], links: Callable[[Folder], Iterable[str]]) -> list[list[Folder]]:
    """The sets of folders that ties or these links connect, each in the order given."""
    leaders: dict[str, str] = {}

    def leader(key: str) -> str:
        while (above := leaders.get(key, key)) != key:
            leaders[key] = leaders.get(above, above)
            key = above
        return key

    for folder in folders:
        for other in (*links(folder), *folder.ties()):
            leaders[leader(other)] = leader(folder.key)

    groups: dict[str, list[Folder]] = {}
    for folder in folders:
        groups.setdefault(leader(folder.key), []).append(folder)
    return list(groups.values())


def is_wanted(group: list[Folder]) -> bool:
    return any(folder.is_scanned for folder in group) and any(
        folder.is_relevant for folder in group
    )


def users_of_needles(folders: list[Folder]) -> set[Folder]:
    """Those that mention a needle or read the state of one that does, and their callers."""
    return _with_callers([each for each in folders if each.is_relevant or each.reads], folders)


def without_unrelated(folders: list[Folder]) -> list[Folder]:
    """The users of a needle, whatever shares a text with one, and all that those need.

    A helper module that everything calls would otherwise have a whole repository parsed.
    """
    texts = {name for folder in users_of_needles(folders) for name in folder.shared_texts()}

    def is_involved(folder: Folder) -> bool:
        # Its neighbours are users: it reads the state of one, or calls a release of one.
        is_near = folder.is_relevant or bool(folder.neighbours())
        return is_near or not texts.isdisjoint(folder.shared_texts())

    kept = _with_callers(list(filter(is_involved, folders)), folders)
    others = {folder.key: folder for folder in folders if folder not in kept}
    pending = list(kept)
    while pending:
        folder = pending.pop()
        needed = (*folder.sources.values(), *folder.callees(), *folder.neighbours())
        pending += [others.pop(key) for key in dict.fromkeys(needed) if key in others]
    called = {key for each in others.values() for key in (*each.sources.values(), *each.callees())}
    for folder in folders:
        folder.has_unloaded_callers |= folder.key in called
    return [folder for folder in folders if folder.key not in others]


def _with_callers(found: list[Folder], folders: list[Folder]) -> set[Folder]:
    callers: dict[str, list[Folder]] = {}
    for folder in folders:
        shared = folder.shared if isinstance(folder, UnitFolder) else ()  # These may name a unit.
        for key in (*folder.sources.values(), *folder.callees(), *shared):
            callers.setdefault(key, []).append(folder)
    for folder in found:  # Grows as it goes.
        found += callers.pop(folder.key, [])
    return set(found)


def reads_state(folder: Folder) -> bool:
    return any(word in file.text for file in folder.files for word in STATE_READERS)
