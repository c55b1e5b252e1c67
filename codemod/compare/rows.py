"""The reviewer's table: each cluster of each environment, in a few words."""

from collections.abc import Collection, Container, Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..atlas.cluster.snapshot.model import SHARDS
from ..atlas.cluster.snapshot.outline import outline
from ..hcl.syntax.nodes import Attribute, Block, ObjectItem
from ..result import ClusterOutline, ClusterRow
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.dumps.values import ValuePath
from ..terraform.values.exact.value import Value
from .evaluation.addresses import Address, spelled, without_keys
from .evaluation.sides import Cluster, Side, Version
from .inputs.assumptions import Assumptions, Trial
from .provider.atlas import Atlas
from .provider.forms import ADVANCED, LEGACY
from .provider.requests import ATLAS_ZONE, PROVIDERS_ZONE, Request

_LONGEST_EXPRESSION = 60

Pair = tuple[Cluster, Cluster | None]


class Row(Struct, frozen=True):
    address: str
    old: Declaration
    new: Declaration | None
    before: ClusterOutline
    after: ClusterOutline | None


def rows_of(pairs: list[Pair], differing: Container[Declaration]) -> Iterator[Row]:
    for old, new in pairs:
        before = _outline(old.request)
        after: ClusterOutline | None = before
        if old.declaration in differing:
            after = _outline(new.request) if new else None
        address = spelled((new or old).address)
        yield Row(address, old.declaration, new.declaration if new else None, before, after)


def unassumed_rows(
    pairs: list[Pair], differing: Collection[Declaration], old: Version, new: Version
) -> list[Row]:
    """For pairs that rest on made-up values, which a reviewer must not take for real ones."""
    before, after = unassumed(old), unassumed(new).clusters if differing else {}
    plain: dict[Address, Pair] = {}
    for one, other in pairs:
        if found := _counterpart(one, before.clusters):
            if other and found.address != one.address:
                other = replace(other, address=without_keys(other.address))
            plain[found.address] = found, other and (_counterpart(other, after) or other)
    before.release()
    return list(rows_of(list(plain.values()), differing))


def handed_over_rows(version: Version, name: str) -> Iterator[ClusterRow]:
    """The clusters that were rewritten earlier, and whose move may still be pending."""
    modules = version.configuration.code(version.environment.root)
    if handed_over := {cluster for module in modules for cluster in _handed_over(module)}:
        side = unassumed(version)
        for each in side.clusters.values():
            if each.declaration in handed_over:
                address, place = spelled(each.address), each.declaration.location
                yield ClusterRow(address, place, None, _outline(each.request), (), name)
        side.release()


def _handed_over(module: Declarations) -> Iterator[Declaration]:
    named = [(found.block, address) for found, _, address in state_addresses(module)]
    old = {block for block, address in named if address.type == LEGACY}
    is_imported = any(block.name == "removed" for block in old)
    for block, address in named:
        is_new = block in old or (is_imported and block.name == "import")
        if is_new and address.type == ADVANCED and address.declaration:
            yield address.declaration


def _counterpart(cluster: Cluster, clusters: Mapping[Address, Cluster]) -> Cluster | None:
    return clusters.get(cluster.address) or clusters.get(without_keys(cluster.address))


def unassumed(version: Version) -> Side:
    """Its clusters, with no made-up value for what is not known."""
    assumptions = Assumptions()
    assumptions.start(Trial(), learns=False)
    side = Side(version, assumptions, Atlas(), is_old=True, guesses_instances=True)
    side.visit(side.root, version.configuration.with_clusters.__contains__)
    return side


def _outline(request: Request) -> ClusterOutline:
    """A value that is not known is given as its expression."""

    def cell(path: ValuePath, value: Any) -> Any:
        if isinstance(value, (dict, list)):
            is_hidden = path == (SHARDS,) and request.is_secret((SHARDS, 0, "num_shards"))
            return "(sensitive)" if is_hidden else value
        if request.is_secret(path):
            return "(sensitive)"
        if path[-1] == "zone_name" and value in (ATLAS_ZONE, PROVIDERS_ZONE):
            return "1"  # The one zone, which has no name of its own.
        return _expression(request, path) if isinstance(value, Value) else value

    found = outline(request.snapshot, cell)
    size = request.written.get("provider_instance_size_name")
    if isinstance(size, str) and not request.arguments.is_secret(("provider_instance_size_name",)):
        found = replace(found, size=size)
    return replace(found, nodes=found.nodes or "set by Atlas")


def _expression(request: Request, path: ValuePath) -> str:
    file, node = request.place_of(path)
    if isinstance(node, Block):
        node = node.body.attribute("for_each") or node
    text = file.document.source(node.value if isinstance(node, Attribute | ObjectItem) else node)
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_EXPRESSION else f"{text[:_LONGEST_EXPRESSION]}..."
