"""The instances of a cluster's block. An edit to the block reaches every one of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..hcl.rearrange import Declined, Edit
from ..terraform.config.module import SourceFile
from ..terraform.dumps.plan import ResourceChange, ValuePath, members, value_at
from .differences import Comparison
from .trace import SourceTrace, Tracer

FileEdit = tuple[SourceFile, Edit]


@dataclass(frozen=True, eq=False)
class PlannedInstance:
    change: ResourceChange
    tracer: Tracer

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.change)

    def live(self, path: ValuePath) -> Any:
        return value_at(self.comparison.live, self.comparison.live_path(path))


def served_by(
    target: SourceTrace, path: ValuePath, instances: list[PlannedInstance]
) -> Iterator[tuple[PlannedInstance, ValuePath]]:
    """Every planned value that comes from the same source as the one at this path."""
    for instance in instances:
        if instance.change.actions not in (("no-op",), ("update",)):
            raise Declined(f"{instance.change.address} shares this code, and is not kept as it is")
        for other in _alike(instance.change.after, path):
            found = instance.tracer.trace(other)
            if (found.holder, found.members) == (target.holder, target.members):
                yield instance, other
            elif not found.is_omitted and not found.is_written and _encloses(found, target):
                raise Declined("it is not clear which shards or regions this code describes")


def _encloses(outer: SourceTrace, inner: SourceTrace) -> bool:
    nodes = outer.members or (outer.anchor,)
    return any(node.start <= inner.anchor.start < node.end for node in nodes)


def _alike(value: Any, path: ValuePath, prefix: ValuePath = ()) -> Iterator[ValuePath]:
    """The path at every index of every list on the way."""
    if not path:
        yield prefix
    elif isinstance(path[0], str):
        yield from _alike(value_at(value, path[:1]), path[1:], (*prefix, path[0]))
    else:
        for index, item in members(value):
            yield from _alike(item, path[1:], (*prefix, index))
