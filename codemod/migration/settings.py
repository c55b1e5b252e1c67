"""The options in force in a folder: the nearest .tf-migrate.toml, with the flags laid over it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import UsageError, unknown
from ..findings import Severity, kinds_in
from ..options import Options, RootSettings, SettingsFile
from ..workspace.files import SETTINGS_FILE
from ..workspace.find.scope import GivenPaths

# Where the findings of a rewrite are declared.
REWRITE_PACKAGES = (
    "terraform",
    "terragrunt",
    "atlas",
    "workspace",
    "compare",
    "engine",
    "migration",
)
# Warnings and notes of earlier releases that are gone, or are errors now. A stored `ignore` may
# still hold their names, which hide nothing.
_RETIRED_NAMES: tuple[str, ...] = ("now-applied", "one-state-only", "whole-value-leaves")


class Settings:
    """Takes fields of Options. Each file is read once, so make a new one to see later edits."""

    def __init__(self, **flags: Any) -> None:
        self._flags = flags
        self._by_folder: dict[str, tuple[Options, SettingsFile]] = {}
        _check(Options(**flags))

    def at(self, path: Path) -> Options:
        """For a file or folder, which need not exist. Raises UsageError for a faulty file."""
        return self.in_folder(os.path.realpath(path if path.is_dir() else path.parent))

    def in_folder(self, folder: str | Path) -> Options:
        return self._nearest(str(folder))[0]

    def scope(self, paths: Sequence[Path], **choices: Any) -> GivenPaths:
        """Takes the keywords of `GivenPaths`."""
        return GivenPaths(
            paths,
            lambda at: self.in_folder(at).exclude,
            roots_at=self.roots,
            var_files_at=self.var_files,
            **choices,
        )

    def saves_module(self, file: Path) -> bool:
        """Whether saving a file in an editor may change the other files of its module."""
        return self._nearest(os.path.realpath(file.parent))[1].on_save == "module"

    def roots(self, folder: Path) -> list[RootSettings]:
        return [root for path, root in self._nearest(str(folder))[1].roots if path == folder]

    def var_files(self, folder: Path) -> list[Path]:
        """Those that the settings name for a root, in any of its workspaces."""
        names = (
            name.replace("{workspace}", workspace)
            for root in self.roots(folder)
            for name in root.var_files
            for workspace in root.workspaces or ("default",)
        )
        return [Path(os.path.normpath(folder / name)) for name in dict.fromkeys(names)]

    def _nearest(self, folder: str) -> tuple[Options, SettingsFile]:
        if folder not in self._by_folder:
            if os.path.lexists(path := os.path.join(folder, SETTINGS_FILE)):
                from ..workspace.find.config import read_config

                file = read_config(Path(path), _name_fault)
                self._by_folder[folder] = self._merge(file.options), file
            elif (parent := os.path.dirname(folder)) == folder:
                self._by_folder[folder] = self._merge({}), SettingsFile()
            else:
                self._by_folder[folder] = self._nearest(parent)
        return self._by_folder[folder]

    def _merge(self, saved: Mapping[str, Any]) -> Options:
        selected = self._flags.get("select", ())
        ignore = tuple(name for name in saved.get("ignore", ()) if name not in selected)
        # One more exclusion must not expose what the file protects.
        exclude = (*saved.get("exclude", ()), *self._flags.get("exclude", ()))
        fields: dict[str, Any] = {**saved, "ignore": ignore, **self._flags, "exclude": exclude}
        if fields.get("select"):
            from ..atlas import catalogue

            fields["select"] = catalogue.with_defaults(fields["select"])
        return Options(**fields)


def _check(options: Options) -> None:
    if options.target not in (1, 2) or options.shards not in ("dynamic", "repeat"):
        raise UsageError('target must be 1 or 2, and shards "dynamic" or "repeat"')
    for key in ("select", "ignore", "exclude"):
        names = getattr(options, key)
        if isinstance(names, str):
            raise UsageError(f"{key} must be a tuple of strings")
        if fault := _name_fault(key, names):
            raise UsageError(f"--{fault}")


def _name_fault(key: str, names: Sequence[str]) -> str | None:
    if key == "exclude" and not all(name.strip("/") for name in names):
        return "exclude: an empty pattern would exclude everything"
    if key == "exclude" or not names:
        return None
    from ..atlas import catalogue

    valid = list(catalogue.rule_names())
    kinds = kinds_in(*REWRITE_PACKAGES) if key == "ignore" else []
    valid += [kind.name for kind in kinds if kind.severity is not Severity.ERROR]
    for name in names:
        if name in valid or (key == "ignore" and name in _RETIRED_NAMES):
            continue
        if any(kind.name == name for kind in kinds):
            return f"{key}: {name!r} is an error, and errors cannot be hidden"
        return f"{key}: {unknown('name', name, valid)}"
    return None
