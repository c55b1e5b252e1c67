"""Tells what a person stated from what the rewrite assumed, where both come out as the same code.

    replication_factor = 3      ->      replication_specs = [{ # Set on purpose: 3 nodes

`--fix` corrects only an assumption, and a plan does not show which it was.
"""

from collections.abc import Iterable, Sequence
from enum import Enum

from ....hcl.edit.comments import remark
from ....hcl.syntax.nodes import Comment
from ....terraform.blocks.members import Member, find_blocks, find_term

_LEAD = "Set on purpose: "


class Default(Enum):
    """What the rewrite assumes, as the comment names it."""

    REPLICA_SET = "replica set"
    ONE_SHARD = "1 shard"
    THREE_NODES = "3 nodes"


def comment_on_stated(members: Sequence[Member]) -> tuple[Comment, ...]:
    """Nothing, unless the old resource spells out a default."""
    zones = find_blocks(members, "replication_specs")
    kind, nodes = find_term(members, "cluster_type"), find_term(members, "replication_factor")
    shards = zones[0].term("num_shards") if zones else find_term(members, "num_shards")
    is_stated = {
        Default.REPLICA_SET: kind and kind.is_literal and kind.known.string == "REPLICASET",
        Default.ONE_SHARD: shards and shards.integer == 1,
        Default.THREE_NODES: nodes and nodes.is_literal and nodes.integer == 3,
    }
    names = [each.value for each in Default if is_stated[each]]
    return (remark(_LEAD + ", ".join(names)),) if names else ()


def stated_in(comments: Iterable[Comment]) -> set[Default]:
    lists = [comment.text.partition(_LEAD)[2] for comment in comments]
    return {each for each in Default if any(each.value in names for names in lists)}
