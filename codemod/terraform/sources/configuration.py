"""Finds the blocks that the addresses in a plan stand for."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from ...findings import Location
from ...hcl.syntax.nodes import Node
from ..config.declarations import Declaration, Declarations
from ..config.module import SourceFile
from ..dumps.documents import instance_keys
from ..dumps.plan import ResourceChange
from .inputs import RootInputs


class Instance(Struct, frozen=True, eq=False):
    """One instance of a resource block, as reached through a chain of module calls."""

    resource: Declaration
    calls: tuple[Declaration, ...]
    keys: Mapping[Declaration, str | int | None]  # Of the resource, and of each call.
    inputs: RootInputs

    def caller(self, module: Declarations) -> Declaration | None:
        """None for the root module."""
        return next((c for c in self.calls if c.module.called.get(c.name) is module), None)


class Configuration:
    def __init__(self, root: Declarations | None, inputs: RootInputs, elsewhere: Location) -> None:
        """Whatever cannot be found in the modules is located `elsewhere`."""
        self._root, self.inputs, self.elsewhere = root, inputs, elsewhere

    @cached_property
    def modules(self) -> set[Declarations]:
        """The root module, and all that it calls."""
        found = [self._root] if self._root else []
        for module in found:
            found += (called for called in module.called.values() if called not in found)
        return set(found)

    def instance(self, change: ResourceChange) -> Instance | None:
        calls, module = self._descend(change)
        keyword = "resource" if change.mode == "managed" else change.mode
        resource = module and module.find(keyword, change.type, change.name)
        if not resource:
            return None
        keys = dict(zip((*calls, resource), instance_keys(change.address), strict=False))
        return Instance(resource, calls, keys, self.inputs)

    def locate(self, change: ResourceChange) -> Location:
        """The resource's block, or else the last module call on the way to it."""
        if instance := self.instance(change):
            return instance.resource.location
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
