"""Follows the path of a planned value into the source, as far as the source spells it out."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from msgspec import Struct

from ...hcl.edit.rearrange import Holder
from ...hcl.syntax.nodes import Attribute, Block, Body, Expression, Node, ObjectItem
from ..config.literals import literal_string
from ..config.module import SourceFile
from ..config.scope import Scope, field_name
from ..dumps.values import ValuePath, members, value_at
from .configuration import Instance
from .segments import Segment, as_object, block_segments, segments
from .written import Written, scalar, scope_at

Member = Attribute | ObjectItem | Block


class Source(Struct, frozen=True):
    """Where a resource's block has a value, as nearly as its text shows."""

    scope: Scope  # At the top of its file.
    anchor: Node  # The nearest thing that encloses the value.
    rest: ValuePath  # The steps that could not be followed.
    holder: Holder | None = None  # Where the last name was looked up, if nothing came after.
    members: tuple[Member, ...] = ()  # What it has of that name: an argument, or blocks.

    @property
    def file(self) -> SourceFile:
        return self.scope.file

    @property
    def is_written(self) -> bool:
        return bool(self.members) and not self.rest

    @property
    def is_omitted(self) -> bool:
        return self.holder is not None and not self.members

    @property
    def value(self) -> Expression | None:
        return next((each.value for each in self.members if not isinstance(each, Block)), None)

    @property
    def segments(self) -> list[Segment]:
        if self.value is not None:
            return segments(self.value, self.scope)
        blocks = [member for member in self.members if isinstance(member, Block)]
        return block_segments(self.holder, blocks) if isinstance(self.holder, Body) else []


class Finder:
    """For one instance of a resource, whose planned value tells how long each list is."""

    def __init__(
        self, instance: Instance, planned: Any, labels: Mapping[str, str], sets: Collection[str]
    ) -> None:
        """`labels` has, for each list, the attribute that tells its items apart. The order of
        those among `sets` says nothing about the source."""
        self.instance, self._planned, self._labels, self._sets = instance, planned, labels, sets
        self._producers: dict[ValuePath, list[Segment | None]] = {}
        self.find = cache(self._find)

    def _find(self, path: ValuePath) -> Source:
        definitions = self.instance.resource.definitions
        defining = [each for each in definitions if path and lookup(each.block.body, str(path[0]))]
        start = defining[-1] if defining else definitions[0]
        scope = Scope(self.instance.resource.module, start.file)
        found = Source(scope, start.block, path)
        inside: Expression | Body | None = start.block.body
        for depth, step in enumerate(path):
            rest = path[depth + 1 :]
            if isinstance(step, int):
                segment = self.producers(path[:depth], found)[step : step + 1]
                if not segment or segment[0] is None:
                    return found
                found, inside = Source(scope, segment[0].node, rest), segment[0].item
                continue
            holder = _as_holder(inside, scope)
            named = lookup(holder, step) if holder else None
            if named is None:
                return found
            if not named:
                return Source(scope, found.anchor, path[depth:], holder)
            found = Source(scope, named[0], rest, holder, named)
            # A block of which there can be only one may be planned as an object.
            inside = found.value or found.segments[0].item
        return found

    def starts(self, source: Source) -> list[Written]:
        """The expressions to follow for a value, which for dynamic blocks are their `for_each`."""
        values = [source.value] if source.value else []
        for block in (member for member in source.members if isinstance(member, Block)):
            values += [each.value for each in block.body.attributes() if each.name == "for_each"]
        rest = tuple(None if isinstance(step, int) else step for step in source.rest)
        return [Written(each, scope_at(self.instance, source.scope, each), rest) for each in values]

    def producers(self, path: ValuePath, found: Source) -> list[Segment | None]:
        """The segment that yields each planned item of a list."""
        if path not in self._producers:
            self._producers[path] = self.assign(path, found.scope, found.segments)
        return self._producers[path]

    def assign(
        self, path: ValuePath, scope: Scope, parts: Sequence[Segment]
    ) -> list[Segment | None]:
        planned = [item for _, item in members(value_at(self._planned, path))]
        if len(parts) == 1:
            return [parts[0]] * len(planned)
        key = self._labels.get(str(path[-1]), "")
        names = [value_at(item, (key,)) for item in planned]
        labels = [self.label(scope, part, key) for part in parts]
        named = [parts[labels.index(n)] if n and labels.count(n) == 1 else None for n in names]
        if path[-1] in self._sets or any(part.is_sorted for part in parts):
            return named
        counts = _settled([self._count(scope, part) for part in parts], names, parts)
        if counts is None:
            return named
        return [part for part, count in zip(parts, counts, strict=True) for _ in range(count)]

    def label(self, scope: Scope, part: Segment, name: str) -> str | None:
        """The text of one argument of a segment's items, if it is plain to see."""
        found = member_of(part, name, scope)
        return scalar(self.instance, scope, found.value) if found.value else None

    def _count(self, scope: Scope, part: Segment) -> int | None:
        text = (
            "1" if part.is_single else part.counter and scalar(self.instance, scope, part.counter)
        )
        return int(text) if text and text.isdecimal() else None


def _settled(
    counts: list[int | None], names: list[Any], parts: Sequence[Segment]
) -> list[int] | None:
    """How many items each segment yields, if the planned list leaves only one answer."""
    spare = len(names) - sum(count or 0 for count in counts)
    unknown = counts.count(None)
    if spare == 0 or (spare > 0 and unknown == 1):
        return [spare if count is None else count for count in counts]
    # One loop for each zone: its shards are a run of equal names.
    runs = [len(list(run)) for _, run in groupby(names)]
    if len(runs) == len(parts) and all(
        count == run or (count is None and part.counter)
        for count, run, part in zip(counts, runs, parts, strict=True)
    ):
        return runs
    return None


def member_of(part: Segment, name: str, scope: Scope) -> Source:
    holder = _as_holder(part.item, scope)
    return Source(scope, part.node, (), holder, holder and lookup(holder, name) or ())


def _as_holder(node: Expression | Body | None, scope: Scope) -> Holder | None:
    return as_object(node, scope) if isinstance(node, Expression) else node


def lookup(holder: Holder, name: str) -> tuple[Member, ...] | None:
    """None if a computed key may or may not be the name."""
    if isinstance(holder, Body):
        return tuple(item for item in holder.items if field_name(item) == name)
    keys = [literal_string(item.key) for item in holder.items]
    named = [item for item, key in zip(holder.items, keys, strict=True) if key == name]
    return None if None in keys and not named else tuple(named[-1:])
