"""Whether the provider left a value open, or the configuration did.

During an update the provider plans what the source omits as `(known after apply)`, and then keeps
it. What the source computes from something unknown looks the same, and could be anything.
"""

from collections import defaultdict
from collections.abc import Iterator

from ...hcl.syntax.nodes import Attribute, Block, Call, Expression, Node, ObjectItem
from ...terraform.config.scope import Reference, Scope, references
from ...terraform.dumps.plan import Plan, ResourceChange
from ...terraform.sources.configuration import Instance
from ...terraform.sources.finder import Source
from ...terraform.sources.written import definitions, scope_at
from ..cluster.types import is_cluster

_IMPURE = ("bcrypt", "timestamp", "uuid")
_KNOWN_OR_FOLLOWED = ("binding", "count", "each", "local", "path", "terraform", "var")


class Unknowns:
    def __init__(self, plan: Plan) -> None:
        # By the type and name of each block: whether any instance has something unknown.
        self._blocks: dict[tuple[str, ...], bool] = defaultdict(bool)
        for change in plan.resources:
            self._blocks[change.type, change.name] |= change.has_unknowns
        self._open = [change for change in plan.resources if change.has_unknowns]
        self._answers: dict[tuple[Instance, Node], bool] = {}
        self.are_all_in_clusters = all(map(is_cluster, self._open))

    def is_providers(self, source: Source, instance: Instance, change: ResourceChange) -> bool:
        """Whether the source omits the value, or has nothing unknown to compute it from."""
        return source.is_omitted or not any(
            self._may_be_open(value, scope_at(instance, source.scope, value), instance, change)
            for node in source.members or (source.anchor,)
            for value in _expressions(node)
        )

    def _may_be_open(
        self, node: Expression, scope: Scope, instance: Instance, change: ResourceChange
    ) -> bool:
        if (instance, node) not in self._answers:
            self._answers[instance, node] = True  # Until it is shown otherwise, which ends a cycle.
            is_impure = any(isinstance(each, Call) and each.name in _IMPURE for each in node.walk())
            named = [reference for _, reference in references(node, scope)]
            self._answers[instance, node] = (
                is_impure
                or any(self._is_open(reference, change) for reference in named)
                or any(
                    self._may_be_open(earlier.node, earlier.scope, instance, change)
                    for reference in named
                    for earlier in definitions(instance, reference, scope)
                )
            )
        return self._answers[instance, node]

    def _is_open(self, reference: Reference, change: ResourceChange) -> bool:
        if reference.kind not in ("resource", "data"):
            others = (other for other in self._open if other is not change)
            return reference.kind not in _KNOWN_OR_FOLLOWED and any(others)
        # A data source that was read while planning is not among the changes.
        return self._blocks.get(reference.names, reference.kind == "resource")


def _expressions(node: Node) -> Iterator[Expression]:
    match node:
        case Block():
            for item in node.body.items:
                yield from _expressions(item)
        case Attribute() | ObjectItem():
            yield node.value
        case Expression():
            yield node
