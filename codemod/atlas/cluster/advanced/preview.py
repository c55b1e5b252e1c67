"""Provider 1.29 to 1.41 had a preview of attribute syntax, which still took the old arguments.

Provider 2.x would drop a `num_shards` inside an object without a word, and remove the shards.
Everything else is compared as 2.x compares it, and so stays as it is.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from ....findings import Finding
from ....hcl.edit import code
from ....hcl.edit.loops import LoopVariables
from ....hcl.syntax.nodes import Expression
from ....terraform.blocks.body_edits import BodyEditor
from ....terraform.blocks.ignore_changes import Path, ignored_paths
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    dropped,
    find_blocks,
    find_field,
    find_term,
)
from ....terraform.blocks.shapes import Shape, check
from ....terraform.blocks.write_attributes import AttributeWriter
from ....terraform.config.declarations import Declaration
from ....terraform.config.refusal import Refusal
from ....terraform.readers.rewrite.draft import Draft
from ....terraform.values.known import Known
from ....terraform.values.terms import Term
from ...context import Context, is_in_blocks
from ..conversion import ClusterConversion
from ..findings import DROPPED_ARGUMENT, HIDDEN_SHARDS, UNSUPPORTED_VALUE, ZONE_ORDER
from ..ignore_changes import IgnoreChanges
from ..layout import Layout
from ..plan_risks import ORDER_UNKNOWN, warn_of_zone_order
from ..root_settings import Report
from ..scaled_paths import missing_paths
from ..schema import (
    ADVANCED,
    ADVANCED_CLUSTER,
    OPTIONS_GONE_IN_2,
    SCALINGS,
    SHARED_BLOCKS,
    SPECS,
    ZONE,
)
from ..shards import is_sharded
from ..stale_paths import mended
from ..topology import Topology, fixed_type
from .reads import resource_view
from .resource import write_as_attribute

_OPTIONS = "advanced_configuration"
_SPEC_BLOCKS = ("replication_specs", "region_configs", *SPECS, *SCALINGS)


class PreviewCluster(ClusterConversion):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration, context, _OPTIONS, *_SPEC_BLOCKS)
        try:
            zones = find_blocks(self.preview, "replication_specs")
            check([_without_dead_keys(zone, ZONE) for zone in zones], ADVANCED_CLUSTER, ADVANCED)
        except Refusal:  # A part is computed, so the list is taken as one value.
            self.as_blocks = (_OPTIONS,)
            self.preview = context.preview(declaration, _OPTIONS)
        zones = find_blocks(self.preview, "replication_specs")
        self.is_expanded = any(map(is_sharded, zones)) or has_computed_shards(self.preview)
        self.summary = f"{declaration.address} is in the syntax of provider 2.x"
        self.view = resource_view(self.preview, context, in_blocks=False)

    def convert(self, draft: Draft, report: Report) -> None:
        found = list(draft.layers(self.declaration, *self.as_blocks))
        _, _, final = found[-1]
        zones = find_blocks(final, "replication_specs")
        if not zones:
            self._check_computed(final)
        topology = Topology(zones, fixed_type(final), self.live)
        more = partial(missing_paths, layout=Layout(final), live=self.live)
        for definition, own, in_force in found:
            editor = draft.edit(self.declaration, definition.file, definition.location)
            body = BodyEditor(editor, definition.block.body)
            _drop_options(body, own, report)
            if disk := next((m for m in own if m.name == "disk_size_gb"), None):
                body.remove([disk])
            if (computed := find_field(own, "replication_specs")) and has_computed_shards(own):
                body.update(computed, replace(computed, term=_one_for_each_shard(computed.term)))
            elif _has_old_specs(in_force):
                write_as_attribute(body, own, in_force, self.context.options.shards)
            paths = IgnoreChanges(topology, 2, definition.file, report, final, self.is_expanded)
            translate = partial(_translated, paths, Layout(final))
            paths.rewrite(editor, definition.block.body, translate, more)
        if self.is_expanded and zones:
            warn_of_zone_order(zones, final, self.live, report)
        elif self.is_expanded and fixed_type(final) in (None, "GEOSHARDED"):
            report(ZONE_ORDER.at(self.declaration.location, ORDER_UNKNOWN))

    def _check_computed(self, members: Sequence[Member]) -> None:
        bodies = (definition.block.body for definition in self.declaration.definitions)
        paths = [path for body in bodies for path in ignored_paths(body)]
        has_positions = any(path[:1] == ("replication_specs",) and path[1:] for path in paths)
        if find_field(members, "disk_size_gb") or ("disk_size_gb",) in paths:
            message = "replication_specs is computed, and disk_size_gb has to go into each spec"
        elif self.is_expanded and has_positions:
            message = "replication_specs is computed, and ignore_changes names positions in it"
        else:
            return
        raise Refusal(UNSUPPORTED_VALUE.at(self.declaration.location, message))


def has_old_arguments(resource: Declaration, context: Context) -> bool:
    """For a cluster in attribute syntax, which is either the preview's or that of 2.x."""
    members = context.preview(resource, _OPTIONS)
    options = (m.name for block in find_blocks(members, _OPTIONS) for m in block.members)
    has_old_option = any(name in OPTIONS_GONE_IN_2 for name in options)
    has_disk = any(member.name == "disk_size_gb" for member in members)
    return has_old_option or has_disk or has_computed_shards(members)


