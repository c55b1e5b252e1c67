"""An advanced cluster gets one spec per shard and, for target 2, attributes in place of blocks.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/advanced-cluster-new-sharding-schema.md
https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/migrate-to-advanced-cluster-2.0.md
"""

from collections.abc import Sequence
from functools import partial

from ....terraform.blocks.body_edits import BodyEditor
from ....terraform.blocks.ignore_changes import EVERYTHING, Path, ignored_paths, rewrite_ignored
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Remark,
    dropped,
    find_blocks,
    find_field,
)
from ....terraform.blocks.shapes import check
from ....terraform.blocks.write_attributes import AttributeWriter
from ....terraform.blocks.write_blocks import write_blocks
from ....terraform.config.declarations import Declaration, Definition
from ....terraform.config.refusal import INVALID_INPUT, Refusal
from ....terraform.readers.draft import Conversion, Draft
from ...context import Context, is_in_blocks
from ...mocks import convert_mocks
from ..findings import DROPPED_ARGUMENT, FIRST_PLAN, UNSUPPORTED_VALUE
from ..ignore_changes import IgnoreChanges
from ..plan_risks import (
    Scaling,
    fields_in,
    may_have_several_zones,
    warn_of_absence,
    warn_of_retired_tier,
    warn_of_shifted_zones,
    warn_of_zone_order,
)
from ..root_settings import Report, convert_blocks, setting_for_2
from ..schema import ADVANCED, ADVANCED_CLUSTER, SCALINGS, SPECS, ZONE
from ..shards import expand_shards, is_sharded
from ..topology import Topology, fixed_type
from .reads import resource_view
from .specs import AdvancedSpecs, hide_unknown_priorities

# Late 1.x releases had a preview of attribute syntax, which still took the old arguments.
_PREVIEW_BLOCKS = ("replication_specs", "region_configs", *SPECS, *SCALINGS)
_CREATE_ONLY = "delete_on_create_timeout"
_SCALED = ("instance_size", "disk_size_gb")


