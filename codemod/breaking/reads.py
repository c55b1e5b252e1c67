"""Which field each read of a target names, and how it goes into that field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..findings import Location
from ..hcl.nodes import Call
from ..terraform.blocks.ignore_changes import ignored_entries
from ..terraform.config.declarations import Declarations
from ..terraform.readers.query import How, Into, Read, find_reads
from .access import Access, along
from .diff import Pair
from .targets import Target

_ACCESSES = {
    How.NAME: Access.NAME,
    How.INDEX: Access.POSITION,
    How.POSITION: Access.POSITION,
    How.SPLAT: Access.SPLAT,
    How.LOOP: Access.LOOP,
}


@dataclass(frozen=True)
class FieldRead:
    target: Target
    pair: Pair
    access: Access
    location: Location
    is_ignored_path: bool = False


def field_reads(modules: Sequence[Declarations], targets: Sequence[Target]) -> list[FieldRead]:
    by_declaration = {target.declaration: target for target in targets}
    found = find_reads(modules, by_declaration)
    keyed = {escape.node for escape in found.escapes if escape.into is Into.POSITION}
    accesses = {
        read: access for read in found.reads if (access := _access(read, read.node in keyed))
    }
    entered = {read.before for read in accesses if read.before and _encloses(read, read.before)}
    reads = []
    for read in found.reads:
        target = by_declaration[read.declaration]
        if read in accesses and (pair := _whole_field(target.pair, read.before)):
            reads.append(FieldRead(target, pair, accesses[read], read.location))
        if pair := _whole_field(target.pair, read):
            reads.append(FieldRead(target, pair, Access.MENTION, read.location))
            if read not in entered:
                reads.append(FieldRead(target, pair, Access.WHOLE, read.location))
    reads += (read for target in targets for read in _ignored_paths(target))
    return list(dict.fromkeys(reads))


def _access(read: Read, has_key: bool) -> Access | None:
    """`for k, v in x`, `keys(x)` and `values(x)` take an object as well as a collection."""
    lists_members = isinstance(read.node, Call) and read.node.name in ("keys", "values")
    if read.access is How.LOOP and (has_key or lists_members):
        return None
    return _ACCESSES.get(read.access)


def _encloses(outer: Read, inner: Read) -> bool:
    around = outer.expression
    return outer.scope.file is inner.scope.file and around.start <= inner.node.start < around.end


def _whole_field(root: Pair, read: Read | None) -> Pair | None:
    """The field that the last step names. None for an item of one, and for an unknown name."""
    pair, is_whole = root, False
    for step in read.steps if read else ():
        is_key = is_whole and pair.old and pair.old.collections[:1] == ("map",)
        is_whole = step.access is How.NAME and not is_key
        if is_whole and step.key not in pair.members:
            return None
        pair = pair.members[str(step.key)] if is_whole else pair
    return pair if is_whole else None


def _ignored_paths(target: Target) -> Iterator[FieldRead]:
    for definition in target.declaration.definitions:
        for path, node in ignored_entries(definition.block.body):
            for _, pair, access in along(target.pair, path):
                yield FieldRead(target, pair, access, definition.file.locate(node), True)
