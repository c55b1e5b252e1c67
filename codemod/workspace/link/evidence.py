"""What informs a rewrite without being configuration. A bad file here stops nothing."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from ...terraform.config.frozen import Reason
from ...terraform.config.module import Module, SourceFile
from .. import files
from ..find.folders import Folder, TextFile, UnitFolder
from .parsing import parse_file


def read_evidence(module: Module, folder: Folder) -> None:
    lock = os.path.join(folder.path, files.LOCK_FILE)
    module.lock_file = module.lock_file or files.text_or_none(lock)
    module.is_published |= files.looks_published(Path(folder.path))
    module.top = folder.top
    read_tfvars(module, folder.variable_files, folder)


def read_tfvars(module: Module, paths: Iterable[Path], folder: Folder) -> list[SourceFile]:
    """Adds those that the module lacks, and returns all that parse."""
    found = []
    for path in paths:
        if not (parsed := [file for file in module.tfvars if file.path == path]):
            text = files.text_or_none(path)
            file = TextFile(str(path), str(path), text or "", _why_frozen(path, folder))
            parsed = add_tfvars(module, file, text is not None)
        found += parsed
    return found


def _why_frozen(path: Path, folder: Folder) -> Reason | None:
    is_named = isinstance(folder, UnitFolder) or any(s.var_files for s in folder.root_settings)
    is_guessed = not (is_named or path.is_relative_to(folder.path))
    return folder.why_frozen(str(path)) or (Reason.GUESSED if is_guessed else None)


def add_tfvars(module: Module, file: TextFile, is_read: bool = True) -> list[SourceFile]:
    """One that does not parse may be a template that a script fills in."""
    if is_read and isinstance(parsed := parse_file(file), SourceFile):
        module.tfvars.append(parsed)
        return [parsed]
    module.unknown_tfvars.append(Path(file.path))
    return []


def fingerprint(folder: Folder) -> list[object]:
    """All that loading a folder would read, for telling whether any of it has changed."""
    paths = [Path(folder.path, files.LOCK_FILE), *folder.variable_files]
    read = [
        replace(file, origin=None) for file in folder.files
    ]  # An origin is made anew each time.
    found: list[object] = [read, folder.interruption, folder.installed]
    found += [folder.is_lock_ignored, *map(files.text_or_none, paths)]
    texts = [file.text for file in folder.files]
    if isinstance(folder, UnitFolder):
        dict(folder.unit.inputs.members)  # Opens the files that they read.
        found += [configuration.file for configuration in folder.unit.configurations]
        texts += [configuration.file.text for configuration in folder.unit.configurations]
    if any(call in text for text in texts for call in ("file(", "fileset(", "fileexists(")):
        found.append(object())  # Which files those read is not known yet, so it counts as changed.
    return found
