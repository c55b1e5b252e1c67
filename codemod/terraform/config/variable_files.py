"""The variable files that Terraform reads without a `-var-file`."""

from collections.abc import Iterable
from pathlib import Path

from .module import SourceFile


def loaded_by_themselves(files: Iterable[SourceFile], *folders: Path) -> list[SourceFile]:
    """In the order in which they are read, so that a later one wins.

    `folders` are where Terraform runs: an `envs/prod/terraform.tfvars` has to be named.
    """
    places = set(folders)
    found = (file for file in files if file.path.parent in places and _has_such_a_name(file.path))
    return sorted(found, key=lambda file: (".auto.tfvars" in file.path.name, file.path.name))


def _has_such_a_name(path: Path) -> bool:
    name = path.name.removesuffix(".json")
    return name == "terraform.tfvars" or name.endswith(".auto.tfvars")
