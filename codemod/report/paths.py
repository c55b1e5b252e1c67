"""How a file is named to each reader of a report."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..result import Result


def local_path(path: Path) -> str:
    """For someone in the working directory."""
    if path.is_absolute() and path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    name = path.as_posix()
    # A line of a GitHub log that starts with "::" is a command.
    return f"./{name}" if name.lstrip().startswith("::") else name


def repository_paths(result: Result) -> dict[Path, str]:
    """Every path in the result, as the repository names it."""
    paths = [file.path for file in result.files]
    paths += [change.location.path for change in result.changes]
    paths += [finding.location.path for finding in result.findings]
    return {path: _repository_path(path) for path in set(paths)}


def _repository_path(path: Path) -> str:
    return path.resolve().relative_to(root_of([path])).as_posix()


def root_of(paths: Iterable[Path]) -> Path:
    """The repository that holds the files, else the working directory, else their own folder."""
    real = [path.resolve() for path in paths]
    shared = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in real]))
    start = Path.cwd() if shared.is_relative_to(Path.cwd()) else shared
    # A checkout below the working directory is the repository only if there is no other.
    for folder in (start, *start.parents, shared, *shared.parents):
        if (folder / ".git").exists():
            return folder
    return start
