"""A unit: the module that it runs, what it gives that module, and the units that it reads."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..terraform.values.exact.passages import Passage
from ..terraform.values.exact.value import Value, object_of
from .configuration import Gap, Patch, TerragruntFile, UnitReading
from .extra_arguments import ExtraArguments
from .repository import UNIT_FILE, Repository
from .resolved import UNKNOWN, WILDCARD, arguments_of, frame_of, member, merged, pattern_of

_VALUES_FILE = "terragrunt.values.hcl"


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
        patch: Patch | None = None,
    ) -> None:
        self.folder, self.stack = folder, stack
        self.original = repository.original(folder)  # Another folder, if a stack copies it.
        self._reading = UnitReading(
            repository, folder, values or stored_values(repository, folder), patch
        )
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
        given, inputs = self._extra_arguments.variables(), self._setting("inputs")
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
    def asked_for_outputs(self) -> set[str]:
        """The folders of the dependencies that are not switched off, as far as they are known."""
        skipped = {
            name
            for name, settings in self._setting("dependency").members.items()
            if member(settings, "skip_outputs").data is True
            or member(settings, "enabled").data is False
        }
        asked = (path for name, path in self.dependencies.items() if name not in skipped)
        return {path for path in asked if WILDCARD not in path}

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
        for path in self._extra_arguments.variable_files():
            if WILDCARD in path:
                yield None
            elif self._reading.repository.exists(path := os.path.join(self.folder, path)):
                yield self._reading.repository.original(path)

    @cached_property
    def _extra_arguments(self) -> ExtraArguments:
        return ExtraArguments(self.layers)

    def _setting(self, name: str) -> Value:
        return self.configuration.setting(name) if self.configuration else UNKNOWN


def is_remote(source: str) -> bool:
    """Terragrunt, unlike Terraform, takes `modules/db` for a path."""
    host = source.replace("\\", "/").partition("/")[0]
    is_path = os.path.isabs(source) or source.startswith((".", "file://"))
    return not is_path and (":" in host or "." in host)


def stored_values(repository: Repository, folder: str) -> Value:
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
