"""What the files of a CI service or of Atlantis set for the Terraform that they run."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..findings import Location

PipelineFiles = tuple[tuple[Path, str], ...]
FindPipelines = Callable[[Path], PipelineFiles]  # Those of the checkout that holds a folder.

_VERSION = (
    r"(?i)(?:\b(?:terraform|tf)[_-]?version[\"']?[ \t]*[:=][ \t]*[\"']?|\bhashicorp/terraform:)"
    r"(?:~(?!>))?(?P<value>[~<>= ]*v?\d+\.\d+(?:\.\d+)?)"
)
_VARIABLE = r"\b(?P<name>(?:MONGODB|MCLI)_[A-Z0-9_]+)[\"']?[ \t]*(?:[:=]|$)"
_FOLDER = r"(?:working[-_]directory:|-chdir=)[ \t]*[\"']?([^\s\"']+)"
_VISITED = r"\bcd +[\"']?([^\s\"';&]+)"


class Setting(Struct, frozen=True):
    """Either a version of Terraform, or an environment variable."""

    location: Location
    folders: Sequence[str]  # Those of the checkout in which it holds. Empty for all.
    version: str | None = None
    variable: str | None = None


def settings_for(root: Path, find: FindPipelines) -> Iterator[Setting]:
    inside = f"{root.as_posix()}/"
    for setting in _settings(find(root)):
        if not setting.folders or any(f"/{folder}/" in inside for folder in setting.folders):
            yield setting


@lru_cache(maxsize=1)
def _settings(pipelines: PipelineFiles) -> list[Setting]:
    found: list[Setting] = []
    for path, text in pipelines:
        projects = _projects(text) if path.stem == "atlantis" else {}
        named = re.findall(_FOLDER, text)
        everywhere = _plain([*named, *re.findall(_VISITED, text)]) if named else []
        for number, line in enumerate(text.split("\n"), 1):
            code = re.sub(r"(?:^|\s)#.*", "", line).rstrip()
            plain = Setting(Location(path, number, 1), projects.get(number, everywhere))
            found += (replace(plain, version=each.strip()) for each in re.findall(_VERSION, code))
            found += (replace(plain, variable=each) for each in re.findall(_VARIABLE, code))
    return found


def _plain(folders: Sequence[str]) -> list[str]:
    """Empty if one of them is computed or is the top, and so may hold any root."""
    paths = [os.path.normpath(each) for each in folders]
    return [] if any("$" in each or each.startswith((".", "/")) for each in paths) else paths


def _projects(text: str) -> dict[int, list[str]]:
    """The folder of each Atlantis project, by the line of its terraform_version."""
    import yaml

    def member(mapping: object, name: str) -> object:
        pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
        return next((value for key, value in pairs if key.value == name), None)

    try:
        projects = member(yaml.compose(text, yaml.SafeLoader), "projects")
    except (yaml.YAMLError, RecursionError):
        return {}
    by_line = {}
    for project in projects.value if isinstance(projects, yaml.SequenceNode) else ():
        folder, version = member(project, "dir"), member(project, "terraform_version")
        if isinstance(folder, yaml.ScalarNode) and isinstance(version, yaml.ScalarNode):
            # Other projects may take over what has an anchor.
            is_shared = "&" in (text[each.start_mark.index] for each in (project, version))
            by_line[version.start_mark.line + 1] = [] if is_shared else _plain([folder.value])
    return by_line
