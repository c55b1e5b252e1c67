"""mongodbatlas_cluster becomes mongodbatlas_advanced_cluster.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v1.41.1/docs/guides/cluster-to-advanced-cluster-migration-guide.md
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ....hcl import code
from ....terraform.blocks.body_edits import BodyEditor
from ....terraform.blocks.ignore_changes import EVERYTHING, ignored_paths, rewrite_ignored
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Origin,
    dropped,
    find_blocks,
    find_field,
    terms_in,
    with_term,
)
from ....terraform.blocks.shapes import check, require
from ....terraform.blocks.write_attributes import AttributeWriter
from ....terraform.blocks.write_blocks import write_blocks
from ....terraform.config.declarations import Declaration, Definition
from ....terraform.config.refusal import Refusal
from ....terraform.readers.draft import Draft
from ....terraform.values.known import Known
from ....terraform.values.terms import Term, or_else
from ...context import Context
from ...findings import ALREADY_ON_2
from ...retype import Retype
from ..destinations import LEGACY_CLUSTER, Place, destinations
from ..findings import NEEDS_ROOT_MODULE, OPENTOFU_VERSION, SENSITIVE_MOVE
from ..handover import import_blocks, moved_block
from ..ignore_changes import IgnoreChanges
from ..plan_risks import (
    Scaling,
    fields_in,
    warn_of_absence,
    warn_of_zone_order,
)
from ..root_settings import Report, convert_blocks, setting_for_2
from ..schema import ADVANCED, LEGACY, SHARED_BLOCKS, ZONE
from ..shards import expand_shards
from ..topology import Topology, fixed_type
from .reads import legacy_view
from .specs import LegacySpecs, legacy_cloud
from .warnings import warn_of_arguments

# The oldest releases took these as a map or an object.
_AS_BLOCKS = ("advanced_configuration", "bi_connector")
_ROOT_ONLY = "target 1 imports the cluster, which needs a root module"
_SCALED = {"provider_instance_size_name": "instance_size", "disk_size_gb": "disk_size_gb"}


class LegacyCluster(Retype):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration, ADVANCED, context)
        self._target = context.options.target
        self._destinations = destinations(self._target)
        members = context.preview(declaration, *_AS_BLOCKS)
        self._live = context.live(declaration, members)
        self.view = legacy_view(members, context)

    def edit(self, draft: Draft) -> None:
        self._check_route()
        report = partial(draft.report, self.declaration)
        found = [
            (definition, list(map(_as_block, own)), list(map(_as_block, in_force)))
            for definition, own, in_force in draft.layers(self.declaration, *_AS_BLOCKS)
        ]
        _, _, final = found[-1]
        for definition, own, in_force in found:
            check(own, LEGACY_CLUSTER, LEGACY)
            require(Nested(LEGACY, in_force, _origin(definition)), LEGACY_CLUSTER.required)
            zones = self._edit_block(draft, definition, own, in_force, report)
        topology = Topology(zones, fixed_type(final), self._live)
        for definition, _, _ in found:
            editor = draft.editor(definition.file)
            paths = IgnoreChanges(topology, self._target, definition.file, report)
            rewrite_ignored(editor, definition.block.body, paths.of_legacy)
            if not definition.file.is_override:
                for block in self._handover(final, draft):
                    editor.insert_after(definition.parent, definition.block, block, spaced=True)
        warn_of_absence(self.declaration, self.context, self._live, report)
        warn_of_arguments(final, self._target, self._live, report)
        warn_of_zone_order(
            find_blocks(final, "replication_specs"), fixed_type(final), self._live, report
        )
        if self._target == 2 and any(term.known.sensitive for term in terms_in(final)):
            message = f"{self.declaration.address} holds a sensitive value"
            report(SENSITIVE_MOVE.at(self.declaration.location, message))
        if self._target == 2 and self.context.uses_opentofu:
            message = "this move needs OpenTofu 1.11.12, or 1.12.4 or later"
            report(OPENTOFU_VERSION.at(self.declaration.location, message))
        super().edit(draft)

    def _check_route(self) -> None:
        context, module, where = self.context, self.declaration.module, self.declaration.location
        if self._target == 2:
            return
        if context.requires_2:
            raise Refusal(ALREADY_ON_2.at(where, f"{self.declaration.address} stays as it is"))
        if module.source.is_called:
            raise Refusal(
                NEEDS_ROOT_MODULE.at(where, f"{_ROOT_ONLY}, and a module calls this folder")
            )
        if not (context.options.assume_root or context.state or module.is_root):
            message = f"{_ROOT_ONLY}, and no backend, provider block or lock file shows one here"
            raise Refusal(NEEDS_ROOT_MODULE.at(where, message))

    def _handover(self, members: Sequence[Member], draft: Draft) -> list[code.Code]:
        if self._target == 2:
            return [moved_block(self)]
        return import_blocks(self, members, self._live, draft)

    def _edit_block(
        self,
        draft: Draft,
        definition: Definition,
        own: Sequence[Member],
        written: Sequence[Member],
        report: Report,
    ) -> list[Nested]:
        """Returns the zones in force after this block. The last block's are the cluster's."""
        body = BodyEditor(draft.editor(definition.file), definition.block.body)
        in_force = self._with_live_sizes(written, report)
        source = LegacySpecs(in_force, _origin(definition), self._target, report)
        zones = source.zones()
        folded = [member for member in own if self._is_folded(member)]
        for old, new in zip(written, in_force, strict=True):
            if isinstance(old, Field) and isinstance(new, Field) and not self._is_folded(old):
                body.update(old, self._setting(new, in_force, source))
        convert_blocks(body, own, in_force, self._target, report)
        name = find_field(own, "name")
        if name and name.origin.item and not any(m.name == "cluster_type" for m in in_force):
            cluster_type = code.join("cluster_type = ", source.implied_type().code)
            body.editor.insert_after(body.body, name.origin.item, cluster_type)
        if not folded:
            return zones
        shards = expand_shards(zones, self.context.options.shards)
        if self._target == 1:
            specs = write_blocks(shards)
        else:
            specs = AttributeWriter().assignment(shards, ZONE)
        if blocks := find_blocks(own, "replication_specs"):
            body.replace(blocks, specs)
            body.remove(member for member in folded if isinstance(member, Field))
        else:
            body.remove(folded)
            body.add_after_arguments(specs)
        return zones

    def _is_folded(self, member: Member) -> bool:
        """Whether it goes into replication_specs."""
        found = self._destinations.get(member.name)
        is_moved = found is not None and found.place not in (Place.ROOT, Place.NOWHERE)
        return is_moved or member.name == "replication_specs"

    def _setting(self, field: Field, members: Sequence[Member], source: LegacySpecs) -> Member:
        if field.name == "cluster_type":
            # Atlas chose it for a cluster without replication_specs. Others had to have one.
            if field.term.is_null or source.may_be_implied:
                return replace(field, term=or_else(field.term, source.implied_type()))
            return field
        if field.name not in self._destinations:
            return setting_for_2(field) if self._target == 2 else field
        place, name = self._destinations[field.name]
        is_superseded = field.name == "provider_backup_enabled" and any(
            member.name == "cloud_backup" for member in members
        )
        if place is Place.NOWHERE or is_superseded:
            return dropped(field)
        if name == "disk_size_gb":
            return with_term(field, legacy_cloud(members).dedicated(field.term))
        return replace(field, name=name)

    def _with_live_sizes(self, members: Sequence[Member], report: Report) -> list[Member]:
        paths = [p for each in self.declaration.definitions for p in ignored_paths(each.block.body)]
        ignored = {new for old, new in _SCALED.items() if {(old,), EVERYTHING} & set(paths)}
        scaling = Scaling(list(fields_in(members)), ignored, False, self._live, report)
        return [
            scaling.settled(m, _SCALED[m.name]) if isinstance(m, Field) and m.name in _SCALED else m
            for m in members
        ]


def _origin(definition: Definition) -> Origin:
    return Origin(definition.file, definition.block.start, definition.block.body.start + 1)


def _as_block(member: Member) -> Member:
    """bi_connector was a map, and may be given as any expression."""
    if not isinstance(member, Field) or member.name != "bi_connector" or member.term.is_null:
        return member
    fields = []
    for name in sorted(SHARED_BLOCKS[member.name].arguments):
        entry = code.call("try", member.term.code.attr(name), code.NULL)
        fields.append(Field(name, Term(entry, Known()), member.origin))
    return Nested(member.name, fields, member.origin, member.comments, member.spaced)
