"""A cluster in a few words, for the reviewer's table."""

from collections.abc import Sequence
from decimal import Decimal

from ...result import ClusterOutline
from ...terraform.blocks.members import Member, find_blocks, find_term
from ...terraform.values.known import Known, constant, either
from .layout import Layout
from .schema import NODE_SPECS

_UNKNOWN = "set elsewhere"


def advanced_outline(members: Sequence[Member]) -> ClusterOutline:
    layout = Layout(members)
    specs = {name: _members(layout.regions, spec) for name, spec in NODE_SPECS.items()}
    counts = {name: _members(found, "node_count") for name, found in specs.items()}
    sizes = _members(specs["electable_nodes"], "instance_size")
    return _outline(layout, _members(layout.regions, "region_name"), counts, sizes)


def legacy_outline(members: Sequence[Member]) -> ClusterOutline:
    def root(name: str, default: Known) -> list[Known]:
        term = find_term(members, name)
        return [term.known if term else default]

    layout, sizes = Layout(members), root("provider_instance_size_name", Known())
    if regions := _members(layout.regions, "region_name"):
        counts = {name: _members(layout.regions, name) for name in NODE_SPECS}
        return _outline(layout, regions, counts, sizes)
    counts = {"electable_nodes": root("replication_factor", constant(3))}
    has_zones = find_blocks(members, "replication_specs")
    shards = None if has_zones else root("num_shards", constant(1))
    return _outline(layout, root("provider_region_name", Known()), counts, sizes, shards)


def _outline(
    layout: Layout,
    regions: list[Known],
    counts: dict[str, list[Known]],
    sizes: list[Known],
    shards: list[Known] | None = None,
) -> ClusterOutline:
    specs = layout.specs
    zones = _members(specs.each().alternatives, "zone_name")
    shard_count = f"{layout.most_shards}" if not specs.open else f"up to {layout.most_shards}"
    if layout.is_replica_set:
        shard_count = "1"
    elif shards or not specs.is_complete:
        shard_count = _words(shards or [])
    nodes = [
        f"{' + '.join(sorted((_words([n], ' or ') for n in found), reverse=True))} {kind}"
        for name, all_counts in counts.items()
        for kind in [name.removesuffix("_nodes").replace("_", "-")]
        if (found := [n for n in all_counts if any(n.numbers) or not n.is_complete])
    ]
    return ClusterOutline(
        zones=_words(zones) if zones else "1",
        shards=shard_count,
        regions=_words(regions),
        nodes=", ".join(nodes) or "default",
        size=_words(sizes, " or "),
    )


def _members(objects: Sequence[Known], name: str) -> list[Known]:
    return [each.member(name) for each in objects if name in each.members]


def _words(values: Sequence[Known], separator: str = ", ") -> str:
    value = either(values) if values else Known()
    if value.sensitive:
        return "(sensitive)"
    numbers = sorted(seen for seen in value.seen if isinstance(seen, Decimal))
    words = [*(f"{number.normalize():f}" for number in numbers), *filter(None, value.strings)]
    if len(words) > 6:
        words[5:] = [f"{len(words) - 5} more"]
    if words and not value.is_complete:
        return f"{separator.join(words)} unless {_UNKNOWN}"
    return separator.join(words) or _UNKNOWN
