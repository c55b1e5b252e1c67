"""How the blocks of override files combine with the block that they override."""

from collections.abc import Sequence

from .members import Member


def overridden(base: Sequence[Member], override: Sequence[Member]) -> list[Member]:
    """An argument replaces its namesake, and a block replaces all the blocks of its type."""
    names = {member.name for member in override}
    return [*(member for member in base if member.name not in names), *override]
