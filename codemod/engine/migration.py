"""The step of `rewrite`: the Atlas rules, under the settings of each group."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..findings import Finding, Location
from ..needle import NEEDLE
from ..options import Options
from ..result import Result
from ..terraform.config.module import Module, Outcome
from ..terraform.config.refusal import FROZEN_FILE
from ..workspace.find.pipelines import Pipelines
from ..workspace.find.terramate import TerramateSources
from .batch import has_json
from .checks import Fault
from .findings import SETTINGS_CONFLICT
from .pipeline import run
from .settings import Settings


def rewrite(
    paths: Sequence[Path], settings: Settings, *, on_save: bool = False, **choices: Any
) -> Result:
    """Takes the keywords of `run`. `on_save` leaves whatever a person should look at first."""

    pipelines = Pipelines(paths)
    terramate = TerramateSources(paths)

    def step(modules: list[Module]) -> Outcome:
        from ..atlas.migrate import migrate

        deciding = _deciding(modules)
        options = settings.in_folder(deciding[0])
        for folder in deciding:
            if replace(settings.in_folder(folder), exclude=options.exclude) != options:
                message = (
                    f"its settings differ from those of {os.path.relpath(deciding[0], folder)}"
                )
                return Outcome(findings=[SETTINGS_CONFLICT.at(Location(folder), message)])
        outcome = migrate(modules, options, on_save=on_save, find_pipelines=pipelines.of)
        if has_json(modules):
            from ..atlas.json_blocks import finish_json

            finish_json(modules, outcome)
        if outcome.texts and any(module.is_bystander for module in modules):
            outcome = _sparing_bystanders(modules, outcome, options, on_save)
        if not on_save:
            outcome.findings += _exits(modules, outcome)
            outcome.findings = terramate.traced(outcome.findings, modules)
        return outcome

    def check(before: list[Module], after: list[Module], outcome: Outcome) -> Iterable[Fault]:
        from ..atlas.read_check import misreads

        return misreads(before, after, outcome, settings.in_folder(_deciding(before)[0]))

    result = run(step, paths, settings, check=check, **choices)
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


def _sparing_bystanders(
    modules: list[Module], outcome: Outcome, options: Options, on_save: bool
) -> Outcome:
    from ..atlas.findings import RUN_IN_TERMINAL
    from ..atlas.old_provider import why_on_old_provider
    from .bystanders import disturbances, rewrite_command, spare_bystanders

    found = list(disturbances(modules, outcome, partial(why_on_old_provider, options=options)))
    spared = spare_bystanders(outcome, found)
    if on_save and not spared.texts:
        refusal = spared.findings[0]
        message = f"saving leaves this alone ({refusal.message}): run `{rewrite_command(modules)}`"
        spared.findings[0] = RUN_IN_TERMINAL.at(refusal.location, message)
    return spared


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
