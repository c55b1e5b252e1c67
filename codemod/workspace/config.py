"""Finds and reads .tf-migrate.toml."""

import json
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..errors import UsageError, unknown
from ..findings import Finding
from . import files, globs

NAME = ".tf-migrate.toml"

# What is wrong with the names that a key lists, if anything.
NameFault = Callable[[str, Sequence[str]], str | None]

_CHOICES: dict[str, tuple[object, ...]] = {
    "version": (1,),
    "target": (1, 2),
    "shards": ("dynamic", "repeat"),
    "keep-versions": (True, False),
    "assume-root": (True, False),
}
_LISTS = ("select", "ignore", "exclude")


def read_config(path: Path, name_fault: NameFault) -> dict[str, Any]:
    """The file's settings as fields of Options. Raises UsageError."""
    import tomllib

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
        if fault := _fault(key, table[key], name_fault):
            raise _error(path, _line_of(key, text), fault)

    table.pop("version", None)
    if "exclude" in table:
        table["exclude"] = [globs.anchor(glob, str(path.parent)) for glob in table["exclude"]]
    return {
        key.replace("-", "_"): tuple(value) if key in _LISTS else value
        for key, value in table.items()
    }


def _fault(key: str, value: object, name_fault: NameFault) -> str | None:
    if key in _CHOICES:
        choices = _CHOICES[key]
        if type(value) is type(choices[0]) and value in choices:
            return None
        if key == "version":
            return "this release reads only version = 1; a later one may read this file"
        return f"{key} must be {' or '.join(map(json.dumps, choices))}"
    if key not in _LISTS:
        return unknown("key", key, [*_CHOICES, *_LISTS])
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return f"{key} must be a list of strings"
    return name_fault(key, value)


def _line_of(key: str, text: str) -> int:
    match = re.search(rf"""^[ \t\["']*{re.escape(key)}(?![\w-])""", text, re.MULTILINE)
    return text.count("\n", 0, match.start()) + 1 if match else 0


def _error(path: Path, line: int, cause: str) -> UsageError:
    place = os.path.relpath(path) + (f":{line}" if line else "")
    return UsageError(f"{place}: {cause}")
