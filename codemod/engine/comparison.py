"""`tf-migrate compare`: loads two folders, and pairs their environments."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..compare.environments import Configuration, Environment
from ..compare.findings import DIFFERS, NOT_COMPARED
from ..compare.reach import Reach
from ..compare.rows import rows_of
from ..compare.run import Wording, compare_environment, findings_of
from ..compare.trials import Found
from ..findings import Finding, Location
from ..needle import NEEDLE
from ..result import Comparison, Result, Sameness
from ..workspace.link.load import load_batch
from ..workspace.link.survey import survey
from .batch import has_json
from .settings import Settings


class Tree(NamedTuple):
    """One side. Environments are paired by their path from `top`."""

    top: Path
    paths: Sequence[Path]
    line: Callable[[Location], str]  # Names a line for the report.


_Environments = dict[tuple[str, str], tuple[Configuration, Environment]]


def compare(before: Tree, after: Tree) -> Result:
    """Findings stand in the new tree. Raises UsageError for a bad path or setting."""
    result = Result()
    old, new = (_load(each, result.findings) for each in (before, after))
    if result.failed:
        return result
    reaches = {each: Reach(each.modules) for each in {side for side, _ in old.values()}}

    def locate(found: Found) -> Location:
        place = found.difference.new_place
        return place.location if place else moved(found.difference.about.location)

    def moved(location: Location) -> Location:
        path = after.top / os.path.relpath(location.path, before.top)
        return Location(path if path.exists() else after.top)

    compared = []
    for key, (configuration, environment) in old.items():
        reach, name = reaches[configuration], environment.name(before.top, after.top.name)
        if key in new:
            compared.append(compare_environment(name, old[key], new[key], reach))
        elif environment.root in reach.modules:
            message = f"{name} is only in the old version"
            _add_unpaired(
                result, name, NOT_COMPARED.at(moved(Location(environment.start.folder)), message)
            )
    for key, (configuration, environment) in new.items():
        name, place = environment.name(after.top), Location(environment.start.folder)
        if key not in old and environment.root in configuration.with_clusters:
            _add_unpaired(
                result, name, NOT_COMPARED.at(place, f"{name} is only in the new version")
            )
    compared = [each for each in compared if not each.is_empty]
    wording = Wording(before.line, after.line, locate, moved)
    result.findings += (each for _, each in findings_of(compared, DIFFERS, wording))
    result.comparisons += (each.summary for each in compared)
    for each in compared:
        result.clusters += rows_of(
            each,
            lambda old, new: new.declaration.location if new else moved(old.declaration.location),
        )
    return result


def _load(tree: Tree, findings: list[Finding]) -> _Environments:
    settings = Settings()
    batches, found = survey(settings.scope(tree.paths), [NEEDLE]) if tree.paths else ([], [])
    environments: _Environments = {}
    for loaded in map(load_batch, batches):
        found += loaded.findings
        for modules in loaded.groups:
            if has_json(modules):
                from ..atlas.json_blocks import read_atlas_blocks

                read_atlas_blocks(modules)
            configuration = Configuration(modules, settings.roots)
            for each in (e for module in modules for e in configuration.environments(module)):
                key = os.path.relpath(each.start.folder, tree.top), each.variant
                while key in environments:  # With .tofu files, it is there once for each program.
                    key = key[0], f"{key[1]} "
                environments[key] = configuration, each
    findings += (each for each in found if each.kind.fatal)
    return environments


def _add_unpaired(result: Result, name: str, finding: Finding) -> None:
    result.findings.append(finding)
    result.comparisons.append(Comparison(name, Sameness.PARTLY_COMPARED))
