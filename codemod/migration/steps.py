"""The step of `rewrite`: the Atlas rules, under the settings of each group."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ..engine.checks import Fault
from ..engine.findings import SETTINGS_CONFLICT
from ..findings import Finding, Location
from ..needle import NEEDLE
from ..options import Options
from ..result import Result
from ..terraform.config.frozen import GeneratedBy
from ..terraform.config.module import Module, Outcome
from ..terraform.config.refusal import FROZEN_FILE
from ..workspace.find.folders import Folder
from ..workspace.find.pipelines import Pipelines
from ..workspace.find.scope import GivenPaths
from ..workspace.find.stages import is_staged
from .pipeline import has_json, run
from .settings import Settings

if TYPE_CHECKING:
    from ..atlas.migrate import Refusals
    from ..workspace.find.terramate import TerramateSources
    from .meaning import Attempt
    from .rollout.stage import Migrate


def rewrite(
    paths: Sequence[Path],
    settings: Settings,
    *,
    on_save: bool = False,
    only: Sequence[Path] = (),
    keeps_stages: bool = False,
    with_rows: bool = True,
    **choices: Any,
) -> Result:
    """Takes the keywords of `run`. `on_save` leaves whatever a person should look at first.

    With `only`, just the roots under those folders are migrated. With `keeps_stages`, the
    copies and overrides that it has made count as ordinary code. `with_rows` fills in the table of
    clusters.
    """
    steps = _Rewrite(paths, settings, on_save, with_rows and not on_save)

    def in_memory(migrate: "Migrate", **stage: Any) -> Result:
        fixed = {**choices, **stage, "write": False, "in_process": True}
        return run(partial(steps.step, migrate), paths, settings, check=steps.check, **fixed)

    def in_stages(batches: list[list[Folder]], scope: GivenPaths) -> Result | None:
        folders = (folder for batch in batches for folder in batch if folder.is_scanned)
        # An editor can neither add nor delete a folder.
        if scope.buffers or keeps_stages or not (only or any(map(is_staged, folders))):
            return None
        from .rollout.stage import run_stage

        return run_stage(batches, scope, only, steps.migrate, in_memory)

    step = partial(steps.step, steps.migrate_sparing_others)
    result = run(step, paths, settings, check=steps.check, instead=in_stages, **choices)
    if result.findings:
        from ..atlas.deprecated import one_note_for_each_cause

        result.findings = one_note_for_each_cause(result.findings)
    return result


def rewrite_on_save(
    path: Path, settings: Settings, *, whole_module: bool, **choices: Any
) -> Result:
    """What saving a file should change, in that file alone or in all of its module."""
    only_file = None if whole_module else path
    return rewrite([path], settings, on_save=True, only_file=only_file, **choices)


class _Rewrite:
    """What is done with each group of modules."""

    def __init__(
        self, paths: Sequence[Path], settings: Settings, on_save: bool, with_rows: bool
    ) -> None:
        self._settings, self._on_save, self._with_rows = settings, on_save, with_rows
        self._paths, self._pipelines = paths, Pipelines(paths)

    @cached_property
    def _terramate(self) -> "TerramateSources":
        from ..workspace.find.terramate import TerramateSources

        return TerramateSources(self._paths)

    def step(self, migrate: "Migrate", modules: list[Module]) -> Outcome:
        deciding = _deciding(modules)
        options = self._settings.in_folder(deciding[0])
        for folder in deciding:
            if replace(self._settings.in_folder(folder), exclude=options.exclude) != options:
                other = os.path.relpath(deciding[0], folder)
                message = f"its settings differ from those of {other}"
                return Outcome(findings=[SETTINGS_CONFLICT.at(Location(folder), message)])
        outcome = migrate(modules, options)
        if not self._on_save:
            outcome.findings += _exits(modules, outcome)
            if any(isinstance(file.frozen, GeneratedBy) for m in modules for file in m.files):
                outcome.findings = self._terramate.traced(outcome.findings, modules)
        return outcome

    def migrate(self, modules: list[Module], options: Options) -> Outcome:
        """For a stage, after which the other roots still run the old code."""
        attempt = partial(self._attempt, modules, options)
        return self._checked(modules, options, attempt, with_bystanders=False)

    def migrate_sparing_others(self, modules: list[Module], options: Options) -> Outcome:
        attempt = partial(self._attempt_sparing_others, modules, options)
        return self._checked(modules, options, attempt, with_bystanders=True)

    def _checked(
        self, modules: list[Module], options: Options, attempt: "Attempt", with_bystanders: bool
    ) -> Outcome:
        from .meaning import with_same_meaning

        return with_same_meaning(
            modules,
            attempt,
            self._settings.roots,
            options.target,
            with_rows=self._with_rows,
            with_bystanders=with_bystanders,
        )

    def _attempt(self, modules: list[Module], options: Options, refused: "Refusals") -> Outcome:
        from ..atlas.migrate import migrate

        outcome = migrate(
            modules, options, refused, on_save=self._on_save, find_pipelines=self._pipelines.of
        )
        if has_json(modules):
            from ..atlas.json_blocks import finish_json

            finish_json(modules, outcome)
        return outcome

    def _attempt_sparing_others(
        self, modules: list[Module], options: Options, refused: "Refusals"
    ) -> Outcome:
        outcome = self._attempt(modules, options, refused)
        if not outcome.texts or not any(module.is_bystander for module in modules):
            return outcome
        from .bystanders import as_hint, disturbances, spare_bystanders, why_stuck_under

        found = disturbances(modules, outcome, why_stuck_under(options, outcome))
        spared = spare_bystanders(outcome, found)
        if self._on_save and not spared.texts:
            spared.findings[0] = as_hint(spared.findings[0], modules)
        return spared

    def check(self, before: list[Module], after: list[Module], outcome: Outcome) -> Iterable[Fault]:
        from ..atlas.read_check import misreads

        return misreads(before, after, outcome, self._settings.in_folder(_deciding(before)[0]))


def _exits(modules: list[Module], outcome: Outcome) -> Iterator[Finding]:
    """Where code leaves the given paths, unless an error already says that it has to change."""
    blocked = {
        os.path.realpath(each.location.path)
        for each in outcome.findings
        if each.kind is FROZEN_FILE
    }
    stuck = {m.provider_group for m in modules if not m.real_files.isdisjoint(blocked)}
    return (each for m in modules if m.provider_group not in stuck for each in m.exits)


def _deciding(modules: list[Module]) -> list[Path]:
    """The folders whose settings count. One that only reads another's state has no say."""
    using = {m.provider_group for m in modules if any(NEEDLE in f.document.text for f in m.files)}
    writable = (module for module in modules if any(not file.frozen for file in module.files))
    return [each.folder for each in writable if each.provider_group in using] or [modules[0].folder]
