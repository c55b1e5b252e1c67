"""Finds the blocks that the addresses in a plan stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..findings import Location
from ..hcl.nodes import Expression, Node
from ..terraform.config.declarations import Declaration, Declarations, declare
from ..terraform.config.literals import literal_integer, literal_string
from ..terraform.config.module import Module, SourceFile
from ..terraform.config.scope import Scope, resolve, through_locals
from ..terraform.dumps.plan import ResourceChange


@dataclass(frozen=True)
class ValueOrigin:
    """Where a value is written. For an input of the root module, the plan has the value."""

    file: SourceFile
    node: Expression
    given: Any = None


@dataclass(frozen=True, eq=False)
class SourceSite:
    """A resource block, as reached through one chain of module calls."""

    resource: Declaration
    calls: tuple[Declaration, ...]
    variables: Mapping[str, Any]

    def origin(self, file: SourceFile, node: Expression) -> ValueOrigin:
        """Follows plain locals and variables back, through the calls."""
        scope = Scope(self.resource.module, file)
        for call in (*reversed(self.calls), None):
            node, scope = through_locals(node, scope)
            reference = resolve(node, scope)
            if reference is None or reference.rest or reference.kind != "var":
                break
            if call is None:
                return ValueOrigin(scope.file, node, self.variables.get(reference.names[0]))
            variable = reference.declaration(scope)
            if not (argument := call.argument(reference.names[0])):
                default = variable and variable.argument("default")
                return ValueOrigin(*(default or (scope.file, node)))
            node, scope = argument[1], Scope(call.module, argument[0])
        return ValueOrigin(scope.file, node)

    def scalar(self, file: SourceFile, node: Expression) -> str | None:
        """A name or a whole number as text, if it is plain to see."""
        origin = self.origin(file, node)
        if isinstance(origin.given, str | int):
            return str(origin.given)
        number = literal_integer(origin.node)
        return literal_string(origin.node) or (None if number is None else str(number))


class Configuration:
    def __init__(
        self, modules: Sequence[Module], folder: Path, variables: Mapping[str, Any], plan: Path
    ) -> None:
        """Whatever cannot be found in the modules is located at the plan."""
        self.modules = declare(modules)
        self._root = next((m for m in self.modules if m.source.folder == folder), None)
        self._variables = variables
        self.elsewhere = Location(plan)

    def site(self, change: ResourceChange) -> SourceSite | None:
        calls, module = self._descend(change)
        keyword = "data" if change.mode == "data" else "resource"
        resource = module and module.find(keyword, change.type, change.name)
        return SourceSite(resource, calls, self._variables) if resource else None

    def locate(self, change: ResourceChange) -> Location:
        """The resource's block, or else the last module call on the way to it."""
        if site := self.site(change):
            return site.resource.location
        calls, module = self._descend(change)
        for removed in module.definitions("removed") if module else ():
            origin = removed.block.body.attribute("from")
            address = origin and removed.file.document.source(origin.value)
            if address == f"{change.type}.{change.name}":
                return removed.location
        return calls[-1].location if calls else self.elsewhere

    def locate_output(self, name: str) -> Location:
        output = self._root and self._root.find("output", name)
        return output.location if output else self.elsewhere

    def _descend(
        self, change: ResourceChange
    ) -> tuple[tuple[Declaration, ...], Declarations | None]:
        calls: list[Declaration] = []
        module = self._root
        for name in change.module_path:
            call = module.find("module", name) if module else None
            if module is None or call is None:
                return tuple(calls), None
            calls.append(call)
            module = module.called.get(name)
        return tuple(calls), module


def first_line(file: SourceFile, node: Node) -> Location:
    line = file.document.source(node).split("\n", 1)[0].rstrip()
    return file.locate_span(node.start, node.start + len(line))


def where(file: SourceFile, node: Node) -> str:
    location = file.locate(node)
    return f"{location.path.name}:{location.line}"
