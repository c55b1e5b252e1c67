"""Which arguments and blocks a body may hold, and what each block becomes as an attribute."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from ..config.refusal import INVALID_INPUT, UNKNOWN_ARGUMENT, Refusal
from .members import Field, Member, Nested, find_blocks, find_field


class Shape(Struct, frozen=True):
    # "pairs" are blocks of `key` and `value` that become one map.
    form: Literal["list", "single", "pairs"]
    arguments: frozenset[str] = frozenset()
    blocks: Mapping[str, "Shape"] = {}
    required: tuple[str, ...] = ()
    read_only: frozenset[str] = frozenset()  # Terraform lets these be set, but only to null.


def check(members: Iterable[Member], shape: Shape, where: str) -> None:
    """Refuse what has no place. Inside an object, Terraform would discard it without a word."""
    seen: set[str] = set()
    for member in members:
        if isinstance(member, Field) and member.name in shape.read_only:
            if not member.term.known.could_be(None):
                message = f"{member.name} is read-only in {where}"
                raise Refusal(INVALID_INPUT.at(member.origin.location, message))
        elif isinstance(member, Field) and member.name not in shape.arguments:
            problem = "is a block" if member.name in shape.blocks else "is not a known argument"
            message = f"{member.name} {problem} of {where}"
            raise Refusal(UNKNOWN_ARGUMENT.at(member.origin.location, message))
        if not isinstance(member, Nested):
            continue
        inner = shape.blocks.get(member.name)
        if inner is None:
            message = f"{member.name} is not a known block of {where}"
            raise Refusal(UNKNOWN_ARGUMENT.at(member.origin.location, message))
        if inner.form == "single" and not member.loops:
            if member.name in seen:
                message = f"{where} takes only one {member.name} block"
                raise Refusal(INVALID_INPUT.at(member.origin.location, message))
            seen.add(member.name)
        check(member.members, inner, member.name)
        require(member, inner.required)


def require(block: Nested, names: Iterable[str]) -> None:
    for name in names:
        if not find_field(block.members, name) and not find_blocks(block.members, name):
            message = f"{block.name} lacks {name}, which is required"
            raise Refusal(INVALID_INPUT.at(block.origin.location, message))
