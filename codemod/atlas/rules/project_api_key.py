"""Move the project and roles of an API key into a project_assignment block.

A key that already has such a block only loses its own project_id.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/1.12.0-upgrade-guide.md
"""

from ...terraform.blocks.body_edits import BodyEditor
from ...terraform.blocks.members import Nested, find_blocks, find_field
from ...terraform.blocks.write_blocks import write_blocks
from ...terraform.readers.rewrite.verb_conversion import Setting, Verb
from ..rule import Rule

_BLOCK = "project_assignment"


def _assign(setting: Setting) -> None:
    members = setting.draft.readers[setting.definition].members()
    project, roles = find_field(members, "project_id"), find_field(members, "role_names")
    if find_blocks(members, _BLOCK):
        setting.editor().remove_item(setting.body, setting.item)
    elif project and roles:
        editor = setting.editor()
        BodyEditor(editor, setting.body).remove([project, roles])
        block = Nested(_BLOCK, [project, roles], project.origin)
        editor.append(setting.body, write_blocks([block]), spaced=True)


_KEY = "mongodbatlas_project_api_key"
_VERBS = [
    Verb(f"{_KEY}.project_id", f"has {_BLOCK}", _assign, ignored_as=(_BLOCK,), gives=_BLOCK),
    Verb(f"{_KEY}.role_names", f"has {_BLOCK}", ignored_as=(_BLOCK,)),
]

RULE = Rule(order=150, targets=(1, 2), verbs=_VERBS)
