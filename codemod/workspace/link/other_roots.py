"""Brings in the roots beyond the given paths that run code of this run."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence

from .. import files
from ..find.checkout import Checkout
from ..find.folders import Folder, UnitFolder
from ..find.scope import GivenPaths
from ..find.sources import has_computed_source
from ..find.walk import Walker


def find_other_roots(
    folders: Sequence[Folder], walked: Sequence[Folder], walker: Walker, scope: GivenPaths
) -> list[Folder]:
    """Those that call one of the folders, run it or share a file with it, and all that they call.

    Unless the scope asks for every root, only code under the given paths is looked for. A save in
    one root then loads none of the others that call the same modules.
    """

    def is_sought(path: str) -> bool:
        return scope.every_root or scope.contains(path)

    modules = [f.path for f in folders if not isinstance(f, UnitFolder) and is_sought(f.path)]
    own_files = set(filter(is_sought, (path for each in folders for path in each.real_files())))
    if not modules and not own_files:
        return []
    checkout = Checkout(scope, walker.hidden)
    excluded = [each for each in walked if not each.is_scanned]
    computing = [*filter(None, map(walker.folder, checkout.computing)), *excluded]
    guessed = list(_guess_calls(computing, modules))
    running = dict.fromkeys([*modules, *guessed, *sorted(checkout.linking_to(own_files))])
    pending = list(running)
    while pending:
        callers = sorted(checkout.callers_of(pending.pop()).difference(running))
        running |= dict.fromkeys(callers)
        pending += callers

    units = [folder for folder in folders if isinstance(folder, UnitFolder)]
    # Each Terragrunt file that may change, with a unit of the run that reads it.
    shared = {path: unit for unit in units for path in unit.real_files() & own_files}
    others = [folder for folder in excluded if isinstance(folder, UnitFolder)]
    if possible := checkout.possible_units(running, shared, own_files):
        others += walker.other_units(possible)
    found = list(_units_that_run(others, running, own_files, shared)) if others else []
    paths = [*running, *(path for unit in found for path in _called_by(unit))]
    if scope.every_root:
        from .suspects import note_remote_callers, note_suspects

        unsure = [*(each for each in walked if each.is_scanned), *others]
        plain = list(filter(None, map(walker.folder, running)))
        note_suspects(plain, unsure, {*walker.json_units, *checkout.json_units})
        by_units = ((unit.path, source) for unit in others for source in unit.remote_sources)
        note_remote_callers(plain, checkout.remote_calls.union(by_units))
    return [*found, *dict.fromkeys(each for path in paths for each in walker.with_callees(path))]


def _guess_calls(folders: Iterable[Folder], modules: Sequence[str]) -> Iterator[str]:
    """A `source` that is an expression may lead to any module whose name the folder spells."""
    for folder in (each for each in folders if not isinstance(each, UnitFolder)):
        if any(has_computed_source(file.text) for file in folder.files):
            from .suspects import spelled_names

            words = spelled_names(folder)
            folder.guessed_calls = [path for path in modules if os.path.basename(path) in words]
            folder.sources |= {path: path for path in folder.guessed_calls}
            if folder.guessed_calls:
                yield folder.path


def _units_that_run(
    units: Sequence[UnitFolder],
    modules: Collection[str],
    own_files: set[str],
    shared: dict[str, UnitFolder],
) -> Iterator[UnitFolder]:
    """Each is tied to the folder of the run with which it has a file in common."""
    from ..find.units import guess_modules

    guess_modules(units, {os.path.basename(path): path for path in modules})
    # Text that a block generates ties its units anyway, but a read of a `dependency` does not.
    reading = {file.target for unit in shared.values() for file in unit.readers}
    for unit in units:
        text = (
            files.rough_text(f"{unit.path}/{files.TERRAGRUNT_FILES[0]}") if unit.unit.gaps else ""
        )
        named = {path for path in shared if os.path.basename(path) in text} if text else set()
        unit.input_files |= named
        common = own_files & unit.real_files()
        if common or any(path in modules for path in _called_by(unit)):
            unit.shared += (
                shared[path].key for path in common & (reading | named) if path in shared
            )
            unit.shared += (path for path in common if path.endswith(files.SUFFIXES))
            yield unit


def _called_by(unit: UnitFolder) -> list[str]:
    return [*filter(None, [unit.runs]), *unit.sources.values()]
