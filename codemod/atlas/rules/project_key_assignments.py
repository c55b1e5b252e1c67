"""Turn each api_keys block of a project into a mongodbatlas_api_key_project_assignment.

The new resource repeats as the project does, keeps what its lifecycle protected, and is imported.
Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/project-api-key-migration.md
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.code import Code, Slot
from ...hcl.edit.comments import Comments, remark
from ...hcl.syntax.nodes import Comment
from ...terraform.blocks.ignore_changes import EVERYTHING, ignored_paths
from ...terraform.blocks.members import Field, Member, Nested, find_blocks, find_term
from ...terraform.blocks.write_blocks import write_blocks
from ...terraform.config.addresses import address_of
from ...terraform.config.declarations import Declaration, Definition
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ...terraform.readers.rewrite.verb_conversion import Setting, Verb, VerbConversion
from ...terraform.values.known import Known
from ...terraform.values.terms import Term
from ...terraform.verbs import retype
from ..context import Context
from ..imports import IMPORT_NEEDED, Heir, Imports
from ..rule import Rule
from ..states import Route

if TYPE_CHECKING:
    from ...terraform.dumps.state import Instance

_PROJECT, ASSIGNMENT = "mongodbatlas_project", "mongodbatlas_api_key_project_assignment"
# No `removed` block shows a later run that the assignment exists already, so this does.
_REMINDER = "This exists in Atlas. Delete this line once every root has imported it."


def _convert(project: Declaration, context: Context) -> Conversion | None:
    if not any("api_keys" in each.file.document.source(each.block) for each in project.definitions):
        return None
    outcome = "has its API keys as resources of their own"
    verb = Verb(f"{_PROJECT}.api_keys", outcome, partial(_split_off, context), ignored_as=())
    return VerbConversion(project, [verb], context.free_name)


def _split_off(context: Context, setting: Setting) -> None:
    draft, project, found = setting.draft, setting.declaration, setting.definition
    blocks = find_blocks(draft.readers[found].members(), "api_keys")
    if len(project.definitions) > 1 or any(block.loops for block in blocks):
        return  # It is reported as removed.
    for position, block in enumerate(blocks):
        if block.origin.item is setting.item and (key := block.term("api_key_id")):
            editor, assignment = setting.editor(), _assignment(project, position)
            editor.remove_item(setting.body, setting.item)
            project_id = Term(_instance(setting).attr("id"), Known())
            heir = Heir(
                assignment,
                lambda route: route.instances(_PROJECT, project.name),
                partial(_stored_id, key.known, len(blocks) == 1),
                [project_id, "/", key],
            )
            imports = Imports(heir, draft, context)
            resource = _resource(assignment, block, project_id, setting, bool(imports.obstacle))
            editor.insert_after(found.parent, found.block, resource, spaced=True)
            imports.write()
            if imports.obstacle:
                message = _needs_import(heir, imports.obstacle)
                draft.report(project, IMPORT_NEEDED.at(setting.location, message))


def _assignment(project: Declaration, position: int) -> Conversion:
    """Stands for the new resource, whose import repeats as the project does."""
    names = (f"{project.name}_key" + (f"_{n}" if n > 1 else "") for n in count(1))
    free = (name for name in names if not project.module.find("resource", ASSIGNMENT, name))
    name = next(islice(free, position, None))
    return VerbConversion(project, [retype(project.type, ASSIGNMENT)], lambda *_: name)


def _instance(setting: Setting) -> Code:
    project = setting.declaration
    address = code.variable(project.type).attr(project.name)
    if project.argument("count"):
        instance = setting.draft.readers[setting.definition].instance
        return address.index(code.variable(Slot(instance, "value", "count.index")))
    is_keyed = project.argument("for_each")
    return address.index(code.variable("each").attr("key")) if is_keyed else address


def _resource(
    assignment: Conversion, block: Nested, project_id: Term, setting: Setting, reminds: bool
) -> Code:
    def renamed(member: Member) -> Member:
        return replace(member, name="roles") if member.name == "role_names" else member

    editor, origin = setting.editor(), block.origin
    members: list[Member] = [
        Field(name, Term(editor.quote(found[1]), Known()), origin)
        for name in ("count", "for_each", "provider")
        if (found := setting.declaration.argument(name))
    ]
    members.append(Field("project_id", project_id, origin, spaced=bool(members)))
    members += map(renamed, block.members)
    if kept := [Field(name, Term(value, Known()), origin) for name, value in _lifecycle(setting)]:
        members.append(Nested("lifecycle", kept, origin, spaced=True))
    header = f'resource "{ASSIGNMENT}" "{assignment.new_name}"'
    comments = block.comments + Comments((remark(_REMINDER),) if reminds else ())
    return write_blocks([replace(block, name=header, members=members, comments=comments)])


def _lifecycle(setting: Setting) -> Iterator[tuple[str, Code]]:
    """What of the project's lifecycle applied to its keys too."""
    for lifecycle in setting.body.blocks("lifecycle"):
        for argument in lifecycle.body.attributes():
            if argument.name in ("enabled", "prevent_destroy"):
                yield argument.name, setting.editor().quote(argument.value)
    if any(path[:1] in (("api_keys",), EVERYTHING) for path in ignored_paths(setting.body)):
        yield "ignore_changes", code.tuple_of(*map(code.variable, ("api_key_id", "roles")))


