"""A module's files as text, before anything is parsed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..findings import Finding


@dataclass(slots=True)
class TextFile:
    path: str
    target: str  # Differs from the path for a link.
    text: str
    frozen: str | None
    mentions_needle: bool = False
    problem: Finding | None = None  # Why there is no text.


@dataclass(eq=False)
class Folder:
    path: str
    files: list[TextFile]
    # The folder behind each local `source`. Found by pattern, so some are not module calls.
    sources: dict[str, str] = field(default_factory=dict)
    is_scanned: bool = False  # Found under the given paths, and not wholly excluded.
    is_named: bool = False
    is_outside: bool = False
    is_relevant: bool = False  # It mentions a needle, or cannot be read and so might.
    interruption: Finding | None = None

    @property
    def size(self) -> int:
        return sum(len(file.text) for file in self.files)


def join(folders: list[Folder], calls: Callable[[Folder], Iterable[str]]) -> list[list[Folder]]:
    """The sets of folders that calls or shared files connect, each in the order given."""
    leaders: dict[str, str] = {}

    def leader(path: str) -> str:
        while (above := leaders.get(path, path)) != path:
            leaders[path] = leaders.get(above, above)
            path = above
        return path

    for folder in folders:
        for other in (*calls(folder), *(file.target for file in folder.files)):
            leaders[leader(other)] = leader(folder.path)

    groups: dict[str, list[Folder]] = {}
    for folder in folders:
        groups.setdefault(leader(folder.path), []).append(folder)
    return list(groups.values())


def is_wanted(group: list[Folder]) -> bool:
    return any(folder.is_scanned for folder in group) and any(
        folder.is_relevant for folder in group
    )
