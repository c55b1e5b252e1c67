"""Walks a tree as git sees it, without running git."""

import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from .. import files
from . import globs

NAME = ".gitignore"


class _Pattern(NamedTuple):
    glob: str  # Absolute, or else for a name at any depth.
    ignores: bool  # False after `!`.
    folders_only: bool

    def matches(self, entry: os.DirEntry[str]) -> bool:
        if self.folders_only and not entry.is_dir(follow_symlinks=False):
            return False
        if os.path.isabs(self.glob):
            return globs.matches(entry.path, self.glob, or_above=False)
        return fnmatchcase(entry.name, self.glob)


def unignored_files(tree: str, is_wanted: Callable[[os.DirEntry[str]], bool]) -> Iterator[str]:
    """The regular files under a folder. Links are not followed."""
    pending = [(tree, _inherited(Path(tree)))]
    while pending:
        folder, patterns = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError:
            continue
        if any(entry.name == NAME for entry in entries):
            patterns = patterns + _read(os.path.join(folder, NAME), folder)
        for entry in filter(is_wanted, entries):
            if next((each.ignores for each in reversed(patterns) if each.matches(entry)), False):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append((entry.path, patterns))
            elif entry.is_file(follow_symlinks=False):
                yield entry.path


def _inherited(tree: Path) -> list[_Pattern]:
    """From the top of the repository down to the folder above the tree."""
    top = next((each for each in (tree, *tree.parents) if (each / ".git").exists()), tree)
    patterns = _read(str(top / ".git/info/exclude"), str(top))
    for folder in reversed(tree.parents):
        if folder.is_relative_to(top):
            patterns += _read(str(folder / NAME), str(folder))
    return patterns


def _read(path: str, folder: str) -> list[_Pattern]:
    text = files.read_text(path)
    patterns = []
    for line in text.removeprefix("\ufeff").splitlines() if isinstance(text, str) else ():
        spelt = line.rstrip().removeprefix("!").removeprefix("\\")
        if (glob := spelt.rstrip("/")) and not line.startswith("#"):
            glob = globs.anchor(glob, folder) if "/" in glob else glob
            patterns.append(_Pattern(glob, not line.startswith("!"), spelt.endswith("/")))
    return patterns
