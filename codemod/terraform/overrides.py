"""How the blocks of override files combine with the block that they override."""

from collections.abc import Iterator, Sequence

from .declarations import Declaration, Definition
from .draft import Draft
from .members import Member


def layers(
    declaration: Declaration, draft: Draft, *as_blocks: str
) -> Iterator[tuple[Definition, list[Member], list[Member]]]:
    """Each block of a declaration, with its own members and with all that are then in force."""
    in_force: list[Member] = []
    for definition in declaration.definitions:
        own = draft.readers[definition].members(*as_blocks)
        in_force = overridden(in_force, own) if definition.file.is_override else own
        yield definition, own, in_force


def overridden(base: Sequence[Member], override: Sequence[Member]) -> list[Member]:
    """An argument replaces its namesake, and a block replaces all the blocks of its type."""
    names = {member.name for member in override}
    return [*(member for member in base if member.name not in names), *override]
