"""Asks git what it ignores. Outside a repository, or without git, nothing is ignored."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path


def repository_of(folder: str) -> str | None:
    """The nearest folder, from this one upwards, that holds a `.git`."""
    path = Path(folder)
    return next((str(each) for each in (path, *path.parents) if (each / ".git").exists()), None)


def top_of(folder: Path, given: Iterable[Path]) -> Path:
    """The top of the checkout that holds a folder. Without git, a given path stands for it."""
    holding = (each for each in map(Path.resolve, given) if folder.is_relative_to(each))
    return Path(repository_of(str(folder)) or next(holding, folder))


def ignored_below(folder: str) -> set[str]:
    """Absolute paths. An ignored folder stands for all that it holds."""
    if repository_of(folder) is None:
        return set()
    import subprocess

    # A repository's settings may name a file monitor, which git would start.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z"]
    command += ["--others", "--ignored", "--exclude-standard", "--directory"]
    # A git hook sets these for the top of the repository, and they would mislead git below it.
    environment = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        listed = subprocess.run(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        ).stdout
    except OSError:
        return set()
    names = filter(None, os.fsdecode(listed).split("\0"))
    return {os.path.normpath(os.path.join(folder, name)) for name in names}


def unignored_files(tree: str, is_wanted: Callable[[os.DirEntry[str]], bool]) -> Iterator[str]:
    """The regular files under a folder. Links are not followed."""
    ignored: set[str] = set()
    pending = [tree]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError:
            continue
        if folder == tree or any(entry.name == ".git" for entry in entries):
            ignored |= ignored_below(folder)
        for entry in entries:
            if entry.path in ignored or not is_wanted(entry):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
            elif entry.is_file(follow_symlinks=False):
                yield entry.path
