"""The data sources that describe clusters."""

from ....hcl.edit import code
from ....terraform.blocks.read_members import META_ARGUMENTS
from ....terraform.config.declarations import Declaration
from ....terraform.config.refusal import UNKNOWN_ARGUMENT, Refusal
from ....terraform.readers.query.query import How, Read, find_reads
from ....terraform.readers.rewrite.draft import Conversion, Draft
from ....terraform.readers.rewrite.renames import relabel
from ...context import Context
from ...findings import ALREADY_ON_2
from ..schema import ADVANCED, LEGACY
from .dialects import Ambiguity, Dialect
from .old_reads import MIGRATED, is_marked
from .shared_reads import PER_SHARD
from .stale_reads import StaleReads, old_view

_ARGUMENTS = {"project_id", "name", *META_ARGUMENTS}
_REMOVED = (PER_SHARD, "pit_enabled")  # The second was accepted, and had no effect.


class LegacyDataSource(Conversion):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self.context, self.new_type = context, declaration.type.replace(LEGACY, ADVANCED)
        self.new_name = context.free_name(declaration, self.new_type)
        self.summary = f"{declaration.address} is now data.{self.new_type}.{self.new_name}"
        self.view = old_view(declaration, Dialect.LEGACY, context)

    def edit(self, draft: Draft) -> None:
        if self.context.syntax.in_blocks and self.context.requires_2:
            message = f"{self.declaration.address} stays as it is"
            raise Refusal(ALREADY_ON_2.at(self.declaration.location, message))
        for definition in self.declaration.definitions:
            for item in definition.block.body.items:
                if item.name not in _ARGUMENTS:
                    message = f"{item.name} is not a known argument of {self.declaration.type}"
                    raise Refusal(UNKNOWN_ARGUMENT.at(definition.file.locate(item), message))
        relabel(draft, self)
        if _keeps_constraint(self.context) and _looks_old(draft, self.declaration, self.context):
            _mark(draft, self.declaration)


class AdvancedDataSource(StaleReads):
    """Its block looks the same in 1.x and 2.x, but for two arguments."""

    def edit(self, draft: Draft) -> None:
        declaration = self.declaration
        for definition in declaration.definitions:
            for argument in filter(None, map(definition.block.body.attribute, _REMOVED)):
                editor = draft.edit(declaration, definition.file, definition.file.locate(argument))
                editor.remove_item(definition.block.body, argument)
        super().edit(draft)
        if declaration in draft.changed and _keeps_constraint(self.context):
            by_zone = any(each.usage.ambiguity is Ambiguity.ZONES for each in self.reads)
            is_by_shard = by_zone and declaration.argument(PER_SHARD)
            if is_by_shard or _looks_old(draft, declaration, self.context):
                _mark(draft, declaration)


def advanced_data_source(declaration: Declaration, context: Context) -> AdvancedDataSource | None:
    conversion = AdvancedDataSource(declaration, context)
    return conversion if conversion.is_stale or any(map(declaration.argument, _REMOVED)) else None


def _keeps_constraint(context: Context) -> bool:
    return not context.syntax.in_blocks and not context.edits_versions and not context.requires_2


def _looks_old(draft: Draft, declaration: Declaration, context: Context) -> bool:
    """A plain output reads like 1.x code, and so does `x.pinned_fcv[0]` without its index."""
    found = find_reads((context.outer or context).modules, [declaration])
    reads, escapes = found.reads, found.escapes
    continued = {read.before for read in reads}
    is_output_plainly = any(escape.node in draft.plain_values for escape in escapes)
    return is_output_plainly or any(
        _is_first_block(read) for read in reads if read not in continued
    )


def _is_first_block(read: Read) -> bool:
    is_rebuilt = read.names[-1:] == ("connection_strings",)
    return read.access not in (How.NAME, How.SPLAT) and not is_rebuilt


def _mark(draft: Draft, declaration: Declaration) -> None:
    """Without this comment, a later run would see a 1.x constraint and rewrite the reads again."""
    if not is_marked(declaration):
        definition = declaration.definitions[0]
        editor = draft.edit(declaration, definition.file, definition.location)
        editor.append(definition.block.body, code.join(MIGRATED), spaced=True)
