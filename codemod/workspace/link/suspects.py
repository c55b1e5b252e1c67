"""Marks each module that may be run from a folder whose `source` is computed or remote."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from ...terraform.config.module import SourceFile
from ...terragrunt.resolved import WILDCARD, pattern_of
from .. import files
from ..find.folders import Folder, UnitFolder
from ..find.remote import by_remote_name
from ..find.sources import has_computed_source, remote_source
from .calls import computed_call
from .parsing import parse_file


def note_suspects(
    modules: Sequence[Folder], folders: Iterable[Folder], json_units: Iterable[str]
) -> None:
    by_name: dict[str, list[Folder]] = {}
    for module in modules:
        by_name.setdefault(os.path.basename(module.path), []).append(module)
    for suspect, names in _suspects(folders, json_units):
        named = modules if names is None else [m for n in names for m in by_name.get(n, ())]
        for module in named:
            module.may_be_run_by.append(suspect)


def note_remote_callers(modules: Sequence[Folder], calls: Iterable[tuple[str, str]]) -> None:
    """A root that calls an earlier release will run today's code once its `ref` is raised."""
    named = by_remote_name(modules)
    for caller, source in calls:
        remote = remote_source(source)
        if module := remote and named.get((remote.repository, remote.folder)):
            module.may_be_run_by.append(caller)


def spelled_names(folder: Folder) -> set[str]:
    """What its code and its variable files spell that may be the last name of a path."""
    variables = (name for name in os.listdir(folder.path) if ".tfvars" in name)
    texts = [files.rough_text(os.path.join(folder.path, name)) for name in variables]
    return _names_in([*texts, *(file.text for file in folder.files)])


def _suspects(
    folders: Iterable[Folder], json_units: Iterable[str]
) -> Iterator[tuple[str, set[str] | None]]:
    """Each folder, with the last names of the modules that it may run. None stands for any."""
    for path in json_units:
        home = os.path.dirname(path)
        yield home, {os.path.basename(home), *_names_in([files.rough_text(path)])}
    for folder in folders:
        if not isinstance(folder, UnitFolder):
            likely = (file for file in folder.files if has_computed_source(file.text))
            if computed_call(x for x in map(parse_file, likely) if isinstance(x, SourceFile)):
                yield folder.path, spelled_names(folder)
        elif not (folder.runs or folder.remote_sources):
            unit = folder.unit
            source = pattern_of(unit.source[0]) if unit.source else WILDCARD * bool(unit.gaps)
            name = os.path.basename(source.partition("?")[0].rstrip("/"))
            if WILDCARD in source:
                yield folder.path, None if WILDCARD in name else {name}


def _names_in(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in re.findall(r'["/]([\w.-]+)/?"', text)}
