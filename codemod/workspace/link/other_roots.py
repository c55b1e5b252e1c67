"""Brings in the roots beyond the given paths that run code of this run."""

import os
from collections.abc import Sequence

from .. import files
from ..find.checkout import Checkout
from ..find.folders import Folder, UnitFolder
from ..find.scope import GivenPaths
from ..find.walk import Walker


def find_other_roots(
    folders: Sequence[Folder],
    excluded_units: Sequence[UnitFolder],
    walker: Walker,
    scope: GivenPaths,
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
    running = dict.fromkeys([*modules, *sorted(checkout.linking_to(own_files))])
    pending = list(running)
    while pending:
        callers = sorted(checkout.callers_of(pending.pop()).difference(running))
        running |= dict.fromkeys(callers)
        pending += callers

    units = [folder for folder in folders if isinstance(folder, UnitFolder)]
    # Each Terragrunt file that may change, with a unit of the run that reads it.
    shared = {path: unit for unit in units for path in unit.real_files() & own_files}
    readers = {file.target for unit in units for file in unit.readers}
    others = list(excluded_units)
    if possible := checkout.possible_units(running, shared):
        others += walker.other_units(possible)
    if others:
        from ..find.units import guess_modules

        guess_modules(others, {os.path.basename(path): path for path in running})
        for unit in (each for each in others if each.unit.gaps):
            text = files.rough_text(os.path.join(unit.path, files.TERRAGRUNT_FILES[0]))
            named = {path for path in shared if os.path.basename(path) in text}
            unit.input_files |= named
            readers |= named
    found: dict[Folder, None] = {}
    for unit in others:
        called = [*filter(None, [unit.runs]), *unit.sources.values()]
        if any(path in running for path in called) or own_files.intersection(unit.real_files()):
            found[unit] = None
            unit.shared += (
                shared[path].key for path in unit.real_files() & readers & shared.keys()
            )
            pending += called
    for path in [*running, *pending]:
        found |= dict.fromkeys(walker.with_callees(path))
    return list(found)
