"""The engine's pipeline, for code that uses Atlas."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..engine import pipeline
from ..engine.batch import Step
from ..needle import NEEDLE
from ..result import Result
from ..terraform.config.module import Module, Outcome
from .settings import Settings


def run(
    step: Step,
    paths: Sequence[Path],
    settings: Settings,
    *,
    needles: Sequence[str] = (NEEDLE,),
    **choices: Any,
) -> Result:
    """Takes the keywords of the engine's `run`."""

    def with_json_read(modules: list[Module]) -> Outcome:
        read_json_blocks(modules)
        return step(modules)

    return pipeline.run(with_json_read, paths, settings, needles, **choices)


def has_json(modules: Sequence[Module]) -> bool:
    return any(file.path.suffix == ".json" for module in modules for file in module.files)


def read_json_blocks(modules: Sequence[Module]) -> None:
    """JSON does not show which keys of a resource are blocks. The provider's schema does."""
    if has_json(modules):
        from ..atlas.json_blocks import read_atlas_blocks

        read_atlas_blocks(modules)
