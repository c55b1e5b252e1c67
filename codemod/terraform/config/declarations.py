"""What each module declares, by name, and how modules call each other."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from ...findings import Location
from ...hcl.syntax.nodes import Attribute, Block, Body, Expression, Object
from ..dumps.providers import provider_name
from .literals import literal_string
from .module import Module, SourceFile


class Definition(NamedTuple):
    """One block, in one file."""

    file: SourceFile
    parent: Body
    block: Block

    @property
    def location(self) -> Location:
        return self.file.locate_span(self.block.start, self.block.body.start + 1)


class Declaration(Struct, eq=False):
    """A resource, data source, variable, output or module call, with any overrides last."""

    module: "Declarations"
    definitions: list[Definition] = []
    # For a data source of remote state or a Terragrunt `dependency`: whose outputs it reads.
    producers: list["Declarations"] = []
    may_read_others: bool = False  # The state that it reads is not surely one of theirs.

    @property
    def keyword(self) -> str:
        return self.definitions[0].block.name

    @property
    def type(self) -> str:
        return self.definitions[0].block.labels[0].value

    @property
    def name(self) -> str:
        return self.definitions[0].block.labels[-1].value

    @property
    def address(self) -> str:
        if len(self.definitions[0].block.labels) == 1:
            return f"{self.keyword}.{self.name}"
        prefix = f"{self.keyword}." if self.keyword in ("data", "ephemeral") else ""
        return f"{prefix}{self.type}.{self.name}"

    @property
    def location(self) -> Location:
        return self.definitions[0].location

    @property
    def is_repeated(self) -> bool:
        return bool(self.argument("count") or self.argument("for_each"))

    @property
    def may_be_absent(self) -> bool:
        """Whether it can have no instance: through count, for_each or OpenTofu's `enabled`."""
        return self.is_repeated or self.lifecycle_argument("enabled") is not None

    def lifecycle_argument(self, name: str) -> tuple[SourceFile, Expression] | None:
        for definition in reversed(self.definitions):
            for lifecycle in definition.block.body.blocks("lifecycle"):
                if attribute := lifecycle.body.attribute(name):
                    return definition.file, attribute.value
        return None

    def argument(self, name: str) -> tuple[SourceFile, Expression] | None:
        for definition in reversed(self.definitions):
            if attribute := definition.block.body.attribute(name):
                return definition.file, attribute.value
        return None


class Inputs(Struct, frozen=True):
    """The `inputs` of a Terragrunt file. Each such file is a module, as it has its own locals."""

    module: "Declarations"
    file: SourceFile
    value: Expression


class Requirement(Struct, frozen=True):
    """An entry of `required_providers`. Its name is the provider's local name."""

    file: SourceFile
    entry: Attribute
    provider: str
    source: Expression | None
    version: Expression | None


_LABEL_COUNTS = {
    **dict.fromkeys(("resource", "data", "ephemeral"), 2),
    **dict.fromkeys(("variable", "output", "module", "dependency"), 1),
}


