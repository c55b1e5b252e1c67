"""The choices that shape a rewrite."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct


class RootSettings(Struct, frozen=True):
    """How one root is planned: an entry of `[[roots]]`."""

    workspaces: tuple[str, ...] = ()
    var_files: tuple[str, ...] = ()
    backend_config: tuple[str, ...] = ()


class SettingsFile(Struct, frozen=True):
    options: Mapping[str, Any] = {}  # Fields of Options.
    on_save: str = "file"
    roots: Sequence[tuple[Path, RootSettings]] = ()


class Options(Struct, frozen=True, kw_only=True):
    target: Literal[1, 2] = 2
    shards: Literal["dynamic", "repeat"] = "dynamic"
    select: tuple[str, ...] = ()  # Rule names. Empty selects every rule.
    ignore: tuple[str, ...] = ()  # Names of rules to skip, or of warnings and notes to hide.
    exclude: tuple[str, ...] = ()
    keep_versions: bool = False
    assume_root: bool = False

    def runs(self, rule: str) -> bool:
        return rule not in self.ignore and (not self.select or rule in self.select)
