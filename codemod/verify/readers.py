"""Keeps `ignore_changes` and indexed readers on the same shard and region through a reordering."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..hcl.code import number
from ..hcl.nodes import Attribute, Index, Step, Traversal, Tuple, Variable
from ..hcl.rearrange import Declined, Replace
from ..terraform.config.declarations import Declaration, Definition
from ..terraform.config.literals import literal_string, step_key
from ..terraform.config.module import SourceFile
from ..terraform.dumps.plan import ValuePath
from .clusters import REGIONS, SHARDS
from .instances import FileEdit
from .uses import Uses, where

# For one instance: where the items of each list go.
Orders = Mapping[ValuePath, Sequence[int]]
_REGIONS = REGIONS[0]
_QUOTED = (f"{SHARDS}[", f"{SHARDS}.")


def follow_reordering(resource: Declaration, uses: Uses, orders: list[Orders]) -> list[FileEdit]:
    """The edits that must go with it. `orders` has an entry for every instance."""
    shifter = _Shifter(orders)
    edits = [edit for each in resource.definitions for edit in shifter.ignored_paths(each)]
    for module in uses.modules:
        for path, text in module.source.json_files.items():
            if SHARDS in text:
                raise Declined(f"{path.name} may read this list, and is not edited")
    for name in (SHARDS, _REGIONS):
        for use in uses.of(name):
            reference = use.reference
            if reference and reference.kind in ("resource", "data", "self"):
                is_ours = reference.declaration(use.scope) is resource
                if is_ours and name == SHARDS:
                    edits += shifter.shifted(use.scope.file, use.steps)
                if not is_ours:
                    continue
            elif reference and use.step in reference.head:
                continue  # A variable or a local of that name, and no attribute.
            elif shifter.is_moved(name, use.steps[:1]):
                raise Declined(f"{use.place} reads such a list by position, perhaps this one")
            if shifter.reorders(name) and (reader := uses.by_position(use)):
                raise Declined(f"{reader.place} depends on positions in this list")
    return edits


@dataclass(frozen=True)
class _Shifter:
    orders: list[Orders]

    def reorders(self, name: str) -> bool:
        return any(list(order) != sorted(order) for order in self._lists(name))

    def is_moved(self, name: str, steps: Sequence[Step]) -> bool:
        """Whether the first step could select an item that moves."""
        if not steps or not isinstance(steps[0], Index):
            return False
        index = step_key(steps[0])
        if not isinstance(index, int):
            return self.reorders(name)
        return any(_image(order, index) != index for order in self._lists(name))

    def _lists(self, name: str) -> list[Sequence[int]]:
        return [order for each in self.orders for path, order in each.items() if path[-1] == name]

    def ignored_paths(self, definition: Definition) -> Iterator[FileEdit]:
        entries = list(_ignored_entries(definition))
        paths = {tuple(map(step_key, entry.steps)) for entry in entries}
        # Paths that treat all items alike stay as they are.
        if any({_moved(orders, path) for path in paths} != paths for orders in self.orders):
            for entry in entries:
                yield from self.shifted(definition.file, entry.steps)

    def shifted(self, file: SourceFile, steps: Sequence[Step]) -> Iterator[FileEdit]:
        """For the steps that follow `replication_specs`."""
        if steps:
            yield from self._shifted(file, steps[0], [o.get((SHARDS,), ()) for o in self.orders])
        if len(steps) > 2 and step_key(steps[1]) == _REGIONS:
            shard = step_key(steps[0])
            orders = [
                order
                for each in self.orders
                for path, order in each.items()
                if path[-1] == _REGIONS and shard in (None, path[1])
            ]
            yield from self._shifted(file, steps[2], orders)

    def _shifted(
        self, file: SourceFile, step: Step, orders: list[Sequence[int]]
    ) -> Iterator[FileEdit]:
        if not isinstance(step, Index):
            return
        index = step_key(step)
        if not isinstance(index, int):
            if any(list(order) != sorted(order) for order in orders):
                raise Declined(f"{where(file, step)} reads this list at a computed index")
            return
        images = {order[index] for order in orders if index < len(order)} or {index}
        if len(images) > 1:
            raise Declined(f"{where(file, step)} would need several indexes at once")
        if images != {index}:
            yield file, Replace(step.key, number(images.pop()))


def _image(order: Sequence[int], index: int) -> int:
    return order[index] if index < len(order) else index


def _moved(orders: Orders, path: tuple[str | int | None, ...]) -> tuple[str | int | None, ...]:
    match path:
        case (int(shard), name, int(region), *rest) if name == _REGIONS:
            region = _image(orders.get((SHARDS, shard, _REGIONS), ()), region)
            return (_image(orders.get((SHARDS,), ()), shard), name, region, *rest)
        case (int(shard), *rest):
            return (_image(orders.get((SHARDS,), ()), shard), *rest)
    return path


def _ignored_entries(definition: Definition) -> Iterator[Traversal]:
    for lifecycle in definition.block.body.blocks("lifecycle"):
        match lifecycle.body.attribute("ignore_changes"):
            case Attribute(value=Tuple(items=entries)):
                for entry in entries:
                    match entry:
                        case Traversal(base=Variable(name=name)) if name == SHARDS:
                            yield entry
                        case _ if (literal_string(entry) or "").startswith(_QUOTED):
                            place = where(definition.file, entry)
                            raise Declined(f"{place} has an indexed path in quotes")
