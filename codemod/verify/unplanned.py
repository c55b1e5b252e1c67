"""Files that also serve something that no plan shows. An edit there could not be checked."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct

from ..result import EntryKind, EntryPoint
from ..terraform.config.module import Module
from ..terraform.sources.inputs import RootInputs
from ..workspace.link.entries import Runners

_SAMPLES = ("example", "sample", "template")


class Coverage(Struct, frozen=True):
    """What one plan speaks for."""

    folder: Path
    paths: set[Path]  # Of all the files that it is planned from.
    inputs: RootInputs
    gap: str | None  # Why it does not speak even for those, if so.
    knows_workspaces: bool  # Each that the backend has, and that uses Atlas, has a coverage too.


class Unplanned:
    def __init__(self, modules: Iterable[Module], plans: Sequence[Coverage]) -> None:
        self._runners = Runners(modules)
        self._gaps = {path: plan.gap for plan in plans if plan.gap for path in plan.paths}
        self._plans: dict[Path, list[Coverage]] = defaultdict(list)
        self._readers: dict[Path, list[RootInputs]] = defaultdict(list)  # Of each var file.
        for plan in plans:
            self._plans[plan.folder].append(plan)
            for file in plan.inputs.available:
                self._readers[file.path].append(plan.inputs)
        self._chosen = {file.path for plan in plans for file in plan.inputs.chosen}
        self.obstacle = cache(self._obstacle)

    def _obstacle(self, path: Path) -> str | None:
        """Why the file may not be edited."""
        if gap := self._gaps.get(path.resolve()):
            return gap
        for entry in self._runners.of_file(path):
            if entry.has_state and entry.folder not in self._plans:
                return f"{os.path.relpath(entry.folder)} shares this code, and has no plan"
            # A file that is given with -var-file serves only the runs that name it.
            if path not in self._chosen and (other := self._other_environment(entry)):
                return (
                    f"{other} shares this code, and has no plan. `tf-migrate plan` weighs all that"
                    " `[[roots]]` names in the settings"
                )
        return None

    def _other_environment(self, entry: EntryPoint) -> str | None:
        plans = self._plans.get(entry.folder, [])
        if plans and len(entry.workspaces) > len(plans) and not plans[0].knows_workspaces:
            return f"another workspace of {os.path.relpath(entry.folder)}"
        # A unit names its files itself.
        for file in plans[0].inputs.available if plans and entry.kind is EntryKind.ROOT else ():
            is_sample = any(word in file.path.name.lower() for word in _SAMPLES)
            if not (is_sample or any(each.agrees_with(file) for each in self._readers[file.path])):
                return f"the environment of {os.path.relpath(file.path)}"
        return None
