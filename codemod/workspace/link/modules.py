"""Parses one folder into a module."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ...findings import Finding, Location
from ...terraform.config.frozen import Reason
from ...terraform.config.module import Backend, LocalCall, Module
from ..find.folders import Folder, TextFile
from ..findings import OUTSIDE_PATHS
from .calls import computed_call, local_calls
from .parsing import is_always_needed, next_needed, parse_file


def parse_module(
    folder: Folder, texts: Sequence[TextFile], units: Sequence[Folder] = (), *, is_whole: bool
) -> Module:
    """`texts` are the files that count, and `units` add some of them.

    Unless it is wanted whole, files that cannot bear on the job are left unparsed.
    """
    module = Module(Path(folder.path), is_scanned=folder.is_scanned, is_outside=folder.is_outside)
    module.is_remote = any(file.frozen is Reason.INSTALLED for file in folder.files)
    module.has_unloaded_callers = folder.has_unloaded_callers
    module.may_be_run_by = sorted(map(Path, folder.may_be_run_by))
    module.stack_reads = folder.stack_reads
    module.read_text = partial(_text_in, folder)
    module.find_backend = partial(_backend_of, folder)
    module.problems = [folder.interruption] if folder.interruption else []
    sources = {source: path for each in (folder, *units) for source, path in each.sources.items()}

    unparsed = list(texts)
    needed = [file for file in texts if is_whole or module.is_remote or is_always_needed(file)]
    while needed:
        for file in needed:
            _add(module, file, sources)
        parsed = set(map(id, needed))
        unparsed = [file for file in unparsed if id(file) not in parsed]
        needed = next_needed(module.files, unparsed, folder.needles)
    module.unparsed = [file.text for file in unparsed]
    module.files.sort(key=lambda file: (file.is_test, file.path.name))

    if folder.guessed_calls and (place := computed_call(module.files)):
        module.is_readable = False
        module.local_calls += (LocalCall(path, path, place, False) for path in folder.guessed_calls)
    for file in (file for file in texts if file.frozen is Reason.LEAVES_PATHS):
        message = f"this link to {file.target} was read, but cannot be changed"
        module.exits.append(OUTSIDE_PATHS.at(Location(Path(file.path)), message))
    return module


def _add(module: Module, file: TextFile, sources: dict[str, str]) -> None:
    parsed = parse_file(file)
    if not isinstance(parsed, Finding):
        module.files.append(parsed)
        module.local_calls += local_calls(parsed, sources)
        return
    module.is_readable = False
    # Excluding a broken file is a way past it, unless it plainly has a part to play.
    if file.frozen is not Reason.EXCLUDED or file.mentions_needle:
        module.problems.append(parsed)
    for source, called in sources.items():
        if file.problem or f'"{source}"' in file.text:
            module.local_calls.append(LocalCall(source, called, parsed.location, False))


def _text_in(folder: Folder, name: str) -> str | None:
    return folder.read_text(os.path.join(folder.path, name))


def _backend_of(folder: Folder) -> Backend:
    from .backends import Backends

    return Backends(folder).own()
