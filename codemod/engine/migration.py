"""The step of `rewrite`: the Atlas rules, under the settings of each group."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..findings import Location
from ..result import Result
from ..terraform.config.module import Module, Outcome
from .findings import SETTINGS_CONFLICT
from .pipeline import run
from .settings import Settings


def rewrite(paths: Sequence[Path], settings: Settings, **choices: Any) -> Result:
    """Takes the keywords of `run`."""

    def step(modules: list[Module]) -> Outcome:
        from ..atlas.migrate import migrate

        writable = [m for m in modules if any(not file.frozen for file in m.files)] or modules[:1]
        options = settings.in_folder(writable[0].folder)
        for module in writable:
            if replace(settings.in_folder(module.folder), exclude=options.exclude) != options:
                other = os.path.relpath(writable[0].folder, module.folder)
                message = f"its settings differ from those of {other}"
                return Outcome(findings=[SETTINGS_CONFLICT.at(Location(module.folder), message)])
        state = next((state for module in modules for state in module.states), None)
        outcome = migrate(modules, options, state=state, on_save=bool(choices.get("on_save")))
        if any(file.path.suffix == ".json" for file in outcome.texts):
            from ..atlas.json_blocks import mark_syntax

            mark_syntax(modules, outcome)
        return outcome

    return run(step, paths, settings, **choices)
