"""A value of a resource with `for_each`, worked out for all its instances at once.

each.value.size * 2        { for key, value in var.clusters : key => value.size * 2 }
"""

from ...hcl.edit import code
from ...hcl.edit.code import Code, Form
from ...hcl.edit.edits import Editor
from ...hcl.edit.loops import LoopVariables
from ..config.declarations import Declaration

EACH = code.variable("each")


def instances_of(resource: Declaration) -> Code | None:
    """Its `for_each`, if that only names a variable or a local, and so reads well twice."""
    written = resource.argument("for_each")
    if written is None or written[0].is_override:
        return None
    collection = Editor(written[0].document).quote(written[1])
    match collection.bare:
        case Code(Form.ATTRIBUTE, _, [Code(Form.VARIABLE, "var" | "local")]):
            return None if collection.comments else collection
    return None


def for_instances(value: Code, instances: Code) -> Code:
    loop = LoopVariables("value", "key")
    variables = {EACH.attr("key"): loop.key, EACH.attr("value"): loop.value}

    def replaced(node: Code) -> Code | None:
        has_own_each = isinstance(node.name, tuple) and "each" in node.name
        return node if has_own_each else variables.get(node)

    return loop.to_map(instances, loop.key, value.rewritten(replaced))
