"""An advanced cluster gets one spec per shard and, for target 2, attributes for its blocks."""

from collections.abc import Sequence
from functools import partial

from ....terraform.blocks.body_edits import BodyEditor
from ....terraform.blocks.ignore_changes import EVERYTHING, Path, ignored_paths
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
from ....terraform.config.declarations import Declaration
from ....terraform.config.refusal import INVALID_INPUT, Refusal
from ....terraform.readers.rewrite.draft import Draft
from ...context import Context, is_in_blocks
from ..conversion import ClusterConversion
from ..findings import DROPPED_ARGUMENT, FIRST_PLAN
from ..flex import as_flex, warn_of_retired_tier
from ..ignore_changes import IgnoreChanges
from ..layout import Layout
from ..plan_risks import (
    Scaling,
    fields_in,
    may_have_several_zones,
    warn_of_pause,
    warn_of_shifted_zones,
    warn_of_zone_order,
)
from ..root_settings import Report, convert_blocks, setting_for_2
from ..scaled_paths import missing_paths
from ..schema import ADVANCED, ADVANCED_CLUSTER, SPECS, ZONE
from ..shards import expand_shards, is_sharded
from ..topology import Topology, fixed_type
from .reads import resource_view
from .specs import AdvancedSpecs, hide_unknown_priorities

_CREATE_ONLY = "delete_on_create_timeout"
_SCALED = ("instance_size", "disk_size_gb")


