"""For clusters that share code and need different values: `lookup({ prod = 1 }, var.name, 0)`."""

from collections.abc import Mapping
from typing import Any

from ...hcl.edit import code
from ...hcl.edit.code import Code
from ...hcl.edit.edits import Editor
from ...hcl.syntax.nodes import Node
from ...terraform.config.scope import Scope, references
from ..cluster.planned import PlannedCluster
from .as_code import as_value
from .sharing import needs_another


def by_name(values: Mapping[PlannedCluster, Any], usual: Any, at: Node, scope: Scope) -> Code:
    """The code that gives each its value, to stand `at` a place. `usual` needs no entry."""
    first = next(iter(values))
    if all(value == values[first] for value in values.values()):
        return as_value(values[first])
    source = first.source(("name",))
    table: dict[str, Any] = {}
    for cluster, value in values.items():
        name = cluster.planned.name
        is_public = name and not cluster.secrets.hides(("name",), name)
        if (
            not is_public
            or cluster.resource is not first.resource
            or table.setdefault(name, value) != value
        ):
            raise needs_another("value", cluster, first)
    if not (source.value and source.holder and source.scope.module is scope.module):
        raise needs_another("value", cluster, first)
    is_inside = source.file is scope.file and source.holder.start < at.start < source.holder.end
    kinds = {reference.kind for _, reference in references(source.value, source.scope)}
    if kinds & {"each", "count"} and not is_inside:
        raise needs_another("value", cluster, first)
    unusual = {name: value for name, value in table.items() if value != usual}
    written = Editor(source.file.document).quote(source.value)
    return code.call("lookup", as_value(unusual), written, as_value(usual))
