"""One Terragrunt file as a unit sees it, and its merge with the files that it includes."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from ..hcl.syntax.errors import HclSyntaxError
from ..hcl.syntax.nodes import Attribute, Block, Body
from .expressions import Resolver
from .functions import Function, on_strings, to_json
from .repository import Repository
from .resolved import (
    NULL,
    UNKNOWN,
    HostFile,
    LazyMembers,
    Missing,
    NotResolved,
    Passage,
    Resolved,
    Snippet,
    merged,
)
from .templates import parse_template

UNIT_FILE = "terragrunt.hcl"
_LABELLED = ("dependency", "generate")


class Gap(NamedTuple):
    """Something that could not be resolved."""

    passage: Passage
    cause: str


@dataclass
class UnitReading:
    """What all the files that one unit reads have in common."""

    repository: Repository
    folder: str
    values: Resolved
    configurations: dict[tuple[str, str], "TerragruntFile"] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)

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
        self, reading: UnitReading, path: str, file: HostFile, included_by: "TerragruntFile | None"
    ) -> None:
        self.path, self.file = path, file  # They differ where a stack copies the file.
        self._reading, self._repository, self._child = reading, reading.repository, included_by
        self.folder = os.path.dirname((included_by or self).path)
        document = self._repository.document(file.text)
        self.is_parsed = not isinstance(document, HclSyntaxError)
        if isinstance(document, HclSyntaxError):
            offset = sum(len(line) + 1 for line in file.text.split("\n")[: document.line - 1])
            cause = f"this file does not parse: {document.cause}"
            reading.gaps.append(Gap(Passage(file, offset, offset), cause))
        self.body = Body(0, 0, []) if isinstance(document, HclSyntaxError) else document.body
        names = {
            "local": lambda: self.own("locals"),
            "values": lambda: reading.values,
        }
        self._for_includes = Resolver(file, LazyMembers(names), self._functions())
        names = {**names, "include": self._exposed}
        self.resolver = Resolver(file, LazyMembers(names), self._for_includes.functions)
        self._own: dict[str, Resolved] = {}

    @cached_property
    def includes(self) -> list[Include]:
        self.includes = []  # Stands while a path is worked out that asks for them.
        found = []
        for block in self.body.blocks("include") if self._child is None else ():
            settings = self._for_includes.arguments(block.body)
            path = settings.get("path").string
            included = self._reading.open(self._from_unit(path), self) if path else None
            if included is None:
                cause = "the file that this includes was not found"
                self._reading.gaps.append(Gap(self.header(block), cause))
            name = block.labels[0].value if block.labels else ""
            found.append(Include(name, included, settings.get("merge_strategy").string or ""))
        return found

    @property
    def layers(self) -> list["TerragruntFile"]:
        """The files that are merged, with the one that wins last."""
        chosen = (each.configuration for each in self.includes if each.strategy != "no_merge")
        return [*filter(None, chosen), self]

    def header(self, item: Attribute | Block) -> Passage:
        end = item.body.start + 1 if isinstance(item, Block) else item.start + len(item.name)
        return Passage(self.file, item.start, end)

    def own(self, name: str) -> Resolved:
        """A setting of this file alone, whether it is written as an argument or as blocks."""
        if name not in self._own:
            self._own[name] = UNKNOWN
            self._own[name] = self._setting(name) if self.is_parsed else UNKNOWN
        return self._own[name]

    def _setting(self, name: str) -> Resolved:
        if attribute := self.body.attribute(name):
            return self.resolver.value(attribute.value)
        blocks = self.body.blocks(name)
        if name in _LABELLED:
            labelled = (block for block in blocks if block.labels)
            return Resolved({b.labels[0].value: self.resolver.arguments(b.body) for b in labelled})
        return self.resolver.arguments(*(block.body for block in blocks)) if blocks else NULL

    def setting(self, name: str) -> Resolved:
        """A setting after the merge."""
        result = self.own(name)
        for include in reversed(self.includes):
            if include.strategy == "no_merge":
                continue
            below = include.configuration.own(name) if include.configuration else UNKNOWN
            if result.data is None:
                result = below
            elif name != "remote_state":
                is_deep = include.strategy == "deep" and name in ("inputs", "dependency")
                result = merged(below, result, deep=is_deep)
        return result

    def as_value(self) -> Resolved:
        """What `read_terragrunt_config` and an exposed `include` give."""
        names = ("inputs", "generate", "remote_state", "terraform", "dependencies")
        recipes = {name: partial(self._present, partial(self.setting, name)) for name in names}
        recipes["locals"] = partial(self._present, partial(self.own, "locals"))
        return Resolved(LazyMembers(recipes), is_partial=True)

    @staticmethod
    def _present(setting: Callable[[], Resolved]) -> Resolved:
        """Versions of Terragrunt differ on whether an absent setting is null or missing."""
        value = setting()
        return value if value.data is not None else Resolved({})

    def _exposed(self) -> Resolved:
        values = {
            name: configuration.as_value() if configuration else UNKNOWN
            for name, configuration, _ in self.includes
        }
        return values.get("") or Resolved(values, is_partial=True)

    def _functions(self) -> dict[str, Function]:
        folder = self.folder
        by_name: dict[str, Callable[..., object]] = {
            "abspath": self._from_file,
            "file": self._text,
            "fileexists": lambda path: self._repository.exists(self._from_file(path)),
            "find_in_parent_folders": self._find_above,
            "get_original_terragrunt_dir": lambda: self._reading.folder,
            "get_parent_terragrunt_dir": self._parent,
            "get_path_from_repo_root": lambda: os.path.relpath(folder, self._top()),
            "get_path_to_repo_root": lambda: os.path.relpath(self._top(), folder),
            "get_repo_root": self._top,
            "get_terragrunt_dir": lambda: folder,
            "mark_as_read": str,
            "path_relative_from_include": lambda *n: os.path.relpath(self._parent(*n), folder),
            "path_relative_to_include": lambda *n: os.path.relpath(folder, self._parent(*n)),
            "read_tfvars_file": self._variables,
        }
        functions = {name: on_strings(function) for name, function in by_name.items()}
        return functions | {"read_terragrunt_config": self._read, "templatefile": self._template}

    def _from_unit(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.folder, path))

    def _from_file(self, path: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(self.path), path))

    def _top(self) -> str:
        if top := self._repository.top(self.folder):
            return top
        raise NotResolved

    def _find_above(self, name: str = UNIT_FILE, fallback: str | None = None) -> str:
        found = self._repository.find_above(self.folder, name or UNIT_FILE) or fallback
        if found is None:
            raise Missing
        return found

    def _parent(self, name: str | None = None) -> str:
        if self._child or not self.body.blocks("include"):
            return os.path.dirname(self.path)
        (chosen,) = (each for each in self.includes if len(self.includes) == 1 or each.name == name)
        if chosen.configuration is None:
            raise NotResolved
        return os.path.dirname(chosen.configuration.path)

    def _host(self, path: str) -> HostFile:
        if file := self._repository.file(path):
            return file
        raise NotResolved  # A hook may write it, or each user.

    def _text(self, path: str) -> Resolved:
        file = self._host(self._from_file(path))
        return Resolved(file.text, parts=(Snippet(file.text, Passage(file, 0, len(file.text))),))

    def _read(self, path: Resolved, *default: Resolved) -> Resolved:
        target = self._from_unit(path.plain())
        if os.path.isdir(self._repository.original(target)):
            target = os.path.join(target, UNIT_FILE)
        if not self._repository.exists(target):
            if default:
                return default[0]
            raise Missing
        if target.endswith(".json"):
            return UNKNOWN
        found = self._reading.open(target)
        return found.as_value() if found else UNKNOWN

    def _variables(self, path: str) -> str:
        file = self._host(self._from_unit(path))
        if path.endswith(".json"):
            return file.text
        document = self._repository.document(file.text)
        if isinstance(document, HclSyntaxError):
            raise NotResolved
        return to_json(Resolver(file, {}, {}).arguments(document.body))

    def _template(self, path: Resolved, names: Resolved) -> Resolved:
        file = self._host(self._from_file(path.plain()))
        resolver = Resolver(file, names.members, self.resolver.functions)
        return resolver.template(parse_template(file.text), "heredoc")
