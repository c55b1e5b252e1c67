"""Where a checkout starts, and what git ignores in it. Without git, nothing is ignored."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..files import is_within, text_or_none, upwards


def repository_of(folder: str) -> str | None:
    """The nearest folder, from this one upwards, that holds a `.git`."""
    holding = (each for each in upwards(folder) if os.path.exists(os.path.join(each, ".git")))
    return next(holding, None)


def top_of(folder: Path, given: Iterable[Path]) -> Path:
    """The top of the checkout that holds a folder. Without git, a given path stands for it."""
    holding = (each for each in map(os.path.realpath, given) if is_within(str(folder), each))
    return Path(repository_of(str(folder)) or next(holding, folder))


def tops_of(folders: Sequence[str]) -> set[str]:
    """The top of each checkout that holds one of them. Never a whole home or disk.

    Without git, the working directory stands for it, or else what the folders have in common.
    """
    others = []
    with suppress(OSError):  # The working directory may have been deleted.
        others.append(os.getcwd())
    with suppress(ValueError):  # The paths may be on several drives.
        others.append(os.path.commonpath(folders))
    home = os.path.normpath(os.path.expanduser("~"))
    found = set()
    for path in folders:
        holding = (
            top
            for top in (*reversed(list(_repositories(path))), *others, path)
            if is_within(path, top) and not is_within(home, top)
        )
        found.update([top] if (top := next(holding, None)) else [])
    return found


def _repositories(folder: str) -> Iterator[str]:
    """The one that holds a folder, and then those of which that is a submodule."""
    if top := repository_of(folder):
        yield top
        is_submodule = "/modules/" in (text_or_none(os.path.join(top, ".git")) or "")
        if is_submodule and os.path.dirname(top) != top:
            yield from _repositories(os.path.dirname(top))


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
