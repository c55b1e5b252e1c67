"""The arguments and blocks outside replication_specs, which both cluster resources have."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ...findings import Finding
from ...hcl.edit import code
from ...terraform.blocks.body_edits import BodyEditor
from ...terraform.blocks.members import Field, Member, Nested, dropped, find_field, with_term
from ...terraform.blocks.write_attributes import AttributeWriter
from ...terraform.blocks.write_blocks import write_blocks
from ...terraform.config.refusal import INVALID_INPUT, Refusal
from ...terraform.values.known import Known
from ...terraform.values.terms import Term, literal, mapped, null_for, only_if, or_else, unmarked
from .findings import DROPPED_ARGUMENT
from .schema import CHANGE_STREAM_EXPIRY, OPTIONAL_TEXTS, OPTIONS_GONE_IN_2, SHARED_BLOCKS

Report = Callable[[Finding], None]

# The MongoDB version that an option needs, and the value that used to leave it unset.
_GATED_OPTIONS = {CHANGE_STREAM_EXPIRY: (7, -1), "default_max_time_ms": (8, 0)}


def setting_for_2(setting: Field) -> Member:
    """1.x took "" for unset, and stored version "7" as "7.0". 2.x compares the text."""
    if setting.name not in OPTIONAL_TEXTS:
        return setting
    term = null_for("", setting.term)
    if setting.name == "mongo_db_major_version" and not term.is_null:
        term = _major_version(term)
    return with_term(setting, term)


def convert_blocks(
    body: BodyEditor, own: Sequence[Member], in_force: Sequence[Member], target: int, report: Report
) -> None:
    blocks = [each for each in own if isinstance(each, Nested) and each.name in SHARED_BLOCKS]
    names = dict.fromkeys(block.name for block in blocks)
    if "bi_connector" in names and "bi_connector_config" in names:
        where = next(block for block in blocks if block.name == "bi_connector").origin.location
        raise Refusal(INVALID_INPUT.at(where, "bi_connector conflicts with bi_connector_config"))
    version = find_field(in_force, "mongo_db_major_version")
    for name in names:
        old = new = [block for block in blocks if block.name == name]
        if name == "bi_connector":
            new = [replace(block, name="bi_connector_config") for block in old]
        if target == 1:
            if name == "bi_connector":
                body.replace(old, write_blocks(new))
            continue
        if name == "advanced_configuration":
            new = [block.changed(lambda m: _option(m, version, report)) for block in old]
        elif SHARED_BLOCKS[name].form == "single":
            new = [block.changed(_setting) for block in new]
        body.replace(old, AttributeWriter().assignment(new, SHARED_BLOCKS[name]))


def _setting(member: Member) -> Member:
    return setting_for_2(member) if isinstance(member, Field) else member


def _option(option: Member, version: Field | None, report: Report) -> Member:
    if not isinstance(option, Field):
        return option
    where = option.origin.location
    if option.name in OPTIONS_GONE_IN_2:
        report(DROPPED_ARGUMENT.at(where, f"provider 2.x has no {option.name}"))
        return dropped(option)
    if option.name not in _GATED_OPTIONS:
        return setting_for_2(option)
    needed, unset = _GATED_OPTIONS[option.name]
    running = version.term.known if version else Known()
    term = null_for(unset, option.term)
    if term is not option.term and not term.is_null:
        # The state has -1 for an expiry that is not set, and nothing for the other option.
        if option.name == CHANGE_STREAM_EXPIRY and running.numbers:
            term = option.term
        else:
            from .later_changes import unset_keeps_value

            report(unset_keeps_value(option, unset))
    if term.is_null or not version or min(running.numbers, default=needed) >= needed:
        return with_term(option, term)
    if version.term.is_literal:
        message = f"provider 2.x refuses {option.name} before MongoDB {needed}.0"
        report(DROPPED_ARGUMENT.at(where, message))
        return dropped(option)
    is_recent = code.binary(or_else(version.term, literal(needed)).code, ">=", code.number(needed))
    return replace(option, term=only_if(unmarked(is_recent, version.term), term))


def _major_version(term: Term) -> Term:
    known = term.known
    is_number = known.kind == "number" or len(known.numbers) > len(known.strings)
    if not (is_number or known.opaque or any(text.isdigit() for text in known.strings)):
        return term
    if term.is_literal:
        return literal(f"{known.numbers[0]:.1f}") if known.numbers else term
    return mapped(term, lambda version: code.call("format", code.string("%.1f"), version))
