"""mongodbatlas_cluster becomes mongodbatlas_advanced_cluster."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.code import Code
from ....terraform.blocks.body_edits import BodyEditor
from ....terraform.blocks.ignore_changes import EVERYTHING, ignored_paths
from ....terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Origin,
    dropped,
    find_blocks,
    find_field,
    find_term,
    terms_in,
    with_term,
)
from ....terraform.blocks.shapes import check, require
from ....terraform.config.declarations import Declaration, Definition
from ....terraform.config.refusal import Refusal
from ....terraform.readers.rewrite.draft import Draft
from ....terraform.readers.rewrite.renames import relabel
from ....terraform.values.terms import Term, or_else
from ...context import Context
from ...findings import ALREADY_ON_2
from ..conversion import ClusterConversion
from ..destinations import LEGACY_CLUSTER, Place, destinations
from ..findings import NEEDS_ROOT_MODULE, OPENTOFU_VERSION, SENSITIVE_MOVE
from ..flex import as_flex
from ..plan_risks import (
    Scaling,
    fields_in,
    warn_of_zone_order,
)
from ..root_settings import Report, convert_blocks, setting_for_2
from ..schema import ADVANCED, LEGACY
from ..shards import expand_shards
from ..topology import Topology, fixed_type
from .omitted import assumptions, from_states
from .reads import legacy_view
from .settings import backup_setting, with_connector_block, without_time_limit
from .specs import LegacySpecs, legacy_cloud
from .warnings import warn_of_arguments

# The oldest releases took these as a map or an object.
_AS_BLOCKS = ("advanced_configuration", "bi_connector")
_ROOT_ONLY = "target 1 imports the cluster, which needs a root module"
_SCALED = {"provider_instance_size_name": "instance_size", "disk_size_gb": "disk_size_gb"}


class LegacyCluster(ClusterConversion):
    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration, context, *_AS_BLOCKS)
        self.new_type, self.new_name = ADVANCED, context.free_name(declaration, ADVANCED)
        self.summary = f"{declaration.address} is now {ADVANCED}.{self.new_name}"
        self._target, self._syntax = context.options.target, context.syntax
        self._destinations = destinations(self._target)
        bodies = (definition.block.body for definition in declaration.definitions)
        self._ignored = {path for body in bodies for path in ignored_paths(body)}
        members = self.preview
        with suppress(Refusal):  # The edit reports it.
            members, _ = from_states(members, _origin(declaration.definitions[0]), self.live)
        self.view = legacy_view(members, context)

    def convert(self, draft: Draft, report: Report) -> None:
        self._check_route()
        origin = _origin(self.declaration.definitions[0])
        found = [
            (
                definition,
                list(map(with_connector_block, own)),
                list(map(with_connector_block, in_force)),
            )
            for definition, own, in_force in draft.layers(self.declaration, *_AS_BLOCKS)
        ]
        written = found[-1][2]
        final, notes = from_states(written, origin, self.live)
        for note in notes or assumptions(written, origin, self.live):
            report(note)
        cluster_type = None
        for definition, own, in_force in found:
            check(own, LEGACY_CLUSTER, LEGACY)
            require(Nested(LEGACY, in_force, _origin(definition)), LEGACY_CLUSTER.required)
            body = BodyEditor(draft.editor(definition.file), definition.block.body)
            in_force, _ = from_states(in_force, origin, self.live)
            in_force = self._with_live_sizes(in_force, report)
            source = LegacySpecs(in_force, _origin(definition), self._target, report)
            earlier, cluster_type = cluster_type, _type_of(in_force, source)
            has_specs = any(map(self._is_folded, own))
            heading = _edit_type(body, own, cluster_type, earlier, has_specs)
            zones = self._edit_block(body, own, in_force, final, source, heading, report)
        converted = [*(m for m in final if m.name == "cluster_type"), *zones]
        if self._ignored:
            self._edit_ignore_changes(draft, final, converted, report)
        self._hand_over(draft, final)
        self._warn(final, report)
        relabel(draft, self)

    def _check_route(self) -> None:
        context, module, where = self.context, self.declaration.module, self.declaration.location
        if self._syntax.moves_between_types:
            return
        if context.requires_2:
            raise Refusal(ALREADY_ON_2.at(where, f"{self.declaration.address} stays as it is"))
        if module.source.is_called:
            raise Refusal(
                NEEDS_ROOT_MODULE.at(where, f"{_ROOT_ONLY}, and a module calls this folder")
            )
        if not (context.options.assume_root or module.is_root):
            message = f"{_ROOT_ONLY}, and no backend, provider block or lock file shows one here"
            raise Refusal(NEEDS_ROOT_MODULE.at(where, message))

    def _edit_block(
        self,
        body: BodyEditor,
        own: Sequence[Member],
        in_force: Sequence[Member],
        final: Sequence[Member],
        source: LegacySpecs,
        heading: Sequence[Code],
        report: Report,
    ) -> list[Nested]:
        """Returns the zones in force after this block. The last block's are the cluster's."""
        zones = [as_flex(zone, self.live) for zone in source.zones()]
        settled = {member.name: member for member in in_force if isinstance(member, Field)}
        for old in own:
            if isinstance(old, Field) and not self._is_folded(old) and old.name != "cluster_type":
                body.update(old, self._setting(settled.get(old.name, old), final))
        convert_blocks(body, list(map(without_time_limit, own)), final, self._target, report)
        if self._syntax.in_blocks:
            for options in find_blocks(own, "advanced_configuration"):
                body.remove_inside(options, "default_max_time_ms")
        folded = [member for member in own if self._is_folded(member)]
        if not folded:
            return zones
        specs = self._syntax.write_specs(expand_shards(zones, self.context.options.shards))
        specs = code.lines(*heading, specs)
        if blocks := find_blocks(own, "replication_specs"):
            body.replace(blocks, specs)
            body.remove(member for member in folded if isinstance(member, Field))
        else:
            body.fold(folded, specs)
        return zones

    def _edit_ignore_changes(
        self, draft: Draft, old: Sequence[Member], members: list[Member], report: Report
    ) -> None:
        from ..ignore_changes import IgnoreChanges
        from ..layout import Layout
        from ..scaled_paths import missing_paths

        zones = find_blocks(members, "replication_specs")
        topology = Topology(zones, fixed_type(members), self.live)
        more = partial(missing_paths, layout=Layout(members), live=self.live)
        for definition in self.declaration.definitions:
            paths = IgnoreChanges(topology, self._target, definition.file, report, old)
            editor = draft.editor(definition.file)
            paths.rewrite(editor, definition.block.body, paths.of_legacy, more)

    def _hand_over(self, draft: Draft, members: Sequence[Member]) -> None:
        if self._syntax.moves_between_types:
            # Without an index, one block covers every instance, and works in a child module.
            old, new = self.declaration.address, code.variable(self.new_type).attr(self.new_name)
            blocks = [code.lines("moved {", f"from = {old}", code.join("to = ", new), "}")]
        else:
            from ..handover import import_blocks

            blocks = import_blocks(self, members, self.live, draft)
        for definition in self.declaration.definitions:
            editor = draft.editor(definition.file)
            for block in () if definition.file.is_override else blocks:
                editor.insert_after(definition.parent, definition.block, block, spaced=True)

    def _warn(self, members: Sequence[Member], report: Report) -> None:
        where = self.declaration.location
        warn_of_arguments(members, self._target, self.live, report)
        warn_of_zone_order(find_blocks(members, "replication_specs"), members, self.live, report)
        if not self._syntax.moves_between_types:
            return
        if any(term.known.sensitive for term in terms_in(members)):
            message = (
                "this holds a sensitive value, so the plan shows an update that changes nothing"
            )
            report(SENSITIVE_MOVE.at(where, message))
        if self.context.uses_opentofu:
            message = "this move needs OpenTofu 1.11.12, or 1.12.4 or later"
            report(OPENTOFU_VERSION.at(where, message))

    def _is_folded(self, member: Member) -> bool:
        """Whether it goes into replication_specs."""
        found = self._destinations.get(member.name)
        return found.is_in_specs if found else member.name == "replication_specs"

    def _setting(self, field: Field, members: Sequence[Member]) -> Member:
        if field.name not in self._destinations:
            return field if self._syntax.in_blocks else setting_for_2(field)
        place, name = self._destinations[field.name]
        if place is Place.NOWHERE:
            return dropped(field)
        if name == "backup_enabled":
            return backup_setting(field, members)
        if name == "disk_size_gb":
            return with_term(field, legacy_cloud(members).dedicated(field.term))
        return replace(field, name=name)

    def _with_live_sizes(self, members: Sequence[Member], report: Report) -> list[Member]:
        ignored = {new for old, new in _SCALED.items() if {(old,), EVERYTHING} & self._ignored}
        scaling = Scaling(list(fields_in(members)), ignored, False, self.live, report)
        return [
            scaling.settled(m, _SCALED[m.name]) if isinstance(m, Field) and m.name in _SCALED else m
            for m in members
        ]


def _type_of(members: Sequence[Member], source: LegacySpecs) -> Term:
    term = find_term(members, "cluster_type")
    # Atlas chose it for a cluster without replication_specs. Others had to have one.
    if term is None or source.may_be_implied:
        return or_else(term, source.implied_type())
    return term


def _edit_type(
    body: BodyEditor, own: Sequence[Member], term: Term, earlier: Term | None, has_specs: bool
) -> list[Code]:
    """cluster_type is now required. An override that changes what it implies gets its own.

    It follows `name`, unless that would realign the author's lines. Then it is returned, to stand
    above the new replication_specs.
    """
    written = next((m for m in own if isinstance(m, Field) and m.name == "cluster_type"), None)
    if written:
        body.update(written, replace(written, term=term))
    if written or (earlier and earlier.code == term.code):
        return []
    assignment, name = code.join("cluster_type = ", term.code), find_field(own, "name")
    if not name or not name.origin.item:
        body.editor.append(body.body, assignment)
    elif has_specs and not body.has_room_beside(name.origin.item, "cluster_type"):
        return [assignment]
    else:
        body.editor.insert_after(body.body, name.origin.item, assignment)
    return []


def _origin(definition: Definition) -> Origin:
    return Origin(definition.file, definition.block.start, definition.block.body.start + 1)