class _PendingImport(Conversion):
    """An assignment that an earlier run split off."""

    def __init__(self, assignment: Declaration, project: Declaration, context: Context) -> None:
        super().__init__(replace(assignment))
        self._project, self._context = project, context
        self.summary = f"{assignment.address} is imported"
        self.is_reminded = bool(reminder_above(assignment.definitions[0]))

    def edit(self, draft: Draft) -> None:
        declaration = self.declaration
        *_, (_, _, members) = draft.layers(declaration)
        key = find_term(members, "api_key_id")
        stored_id = partial(_stored_id, key.known if key else Known(), self.is_reminded)

        def holders(route: Route) -> list["Instance"]:
            """Without the reminder, only a state that lists the key shows that it is not new."""
            projects = route.instances(_PROJECT, self._project.name)
            return [
                each
                for each in projects
                if self.is_reminded or (stored_id(each) or "").partition("/")[2] in _key_ids(each)
            ]

        heir = Heir(self, holders, stored_id)
        imports = Imports(heir, draft, self._context)
        imports.write()
        if imports.obstacle and self.is_reminded:
            message = _needs_import(heir, imports.obstacle)
            draft.report(declaration, IMPORT_NEEDED.at(declaration.location, message))
        if declaration not in draft.changed:
            draft.withdraw(declaration, draft.findings.get(declaration, ()))


def _pending_imports(context: Context) -> Iterator[Conversion]:
    has_states = any(module.source.states for module in context.modules)
    for module in (each for each in context.modules if not each.source.is_remote):
        for assignment in (each for each in module.all("resource") if each.type == ASSIGNMENT):
            found = assignment.argument("project_id")
            address = found and address_of(found[1], module)
            project = address.declaration if address and address.type == _PROJECT else None
            if project and (has_states or reminder_above(assignment.definitions[0])):
                yield _PendingImport(assignment, project, context)


def reminder_above(first: Definition) -> Comment | None:
    text, end = first.file.document.text, first.block.start
    line_above = text.rfind("\n", 0, max(text.rfind("\n", 0, end), 0)) + 1
    comments = first.file.document.comments_between(line_above, end)
    return next((each for each in comments if _REMINDER in each.text), None)


def _stored_id(key: Known, is_only_key: bool, project: "Instance") -> str | None:
    """The key is the one in the code, or else the one in the state that the code may mean."""
    stored = _key_ids(project)
    fitting = [each for each in stored if each in key.seen] or (stored if is_only_key else [])
    key_id = key.string or (fitting[0] if len(fitting) == 1 else None)
    project_id = project.attributes.get("id")
    return f"{project_id}/{key_id}" if key_id and isinstance(project_id, str) else None


def _key_ids(project: "Instance") -> Sequence[str]:
    keys = project.attributes.get("api_keys")
    objects = [each for each in keys if isinstance(each, dict)] if isinstance(keys, list) else []
    return [each["api_key_id"] for each in objects if isinstance(each.get("api_key_id"), str)]


def _needs_import(heir: Heir, obstacle: str) -> str:
    return f"{heir.address} needs an import of {{project_id}}/{{api_key_id}}, and {obstacle}"


RULE = Rule(order=160, conversions={_PROJECT: _convert}, finds=_pending_imports)
