"""Keeps `ignore_changes` and indexed readers on the same shard and region through a reordering."""

from collections.abc import Iterator, Mapping, Sequence

from ...hcl.edit.code import number
from ...hcl.edit.rearrange import Declined, Replace
from ...hcl.syntax.nodes import Call, For, Index, Node, Traversal
from ...terraform.blocks.ignore_changes import ignored_entries
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.config.module import SourceFile
from ...terraform.dumps.values import ValuePath, value_at
from ...terraform.readers.query.query import Escape, Found, How, Into, Read
from ...terraform.sources.configuration import where
from ...terraform.sources.written import Name, ReadPath
from ..cluster.planned import PlannedCluster
from .repair import FileEdit
from .sharing import Sharing

# For one instance: where the items of each list go.
Orders = Mapping[ValuePath, Sequence[int]]


def follow_reordering(
    resource: Declaration,
    sharing: Sharing,
    by_instance: Mapping[PlannedCluster, Orders],
) -> list[FileEdit]:
    """The edits that must go with it, given the new order in every instance."""
    orders = list(by_instance.values())
    edits = [edit for each in resource.definitions for edit in _ignored_paths(each, orders)]
    found = sharing.reads(resource)
    for read in found.reads:
        if read.access in (How.INDEX, How.POSITION) and _differs(read, found, by_instance):
            edits += _shifted(read.scope.file, read.node, read.path, orders, read.is_shared)
    for escape in found.escapes:
        # The next plan shows what becomes of an argument or an output.
        is_lost = escape.into in (Into.POSITION, Into.FUNCTION) and not _picks_by_content(escape)
        if is_lost and _holds_moved(escape.path, orders):
            place = where(escape.scope.file, escape.node)
            raise Declined(f"{place} depends on positions in this list")
    return edits


def check_unread_by_position(name: Name, sharing: Sharing) -> None:
    """For a list in a variable or a local."""
    found = sharing.reads(name.value)
    places = [
        (read.scope, read.node)
        for read in found.reads
        if read.access in (How.INDEX, How.POSITION) and _overlap(read.path[:-1], name.path)
        if not (isinstance(read.node, Call) and read.node.name == "concat")
    ]
    for escape in found.escapes:
        # An index into a list inside each item, such as the regions of a zone, stays as it is.
        steps = escape.read.steps[len(name.path) + 1 :] if escape.read else ()
        is_inner = any(step.access not in (How.NAME, How.INDEX) for step in steps)
        is_picked = escape.into is Into.POSITION and not (is_inner or _picks_by_content(escape))
        if is_picked and _overlap(escape.path[: len(name.path) + 1], (*name.path, None)):
            places.append((escape.scope, escape.node))
    for scope, node in places:
        raise Declined(f"{where(scope.file, node)} depends on positions in this list")


def _overlap(one: ReadPath, other: ReadPath) -> bool:
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(None in pair or pair[0] == pair[1] for pair in pairs)


def _differs(step: Read, found: Found, by_instance: Mapping[PlannedCluster, Orders]) -> bool:
    """Whether what is read through this step may be another value at another index."""
    through = [read for read in found.reads if step in read.steps]
    ends = {read.path for read in through if not any(other.before is read for other in through)}
    ends.update(escape.path for escape in found.escapes if escape.read in through)
    for instance, orders in by_instance.items():
        live = instance.live_shard_by_shard
        for end in ends if any(map(_moves, orders.values())) else ():
            path = tuple(key for key in end if key is not None)
            value = value_at(live, path) if path == end else None
            if not isinstance(value, str | int) or value != value_at(live, _moved(path, orders)):
                return True
    return False


def _picks_by_content(escape: Escape) -> bool:
    """As `[for s in specs : s.zone_id if s.zone_name == "EU"][0]` does."""
    return any(
        isinstance(loop, For)
        and loop.collection is step.node
        and loop.condition
        and not loop.key_name
        for step in (escape.read.steps if escape.read else ())
        for loop in step.scope.file.document.body.walk()
    )


def _ignored_paths(definition: Definition, orders: list[Orders]) -> Iterator[FileEdit]:
    entries = ignored_entries(definition.block.body)
    paths = {path for path, _ in entries}
    # Paths that treat all items alike stay as they are.
    if any({_moved(path, each) for path in paths} != paths for each in orders):
        for path, node in entries:
            for length in range(2, len(path) + 1):
                step = node.steps[length - 2] if isinstance(node, Traversal) else node
                yield from _shifted(definition.file, step, path[:length], orders)


def _shifted(
    file: SourceFile, step: Node, path: ReadPath, orders: list[Orders], is_shared: bool = False
) -> Iterator[FileEdit]:
    """For the step that ends the path, if it picks a shard or a region."""
    index, place = path[-1], where(file, step)
    lists = [order for each in orders for at, order in each.items() if _fits(path[:-1], at)]
    if not isinstance(index, int):
        if any(map(_moves, lists)):
            how = "reads at a computed index" if isinstance(step, Index) else "depends on positions"
            raise Declined(f"{place} {how} in this list")
        return
    images = {order[index] for order in lists if index < len(order)} or {index}
    if images == {index}:
        return
    if len(images) > 1 or is_shared:
        raise Declined(f"{place} would need several indexes at once")
    if not isinstance(step, Index):
        raise Declined(f"{place} depends on positions in this list")
    yield file, Replace(step.key, number(images.pop()))


def _holds_moved(path: ReadPath, orders: list[Orders]) -> bool:
    """Whether the value at this path has the items of a reordered list, or something of each."""
    return any(
        _moves(order) and _fits(path[: len(at) + 1], (*at, None)[: len(path)])
        for each in orders
        for at, order in each.items()
    )


def _fits(path: ReadPath, actual: ReadPath) -> bool:
    pairs = zip(path, actual, strict=False)
    return len(path) == len(actual) and all(step in (None, other) for step, other in pairs)


def _moves(order: Sequence[int]) -> bool:
    return list(order) != sorted(order)


def _moved(path: ValuePath, orders: Orders) -> ValuePath:
    steps = list(path)
    for depth, step in enumerate(path):
        if isinstance(step, int) and step < len(order := orders.get(path[:depth], ())):
            steps[depth] = order[step]
    return tuple(steps)
