"""Whether the provider left a value open, or the configuration did.

During an update the provider plans what the source omits as `(known after apply)`, and then keeps
it. What the source computes from something unknown looks the same, and could be anything.
"""

from collections.abc import Iterator

from ..hcl.syntax.nodes import Attribute, Block, Call, Expression, Node, ObjectItem
from ..terraform.config.scope import Reference, Scope, references
from ..terraform.dumps.plan import Plan, ResourceChange
from .clusters import is_cluster
from .configuration import SourceSite
from .origins import definitions, scope_at
from .trace import SourceTrace

_IMPURE = ("bcrypt", "timestamp", "uuid")
_KNOWN_OR_FOLLOWED = ("binding", "count", "each", "local", "path", "terraform", "var")


class Unknowns:
    def __init__(self, plan: Plan) -> None:
        self._changes = plan.resources
        self._open = [change for change in plan.resources if change.has_unknowns]
        self._answers: dict[tuple[SourceSite, Node], bool] = {}

    @property
    def are_all_in_clusters(self) -> bool:
        return all(map(is_cluster, self._open))

    def is_providers(self, trace: SourceTrace, site: SourceSite, change: ResourceChange) -> bool:
        """Whether the source omits the value, or has nothing unknown to compute it from."""
        return trace.is_omitted or not any(
            self._may_be_open(value, scope_at(site, trace.scope, value), site, change)
            for node in trace.members or (trace.anchor,)
            for value in _expressions(node)
        )

    def _may_be_open(
        self, node: Expression, scope: Scope, site: SourceSite, change: ResourceChange
    ) -> bool:
        if (site, node) not in self._answers:
            self._answers[site, node] = True  # Until it is shown otherwise, which ends a cycle.
            is_impure = any(isinstance(each, Call) and each.name in _IMPURE for each in node.walk())
            named = [reference for _, reference in references(node, scope)]
            self._answers[site, node] = (
                is_impure
                or any(self._is_open(reference, change) for reference in named)
                or any(
                    self._may_be_open(earlier.node, earlier.scope, site, change)
                    for reference in named
                    for earlier in definitions(site, reference, scope)
                )
            )
        return self._answers[site, node]

    def _is_open(self, reference: Reference, change: ResourceChange) -> bool:
        if reference.kind not in ("resource", "data"):
            others = (other for other in self._open if other is not change)
            return reference.kind not in _KNOWN_OR_FOLLOWED and any(others)
        named = [each for each in self._changes if (each.type, each.name) == reference.names]
        # A data source that was read while planning is not among the changes.
        is_missing = reference.kind == "resource" and not named
        return is_missing or any(each.has_unknowns for each in named)


def _expressions(node: Node) -> Iterator[Expression]:
    match node:
        case Block():
            for item in node.body.items:
                yield from _expressions(item)
        case Attribute() | ObjectItem():
            yield node.value
        case Expression():
            yield node
