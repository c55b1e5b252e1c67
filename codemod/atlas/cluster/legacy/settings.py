"""The settings outside replication_specs that take more than a new name."""

from collections.abc import Sequence

from msgspec.structs import replace

from ....hcl.edit import code
from ....terraform.blocks.members import Field, Member, Nested, dropped, find_term
from ....terraform.values.known import Known
from ....terraform.values.terms import Term, chosen, or_else
from ..schema import SHARED_BLOCKS


def backup_setting(field: Field, members: Sequence[Member]) -> Member:
    """Two old arguments become one. The provider let only one of them be other than null."""
    older = find_term(members, "provider_backup_enabled")
    if field.name != "cloud_backup" and any(each.name == "cloud_backup" for each in members):
        return dropped(field)
    term = field.term
    if field.name == "cloud_backup" and older:
        if term.is_null:
            term = older
        elif not term.is_literal:
            term = chosen(code.binary(term.code, "!=", code.NULL), term, older)
        elif not term.known.truth:
            term = or_else(older, term)
    return replace(field, name="backup_enabled", term=term)


def without_time_limit(member: Member) -> Member:
    """The old resource took default_max_time_ms and never sent it. The new one would."""
    if isinstance(member, Nested) and member.name == "advanced_configuration":
        return member.changed(without_time_limit)
    return dropped(member) if member.name == "default_max_time_ms" else member


def with_connector_block(member: Member) -> Member:
    """bi_connector was a map, and may be given as any expression."""
    if not isinstance(member, Field) or member.name != "bi_connector" or member.term.is_null:
        return member
    fields = []
    for name in sorted(SHARED_BLOCKS[member.name].arguments):
        entry = code.call("try", member.term.code.attr(name), code.NULL)
        fields.append(Field(name, Term(entry, Known()), member.origin))
    return Nested(member.name, fields, member.origin, member.comments, member.spaced)
