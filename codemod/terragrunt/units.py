"""A unit: the module that it runs, what it gives that module, and the units that it reads."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..terraform.values.exact.passages import Passage
from ..terraform.values.exact.value import Value, object_of, string_of
from .configuration import Gap, TerragruntFile, UnitReading
from .repository import UNIT_FILE, Repository
from .resolved import UNKNOWN, WILDCARD, arguments_of, frame_of, member, merged, pattern_of

STACK_FILE = "terragrunt.stack.hcl"
_VALUES_FILE = "terragrunt.values.hcl"
_STACK_FOLDER = ".terragrunt-stack"
_MAX_NESTING = 10
_VAR_FLAG = re.compile(r"^-var[=\s]([\w-]+)=(.*)", re.DOTALL)


class Generated(NamedTuple):
    """A file that a `generate` block writes."""

    name: str
    contents: Value
    overwrites: bool
    passage: Passage


class Unit:
    def __init__(
        self,
        repository: Repository,
        folder: str,
        values: Value | None = None,
        stack: str | None = None,
    ) -> None:
        self.folder, self.stack = folder, stack
        self.original = repository.original(folder)  # Another folder, if a stack copies it.
        self._reading = UnitReading(repository, folder, values or _values(repository, folder))
        self.configuration = self._reading.open(os.path.join(folder, UNIT_FILE))
        # For a unit that a stack fetches from elsewhere, and has not generated yet.
        self.remote: tuple[Value, Passage] | None = None

    @property
    def layers(self) -> list[TerragruntFile]:
        return self.configuration.layers if self.configuration else []

    @property
    def configurations(self) -> list[TerragruntFile]:
        """Its layers, and the files that it has been found to read so far."""
        return list(self._reading.configurations.values())

    @property
    def gaps(self) -> list[Gap]:
        return self._reading.gaps

    @cached_property
    def source(self) -> tuple[Value, Passage] | None:
        """None if it runs the files in its own folder."""
        for layer in reversed(self.layers):
            for block in layer.body.blocks("terraform"):
                if attribute := block.body.attribute("source"):
                    value = layer.value(attribute.value)
                    if value.data not in (None, ""):
                        return value, Passage(layer.file, attribute.start, attribute.end)
        return self.remote

    @cached_property
    def module_folder(self) -> str | None:
        """None if its source is remote, unknown or missing."""
        if self.source is None:
            return self.original
        return self._local_folder(self.source[0].string)

    def _local_folder(self, source: str | None) -> str | None:
        if source is None or is_remote(source):
            return None
        path = os.path.join(self.folder, source.removeprefix("file://").partition("?")[0])
        path = self._reading.repository.original(path)
        return os.path.realpath(path) if os.path.isdir(path) else None

    @cached_property
    def inputs(self) -> Value:
        """With what `extra_arguments` set through `-var` and TF_VAR_, which wins."""
        given = {k: v for settings in self._extra_arguments() for k, v in _variables(settings)}
        inputs = self._setting("inputs")
        return merged(inputs, object_of(given)) if given else inputs

    @property
    def terraform_constraint(self) -> tuple[Passage, str] | None:
        for layer in reversed(self.layers):
            if attribute := layer.body.attribute("terraform_version_constraint"):
                return layer.header(attribute), layer.value(attribute.value).string or ""
        return None

    @cached_property
    def remote_state(self) -> Value:
        return self._setting("remote_state")

    @cached_property
    def dependencies(self) -> dict[str, str]:
        """The folder of each `dependency`, as a pattern, by its name."""
        found: dict[str, str] = {}
        if any(".dependency." in layer.file.text for layer in self.layers):
            for layer in self.layers:  # Opens the files that their locals read.
                dict(layer.own("locals").members)
        for configuration in self.configurations:
            if configuration not in self.layers:
                found |= _dependencies(configuration.own("dependency"), configuration.folder)
        return found | _dependencies(self._setting("dependency"), self.folder)

    @property
    def upstream(self) -> list[str]:
        """The folders of the units that it runs after."""
        lists = (member(layer.own("dependencies"), "paths").items for layer in self.layers)
        ordered = (_unit_folder(path, self.folder) for paths in lists for path in paths)
        return sorted({p for p in (*self.dependencies.values(), *ordered) if WILDCARD not in p})

    @cached_property
    def generated(self) -> list[Generated]:
        found = {}
        for layer in self.layers:
            places = {b.labels[0].value: b for b in layer.body.blocks("generate") if b.labels}
            for label, settings in layer.own("generate").members.items():
                item = places.get(label) or layer.body.attribute("generate")
                assert item
                found[label] = settings, layer.header(item)
        return [
            Generated(
                os.path.normpath(pattern_of(member(settings, "path")).replace(WILDCARD, "unknown")),
                member(settings, "contents"),
                member(settings, "if_exists").string != "skip",
                passage,
            )
            for settings, passage in found.values()
            if member(settings, "disable").data is not True
        ]

    def variable_files(self) -> Iterator[str | None]:
        """Those that `extra_arguments` pass, and None for each whose path is unknown."""
        for settings in self._extra_arguments():
            lists = [member(settings, f"{kind}_var_files") for kind in ("required", "optional")]
            paths = [pattern_of(path) for each in lists for path in each.items]
            paths += [WILDCARD for each in lists if not each.is_known]
            words = " ".join(pattern_of(word) for word in member(settings, "arguments").items)
            paths += [rest[1:].split(" -")[0] for rest in words.split("-var-file")[1:]]
            for path in paths:
                if WILDCARD in path:
                    yield None
                elif self._reading.repository.exists(path := os.path.join(self.folder, path)):
                    yield self._reading.repository.original(path)

    def _extra_arguments(self) -> Iterator[Value]:
        for layer in self.layers:
            for settings in layer.body.blocks("terraform"):
                blocks = settings.body.blocks("extra_arguments")
                yield from (layer.arguments(block.body) for block in blocks)

    def _setting(self, name: str) -> Value:
        return self.configuration.setting(name) if self.configuration else UNKNOWN


def _variables(extra_arguments: Value) -> Iterator[tuple[str, Value]]:
    for name, value in member(extra_arguments, "env_vars").members.items():
        if name.startswith("TF_VAR_"):
            yield name.removeprefix("TF_VAR_"), value
    words = [pattern_of(word) for word in member(extra_arguments, "arguments").items]
    for before, word in pairwise(["", *words]):
        if found := _VAR_FLAG.match(f"-var={word}" if before == "-var" else word):
            yield found[1], UNKNOWN if WILDCARD in found[2] else string_of(found[2])


def is_remote(source: str) -> bool:
    """Terragrunt, unlike Terraform, takes `modules/db` for a path."""
    host = source.replace("\\", "/").partition("/")[0]
    is_path = os.path.isabs(source) or source.startswith((".", "file://"))
    return not is_path and (":" in host or "." in host)


def find_units(repository: Repository, paths: Sequence[str]) -> tuple[list[Unit], list[Gap]]:
    """The units that these terragrunt.hcl and terragrunt.stack.hcl files stand for.

    A file is no unit if another includes it, or if it is the original or the copy of a stack's.
    """
    stacks = _Stacks(repository)
    folders: dict[str, list[str]] = {UNIT_FILE: [], STACK_FILE: []}
    for folder, name in map(os.path.split, paths):
        folders[name].append(folder)
    by_stack = {folder: list(stacks.units(folder, None, folder)) for folder in folders[STACK_FILE]}
    units = [u for folder, found in by_stack.items() if folder not in stacks.taken for u in found]
    units += [Unit(repository, each) for each in folders[UNIT_FILE] if each not in stacks.taken]
    included = {
        include.configuration.file.path
        for unit in units
        for include in (unit.configuration.includes if unit.configuration else ())
        if include.configuration
    }
    units = [u for u in units if not u.configuration or u.configuration.file.path not in included]
    return units, stacks.gaps


class _Stacks:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.taken: set[str] = set()
        self.gaps: list[Gap] = []

    def units(self, folder: str, values: Value | None, top: str, depth: int = 0) -> Iterator[Unit]:
        repository = self._repository
        reading = UnitReading(
            repository, folder, values or _values(repository, folder), gaps=self.gaps
        )
        stack = reading.open(os.path.join(folder, STACK_FILE))
        if stack is None or depth > _MAX_NESTING:
            return
        for block in stack.body.blocks("unit", "stack"):
            settings = stack.arguments(block.body)
            is_beside = member(settings, "no_dot_terragrunt_stack").data is True
            path = pattern_of(member(settings, "path")).replace(WILDCARD, "unknown")
            target = os.path.normpath(
                os.path.join(folder, "" if is_beside else _STACK_FOLDER, path)
            )
            source = member(settings, "source")
            self.taken.add(target)
            if original := self._original(source.string, folder):
                self.taken.add(original)
                repository.copy(original, target)
            given = settings.members.get("values")
            if block.name == "stack" and repository.exists(os.path.join(target, STACK_FILE)):
                yield from self.units(target, given, top, depth + 1)
            else:
                unit = Unit(repository, target, given, top)
                unit.remote = None if unit.configuration else (source, stack.header(block))
                yield unit

    def _original(self, source: str | None, folder: str) -> str | None:
        if source is None or is_remote(source):
            return None
        bases = (folder, self._repository.original(folder))
        paths = (self._repository.original(os.path.join(base, source)) for base in bases)
        return next((os.path.realpath(path) for path in paths if os.path.isdir(path)), None)


def _values(repository: Repository, folder: str) -> Value:
    path = os.path.join(folder, _VALUES_FILE)
    file = repository.file(path) if repository.exists(path) else None
    document = repository.document(file.text) if file else None
    if file is None or document is None or isinstance(document, Exception):
        return UNKNOWN
    return arguments_of(frame_of(file), document.body)


def _dependencies(blocks: Value, folder: str) -> dict[str, str]:
    return {
        name: _unit_folder(member(settings, "config_path"), folder)
        for name, settings in blocks.members.items()
    }


def _unit_folder(path: Value, folder: str) -> str:
    if path.string is None:
        return WILDCARD + pattern_of(path).rpartition(WILDCARD)[2].rpartition("..")[2].rstrip("/")
    found = os.path.realpath(os.path.join(folder, path.string))
    return os.path.dirname(found) if found.endswith(".hcl") else found
