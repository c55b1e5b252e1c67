"""How a file is named to each reader of a report."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..workspace.files import is_within


def local_path(path: Path) -> str:
    """For someone in the working directory."""
    if path.is_absolute() and is_within(str(path), here := os.getcwd()):
        path = path.relative_to(here)
    name = path.as_posix()
    # A line of a GitHub log that starts with "::" is a command.
    return f"./{name}" if name.lstrip().startswith("::") else name


def repository_path(path: Path) -> str:
    """For someone who has the repository before them."""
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