class AdvancedCluster(ClusterConversion):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration, context)
        self._target, self._in_blocks = context.options.target, context.syntax.in_blocks
        self.is_expanded = any(map(is_sharded, find_blocks(self.preview, "replication_specs")))
        self.summary = f"{declaration.address} is in the syntax of provider 2.x"
        if self._in_blocks:
            self.summary = f"{declaration.address} has one replication spec per shard"
        if self.is_expanded or not self._in_blocks:
            self.view = resource_view(self.preview, context, in_blocks=True)

    def convert(self, draft: Draft, report: Report) -> None:
        found = list(draft.layers(self.declaration))
        _, _, final = found[-1]
        zones = find_blocks(final, "replication_specs")
        if not zones:
            message = "there is no replication_specs block"
            raise Refusal(INVALID_INPUT.at(self.declaration.location, message))
        for definition, own, in_force in found:
            check(own, ADVANCED_CLUSTER, ADVANCED)
            editor = draft.edit(self.declaration, definition.file, definition.location)
            body = BodyEditor(editor, definition.block.body)
            convert_blocks(body, own, final, self._target, report)
            self._edit_block(body, own, in_force, report)
        topology = Topology(zones, fixed_type(final), self.live)
        # An override's list replaces the earlier ones, so only the last list is in force.
        lists = [each for each in self.declaration.definitions if ignored_paths(each.block.body)]
        for definition, own, _ in found:
            settings = own if not lists else final if definition is lists[-1] else ()
            paths = IgnoreChanges(
                topology, self._target, definition.file, report, final, self.is_expanded
            )
            more = partial(self._newly_ignored, settings, Layout(final))
            editor = draft.editor(definition.file)
            paths.rewrite(editor, definition.block.body, paths.of_advanced, more)
        self._warn(final, zones, report)

    def _edit_block(
        self, body: BodyEditor, own: Sequence[Member], written: Sequence[Member], report: Report
    ) -> None:
        in_force = [
            as_flex(each, self.live) if isinstance(each, Nested) else each
            for each in self._with_live_sizes(written, report)
        ]
        for old, new in zip(written, in_force, strict=True):
            if isinstance(old, Field) and isinstance(new, Field):
                body.update(old, self._setting(new))
        if not self._in_blocks:
            write_as_attribute(body, own, in_force, self.context.options.shards)
            return
        zones, style = find_blocks(in_force, "replication_specs"), self.context.options.shards
        for old, new in zip(find_blocks(written, "replication_specs"), zones, strict=True):
            if is_sharded(new) or write_blocks([old]) != write_blocks([new]):
                body.replace([old], write_blocks(expand_shards([new], style)))
            else:
                body.remove_inside(old, "num_shards")

    def _setting(self, field: Field) -> Member:
        if self._in_blocks:
            return field
        is_default = field.name == _CREATE_ONLY and field.term.is_literal and field.term.known.truth
        return (
            dropped(field) if field.name == "disk_size_gb" or is_default else setting_for_2(field)
        )

    def _newly_ignored(
        self, settings: Sequence[Member], layout: Layout, paths: list[Path]
    ) -> list[Path]:
        more = missing_paths(paths, layout, self.live)
        field = None if self._in_blocks else find_field(settings, _CREATE_ONLY)
        if field and not isinstance(self._setting(field), Remark):
            # The state upgrade loses this argument, and 2.x refuses to set it after creation.
            more.append((_CREATE_ONLY,))
        return more

    def _adds_shards(self) -> bool:
        """Whether the first plan adds shards to a state that still groups them."""
        zones = (zone for cluster in self.live.clusters for zone in cluster.zones)
        is_grouped = not self.live.is_everywhere or any(zone.shards > 1 for zone in zones)
        return self._in_blocks and self.is_expanded and is_grouped

    def _with_live_sizes(self, members: Sequence[Member], report: Report) -> list[Member]:
        if self._in_blocks and not self._adds_shards():
            return list(members)
        paths = [p for each in self.declaration.definitions for p in ignored_paths(each.block.body)]
        ignored = {name for name in _SCALED if any(_covers(path, name) for path in paths)}
        scaling = Scaling(list(fields_in(members)), ignored, self._adds_shards(), self.live, report)

        def settled(member: Member) -> Member:
            if isinstance(member, Field) and member.name in _SCALED:
                return scaling.settled(member, member.name)
            # Analytics nodes have a size of their own.
            is_shared = isinstance(member, Nested) and member.name != "analytics_specs"
            return member.changed(settled) if isinstance(member, Nested) and is_shared else member

        return [settled(member) for member in members]

    def _warn(self, members: Sequence[Member], zones: Sequence[Nested], report: Report) -> None:
        if not self._in_blocks or self._adds_shards():
            warn_of_zone_order(zones, members, self.live, report)
        if not self._in_blocks:
            warn_of_retired_tier(zones, self.live, report)
            for field in (field for field in fields_in(zones) if field.name in ZONE.read_only):
                message = f"{field.name} is read-only, so it can only have been null"
                report(DROPPED_ARGUMENT.at(field.origin.location, message))
        if self._adds_shards():
            if may_have_several_zones(zones, fixed_type(members)):
                warn_of_shifted_zones(zones, report)
            warn_of_pause(members, self.live, self.declaration.location, report)
            count = next(found for zone in zones if (found := zone.field("num_shards")))
            message = "the state still groups these shards, so the plan shows them being added"
            report(FIRST_PLAN.at(count.origin.location, message))


def _covers(path: Path, name: str) -> bool:
    containers = ("replication_specs", "region_configs", *SPECS)
    names = [step for step in path if isinstance(step, str)]
    return path == EVERYTHING or names[-1] == name or names[-1] in containers


def write_as_attribute(
    body: BodyEditor, own: Sequence[Member], in_force: Sequence[Member], style: str
) -> None:
    """Writes replication_specs for 2.x, if this block sets it or the root disk size."""
    specs = AdvancedSpecs(find_field(in_force, "disk_size_gb"))
    zones = [specs.zone(zone) for zone in find_blocks(in_force, "replication_specs")]
    if not zones:
        return  # An override gives them.
    writer = AttributeWriter(hide_unknown_priorities)
    assignment = writer.assignment(expand_shards(zones, style), ZONE)
    if blocks := find_blocks(own, "replication_specs"):
        body.replace(blocks, assignment)
    elif find_field(own, "disk_size_gb"):
        body.add_after_arguments(assignment)


def needs_conversion(resource: Declaration, context: Context) -> bool:
    if not (is_in_blocks(resource) and context.syntax.in_blocks):
        return is_in_blocks(resource)
    members = context.preview(resource)
    names = {field.name for field in fields_in(members)}
    return not members or "num_shards" in names or bool(find_blocks(members, "bi_connector"))
