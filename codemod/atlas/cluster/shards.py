"""One replication spec per shard, in place of `num_shards`."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.comments import Comments
from ...hcl.edit.loops import LoopVariables
from ...terraform.blocks.members import Field, Loop, Nested, Remark, dropped, uncommented
from ...terraform.config.refusal import INVALID_INPUT, Refusal
from ...terraform.values.functions import indexes
from ...terraform.values.terms import Term, literal, or_else, unmarked
from .schema import MAX_SHARDS


def shard_count(zone: Nested) -> Term:
    return or_else(zone.term("num_shards"), literal(1))


def is_sharded(zone: Nested) -> bool:
    """Whether the spec may stand for more than one shard."""
    return shard_count(zone).integer != 1


def expand_shards(zones: Sequence[Nested], style: str) -> list[Nested]:
    return [shard for zone in zones for shard in _expanded(zone, style)]


def _expanded(zone: Nested, style: str) -> list[Nested]:
    written = next((m for m in zone.members if m.name == "num_shards"), None)
    if not isinstance(written, Field):
        return [zone]
    count = shard_count(zone)
    is_too_many = max(count.known.numbers, default=0) > MAX_SHARDS
    if is_too_many or (count.is_literal and (count.integer or 0) < 1):
        message = f"num_shards must be a whole number from 1 to {MAX_SHARDS}"
        raise Refusal(INVALID_INPUT.at(written.origin.location, message))
    if count.integer == 1:
        return [zone.changed(lambda member: dropped(member) if member is written else member)]
    gap = Remark(Comments(), written.spaced)
    shard = zone.changed(lambda member: gap if member is written else member)
    if style == "repeat" and count.integer and not zone.loops:
        above = zone.comments.above + written.comments.above
        comments = Comments(above, zone.comments.beside)
        first = replace(shard, comments=comments, opening=written.comments.beside + shard.opening)
        copy = uncommented(shard)
        assert isinstance(copy, Nested)
        return [first, *[replace(copy, spaced=True)] * (count.integer - 1)]
    numbers = Term(code.call("range", unmarked(count.code, count)), indexes(count.known))
    loop = Loop(LoopVariables("shard"), numbers, written.comments)
    return [replace(shard, loops=(*zone.loops, loop))]
