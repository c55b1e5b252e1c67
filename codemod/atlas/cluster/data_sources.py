"""The data sources that describe clusters."""

from ...terraform.blocks.members import find_term
from ...terraform.blocks.read_members import META_ARGUMENTS
from ...terraform.config.declarations import Declaration
from ...terraform.config.refusal import UNKNOWN_ARGUMENT, Refusal
from ...terraform.readers.draft import Conversion, Draft
from ...terraform.readers.views import Caveat, Evidence, Leaving, Listed, Record, View, gone, same
from ..context import Context
from ..findings import ALREADY_ON_2
from ..mocks import convert_mocks
from ..retype import Retype
from .advanced.reads import advanced_view, advanced_zone
from .legacy.reads import LegacyReads, shared_view
from .read_findings import UNCLEAR_READS, VALUE_CHANGES
from .schema import ADVANCED, LEGACY
from .syntax import ATTRIBUTES, SYNTAX, Syntax
from .zone_reads import SameZones, Zones

_PER_SHARD = "use_replication_spec_per_shard"


class LegacyDataSource(Retype):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration, declaration.type.replace(LEGACY, ADVANCED), context)
        reads = LegacyReads(context.options.target)
        self.view = _one_or_many(declaration, shared_view(reads), reads.syntax)

    def edit(self, draft: Draft) -> None:
        if SYNTAX[self.context.options.target].in_blocks and self.context.requires_2:
            message = f"{self.declaration.address} stays as it is"
            raise Refusal(ALREADY_ON_2.at(self.declaration.location, message))
        for definition in self.declaration.definitions:
            for item in definition.block.body.items:
                if item.name not in {"project_id", "name", *META_ARGUMENTS}:
                    message = f"{item.name} is not a known argument of {self.declaration.type}"
                    raise Refusal(UNKNOWN_ARGUMENT.at(definition.file.locate(item), message))
        super().edit(draft)


class AdvancedDataSource(Conversion):
    """It looks the same in 1.x and 2.x, so it takes evidence to show that its readers are old."""

    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self._context = context
        self.summary = f"the readers of {declaration.address} suit provider 2.x"
        cluster = advanced_view(self._zones(), ATTRIBUTES, is_data=True)
        self.view = _one_or_many(declaration, cluster, ATTRIBUTES)

    def _zones(self) -> View:
        switch = find_term(self._context.preview(self.declaration), _PER_SHARD)
        zone = advanced_zone(ATTRIBUTES)
        if switch is None or switch.known.truth is False:
            return Zones(zone)
        if switch.known.truth:
            return SameZones(zone, is_single=False)
        message = f"this is one entry for each zone, even where {_PER_SHARD} was true"
        return Zones(zone, Caveat(VALUE_CHANGES, message))

    def edit(self, draft: Draft) -> None:
        declaration, context = self.declaration, self._context
        notes = {note for _, note in draft.notes.get(declaration, ())}
        is_old = (
            Evidence.OLD in notes or declaration.argument(_PER_SHARD) or context.has_block_syntax
        )
        # A constraint is evidence only if this run then changes it.
        is_pinned = context.requires_1 and context.edits_versions
        if not is_old and (not is_pinned or Evidence.NEW in notes):
            if declaration in draft.changed and not (notes or context.requires_2):
                message = f"the readers of {declaration.address} could be for either version"
                draft.withdraw(declaration, [UNCLEAR_READS.at(declaration.location, message)])
            else:
                draft.withdraw(declaration, [])
            return
        for definition in declaration.definitions:
            if argument := definition.block.body.attribute(_PER_SHARD):
                editor = draft.edit(declaration, definition.file, definition.file.locate(argument))
                editor.remove_item(definition.block.body, argument)
        convert_mocks(draft, self, context.modules)


def _one_or_many(declaration: Declaration, cluster: Record, syntax: Syntax) -> View:
    if not declaration.type.endswith("s"):
        return cluster
    reads = {"results": same("results", Listed(cluster, "cluster"))}
    if not syntax.keeps_old_attributes:
        reads["id"] = gone("the list of clusters has no id in provider 2.x")
    return Record(reads, None, Leaving.WARN)
