"""Turn mongodbatlas_serverless_instance into a Flex mongodbatlas_advanced_cluster.

Atlas has made each instance a Flex, free or dedicated cluster. This writes Flex, and `tf-migrate
plan --fix` writes what Atlas has. The cluster is imported, and an instance whose import cannot be
written stays as it is. Data sources and readers follow. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/serverless-shared-migration-guide.md
"""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from ...findings import Kind, Severity
from ...hcl.edit import code
from ...hcl.edit.code import Code
from ...hcl.edit.loops import LoopVariables
from ...terraform.blocks.body_edits import BodyEditor
from ...terraform.blocks.ignore_changes import Path
from ...terraform.blocks.members import Field, Member, Nested, find_blocks, find_field
from ...terraform.blocks.shapes import check
from ...terraform.blocks.write_attributes import AttributeWriter
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.config.refusal import INVALID_INPUT, Refusal
from ...terraform.readers.flow.views import Caveat, Listed, Pairs, Read, Reading, gone, noted, same
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ...terraform.readers.rewrite.verb_conversion import Verb
from ...terraform.values.terms import literal
from ...terraform.verbs import drop_argument, retype
from ..cluster.findings import DROPPED_ARGUMENT
from ..cluster.reads.findings import VALUE_CHANGES
from ..cluster.reads.shared_reads import as_local, first_region
from ..cluster.schema import ADVANCED, ADVANCED_CLUSTER, SHARED_BLOCKS, ZONE
from ..context import Context
from ..old_shapes import old_shape, reads_of, replaced
from ..reimport import Reimport, RenamedType
from ..rule import Rule

ASSUMED_FLEX = Kind(
    "assumed-flex",
    Severity.WARNING,
    "Atlas has made this serverless instance a Flex, free or dedicated cluster, and only Atlas"
    " knows which. It was written as Flex.",
    "Run `tf-migrate plan --fix`, which writes what Atlas has. Apply no plan that updates it.",
    risks_plan=True,
)
SERVERLESS_STAYS = Kind(
    "serverless-stays",
    Severity.ERROR,
    "Atlas has retired serverless instances. The cluster that replaces one must be imported in each"
    " root, and no import could be written, so it stays as it is.",
    "Run `tf-migrate rewrite --pull-state` on a folder that holds its roots. In a published module,"
    " write the cluster by hand in a major release, and tell its callers to import it.",
)

SERVERLESS = "mongodbatlas_serverless_instance"
_PROVIDER = "provider_settings_provider_name"
_IN_REGION = {
    "provider_settings_backing_provider_name": "backing_provider_name",
    "provider_settings_region_name": "region_name",
}
_NO_EQUIVALENT = {
    "auto_indexing": "only serverless instances had it",
    "continuous_backup_enabled": "the nearest is pit_enabled, which only a dedicated cluster has",
    "links": "they were links into the API for serverless instances",
}
_ONLY_FLEX = Caveat(
    VALUE_CHANGES,
    "this now lists every Flex cluster, and no instance that became a free or dedicated one",
)


def _cloud(cluster: Code) -> Reading:
    """A dedicated cluster has no backing provider."""
    names = (
        first_region(cluster).attr(each) for each in ("backing_provider_name", "provider_name")
    )
    return Reading(as_local(code.call("coalesce", *names), "cloud"))


def _private_addresses(cluster: Code) -> Reading:
    endpoints = cluster.attr("connection_strings", "private_endpoint")
    return Reading(code.call("coalesce", endpoints, code.tuple_of()).splat("srv_connection_string"))


def _old_id(cluster: Code) -> Reading:
    def encoded(name: str) -> list[str | Code]:
        parts = (code.string(name), cluster.attr(name))
        key, value = (code.call("base64encode", each) for each in parts)
        return [key, ":", value]

    old = code.string(*encoded("name"), "-", *encoded("project_id"))
    why = "The id of the serverless instance, so that what holds it does not change."
    return Reading(as_local(old, "old_id", why))


_READS: dict[str, Read] = {
    "id": _old_id,
    "connection_strings_private_endpoint_srv": _private_addresses,
    "connection_strings_standard_srv": lambda x: Reading(
        x.attr("connection_strings", "standard_srv")
    ),
    "provider_settings_backing_provider_name": _cloud,
    "provider_settings_region_name": lambda x: Reading(first_region(x).attr("region_name")),
    _PROVIDER: lambda _: Reading(code.string("SERVERLESS")),
    "tags": same("tags", Pairs()),
    **{name: gone(f"{name} has no equivalent: {why}") for name, why in _NO_EQUIVALENT.items()},
}


def _verbs(subject: str) -> list[Verb]:
    """`id` and `state_name` could be set, and the addresses ignored, to no effect."""
    ignored_as = {name: () for name in _READS if name.startswith("connection_strings")}
    return [
        *(
            Verb(f"{subject}.{name}", "", read=read, ignored_as=ignored_as.get(name))
            for name, read in _READS.items()
        ),
        *(drop_argument(f"{subject}.{name}") for name in (*_NO_EQUIVALENT, "id", "state_name")),
    ]