class Declarations:
    def __init__(self, module: Module) -> None:
        self.source = module
        self.locals: dict[str, list[tuple[SourceFile, Attribute]]] = {}
        self.callers: list[Declaration] = []
        self.remote_callers: list[Declaration] = []  # Those that call a release of it.
        self.state_readers: list[Declaration] = []  # Those that have it among their producers.
        self.inputs: list[Inputs] = []  # Those of the Terragrunt units that run it.
        self.called: dict[str, Declarations] = {}  # By the name of the call.
        self.by_source: dict[str, Declarations] = {}
        self._declared: dict[tuple[str, ...], Declaration] = {}
        self._remembered: dict[tuple[str, ...], Declaration] = {}
        self._requirements: list[Requirement] | None = None
        self._definitions = list(_definitions_in(module))
        for definition in self._definitions:
            self._declare(definition)

    @property
    def requirements(self) -> list[Requirement]:
        if self._requirements is None:
            self._requirements = [
                _requirement(definition.file, entry)
                for definition in self.definitions("terraform")
                for block in definition.block.body.blocks("required_providers")
                for entry in block.body.attributes()
            ]
        return self._requirements

    @property
    def has_backend(self) -> bool:
        settings = (definition.block.body for definition in self.definitions("terraform"))
        return any(body.blocks("backend", "cloud") for body in settings)

    @property
    def is_root(self) -> bool:
        return self.source.is_root

    @property
    def has_unseen_callers(self) -> bool:
        return self.source.has_unseen_callers

    def find(self, keyword: str, *labels: str) -> Declaration | None:
        key = keyword, *labels
        return self._declared.get(key) or self._remembered.get(key)

    def remember(self, declaration: Declaration) -> None:
        """Lets `find` resolve an address that is not declared here. `all` does not list it."""
        labels = (declaration.type, declaration.name)[: _LABEL_COUNTS[declaration.keyword]]
        self._remembered[declaration.keyword, *labels] = declaration

    def all(self, *keywords: str) -> list[Declaration]:
        return [d for key, d in self._declared.items() if not keywords or key[0] in keywords]

    def definitions(self, *keywords: str) -> Iterator[Definition]:
        """Top-level blocks, data sources in a `check`, and dependencies in an `autoinclude`."""
        return (each for each in self._definitions if not keywords or each.block.name in keywords)

    def _declare(self, definition: Definition) -> None:
        block = definition.block
        if block.name == "locals":
            for attribute in block.body.attributes():
                self.locals.setdefault(attribute.name, []).append((definition.file, attribute))
        elif _LABEL_COUNTS.get(block.name) == len(block.labels):
            key = (block.name, *[label.value for label in block.labels])
            self._declared.setdefault(key, Declaration(self)).definitions.append(definition)


def _requirement(file: SourceFile, entry: Attribute) -> Requirement:
    settings: dict[str | None, Expression] = {"version": entry.value}
    if isinstance(entry.value, Object):
        settings = {literal_string(item.key): item.value for item in entry.value.items}
    source = settings.get("source")
    provider = provider_name((source and literal_string(source)) or entry.name)
    return Requirement(file, entry, provider, source, settings.get("version"))


def _definitions_in(module: Module) -> Iterator[Definition]:
    files = (file for file in module.files if not file.is_test)
    for file in sorted(files, key=lambda file: file.is_override):
        body = file.document.body
        for block in body.blocks():
            yield Definition(file, body, block)
            for scoped in block.body.blocks("data") if block.name == "check" else ():
                yield Definition(file, block.body, scoped)
            for patch in block.body.blocks("autoinclude") if module.is_terragrunt else ():
                for dependency in patch.body.blocks("dependency"):
                    yield Definition(file, patch.body, dependency)


def declare(modules: Sequence[Module]) -> list[Declarations]:
    """Index a group of modules, and link each to those that it calls, or whose state it reads."""
    indexed = {module: Declarations(module) for module in modules}
    for module in indexed.values():
        _link_calls(module, indexed)
        _link_states(module, indexed)
    return list(indexed.values())


def _link_calls(caller: Declarations, indexed: Mapping[Module, Declarations]) -> None:
    module = caller.source
    caller.by_source = {s: indexed[m] for s, m in module.sources.items() if m in indexed}
    remote = {call.name: call for call in module.remote_calls}
    for call in caller.all("module"):
        source = call.argument("source")
        callee = caller.by_source.get(literal_string(source[1]) or "") if source else None
        if found := remote.get(call.name):
            callee = indexed.get(found.installed) if found.installed else None
            if found.checkout and found.checkout in indexed:
                indexed[found.checkout].remote_callers.append(call)
        if callee:
            caller.called[call.name] = callee
            callee.callers.append(call)


def _link_states(module: Declarations, indexed: Mapping[Module, Declarations]) -> None:
    others = [indexed[each] for each in module.source.terragrunt_files if each in indexed]
    for other in others if not module.source.is_terragrunt else ():
        for file in other.source.files:
            if inputs := file.document.body.attribute("inputs"):
                module.inputs.append(Inputs(other, file, inputs.value))
    for key, producers in module.source.producers.items():
        reader = module.find(*key)
        if reader is None and (found := next(filter(None, (o.find(*key) for o in others)), None)):
            module.remember(reader := Declaration(found.module, found.definitions))
        if reader:
            reader.producers = [indexed[each] for each in producers.modules if each in indexed]
            reader.may_read_others = producers.may_be_others
            for producer in reader.producers:
                producer.state_readers.append(reader)
