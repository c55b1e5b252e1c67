"""Where a Terragrunt unit can be given another input."""

from ...hcl.edit.rearrange import Declined
from ...hcl.syntax.nodes import Call, Object
from ...hcl.syntax.parser import parse
from ...terraform.config.module import Module, SourceFile
from ...workspace.files import text_or_none


def own_inputs(unit: Module) -> tuple[SourceFile, Object]:
    """The object in its `inputs`, or the last that is merged there, which wins.

    A run loads only the values of the inputs, so the file itself is read here.
    """
    path = unit.folder / "terragrunt.hcl"
    is_editable = unit.entry and unit.entry.is_given and not unit.stack
    document = parse((text_or_none(path) if is_editable else None) or "")
    inputs = document.body.attribute("inputs")
    frozen = next((file.frozen for file in unit.tfvars if file.path == path), None)
    match inputs and inputs.value:
        case (Object() as found) | Call(name="merge", arguments=[*_, Object() as found]):
            return SourceFile(path, document, frozen), found
    raise Declined("the unit leaves it to a default, and has no `inputs` of its own to add it to")
