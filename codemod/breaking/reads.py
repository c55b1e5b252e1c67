"""Which field each read of a target names, and how it goes into that field."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..findings import Location
from ..hcl.syntax.nodes import Call, Expression, Object, Tuple
from ..terraform.blocks.ignore_changes import ignored_entries
from ..terraform.config.declarations import Declarations
from ..terraform.config.module import SourceFile
from ..terraform.readers.query.query import How, Into, Read, find_reads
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


class FieldRead(Struct, frozen=True):
    target: Target
    pair: Pair
    access: Access
    location: Location
    naming: Expression | None = None  # The expression that takes the field off its object.
    through: frozenset[Expression] = frozenset()  # All those on the way to it.
    is_ignored_path: bool = False


def field_reads(modules: Sequence[Declarations], targets: Sequence[Target]) -> list[FieldRead]:
    by_declaration = {target.declaration: target for target in targets}
    found = find_reads(modules, by_declaration)
    keyed = {escape.node for escape in found.escapes if escape.into is Into.POSITION}
    accesses = {
        read: access for read in found.reads if (access := _access(read, read.node in keyed))
    }
    files = {read.scope.file for read in found.reads}
    arguments = {node: access for file in files for node, access in _arguments(file)}
    entered = {read.before for read in accesses if read.before and _encloses(read, read.before)}
    reads = []
    for read in found.reads:
        target = by_declaration[read.declaration]
        through = frozenset(step.expression for step in read.steps)
        if read.before and read in accesses and (pair := _whole_field(target.pair, read.before)):
            naming = read.before.expression if read.before in entered else None
            reads.append(FieldRead(target, pair, accesses[read], read.location, naming, through))
        if pair := _whole_field(target.pair, read):
            reads.append(FieldRead(target, pair, Access.MENTION, read.location))
            access = arguments.get(read.expression) if read.is_last else None
            if access or read not in entered:
                access = access or Access.WHOLE
                reads.append(
                    FieldRead(target, pair, access, read.location, read.expression, through)
                )
    reads += (read for target in targets for read in _ignored_paths(target))
    return list(dict.fromkeys(reads))


def _access(read: Read, has_key: bool) -> Access | None:
    """`for k, v in x`, `keys(x)` and `values(x)` take an object as well as a collection."""
    lists_members = isinstance(read.node, Call) and read.node.name in ("keys", "values")
    if read.access is How.LOOP and (has_key or lists_members):
        return None
    return _ACCESSES.get(read.access)


def _arguments(file: SourceFile) -> Iterator[tuple[Expression, Access]]:
    """Expressions whose shape the code around them shows. `--fix` writes such code itself."""
    for node in file.document.body.walk():
        match node:
            case Call(name="coalesce", arguments=[value, Tuple()]):
                yield value, Access.SEQUENCE
            case Call(name="coalesce", arguments=[value, Object()]):
                yield value, Access.MAPPING
            case Call(name="keys" | "merge" | "values", expands=False):
                yield from ((value, Access.MAPPING) for value in node.arguments)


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
                yield FieldRead(
                    target, pair, access, definition.file.locate(node), is_ignored_path=True
                )
