"""Finds the units, including those that `terragrunt stack generate` would write."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from ..hcl.syntax.nodes import Block
from ..terraform.values.exact.value import Value, from_plain
from .configuration import Gap, Patch, TerragruntFile, UnitReading
from .repository import STACK_FILE, UNIT_FILE, Repository
from .resolved import WILDCARD, member, partly_known, pattern_of
from .units import Unit, is_remote, stored_values

_STACK_FOLDER = ".terragrunt-stack"
_KINDS = ("unit", "stack")
_MAX_NESTING = 10


class _Part(NamedTuple):
    """A `unit` or `stack` block."""

    layer: TerragruntFile
    block: Block
    settings: Value
    target: str  # The folder that it is generated in.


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

    def units(
        self,
        folder: str,
        values: Value | None,
        top: str,
        depth: int = 0,
        patch: Patch | None = None,
    ) -> Iterator[Unit]:
        repository = self._repository
        values = values or stored_values(repository, folder)
        reading = UnitReading(repository, folder, values, patch, gaps=self.gaps)
        stack = reading.open(os.path.join(folder, STACK_FILE))
        if stack is None or depth > _MAX_NESTING:
            return
        parts = _parts_of(stack)
        places: dict[str, Callable[[], Value]]
        places = {kind: cache(partial(_places, parts, kind)) for kind in _KINDS}
        for layer, block, settings, target in parts:
            source = member(settings, "source")
            self.taken.add(target)
            if original := self._original(source.string, folder):
                self.taken.add(original)
                repository.copy(original, target)
            given, inner = settings.members.get("values"), None
            for autoinclude in block.body.blocks("autoinclude"):
                names = places | {"local": partial(layer.own, "locals")}
                inner = Patch(layer.file, autoinclude.body, names)
            if block.name == "stack" and repository.exists(os.path.join(target, STACK_FILE)):
                yield from self.units(target, given, top, depth + 1, inner)
            else:
                unit = Unit(repository, target, given, top, inner)
                unit.remote = None if unit.configuration else (source, layer.header(block))
                yield unit

    def _original(self, source: str | None, folder: str) -> str | None:
        if source is None or is_remote(source):
            return None
        bases = (folder, self._repository.original(folder))
        paths = (self._repository.original(os.path.join(base, source)) for base in bases)
        return next((os.path.realpath(path) for path in paths if os.path.isdir(path)), None)


def _parts_of(stack: TerragruntFile) -> list[_Part]:
    """A later block replaces one of the same name."""
    parts = {}
    for layer in stack.layers:
        for block in layer.body.blocks(*_KINDS):
            settings = layer.arguments(block.body)
            is_beside = member(settings, "no_dot_terragrunt_stack").data is True
            path = pattern_of(member(settings, "path")).replace(WILDCARD, "unknown")
            target = os.path.join(stack.folder, "" if is_beside else _STACK_FOLDER, path)
            key = block.name, *(label.value for label in block.labels)
            parts[key] = _Part(layer, block, settings, os.path.normpath(target))
    return list(parts.values())


def _places(parts: Sequence[_Part], kind: str) -> Value:
    """What `unit.NAME.path` and the like read."""
    return partly_known(
        {
            label.value: partly_known(from_plain({"name": label.value, "path": target}).members)
            for _, block, _, target in parts
            for label in block.labels[:1]
            if block.name == kind
        }
    )
