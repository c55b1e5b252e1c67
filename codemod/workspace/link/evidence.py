"""What informs a rewrite without being configuration. A bad file here stops nothing."""

from collections.abc import Iterable
from pathlib import Path

from ...terraform.config.module import Module, SourceFile
from .. import files
from ..find.folders import Folder, TextFile, UnitFolder
from .parsing import parse_file


def read_evidence(module: Module, folder: Folder) -> None:
    here = Path(folder.path)
    module.lock_file = module.lock_file or files.text_or_none(here / files.LOCK_FILE)
    module.is_published |= files.looks_published(here)
    read_tfvars(module, folder.variable_files, folder)


def read_tfvars(module: Module, paths: Iterable[Path], folder: Folder) -> None:
    for path in paths:
        if all(file.path != path for file in module.tfvars):
            text = files.text_or_none(path)
            frozen = folder.why_frozen(str(path))
            add_tfvars(module, TextFile(str(path), str(path), text or "", frozen), text is not None)


def add_tfvars(module: Module, file: TextFile, is_read: bool = True) -> None:
    """One that does not parse may be a template that a script fills in."""
    if is_read and isinstance(parsed := parse_file(file), SourceFile):
        module.tfvars.append(parsed)
    else:
        module.unknown_tfvars.append(Path(file.path))


def fingerprint(folder: Folder) -> list[object]:
    """All that loading a folder would read, for telling whether any of it has changed."""
    paths = [Path(folder.path, files.LOCK_FILE), *folder.variable_files]
    found: list[object] = [folder.files, folder.interruption, folder.installed]
    found += [folder.is_lock_ignored, *map(files.text_or_none, paths)]
    if isinstance(folder, UnitFolder):
        dict(folder.unit.inputs.members)  # Opens the files that they read.
        found += [configuration.file for configuration in folder.unit.configurations]
    return found
