"""The reviewer's table: each cluster of each environment, in a few words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..atlas.cluster.snapshot.model import SHARDS
from ..atlas.cluster.snapshot.outline import outline
from ..findings import Location
from ..hcl.syntax.nodes import Attribute, Block, ObjectItem
from ..result import ClusterOutline, ClusterRow
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.module import Module
from ..terraform.dumps.values import ValuePath
from ..terraform.values.exact.value import Value
from .addresses import Address, spelled, without_keys
from .assumptions import Assumptions, Trial
from .atlas import Atlas
from .environments import Configuration
from .forms import ADVANCED, LEGACY
from .requests import ATLAS_ZONE, PROVIDERS_ZONE, Request
from .run import Compared, version_of
from .sides import Cluster, Side, Version
from .trials import Pair

_LONGEST_EXPRESSION = 60


def rows_of(
    compared: Compared, locate: Callable[[Cluster, Cluster | None], Location]
) -> Iterator[ClusterRow]:
    remarks: dict[Declaration, list[str]] = {}
    for each in (found.difference for found in compared.verdict.found):
        halves = ", and ".join(filter(None, [each.old, each.new]))
        remarks.setdefault(each.about, []).append(f"{each.subject} {halves}")
    pairs = compared.verdict.pairs
    if compared.verdict.is_assumed:
        pairs = _without_assumptions(pairs, compared, differs=bool(remarks))
    for old, new in pairs:
        to_check = tuple(remarks.get(old.declaration, ()))
        before = _outline(old.request)
        after = (new and _outline(new.request)) if to_check else before
        address = spelled((new or old).address)
        yield ClusterRow(address, locate(old, new), before, after, to_check, compared.name)


def handed_over_rows(
    configuration: Configuration, start: Module, top: Path
) -> Iterator[ClusterRow]:
    """The clusters that were rewritten earlier, and whose move may still be pending."""
    modules = (
        configuration.declared[each] for each in start.code() if each in configuration.declared
    )
    handed_over = {cluster for module in modules for cluster in _handed_over(module)}
    for environment in configuration.environments(start) if handed_over else ():
        for address, _, cluster, request, _ in _unassumed(
            version_of(configuration, environment)
        ).values():
            if cluster in handed_over:
                name = environment.name(top)
                yield ClusterRow(
                    spelled(address), cluster.location, None, _outline(request), (), name
                )


def _handed_over(module: Declarations) -> Iterator[Declaration]:
    named = [(found.block, address) for found, _, address in state_addresses(module)]
    old = {block for block, address in named if address.type == LEGACY}
    is_imported = any(block.name == "removed" for block in old)
    for block, address in named:
        is_new = block in old or (is_imported and block.name == "import")
        if is_new and address.type == ADVANCED and address.declaration:
            yield address.declaration


def _without_assumptions(pairs: list[Pair], compared: Compared, *, differs: bool) -> list[Pair]:
    before = _unassumed(compared.old)
    after = _unassumed(compared.new) if differs else {}
    found: dict[Address, Pair] = {}
    for old, new in pairs:
        if plain := _counterpart(old, before):
            if new and plain.address != old.address:
                new = new._replace(address=without_keys(new.address))
            found[plain.address] = plain, new and (_counterpart(new, after) or new)
    return list(found.values())


def _counterpart(cluster: Cluster, clusters: Mapping[Address, Cluster]) -> Cluster | None:
    return clusters.get(cluster.address) or clusters.get(without_keys(cluster.address))


def _unassumed(version: Version) -> dict[Address, Cluster]:
    """The clusters with no made-up value in them. An unknown `count` gives one instance."""
    assumptions = Assumptions()
    assumptions.start(Trial(), learns=False)
    side = Side(version, assumptions, Atlas(), is_old=True, guesses_instances=True)
    side.visit(side.root, version.configuration.with_clusters)
    return side.clusters


def _outline(request: Request) -> ClusterOutline:
    """A value that is not known is given as its expression."""

    def cell(path: ValuePath, value: Any) -> Any:
        if isinstance(value, dict | list):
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
