"""The instances of a cluster's block. An edit to the block reaches every one of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..hcl.edit.rearrange import Declined, Edit
from ..hcl.syntax.nodes import Node
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.module import SourceFile
from ..terraform.config.scope import references
from ..terraform.dumps.plan import ResourceChange
from ..terraform.dumps.values import ValuePath, at_every_index, value_at
from ..terraform.readers.flow.places import places
from .differences import Comparison, Difference, Reordered
from .secrets import Secrets
from .trace import SourceTrace, Tracer

FileEdit = tuple[SourceFile, Edit]


@dataclass(frozen=True, eq=False)
class PlannedInstance:
    change: ResourceChange
    tracer: Tracer
    secrets: Secrets
    label: str  # Of its plan, if there are several.

    @property
    def name(self) -> str:
        return f"{self.change.address} in {self.label}" if self.label else self.change.address

    @property
    def is_kept(self) -> bool:
        return self.change.actions in (("no-op",), ("update",))

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.change)

    def live(self, path: ValuePath) -> Any:
        return value_at(self.comparison.live, self.comparison.live_path(path))

    def difference(self, path: ValuePath) -> Difference | None:
        return next((each for each in self.comparison.differences if each.path == path), None)

    def order(self, path: ValuePath) -> tuple[int, ...] | None:
        """Where Atlas has each item of a list. None if the list is in order."""
        difference = self.difference(path)
        if isinstance(difference, Reordered):
            return difference.order
        if difference:
            raise Declined(f"{self.name} shares this code, and differs in more ways")
        return None


def served_by(
    target: SourceTrace, path: ValuePath, instances: list[PlannedInstance]
) -> Iterator[tuple[PlannedInstance, ValuePath]]:
    """Every planned value that comes from the same source as the one at this path."""
    _check_unshared(target, instances[0].tracer.site.resource)
    for instance in instances:
        if not instance.is_kept:
            raise Declined(f"{instance.name} shares this code, and is not kept as it is")
        for other in at_every_index(instance.change.after, path):
            found = instance.tracer.trace(other)
            if (found.holder, found.members) == (target.holder, target.members):
                yield instance, other
            elif not found.is_omitted and not found.is_written and _encloses(found, target):
                raise Declined("it is not clear which shards or regions this code describes")


def _check_unshared(target: SourceTrace, resource: Declaration) -> None:
    """Code in a local is the resource's own only if nothing else reads that local."""
    module, file, node = resource.module, target.file, target.anchor
    while name := _local_around(module, file, node):
        readers = [
            (place.scope, found)
            for place in places(module)
            for found, reference in references(place.attribute.value, place.scope)
            if (reference.kind, reference.names) == ("local", (name,))
        ]
        if len(readers) != 1:
            raise Declined(f"`local.{name}` is used in several places")
        file, node = readers[0][0].file, readers[0][1]


def _local_around(module: Declarations, file: SourceFile, node: Node) -> str | None:
    for name, definitions in module.locals.items():
        if any(its is file and local.start <= node.start < local.end for its, local in definitions):
            return name
    return None


def _encloses(outer: SourceTrace, inner: SourceTrace) -> bool:
    nodes = outer.members or (outer.anchor,)
    return any(node.start <= inner.anchor.start < node.end for node in nodes)
