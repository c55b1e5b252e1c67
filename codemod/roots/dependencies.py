"""The units in which Terragrunt starts Terraform, to read the outputs that a unit needs."""

from collections.abc import Iterator
from pathlib import Path

from ..migration import Settings
from ..workspace import files
from ..workspace.find.walk import Walker
from ..workspace.link.backends import Backends

# Most of these units have nothing to do with Atlas, so the run has not loaded them.
_NEEDLES = ("backend", "cloud")


def hosted_dependencies(unit: Path) -> Iterator[Path]:
    """Those on HCP Terraform, at any depth."""
    walker = Walker(Settings().scope([unit]), _NEEDLES)
    folders = [str(unit)]
    for path in folders:  # Grows as it goes.
        file = Path(path, files.TERRAGRUNT_FILES[0])
        for folder in walker.units([str(file)]) if file.is_file() else ():
            module = walker.folder(folder.runs) if folder.runs else None
            if any(Backends(each).own().type == "remote" for each in (folder, module) if each):
                yield Path(path)
            folders += sorted(folder.unit.asked_for_outputs.difference(folders))
