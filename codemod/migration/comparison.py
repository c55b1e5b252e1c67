"""`tf-migrate compare`: loads two folders, and pairs their environments."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from ..compare.differences import Difference
from ..compare.evaluation.environments import Configuration, Environment
from ..compare.evaluation.reach import Reach
from ..compare.findings import DIFFERS, NOT_COMPARED
from ..compare.run import Wording, compare_environment, findings_of, gaps_in
from ..findings import Finding, Location
from ..needle import NEEDLE
from ..result import Comparison, Result, Sameness
from ..workspace.link.load import load_batch
from ..workspace.link.survey import survey
from .pipeline import read_json_blocks
from .settings import Settings


class Tree(Struct, frozen=True):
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

    def moved(location: Location) -> Location:
        """The old side's line may mean nothing in the new file."""
        path = after.top / os.path.relpath(location.path, before.top)
        return Location(Path(os.path.normpath(path)) if path.exists() else after.top)

    def locate(difference: Difference) -> Location:
        place = difference.new_place
        return place.location if place else moved(difference.about.location)

    gone, added = _left_over(old, new), _left_over(new, old)
    if len(gone) == len(added) == 1:  # A root or a variable file has been renamed.
        new[gone[0]] = new.pop(added[0])
    folders = {folder for folder, _ in new}
    compared = []
    for key, (configuration, environment) in old.items():
        reach, name = reaches[configuration], environment.name(before.top, after.top.name)
        if key in new:
            compared.append(compare_environment(name, old[key], new[key], reach))
        elif key in gone and key[0] not in folders and any((after.top / key[0]).glob("*.tf")):
            message = f"in {name}: no cluster is left in the code, so each would be destroyed"
            result.findings.append(DIFFERS.at(Location(after.top / key[0]), message))
            result.comparisons.append(Comparison(name, Sameness.DIFFERENT))
        elif environment.root in reach.modules:
            _add_unpaired(result, name, moved(Location(environment.start.folder)), "old")
    for key, (configuration, environment) in new.items():
        if key not in old and environment.root in configuration.with_clusters:
            folder = Location(environment.start.folder)
            _add_unpaired(result, environment.name(after.top), folder, "new")
    compared = [each for each in compared if not each.is_empty]
    wording = Wording(before.line, after.line, locate, moved)
    result.findings += (each for _, each in findings_of(compared, DIFFERS, wording))
    result.findings += gaps_in(compared, wording)
    for call in dict.fromkeys(call for each in compared for call in each.unread_calls):
        message = f"the module at {before.line(call)} is not installed, so its clusters are unseen"
        result.findings.append(NOT_COMPARED.at(moved(call), message))
    for each in compared:
        result.comparisons.append(each.summary)
        result.clusters += each.rows(lambda r: r.new.location if r.new else moved(r.old.location))
    return result


def _left_over(one: _Environments, other: _Environments) -> list[tuple[str, str]]:
    """Those with clusters that only the first side has."""
    alone = (key for key in one if key not in other)
    return [key for key in alone if one[key][1].root in one[key][0].with_clusters]


def _load(tree: Tree, findings: list[Finding]) -> _Environments:
    settings = Settings()
    batches, found = survey(settings.scope(tree.paths), [NEEDLE]) if tree.paths else ([], [])
    environments: _Environments = {}
    for loaded in map(load_batch, batches):
        found += loaded.findings
        for modules in loaded.groups:
            read_json_blocks(modules)
            configuration = Configuration(modules, settings.roots)
            for each in (e for module in modules for e in configuration.environments(module)):
                key = os.path.relpath(each.start.folder, tree.top), each.variant
                while key in environments:  # With .tofu files, it is there once for each program.
                    key = key[0], f"{key[1]} "
                environments[key] = configuration, each
    findings += (each for each in found if each.kind.fatal)
    return environments


def _add_unpaired(result: Result, name: str, place: Location, version: str) -> None:
    result.findings.append(NOT_COMPARED.at(place, f"{name} is only in the {version} version"))
    result.comparisons.append(Comparison(name, Sameness.PARTLY_COMPARED))
