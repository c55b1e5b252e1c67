"""The mechanical changes to resources other than clusters.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from ...terraform.blocks.body_edits import BodyEditor
from ...terraform.blocks.ignore_changes import Path, ignored_paths, rewrite_ignored
from ...terraform.blocks.members import find_blocks, find_field
from ...terraform.blocks.shapes import Shape, check
from ...terraform.blocks.write_attributes import AttributeWriter
from ...terraform.config.declarations import Declaration
from ...terraform.readers.draft import Conversion, Draft
from ...terraform.readers.views import Caveat, Leaving, Listed, Reading, Record, noted, same
from .. import catalogue
from ..cluster.advanced.reads import zone_id
from ..cluster.read_findings import VALUE_CHANGES
from ..context import Context
from ..retype import Retype


class BackupSchedule(Conversion):
    """Its own replication_spec_id is renamed together with the cluster that supplies the id."""

    rule = catalogue.BACKUP_SCHEDULE.name

    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self.summary = f"{declaration.address} names its copies' zones by zone_id"
        setting = Record({"replication_spec_id": zone_id}, None, Leaving.PASS)
        settings = same("copy_settings", Listed(setting, "setting"))
        self.view = Record({"copy_settings": settings}, None, Leaving.PASS)

    def edit(self, draft: Draft) -> None:
        for definition in self.declaration.definitions:
            body = definition.block.body
            if switch := body.attribute("use_zone_id_for_copy_settings"):
                editor = draft.edit(self.declaration, definition.file, definition.location)
                editor.remove_item(body, switch)
            if any("replication_spec_id" in path for path in ignored_paths(body)):
                editor = draft.edit(self.declaration, definition.file, definition.location)
                rewrite_ignored(editor, body, lambda path, _: [_by_zone_id(path)])


def _by_zone_id(path: Path) -> Path:
    return tuple("zone_id" if step == "replication_spec_id" else step for step in path)


class GlobalClusterConfig(Conversion):
    rule = catalogue.GLOBAL_CLUSTER.name

    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self.summary = f"the readers of {declaration.address} use custom_zone_mapping_zone_id"
        caveat = Caveat(VALUE_CHANGES, "the mapping held spec ids, and now holds zone ids")
        self.view = Record(
            {
                "custom_zone_mapping": lambda x: Reading(
                    noted(x.attr("custom_zone_mapping_zone_id"), caveat)
                )
            },
            None,
            Leaving.PASS,
        )

    def edit(self, draft: Draft) -> None:
        """Only its readers change."""


class MaintenanceWindow(Conversion):
    rule = catalogue.MAINTENANCE_WINDOW.name

    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self.summary = f"{declaration.address} no longer sets start_asap"

    def edit(self, draft: Draft) -> None:
        for definition, own, _ in draft.layers(self.declaration):
            field = find_field(own, "start_asap")
            if field and field.origin.item and field.term.known.truth is False:
                where = field.origin.location
                editor = draft.edit(self.declaration, definition.file, where)
                editor.remove_item(definition.block.body, field.origin.item)
                draft.settled_arguments.add(where)


class AccessList(Conversion):
    rule = catalogue.ACCESS_LIST.name

    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self.summary = f"{declaration.address} has timeouts as an attribute"

    def edit(self, draft: Draft) -> None:
        shape = Shape("single", frozenset(("read", "delete")))
        for definition, own, _ in draft.layers(self.declaration):
            if blocks := find_blocks(own, "timeouts"):
                written = [member for member in own if member.name == "timeouts"]
                check(written, Shape("single", blocks={"timeouts": shape}), self.declaration.type)
                editor = draft.edit(self.declaration, definition.file, blocks[0].origin.location)
                body = BodyEditor(editor, definition.block.body)
                body.replace(blocks, AttributeWriter().assignment(blocks, shape))


class Teams(Retype):
    rule = catalogue.TEAMS.name

    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration, "mongodbatlas_team", context)