class _Instance(Reimport):
    def __init__(
        self, declaration: Declaration, old_name: str, renamed: RenamedType, context: Context
    ) -> None:
        super().__init__(declaration, old_name, renamed, context)
        self.view = old_shape(SERVERLESS, reads_of(self.verbs))

    def edit_body(self, draft: Draft) -> None:
        super().edit_body(draft)
        for definition, own, in_force in draft.layers(self.declaration):
            self._edit_block(draft, definition, own, in_force)
        self.given |= {"cluster_type", "replication_specs"}
        message = f"{self.declaration.address} is taken to have become a Flex cluster"
        draft.report(self.declaration, ASSUMED_FLEX.at(self.declaration.location, message))

    def ignored(self, path: Path) -> list[Path]:
        if name := {_PROVIDER: "provider_name", **_IN_REGION}.get(str(path[0]) if path else ""):
            return [("replication_specs", 0, "region_configs", 0, name)]
        return super().ignored(path)

    def without_import(self, obstacle: str, draft: Draft) -> None:
        message = f"{self.declaration.address} needs an import to become a cluster, and {obstacle}"
        raise Refusal(SERVERLESS_STAYS.at(self.declaration.location, message))

    def _edit_block(
        self, draft: Draft, block: Definition, own: Sequence[Member], in_force: Sequence[Member]
    ) -> None:
        body = BodyEditor(
            draft.edit(self.declaration, block.file, block.location), block.block.body
        )
        tags = find_blocks(own, "tags")
        if tags:
            check(tags, ADVANCED_CLUSTER, SERVERLESS)
            body.replace(tags, AttributeWriter().assignment(tags, SHARED_BLOCKS["tags"]))
        folded = [m for m in own if isinstance(m, Field) and m.name in (_PROVIDER, *_IN_REGION)]
        if folded or not block.file.is_override:
            specs = AttributeWriter().assignment([_flex_spec(in_force, block)], ZONE)
            body.remove(folded)
            name = find_field(own, "name")
            if name and name.origin.item and not block.file.is_override:
                cluster_type = code.join('cluster_type = "REPLICASET"')
                body.editor.insert_after(body.body, name.origin.item, cluster_type)
            body.add_after_arguments(specs)
        items = [each.origin.item for each in tags] + [each.origin.item for each in folded]
        draft.settled_arguments.update(block.file.locate(item) for item in items if item)
        backup = find_field(own, "continuous_backup_enabled")
        if backup and backup.term.known.truth is not False:
            message = "Atlas made an instance with continuous backup a dedicated cluster"
            draft.report(self.declaration, DROPPED_ARGUMENT.at(backup.origin.location, message))


def _flex_spec(members: Sequence[Member], block: Definition) -> Nested:
    fields = []
    for old, new in {_PROVIDER: "provider_name", **_IN_REGION}.items():
        if not (field := find_field(members, old)):
            message = f"{SERVERLESS} lacks {old}, which is required"
            raise Refusal(INVALID_INPUT.at(block.location, message))
        term = literal("FLEX") if old == _PROVIDER else field.term
        fields.append(replace(field, name=new, term=term, spaced=False))
    origin = fields[0].origin
    region = Nested("region_configs", [*fields, Field("priority", literal(7), origin)], origin)
    return Nested("replication_specs", [region], origin)


def _flex_clusters(listing: Code) -> Reading:
    cluster = LoopVariables("cluster")
    is_flex = code.binary(
        first_region(cluster.value).attr("provider_name"), "==", code.string("FLEX")
    )
    chosen = cluster.to_list(listing.attr("results"), cluster.value, is_flex)
    reads = _READS | {"id": lambda each: Reading(each.attr("cluster_id"))}
    element = old_shape(f"data.{SERVERLESS}s", reads, "results")
    return Reading(noted(as_local(chosen, "flex"), _ONLY_FLEX), Listed(element, "cluster"))


def _listing(declaration: Declaration, context: Context) -> Conversion:
    subject = f"data.{SERVERLESS}s"
    verbs = [
        retype(subject, f"{ADVANCED}s"),
        Verb(f"{subject}.results", "", read=_flex_clusters),
        Verb(f"{subject}.id", "", read=gone("the list of clusters has no id")),
    ]
    return replaced(verbs, declaration, context)


_ONE = f"data.{SERVERLESS}"

RULE = Rule(
    order=46,
    renamed_types=[
        RenamedType(SERVERLESS, ADVANCED, "{project_id}-{name}", _verbs(SERVERLESS), _Instance)
    ],
    conversions={
        _ONE: partial(replaced, [retype(_ONE, ADVANCED), *_verbs(_ONE)]),
        f"{_ONE}s": _listing,
    },
)
