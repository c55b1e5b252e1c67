"""Finds where one resource, data source or provider configuration runs into a break."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..findings import Finding, Kind, Location, Severity
from ..terraform.config.declarations import Definition
from ..terraform.config.scope import Scope
from ..terraform.values.evaluate import Evaluator
from .argument_hits import argument_hit
from .arguments import Argument, UnseenObjects, find_arguments, is_written_in, locate_head
from .diff import Pair
from .findings import (
    BLOCK_TO_ATTRIBUTE,
    FIELD_READ_ONLY,
    FIELD_REMOVED,
    FIELD_REQUIRED,
    JSON_NOT_CHECKED,
    NESTING_CHANGED,
    OMITTED_BLOCK,
    POSSIBLE_BREAK,
    TYPE_CHANGED,
)
from .judge import judge, leaves_blocks
from .read_hits import Evidence, evidence_of, is_settled, read_hit
from .reads import FieldRead
from .reshaping import Settled, is_reshaped
from .targets import Target

# Whether these apply depends on which members an object has.
_ABOUT_MEMBERS = (FIELD_REMOVED, FIELD_REQUIRED, FIELD_READ_ONLY)
_ABOUT_SHAPE = (TYPE_CHANGED, NESTING_CHANGED)


class Hit(Struct, frozen=True):
    finding: Finding
    is_fixable: bool = False  # Converting the blocks and their readers settles it.


class Usage:
    """All that a configuration does with one target."""

    def __init__(self, target: Target, evaluator: Evaluator, reads: Sequence[FieldRead]) -> None:
        self.target, self._reads = target, reads
        self._arguments: list[Argument] = []
        self._unseen: list[UnseenObjects] = []
        self._in_json: list[Argument | UnseenObjects] = []
        definitions = target.declaration.definitions
        self.head = locate_head(definitions[0].file, definitions[0].block)
        for each in definitions:
            scope = Scope(target.declaration.module, each.file, target.declaration)
            for use in find_arguments(each.block, target.pair, scope, evaluator):
                if each.file.path.suffix == ".json" and _is_in_block(use):
                    self._in_json.append(use)
                elif isinstance(use, UnseenObjects):
                    self._unseen.append(use)
                elif not self._is_settled_elsewhere(use, each):
                    self._arguments.append(use)

    @property
    def old_blocks(self) -> list[Pair]:
        """The fields that are written as blocks and no longer may be."""
        return [each.pair for each in self._arguments if each.blocks and leaves_blocks(each.pair)]

    @property
    def left_out_blocks(self) -> set[Pair]:
        unwritten = (each.pair for each in self._arguments if not each.is_written)
        return set(filter(leaves_blocks, unwritten))

    @property
    def settled_reads(self) -> Settled:
        reads = self._reads
        return {
            (read.naming, read.pair) for read in reads if read.naming and is_settled(read, reads)
        }

    def hits(self) -> list[Hit]:
        own = [
            self._hit(found.kind, self.head, found.pair, found.sentence)
            for found in judge(self.target.pair)
        ]
        return [
            *own,
            *self._argument_hits(),
            *self._unseen_hits(),
            *self._json_hits(),
            *self._read_hits(),
        ]

    def _is_settled_elsewhere(self, argument: Argument, definition: Definition) -> bool:
        """A top-level field is left out only if no override sets it, and then only once."""
        if argument.is_written or argument.pair.parent is not self.target.pair:
            return False
        first, *overrides = self.target.declaration.definitions
        name = argument.pair.path[-1]
        return definition is not first or any(is_written_in(o.block.body, name) for o in overrides)

    def _argument_hits(self) -> Iterator[Hit]:
        omitted: dict[str, None] = {}
        for argument in self._arguments:
            pair = argument.pair
            for found in judge(pair):
                kind = argument_hit(found, argument)
                if kind is OMITTED_BLOCK:
                    omitted[f"`{pair.field_path}`"] = None
                elif kind:
                    is_missing = not argument.is_set and kind is not FIELD_REMOVED
                    cause = f"`{pair.field_path}` {found.change}{', and is not set' * is_missing}"
                    is_fixable = kind is BLOCK_TO_ATTRIBUTE
                    yield self._hit(kind, argument.location, pair, cause, is_fixable)
        if omitted:
            cause = f"left out, and now planned as null: {', '.join(omitted)}"
            yield self._hit(OMITTED_BLOCK, self.head, self.target.pair, cause)

    def _unseen_hits(self) -> Iterator[Hit]:
        for unseen in self._unseen:
            changes = [
                f"`{pair.field_path}` {found.change}"
                for pair in unseen.pair.walk()
                for found in judge(pair)
                if pair is not unseen.pair and found.kind in _ABOUT_MEMBERS
            ]
            if changes:
                cause = f"this value is not written out, and {'; '.join(changes)}"
                yield self._hit(POSSIBLE_BREAK, unseen.location, unseen.pair, cause)

    def _json_hits(self) -> Iterator[Hit]:
        for use in self._in_json:
            breaks = (found for pair in use.pair.walk() for found in judge(pair))
            is_outermost = isinstance(use, Argument) and use.pair.parent is self.target.pair
            if is_outermost and any(found.kind.severity is Severity.ERROR for found in breaks):
                cause = f"`{use.pair.field_path}` has breaks, and is set here"
                yield self._hit(JSON_NOT_CHECKED, use.location, use.pair, cause)

    def _read_hits(self) -> Iterator[Hit]:
        written_for = self._written_for()
        for read in self._reads:
            for found in judge(read.pair):
                if kind := read_hit(found, read, written_for):
                    how = "ignored" if read.is_ignored_path else "read"
                    cause = f"`{read.pair.field_path}` is {how} here, and {found.change}"
                    is_old = written_for is Evidence.OLD
                    is_fixable = is_old and kind in _ABOUT_SHAPE and is_reshaped(read.pair)
                    yield self._hit(kind, read.location, read.pair, cause, is_fixable)

    def _written_for(self) -> Evidence | None:
        """The old version if anything needs that, and else the new one if anything needs that."""
        evidence = {evidence_of(read) for read in self._reads}
        if self.old_blocks or Evidence.OLD in evidence:
            return Evidence.OLD
        assigned = (each.pair.old for each in self._arguments if each.value)
        if Evidence.NEW in evidence or any(old and not old.as_attribute for old in assigned):
            return Evidence.NEW
        return None

    def _hit(
        self, kind: Kind, where: Location, pair: Pair, cause: str, is_fixable: bool = False
    ) -> Hit:
        message = f"{self.target.address}: {cause}"
        return Hit(kind.at(where, message), is_fixable)


def _is_in_block(use: Argument | UnseenObjects) -> bool:
    """Whether it sets, or lies inside, a top-level field that either version takes as a block."""
    pair = use.pair
    while pair.parent and pair.parent.parent:
        pair = pair.parent
    is_left_out = pair is use.pair and isinstance(use, Argument) and not use.is_set
    return not is_left_out and any(side and side.as_block for side in (pair.old, pair.new))
