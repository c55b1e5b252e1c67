"""Reads .tf-migrate.toml."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from ...errors import UsageError, unknown
from ...findings import Finding
from ...options import RootSettings, SettingsFile
from .. import files
from . import globs

# What is wrong with the names that a key lists, if anything.
NameFault = Callable[[str, Sequence[str]], str | None]

_CHOICES: dict[str, tuple[object, ...]] = {
    "version": (1,),
    "target": (1, 2),
    "shards": ("dynamic", "repeat"),
    "keep-versions": (True, False),
    "assume-root": (True, False),
    "on-save": ("file", "module"),
}
_LISTS = ("select", "ignore", "exclude")
_ROOT_LISTS = ("workspaces", "var-files", "backend-config")


def read_config(path: Path, name_fault: NameFault) -> SettingsFile:
    """Raises UsageError."""
    text = files.read_text(str(path))
    if isinstance(text, Finding):
        raise _error(path, text.location.line, text.message)
    text = text.removeprefix("\ufeff")
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _error(path, 0, f"not valid TOML: {error}") from None

    # A newer format explains any other fault, so its version is looked at first.
    for key in sorted(table, key=lambda key: key != "version"):
        if key != "roots" and (fault := _fault(key, table[key], name_fault)):
            raise _error(path, _line_of(key, text), fault)

    table.pop("version", None)
    on_save, roots = table.pop("on-save", "file"), _roots(table.pop("roots", []), path, text)
    if "exclude" in table:
        table["exclude"] = [globs.anchor(glob, str(path.parent)) for glob in table["exclude"]]
    return SettingsFile(_fields(table), on_save, roots)


def _fields(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key.replace("-", "_"): tuple(value) if isinstance(value, list) else value
        for key, value in table.items()
    }


def _roots(entries: object, path: Path, text: str) -> list[tuple[Path, RootSettings]]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise _error(path, _line_of("roots", text), "write each root under [[roots]]")
    headers = [found.start() for found in re.finditer(r"(?m)^[ \t]*\[\[\s*roots\b", text)]
    roots = []
    for entry, start in zip(entries, chain(headers, repeat(0)), strict=False):
        for key in {"path": None, **entry}:
            if fault := _root_fault(key, entry.get(key)):
                line = _line_of(key if key in entry else "roots", text, start)
                raise _error(path, line, fault)
        folder = Path(os.path.realpath(path.parent / entry.pop("path")))
        roots.append((folder, RootSettings(**_fields(entry))))
    return roots


def _root_fault(key: str, value: object) -> str | None:
    if key == "path":
        return None if isinstance(value, str) and value else 'a root needs path = "FOLDER"'
    if key in (*_CHOICES, *_LISTS):
        return f"{key} must stand above the first [[roots]]"
    if key not in _ROOT_LISTS:
        return unknown("key", key, ["path", *_ROOT_LISTS])
    return _list_fault(key, value)


def _fault(key: str, value: Any, name_fault: NameFault) -> str | None:
    if key in _CHOICES:
        choices = _CHOICES[key]
        if type(value) is type(choices[0]) and value in choices:
            return None
        if key == "version":
            return "this release reads only version = 1; a later one may read this file"
        return f"{key} must be {' or '.join(map(json.dumps, choices))}"
    if key not in _LISTS:
        return unknown("key", key, [*_CHOICES, *_LISTS, "roots"])
    return _list_fault(key, value) or name_fault(key, value)


def _list_fault(key: str, value: object) -> str | None:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return f"{key} must be a list of strings"
    return None


def _line_of(key: str, text: str, start: int = 0) -> int:
    match = re.compile(rf"""(?m)^[ \t\["']*{re.escape(key)}(?![\w-])""").search(text, start)
    return text.count("\n", 0, match.start()) + 1 if match else 0


def _error(path: Path, line: int, cause: str) -> UsageError:
    place = os.path.relpath(path) + (f":{line}" if line else "")
    return UsageError(f"{place}: {cause}")
