"""Turn each api_keys block of a project into a mongodbatlas_api_key_project_assignment.

The new resource repeats as the project does, and is imported. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/project-api-key-migration.md
"""

from dataclasses import replace
from itertools import count, islice

from ...hcl.edit import code
from ...hcl.edit.code import Code, Slot
from ...terraform.blocks.members import Field, Member, Nested, find_blocks
from ...terraform.blocks.write_blocks import write_blocks
from ...terraform.config.addresses import state_addresses
from ...terraform.config.declarations import Declaration
from ...terraform.readers.rewrite.draft import Conversion
from ...terraform.readers.rewrite.verb_conversion import Setting, Verb, VerbConversion
from ...terraform.values.known import Known
from ...terraform.values.terms import Term
from ...terraform.verbs import retype
from ..cluster.handover import imports_from_configuration
from ..reimport import IMPORT_NEEDED
from ..rule import Rule

_TYPE = "mongodbatlas_api_key_project_assignment"


def _assignment(project: Declaration, position: int) -> Conversion:
    """Stands for the new resource, whose import repeats as the project does."""
    names = (f"{project.name}_key" + (f"_{n}" if n > 1 else "") for n in count(1))
    free = (name for name in names if not project.module.find("resource", _TYPE, name))
    name = next(islice(free, position, None))
    return VerbConversion(project, [retype(project.type, _TYPE)], lambda *_: name)


def _split_off(setting: Setting) -> None:
    draft, project, found = setting.draft, setting.declaration, setting.definition
    blocks = find_blocks(draft.readers[found].members(), "api_keys")
    if len(project.definitions) > 1 or any(b.loops or not b.term("api_key_id") for b in blocks):
        return  # It is reported as removed.
    for position, block in enumerate(blocks):
        if block.origin.item is setting.item:
            editor, assignment = setting.editor(), _assignment(project, position)
            project_id = Term(_instance(setting).attr("id"), Known())
            editor.remove_item(setting.body, setting.item)
            resource = _resource(assignment, block, project_id, setting)
            for new in (resource, *_imports(assignment, block, project_id, setting)):
                editor.insert_after(found.parent, found.block, new, spaced=True)


def _instance(setting: Setting) -> Code:
    project = setting.declaration
    address = code.variable(project.type).attr(project.name)
    if project.argument("count"):
        instance = setting.draft.readers[setting.definition].instance
        return address.index(code.variable(Slot(instance, "value", "count.index")))
    return address.index(code.variable("each").attr("key")) if project.is_repeated else address


def _resource(assignment: Conversion, block: Nested, project_id: Term, setting: Setting) -> Code:
    def renamed(member: Member) -> Member:
        return replace(member, name="roles") if member.name == "role_names" else member

    editor = setting.editor()
    meta = [
        Field(name, Term(editor.quote(found[1]), Known()), block.origin)
        for name in ("count", "for_each", "provider")
        if (found := setting.declaration.argument(name))
    ]
    members: list[Member] = [
        *meta,
        Field("project_id", project_id, block.origin, spaced=bool(meta)),
    ]
    members += map(renamed, block.members)
    header = f'resource "{_TYPE}" "{assignment.new_name}"'
    return write_blocks([replace(block, name=header, members=members)])


def _imports(
    assignment: Conversion, block: Nested, project_id: Term, setting: Setting
) -> list[Code]:
    project, module = setting.declaration, setting.declaration.module
    is_imported = any(
        each.block.name == "import" and to.declaration is project
        for each, _, to in state_addresses(module)
    )
    key = block.term("api_key_id")
    if key and not (module.has_unseen_callers or module.source.is_called or is_imported):
        return imports_from_configuration(assignment, [project_id, "/", key], setting.draft)
    address = f"{_TYPE}.{assignment.new_name}"
    message = f"{address} needs an import of {{project_id}}/{{api_key_id}} in each root, by hand"
    setting.draft.report(project, IMPORT_NEEDED.at(setting.location, message))
    return []


_KEYS = "mongodbatlas_project.api_keys"
_VERB = Verb(_KEYS, "has its API keys as resources of their own", _split_off, ignored_as=())

RULE = Rule(order=160, verbs=[_VERB])
