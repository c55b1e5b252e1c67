"""Finds the callers that a run on part of a repository would miss.

Their values decide which guards a rewrite needs, so one module comes out as it would in a run on
the whole repository. They are never changed, and only their provider constraints are reported.
"""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from .. import files
from .folders import Folder, UnitFolder, users_of_needles
from .scope import GivenPaths
from .sources import is_local, source_key, sources_in
from .walk import Walker

_MAX_SEARCHED = 5_000  # Files and folders. An editor waits for this on each save.
_BACKEND = re.compile(r'^\s*(backend\s+"|cloud\s*\{)', re.MULTILINE)


def find_outside_callers(
    folders: list[Folder], scope: GivenPaths, needles: Sequence[str]
) -> list[Folder]:
    """Fills in `outside_callers`, and returns all of them."""
    tops = {path: top for path in scope.named if (top := _top(path)) and not scope.contains(top)}
    users = users_of_needles(folders) if tops else ()
    callees = [
        each for each in folders if each in users and each.is_scanned and _takes_values(each)
    ]
    if not callees:
        return []
    nearby = (found for path, top in tops.items() for found in _nearest_first(path, top, scope))
    paths = set(islice(nearby, _MAX_SEARCHED))
    texts = {path: text for path in paths if (text := files.text_or_none(path))}
    callers: dict[str, set[str]] = {}
    for path, text in texts.items():
        for source in filter(is_local, sources_in(text) if not path.endswith(".hcl") else ()):
            folder = os.path.dirname(path)
            called = os.path.realpath(os.path.join(folder, source_key(source)))
            callers.setdefault(called, set()).add(folder)

    walker = Walker(scope, needles)
    found: list[Folder] = []
    for callee in callees:  # Grows as it goes.
        callee.outside_callers += filter(
            None, map(walker.folder, sorted(callers.get(callee.path, ())))
        )
        found += (fresh := [each for each in callee.outside_callers if each not in found])
        callees += filter(_takes_values, fresh)
    if unit_files := _terragrunt_files(texts, callees):
        for unit in walker.units(unit_files):
            for callee in (callee for callee in callees if callee.path == unit.runs):
                callee.outside_callers.append(unit)
                found.append(unit)
    return found


def _top(folder: str) -> str | None:
    """The top of the checkout, or else the working directory. Never a whole home or disk."""
    path = Path(folder)
    top = next((each for each in (path, *path.parents) if (each / ".git").exists()), Path.cwd())
    is_too_wide = Path(os.path.expanduser("~")).is_relative_to(top)
    return str(top) if path.is_relative_to(top) and not is_too_wide else None


def _takes_values(folder: Folder) -> bool:
    texts = [file.text for file in folder.files] if not isinstance(folder, UnitFolder) else []
    return any("variable" in text for text in texts) and not any(map(_BACKEND.search, texts))


def _nearest_first(start: str, top: str, scope: GivenPaths) -> Iterator[str]:
    """The folders and configuration files that were not given, from `start` up to `top`."""
    suffixes = (*files.CONFIGURATION_SUFFIXES, ".hcl")
    done = set(scope.trees)
    for above in (start, *map(str, Path(start).parents)):
        is_new = above not in done and Path(above).is_relative_to(top)
        for folder, below, names in os.walk(above) if is_new else ():
            searched = filter(files.is_searched, below)
            below[:] = sorted(name for name in searched if os.path.join(folder, name) not in done)
            yield folder
            for name in sorted(names) if folder not in scope.named else ():
                if files.has_suffix(name, suffixes):
                    yield os.path.join(folder, name)
        done.add(above)


def _terragrunt_files(texts: dict[str, str], callees: list[Folder]) -> list[str]:
    """The units that may run one of these modules: all, if a shared file names one."""
    names = "|".join(re.escape(os.path.basename(folder.path)) for folder in callees)
    pattern = re.compile(rf'["/]({names})/?["?]')
    units = [path for path in texts if os.path.basename(path) in files.TERRAGRUNT_FILES]
    naming = [
        path for path, text in texts.items() if path.endswith(".hcl") and pattern.search(text)
    ]
    if set(naming).difference(units):
        return sorted(units)
    stacks = [path for path in units if path.endswith(files.TERRAGRUNT_FILES[1])]
    return sorted({*naming, *stacks}) if naming else []