class AdvancedCluster(Conversion):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self._context, self._target = context, context.options.target
        self._in_blocks = is_in_blocks(declaration)
        self._as_blocks = () if self._in_blocks else _PREVIEW_BLOCKS
        members = context.preview(declaration, *self._as_blocks)
        zones = find_blocks(members, "replication_specs")
        self._live = context.live(declaration, members)
        self.is_expanded = any(is_sharded(zone) for zone in zones)
        self.summary = f"{declaration.address} has one replication spec per shard"
        if self._target == 2:
            self.summary = f"{declaration.address} is in the syntax of provider 2.x"
        if self._target == 2 or self.is_expanded:
            self.view = resource_view(members, context, self._in_blocks)

    def edit(self, draft: Draft) -> None:
        report = partial(draft.report, self.declaration)
        found = list(draft.layers(self.declaration, *self._as_blocks))
        _, _, final = found[-1]
        zones = find_blocks(final, "replication_specs")
        if not zones:
            raise self._without_zones()
        for definition, own, in_force in found:
            check(
                own if self._in_blocks else find_blocks(own, "replication_specs"),
                ADVANCED_CLUSTER,
                ADVANCED,
            )
            draft.edit(self.declaration, definition.file, definition.location)
            self._edit_block(draft, definition, own, in_force, report)
        topology = Topology(zones, fixed_type(final), self._live)
        for definition, own, _ in found:
            paths = IgnoreChanges(topology, self._target, definition.file, report, self.is_expanded)
            editor, extra = draft.editor(definition.file), self._newly_ignored(own)
            rewrite_ignored(editor, definition.block.body, paths.of_advanced, extra)
        warn_of_absence(self.declaration, self._context, self._live, report)
        self._warn(final, zones, report)
        convert_mocks(draft, self, self._context.modules)

    def _without_zones(self) -> Refusal:
        where = self.declaration.location
        if self._in_blocks:
            return Refusal(INVALID_INPUT.at(where, "there is no replication_specs block"))
        message = "replication_specs is computed, and num_shards or disk_size_gb has to go into it"
        return Refusal(UNSUPPORTED_VALUE.at(where, message))

    def _edit_block(
        self,
        draft: Draft,
        definition: Definition,
        own: Sequence[Member],
        written: Sequence[Member],
        report: Report,
    ) -> None:
        body = BodyEditor(draft.editor(definition.file), definition.block.body)
        in_force = self._with_live_sizes(written, report)
        for old, new in zip(written, in_force, strict=True):
            if isinstance(old, Field) and isinstance(new, Field):
                body.update(old, self._setting(new))
        if self._in_blocks:
            convert_blocks(body, own, in_force, self._target, report)
        zones, style = find_blocks(in_force, "replication_specs"), self._context.options.shards
        if self._target == 1:
            for old, new in zip(find_blocks(written, "replication_specs"), zones, strict=True):
                if is_sharded(new) or write_blocks([old]) != write_blocks([new]):
                    body.replace([old], write_blocks(expand_shards([new], style)))
                else:
                    body.remove_inside(old, "num_shards")
            return
        specs = AdvancedSpecs(find_field(in_force, "disk_size_gb"))
        shards = expand_shards([specs.zone(zone) for zone in zones], style)
        if not shards:
            raise self._without_zones()
        assignment = AttributeWriter(hide_unknown_priorities).assignment(shards, ZONE)
        if blocks := find_blocks(own, "replication_specs"):
            body.replace(blocks, assignment)
        elif find_field(own, "disk_size_gb"):
            body.add_after_arguments(assignment)

    def _setting(self, field: Field) -> Member:
        if self._target == 1:
            return field
        is_default = field.name == _CREATE_ONLY and field.term.is_literal and field.term.known.truth
        return (
            dropped(field) if field.name == "disk_size_gb" or is_default else setting_for_2(field)
        )

    def _newly_ignored(self, own: Sequence[Member]) -> list[Path]:
        """The state upgrade loses this argument, and 2.x refuses to set it after creation."""
        field = find_field(own, _CREATE_ONLY) if self._target == 2 else None
        return [(_CREATE_ONLY,)] if field and not isinstance(self._setting(field), Remark) else []

    def _adds_shards(self) -> bool:
        """Whether the first plan adds shards to a state that still groups them."""
        is_grouped = not self._live or any(max(each.shards, default=1) > 1 for each in self._live)
        return self._target == 1 and self.is_expanded and is_grouped

    def _with_live_sizes(self, members: Sequence[Member], report: Report) -> list[Member]:
        if self._target == 1 and not self._adds_shards():
            return list(members)
        paths = [p for each in self.declaration.definitions for p in ignored_paths(each.block.body)]
        ignored = {name for name in _SCALED if any(_covers(path, name) for path in paths)}
        scaling = Scaling(
            list(fields_in(members)), ignored, self._adds_shards(), self._live, report
        )

        def settled(member: Member) -> Member:
            if isinstance(member, Field) and member.name in _SCALED:
                return scaling.settled(member, member.name)
            # Analytics nodes have a size of their own.
            is_shared = isinstance(member, Nested) and member.name != "analytics_specs"
            return member.changed(settled) if isinstance(member, Nested) and is_shared else member

        return [settled(member) for member in members]

    def _warn(self, members: Sequence[Member], zones: Sequence[Nested], report: Report) -> None:
        if self._target == 2 or self._adds_shards():
            warn_of_zone_order(zones, fixed_type(members), self._live, report)
        if self._target == 2:
            warn_of_retired_tier(zones, report)
            for field in (field for field in fields_in(zones) if field.name in ZONE.read_only):
                message = f"{field.name} is read-only, so it can only have been null"
                report(DROPPED_ARGUMENT.at(field.origin.location, message))
        if self._adds_shards():
            if may_have_several_zones(zones, fixed_type(members)):
                warn_of_shifted_zones(zones, report)
            count = next(found for zone in zones if (found := zone.field("num_shards")))
            message = "the state still groups these shards, so the plan shows them being added"
            report(FIRST_PLAN.at(count.origin.location, message))


def _covers(path: Path, name: str) -> bool:
    containers = ("replication_specs", "region_configs", *SPECS)
    names = [step for step in path if isinstance(step, str)]
    return path == EVERYTHING or names[-1] == name or names[-1] in containers


def needs_conversion(resource: Declaration, context: Context) -> bool:
    in_blocks = is_in_blocks(resource)
    if context.options.target == 2 and in_blocks:
        return True
    if context.options.target == 1 and not in_blocks:
        return False
    members = context.preview(resource, *(() if in_blocks else _PREVIEW_BLOCKS))
    names = {field.name for field in fields_in(members)}
    if in_blocks:
        return not members or "num_shards" in names or bool(find_blocks(members, "bi_connector"))
    computed = find_field(members, "replication_specs")
    element = computed.term.known.each() if computed else None
    has_count = "num_shards" in names or bool(element and "num_shards" in element.members)
    return has_count or find_field(members, "disk_size_gb") is not None
