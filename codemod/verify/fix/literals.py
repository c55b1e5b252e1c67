"""The one literal that a cluster's argument comes from, and what else comes from it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct

from ...atlas.cluster.schema import SPECS
from ...hcl.edit.code import Code, join
from ...hcl.edit.rearrange import Add, Declined, Replace
from ...hcl.syntax.nodes import Call, Expression, Node, Object, Tuple
from ...terraform.config.declarations import Declaration
from ...terraform.config.literals import as_number, is_literal, literal_string, unwrapped
from ...terraform.config.module import Module, SourceFile
from ...terraform.config.scope import Scope, references
from ...terraform.dumps.values import ValuePath, at_every_index, without_indexes
from ...terraform.sources.configuration import Instance, where
from ...terraform.sources.written import Written, follow, scope_at, step_back
from ..cluster.planned import PlannedCluster
from .as_code import as_value
from .repair import FileEdit
from .sharing import Sharing, Use
from .unit_inputs import own_inputs


class Literal(Struct, frozen=True):
    written: Written
    # A variable's default also serves other callers, present and future. So a call or a unit that
    # leaves the variable out gets an argument of this name.
    omitted: tuple[Declaration | Module, str] | None

    @property
    def identity(self) -> Hashable:
        """By place, since each Terragrunt unit has its own copy of an input that it includes."""
        return self.written.scope.file.locate(self.written.node), self.omitted

    def set_to(self, value: Code, sharing: Sharing) -> FileEdit:
        if not self.omitted:
            return self.written.scope.file, Replace(self.written.node, value)
        caller, name = self.omitted
        if isinstance(caller, Module):
            file, inputs = sharing.once(("inputs", caller), partial(own_inputs, caller))
            return file, Add(inputs, join(name, " = ", value))
        call = caller.definitions[0]
        return call.file, Add(call.block.body, join(name, " = ", value))


def only_literal(cluster: PlannedCluster, path: ValuePath) -> Literal | None:
    match list(_ends(cluster, path)):
        case [only] if not only.written.path and is_literal(only.written.node):
            return only
    return None


def uses_of(literal: Literal, path: ValuePath, sharing: Sharing) -> list[Use]:
    """Each value of the same name, in any cluster, that the literal may give."""
    patterns = [(*path[:4], spec, *path[5:]) for spec in SPECS] if {*path} & {*SPECS} else [path]

    def index() -> dict[Hashable, list[Use]]:
        found = defaultdict(list)
        for cluster in sharing.clusters:
            for pattern in patterns:
                for each in at_every_index(cluster.planned.values, pattern):
                    for end in _ends(cluster, each):
                        found[end.identity].append(Use(cluster, each))
        return found

    return sharing.once(("literals", without_indexes(patterns[0])), index)[literal.identity]


def check_unread_elsewhere(literal: Literal, uses: list[Use], sharing: Sharing) -> None:
    """Raises Declined if a variable or a local takes the literal anywhere but to these uses."""
    instances = {cluster.resource: cluster.finder.instance for cluster, _ in uses}
    arguments = {member for cluster, path in uses for member in cluster.source(path).members}
    for name in literal.written.names:
        for escape in sharing.reads(name.value).escapes:
            steps, owner = zip(escape.path, name.path, strict=False), escape.scope.owner
            is_other_part = any(None not in pair and pair[0] != pair[1] for pair in steps)
            if is_other_part or (owner and owner.keyword == "variable"):  # As in a validation.
                continue
            others: Iterable[Node] = [escape.node]
            if owner in instances and isinstance(escape.node, Expression):
                found = _reads(literal, instances[owner], escape.node, escape.scope)
                others = (
                    n for n in found if not any(a.start <= n.start < a.end for a in arguments)
                )
            for node in others:
                raise Declined(f"{where(escape.scope.file, node)} uses the same value")


def _reads(literal: Literal, instance: Instance, value: Expression, scope: Scope) -> Iterator[Node]:
    """The names within an argument that stand for the literal."""
    for node, _ in references(value, scope):
        start = Written(node, scope_at(instance, scope, node))
        ends = follow(start, partial(step_back, instance=instance))
        if any(end.node is literal.written.node for end in ends):
            yield node


def spells(file: SourceFile, node: Expression, value: Any) -> bool:
    """Whether a literal can be this value. Terraform converts between numbers and their text."""
    node = unwrapped(node)
    if isinstance(node, Object | Tuple):
        return isinstance(value, dict | list)
    text = literal_string(node)
    text = file.document.source(node) if text is None else text
    other = value if isinstance(value, str) else as_value(value).text
    return text == other or (as_number(text) is not None and as_number(text) == as_number(other))


def _ends(cluster: PlannedCluster, path: ValuePath) -> Iterator[Literal]:
    instance = cluster.finder.instance
    for start in cluster.finder.starts(cluster.source(path)):
        for end in follow(start, partial(_step_back, instance)):
            yield Literal(end, _omitted_argument(instance, end))


def _step_back(instance: Instance, at: Written) -> list[Written] | None:
    """Of the arguments of `coalesce`, only the first that is not null counts."""
    earlier, node = step_back(at, instance), unwrapped(at.node)
    if earlier and isinstance(node, Call) and node.name == "coalesce":
        step = partial(step_back, instance=instance)
        return [each for each in earlier if any(follow(each, step))][:1]
    return earlier


def _omitted_argument(instance: Instance, end: Written) -> tuple[Declaration | Module, str] | None:
    variable = next((name.value for name in end.names), None)
    default = variable.argument("default") if isinstance(variable, Declaration) else None
    if not (isinstance(variable, Declaration) and default and default[1] is end.node):
        return None
    caller = instance.caller(variable.module) or instance.inputs.unit
    return (caller, variable.name) if caller else None
