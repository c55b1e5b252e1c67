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
    command = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    return set(_listed(folder, command)) if repository_of(folder) else set()


def would_ignore(paths: Iterable[Path]) -> set[Path]:
    """Of real paths, which need not exist yet."""
    by_top: dict[str, list[bytes]] = {}
    for path in paths:
        if top := repository_of(str(path.parent)):
            by_top.setdefault(top, []).append(bytes(path))
    command = ["check-ignore", "-z", "--stdin"]
    found = (_listed(top, command, b"\0".join(names)) for top, names in by_top.items())
    return {Path(name) for names in found for name in names}


def _listed(folder: str, arguments: list[str], given: bytes = b"") -> Iterator[str]:
    import subprocess

    # A repository's settings may name a file monitor, which git would start.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    # A git hook sets these for the top of the repository, and they would mislead git below it.
    environment = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        listed = subprocess.run(
            command, cwd=folder, env=environment, input=given, capture_output=True
        ).stdout
    except OSError:
        return
    for name in filter(None, os.fsdecode(listed).split("\0")):
        yield os.path.normpath(os.path.join(folder, name))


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
