"""Report what the target provider no longer has.

Names each removed resource, data source, argument and attribute, with its remedy.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from collections.abc import Iterator

from ...findings import Finding, Kind, Severity
from ...hcl.nodes import Block, Body, Item
from ...terraform.blocks.ignore_changes import ignored_paths
from ...terraform.config.declarations import Declaration, Declarations
from ...terraform.config.scope import contents, field_name
from ...terraform.readers.draft import Draft
from ...terraform.readers.query import How, Read, find_reads
from .. import removal_tables
from ..cluster.findings import NOW_APPLIED
from ..context import PROVIDER, Context
from ..rule import Rule

REMOVED_TYPE = Kind(
    "removed-type",
    Severity.ERROR,
    "The target provider no longer has this resource or data source.",
    "Replace it as the message says. A resource must leave the state on a provider that still"
    " has its type.",
)
REMOVED_ARGUMENT = Kind(
    "removed-argument",
    Severity.ERROR,
    "The target provider no longer has this argument or attribute, or now requires it.",
    "Edit it by hand as the message says.",
)


def find_removals(context: Context, draft: Draft) -> Iterator[Finding]:
    target = context.options.target
    watched = []
    for module in context.modules:
        for declaration in module.all("resource", "data"):
            conversion = draft.conversions.get(declaration)
            if declaration.type.startswith(PROVIDER) and not (conversion and conversion.is_renamed):
                yield from _in_declaration(declaration, target, draft)
                if not conversion or not conversion.view:
                    watched.append(declaration)
        yield from _in_providers(module, target)
    watched = [each for each in watched if _fields(each, target) or _is_role(each, target)]
    for read in find_reads(context.modules, watched).reads:
        yield from _in_read(read, target)


def find_export_changes(context: Context) -> Iterator[Finding]:
    for module in context.modules:
        for schedule in module.all("resource"):
            is_schedule = _short(schedule) == "cloud_backup_schedule"
            if is_schedule and not schedule.argument("auto_export_enabled"):
                message = "if snapshots are exported, 2.x stops that unless export is configured"
                yield NOW_APPLIED.at(schedule.location, message)


def _short(declaration: Declaration) -> str:
    return declaration.type.removeprefix(PROVIDER + "_")


def _is_role(declaration: Declaration, target: int) -> bool:
    is_resource = declaration.keyword == "resource"
    return target == 2 and is_resource and _short(declaration) == "custom_db_role"


def _fields(declaration: Declaration, target: int) -> dict[str, str]:
    name, is_data = _short(declaration), declaration.keyword == "data"
    return {
        path: removal.remedy
        for path, removal in removal_tables.FIELDS.get(name, {}).items()
        if removal.target <= target
        and not (is_data and (name, path) in removal_tables.STILL_IN_DATA_SOURCE)
    }


def _in_declaration(declaration: Declaration, target: int, draft: Draft) -> Iterator[Finding]:
    name, where = _short(declaration), declaration.location
    if (removal := removal_tables.TYPES.get(name)) and removal.target <= target:
        yield REMOVED_TYPE.at(where, f"{declaration.type} is gone: {removal.remedy}")
    fields = _fields(declaration, target)
    if declaration.keyword == "resource":
        read_only = removal_tables.READ_ONLY.get(name, {}).items()
        fields |= {path: each.remedy for path, each in read_only if each.target <= target}
        for argument, needed in removal_tables.REQUIRED.get(name, {}).items():
            if needed.target <= target and not declaration.argument(argument):
                yield REMOVED_ARGUMENT.at(where, f"{argument} is required: {needed.remedy}")
    for definition in declaration.definitions:
        for path, item in _items(definition.block.body) if fields else ():
            at = definition.file.locate(item)
            if path in fields and at not in draft.settled_arguments:
                yield REMOVED_ARGUMENT.at(at, f"{path} cannot be set: {fields[path]}")
        paths = ignored_paths(definition.block.body) if _is_role(declaration, target) else ()
        if any(path[:1] == ("actions",) and len(path) > 1 for path in paths):
            message = "actions is a set now, so ignore_changes cannot index it: ignore all of it"
            yield REMOVED_ARGUMENT.at(definition.location, message)


def _in_providers(module: Declarations, target: int) -> Iterator[Finding]:
    for found in module.definitions("provider"):
        is_atlas = [label.value for label in found.block.labels] == [PROVIDER]
        for path, item in _items(found.block.body) if is_atlas else ():
            if (removal := removal_tables.PROVIDER_FIELDS.get(path)) and removal.target <= target:
                message = f"{path} cannot be set: {removal.remedy}"
                yield REMOVED_ARGUMENT.at(found.file.locate(item), message)


def _items(body: Body, prefix: str = "") -> Iterator[tuple[str, Item]]:
    for item in body.items:
        path = prefix + field_name(item)
        yield path, item
        for content in contents(item) if isinstance(item, Block) else ():
            yield from _items(content.body, f"{path}.")


def _in_read(read: Read, target: int) -> Iterator[Finding]:
    path = ".".join(read.names)
    if read.access is How.NAME and (remedy := _fields(read.declaration, target).get(path)):
        yield REMOVED_ARGUMENT.at(read.location, f"{path} is gone: {remedy}")
    if path == "actions" and read.access is How.INDEX and _is_role(read.declaration, target):
        message = "actions is a set now, and has no index: pick with a `for` instead"
        yield REMOVED_ARGUMENT.at(read.location, message)


RULE = Rule(order=900, targets=(1, 2), reports=find_removals)
