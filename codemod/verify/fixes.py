"""Decides which differences `--fix` removes, and gathers the edits."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..hcl.rearrange import Declined, Edit, apply
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.module import SourceFile
from ..terraform.dumps.plan import ValuePath
from .clusters import REGIONS, SHARDS, items
from .differences import Difference, Reordered, Resized
from .fix_lists import fix_count, fix_order
from .fix_values import fix_value
from .instances import FileEdit, PlannedInstance
from .readers import Orders, follow_reordering


@dataclass(eq=False)
class Fix:
    """For some differences of one instance that come from the same source."""

    instance: PlannedInstance
    differences: list[Difference]
    edits: list[FileEdit] = field(default_factory=list)
    refusal: str = ""


def decide(
    resource: Declaration,
    instances: list[PlannedInstance],
    fixes: list[Fix],
    modules: list[Declarations],
) -> None:
    """Gives each fix for one resource block its edits, or else a refusal."""
    for fix in fixes:
        try:
            if sum(not each.file.is_override for each in resource.definitions) > 1:
                raise Declined("the resource is declared more than once")
            fix.edits = _writable(_edits(fix, instances))
        except Declined as reason:
            fix.refusal = str(reason)

    moves = [fix for fix in fixes if fix.edits and isinstance(fix.differences[0], Reordered)]
    if moves:
        try:
            orders = [_orders(instance, moves) for instance in instances]
            moves[0].edits += _writable(follow_reordering(resource, modules, orders))
        except Declined as reason:
            for fix in moves:
                fix.edits, fix.refusal = [], str(reason)


def texts(fixes: Iterable[Fix]) -> dict[SourceFile, str]:
    by_file: dict[SourceFile, list[Edit]] = defaultdict(list)
    for fix in fixes:
        for file, edit in fix.edits:
            by_file[file].append(edit)
    return {file: apply(file.document, edits) for file, edits in by_file.items()}


def _edits(fix: Fix, instances: list[PlannedInstance]) -> list[FileEdit]:
    difference = fix.differences[0]
    if isinstance(difference, Reordered):
        return fix_order(fix.instance, difference, instances)
    if isinstance(difference, Resized):
        return fix_count(fix.instance, difference, instances)
    return fix_value(fix.instance, difference, instances)


def _writable(edits: list[FileEdit]) -> list[FileEdit]:
    for file, _ in edits:
        if file.frozen:
            raise Declined(f"{file.path.name} {file.frozen}")
    return edits


def _orders(instance: PlannedInstance, moves: list[Fix]) -> Orders:
    """Where every shard and region of the instance goes, whether it moves or not."""
    shards = items(instance.change.after, SHARDS)
    lengths: dict[ValuePath, int] = {(SHARDS,): len(shards)}
    for index, shard in enumerate(shards):
        lengths[SHARDS, index, REGIONS[0]] = len(items(shard, REGIONS[0]))
    made = {
        difference.path: difference.order
        for fix in moves
        for difference in fix.differences
        if fix.instance is instance and isinstance(difference, Reordered)
    }
    return {path: made.get(path, range(length)) for path, length in lengths.items()}