def has_computed_shards(members: Sequence[Member]) -> bool:
    """Whether replication_specs is a value whose elements are seen to hold num_shards."""
    specs = find_term(members, "replication_specs")
    return specs is not None and "num_shards" in specs.known.each().members


def warn_of_hidden_shards(context: Context, draft: Draft) -> Iterator[Finding]:
    """While a constraint keeps it on 1.x, a value that cannot be seen may be the preview's."""
    resources = (each for module in context.modules for each in module.all("resource"))
    for cluster in resources if context.requires_1 else ():
        if cluster.type != ADVANCED or is_in_blocks(cluster):
            continue
        specs = find_field(context.preview(cluster), "replication_specs")
        if specs and not has_computed_shards([specs]) and _may_hide(specs.term.known.each()):
            message = "if this value holds num_shards, the plan removes shards"
            yield HIDDEN_SHARDS.at(specs.origin.location, message)


def _may_hide(spec: Known) -> bool:
    return not all(each.kind == "object" or each.is_complete for each in spec.alternatives)


def _translated(paths: IgnoreChanges, layout: Layout, path: Path, node: Expression) -> list[Path]:
    """A migration by hand may also have left an argument of mongodbatlas_cluster in the list."""
    is_legacy = path[0] not in (*ADVANCED_CLUSTER.arguments, *ADVANCED_CLUSTER.blocks)
    new = mended(path, layout) if is_legacy else None
    return paths.of_advanced(path, node) if new in (None, [path]) else new or []


def _without_dead_keys(block: Nested, shape: Shape) -> Nested:
    def member(old: Member) -> Member:
        if isinstance(old, Nested) and old.name in shape.blocks:
            return _without_dead_keys(old, shape.blocks[old.name])
        is_known = old.name in shape.arguments or old.name in shape.blocks
        return dropped(old) if isinstance(old, Field) and not is_known else old

    return block.changed(member)


def _has_old_specs(members: Sequence[Member]) -> bool:
    zones = find_blocks(members, "replication_specs")
    has_count = any(member.name == "num_shards" for zone in zones for member in zone.members)
    return has_count or find_field(members, "disk_size_gb") is not None


def _drop_options(body: BodyEditor, own: Sequence[Member], report: Report) -> None:
    def option(member: Member) -> Member:
        if not isinstance(member, Field) or member.name not in OPTIONS_GONE_IN_2:
            return member
        report(DROPPED_ARGUMENT.at(member.origin.location, f"provider 2.x has no {member.name}"))
        return dropped(member)

    for block in find_blocks(own, _OPTIONS):
        if any(member.name in OPTIONS_GONE_IN_2 for member in block.members):
            kept = AttributeWriter().assignment([block.changed(option)], SHARED_BLOCKS[_OPTIONS])
            body.replace([block], kept)


def _one_for_each_shard(specs: Term) -> Term:
    """`flatten([for spec in specs : [for shard in range(spec.num_shards) : the rest of spec]])`"""
    spec, shard, entry = (
        LoopVariables("spec"),
        LoopVariables("shard"),
        LoopVariables("value", "key"),
    )
    count, one = spec.value.attr("num_shards"), code.number(1)
    options = specs.known.each().alternatives
    if not all(each.kind == "object" and "num_shards" in each.members for each in options):
        count = code.call("try", code.call("coalesce", count, one), one)
    elif specs.known.each().member("num_shards").may_be_null:
        count = code.call("coalesce", count, one)
    is_other = code.binary(entry.key, "!=", code.string("num_shards"))
    rest = entry.to_map(spec.value, entry.key, entry.value, is_other)
    shards = spec.to_list(specs.code, shard.to_list(code.call("range", count), rest))
    return Term(code.call("flatten", shards), Known())
