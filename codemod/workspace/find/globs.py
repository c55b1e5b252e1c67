"""Exclusion patterns, which read as those of .gitignore do."""

import os
from fnmatch import fnmatchcase
from glob import escape


def anchor(pattern: str, folder: str) -> str:
    """The pattern as an absolute one. Without a slash it matches a name at any depth."""
    pattern = pattern.replace(os.sep, "/").rstrip("/")
    depth = "" if "/" in pattern else "**"
    return os.path.normpath(os.path.join(escape(folder), depth, pattern.lstrip("/")))


def matches(path: str, pattern: str) -> bool:
    """Whether an absolute pattern matches the path, or a folder above it."""
    names = path.split(os.sep)
    matched = {0}  # How many leading names the parts so far can account for.
    for part in pattern.split(os.sep):
        if part == "**":
            matched = set(range(min(matched), len(names) + 1))
        else:
            matched = {n + 1 for n in matched if n < len(names) and fnmatchcase(names[n], part)}
        if not matched:
            return False
    return True
