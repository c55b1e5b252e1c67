"""One Terragrunt file as a unit sees it, and its merge with the files that it includes."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from ..hcl.syntax.errors import HclSyntaxError
from ..hcl.syntax.nodes import Attribute, Block, Body, Expression
from ..terraform.values.exact.evaluate import Context
from ..terraform.values.exact.passages import HostFile, Passage
from ..terraform.values.exact.value import NULL, LazyMembers, Value, object_of, string_of, unknown
from .functions import functions_of
from .repository import STACK_FILE, UNIT_FILE, Repository
from .resolved import UNKNOWN, arguments_of, frame_of, member, merged, partly_known, value_of

_EXPOSED = ("locals", "inputs", "generate", "remote_state", "terraform", "dependencies")
_AUTOINCLUDES = {
    UNIT_FILE: "terragrunt.autoinclude.hcl",
    STACK_FILE: "terragrunt.autoinclude.stack.hcl",
}
_LABELLED = ("dependency", "generate")


class Gap(NamedTuple):
    """Something that could not be resolved."""

    passage: Passage
    cause: str


class Patch(Struct, frozen=True):
    """An `autoinclude` block, which a stack writes beside the unit or stack that it generates."""

    file: HostFile
    body: Body
    names: Mapping[str, Callable[[], Value]]  # Those of the stack, which fills them in.


class UnitReading(Struct):
    """What all the files that one unit reads have in common."""

    repository: Repository
    folder: str
    values: Value
    patch: Patch | None = None
    configurations: dict[tuple[str, str], "TerragruntFile"] = {}
    gaps: list[Gap] = []

    def open(
        self, path: str, included_by: "TerragruntFile | None" = None
    ) -> "TerragruntFile | None":
        key = path, included_by.path if included_by else ""
        if key not in self.configurations and (file := self.repository.file(path)):
            self.configurations[key] = TerragruntFile(self, path, file, included_by)
        return self.configurations.get(key)


class Include(NamedTuple):
    name: str
    configuration: "TerragruntFile | None"
    strategy: str


class TerragruntFile:
    def __init__(
        self,
        reading: UnitReading,
        path: str,
        file: HostFile,
        included_by: "TerragruntFile | None",
        patch: Patch | None = None,
    ) -> None:
        self.path, self.file = path, file  # They differ where a stack copies the file.
        self.reading, self.included_by = reading, included_by
        self.folder = os.path.dirname((included_by or self).path)
        document = reading.repository.document(file.text)
        self.is_parsed = not isinstance(document, HclSyntaxError)
        if isinstance(document, HclSyntaxError):
            offset = sum(len(line) + 1 for line in file.text.split("\n")[: document.line - 1])
            cause = f"this file does not parse: {document.cause}"
            reading.gaps.append(Gap(Passage(file, offset, offset), cause))
        self.body = Body(0, 0, []) if isinstance(document, HclSyntaxError) else document.body
        self._context = Context(
            reading.repository, os.path.dirname(path), functions_of(self), keeps_origins=True
        )
        self._names = {"local": lambda: self.own("locals"), "values": lambda: reading.values}
        if patch:
            self.body = patch.body
            self._names |= patch.names
        self._frame = frame_of(file, {**self._names, "include": self._exposed}, self._context)
        self._own: dict[str, Value] = {}

    @cached_property
    def includes(self) -> list[Include]:
        self.includes = []  # Stands while a path is worked out that asks for them.
        found = []
        for block in self.body.blocks("include") if self.included_by is None else ():
            settings = arguments_of(frame_of(self.file, self._names, self._context), block.body)
            path = member(settings, "path").string
            included = self.reading.open(self.from_unit(path), self) if path else None
            if included is None:
                cause = "the file that this includes was not found"
                self.reading.gaps.append(Gap(self.header(block), cause))
            name = block.labels[0].value if block.labels else ""
            found.append(Include(name, included, member(settings, "merge_strategy").string or ""))
        return found

    @cached_property
    def autoinclude(self) -> "TerragruntFile | None":
        """What Terragrunt lays over the unit's or stack's own file, without being asked."""
        folder, name = os.path.split(self.path)
        if self.included_by or folder != self.reading.folder or name not in _AUTOINCLUDES:
            return None
        path = os.path.join(folder, _AUTOINCLUDES[name])
        if patch := self.reading.patch:
            found = TerragruntFile(self.reading, path, patch.file, None, patch)
            return self.reading.configurations.setdefault((path, ""), found)
        return self.reading.open(path) if self.reading.repository.exists(path) else None

    @property
    def layers(self) -> list["TerragruntFile"]:
        """The files that are merged, with the one that wins last."""
        chosen = (each.configuration for each in self.includes if each.strategy != "no_merge")
        return [*filter(None, chosen), self, *(self.autoinclude.layers if self.autoinclude else ())]

    def header(self, item: Attribute | Block) -> Passage:
        end = item.body.start + 1 if isinstance(item, Block) else item.start + len(item.name)
        return Passage(self.file, item.start, end)

    def value(self, node: Expression) -> Value:
        return value_of(self._frame, node)

    def arguments(self, *bodies: Body) -> Value:
        return arguments_of(self._frame, *bodies)

    def own(self, name: str) -> Value:
        """A setting of this file alone, whether it is written as an argument or as blocks."""
        if name not in self._own:
            self._own[name] = UNKNOWN
            self._own[name] = self._setting(name) if self.is_parsed else UNKNOWN
        return self._own[name]

    def _setting(self, name: str) -> Value:
        if attribute := self.body.attribute(name):
            return self.value(attribute.value)
        blocks = self.body.blocks(name)
        if name in _LABELLED:
            labelled = (block for block in blocks if block.labels)
            return object_of({b.labels[0].value: self.arguments(b.body) for b in labelled})
        return self.arguments(*(block.body for block in blocks)) if blocks else NULL

    def setting(self, name: str) -> Value:
        """A setting after the merge."""
        result = self.own(name)
        for include in reversed(self.includes):
            if include.strategy == "no_merge":
                continue
            below = include.configuration.own(name) if include.configuration else UNKNOWN
            if result.is_null:
                result = below
            elif name != "remote_state":
                is_deep = include.strategy == "deep" and name in ("inputs", "dependency")
                result = merged(below, result, deep=is_deep)
        above = self.autoinclude.setting(name) if self.autoinclude else NULL
        if not above.is_null:
            result = above if name == "remote_state" else merged(result, above)
        return result

    def as_value(self) -> Value:
        """What `read_terragrunt_config` and an exposed `include` give."""

        def setting(name: str) -> Value:
            value = self.own(name) if name == "locals" else self.setting(name)
            # Versions of Terragrunt differ on whether an absent setting is null or missing.
            return object_of({}) if value.is_null else value

        return unknown(
            "configuration", string_of(self.path), members=LazyMembers(_EXPOSED, setting)
        )

    def _exposed(self) -> Value:
        values = {
            name: configuration.as_value() if configuration else UNKNOWN
            for name, configuration, _ in self.includes
        }
        return values.get("") or partly_known(values)

    def from_unit(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.folder, path))
