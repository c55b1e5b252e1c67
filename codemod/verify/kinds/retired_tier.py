"""A serverless instance, or an M2 or M5 cluster, which Atlas has turned into something else.

The rewrite writes Flex for the one and keeps the other, since only Atlas knows what they became.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...atlas.cluster.schema import SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS, Region
from ...findings import Kind, Severity
from ...hcl.edit import code
from ...hcl.edit.code import Code
from ...hcl.edit.edits import Editor
from ...hcl.edit.rearrange import Add, Declined, Replace
from ...terraform.config.literals import is_literal, literal_string
from ...terraform.sources.segments import unguarded
from ..cluster.planned import PlannedCluster
from ..cluster.scaling import SIZE, atlas_decides
from ..cluster.types import SERVERLESS
from ..explanation import DifferenceKind, Explanation
from ..findings import MAKE_THE_EDIT
from ..fix.as_code import as_member, as_value, essentials
from ..fix.by_name import by_name
from ..fix.guards import null_if, replacing
from ..fix.repair import NOT_LITERAL, Edits, FileEdit, Repair, Stale
from ..fix.sharing import Sharing, check_kept, needs_another
from ..fix.values import removal

RETIRED_TIER = Kind(
    "plan-changes-tier",
    Severity.ERROR,
    "Atlas has turned a serverless instance, or an M2 or M5 cluster, into another kind than the"
    " code asks for.",
    MAKE_THE_EDIT,
)
_REGION = (SHARDS, 0, REGIONS, 0)
_RETIRED_SIZES = ["M2", "M5"]
_FLEX_SETTINGS = ("name", "project_id", "tags", "termination_protection_enabled")


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation | None:
    live, planned = cluster.live.region_at(_REGION), cluster.planned.region_at(_REGION)
    was_serverless = cluster.former_type == SERVERLESS
    is_retired = _size(planned) in _RETIRED_SIZES and live.provider == "FLEX"
    if is_retired and difference.path[0] not in (SHARDS, *_FLEX_SETTINGS):
        repair = Repair(f"remove `{difference.path[0]}`", _remove_setting)
        return Explanation("A Flex cluster has no such setting", (repair,), kind=RETIRED_TIER)
    if difference.path[0] != SHARDS:
        return None
    if is_retired:
        cause, make = "Atlas has turned the M2 and M5 clusters into Flex clusters", _write_flex
    elif was_serverless and planned.provider == "FLEX" != live.provider:
        cause, make = "Only Atlas knew what this serverless instance has become", _write_tier
    else:
        return None
    if cluster.secrets.hides_any((SHARDS,), [live.values, planned.values]):
        return None
    tiers = [_size(each) if each.provider != "FLEX" else "Flex" for each in (live, planned)]
    return Explanation(
        cause,
        (Repair(f"describe it as {tiers[0]}", make, copies_atlas=not is_retired),),
        kind=RETIRED_TIER,
        topic=RETIRED_TIER,
        summary=" -> ".join(map(str, tiers)),
    )


def _size(region: Region) -> Any:
    return region.nodes(SPECS[0]).values.get(SIZE)


def _write_flex(cluster: PlannedCluster, _: Difference, sharing: Sharing) -> Edits:
    """A size that is an expression may be another elsewhere, so it decides."""
    provider, specs = (cluster.source((*_REGION, name)) for name in ("provider_name", SPECS[0]))
    size = cluster.source((*_REGION, SPECS[0], SIZE))
    if not (provider.value and provider.is_written and size.value and size.is_written):
        raise Stale() if size.is_omitted else Declined("the region is not written out")

    def make() -> Edits:
        for other in sharing.instances[cluster.resource]:
            is_retired = _size(other.planned.region_at(_REGION)) in _RETIRED_SIZES
            if is_retired and other.live.region_at(_REGION).provider != "FLEX":
                raise needs_another("tier", other, cluster)
        assert provider.value and size.value
        file, quote = provider.file, Editor(provider.file.document).quote
        if is_literal(size.value):
            return Edits(
                [(file, Replace(provider.value, as_value("FLEX"))), *removal(specs, _REGION)]
            )
        if specs.value is None:
            raise Declined(NOT_LITERAL)
        if '"FLEX"' in file.document.source(provider.value):
            raise Stale()
        is_flex = code.call("contains", as_value(_RETIRED_SIZES), quote(unguarded(size.value)))
        name = code.conditional(is_flex, as_value("FLEX"), quote(provider.value))
        return Edits(
            [
                (file, replacing(provider.value, name)),
                (file, replacing(specs.value, null_if(is_flex, quote(specs.value)))),
            ]
        )

    return sharing.once(("flex", provider.value), make)


def _remove_setting(cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> Edits:
    """The provider refuses to plan a Flex cluster that differs in one of these."""
    source = cluster.source(difference.path[:1])
    if not source.is_written:
        raise Stale()

    def check() -> None:
        for other in sharing.instances[cluster.resource]:
            if other.live.region_at(_REGION).provider != "FLEX":
                raise needs_another("value", other, cluster)

    sharing.once(("all flex", cluster.resource), check)
    return Edits(removal(source, difference.path))


def _write_tier(cluster: PlannedCluster, _: Difference, sharing: Sharing) -> Edits:
    """Free or dedicated, in place of Flex. Each instance may have become another."""
    return sharing.once(("tier", cluster.resource), lambda: _tier_edits(cluster, sharing))


def _tier_edits(cluster: PlannedCluster, sharing: Sharing) -> Edits:
    provider = cluster.source((*_REGION, "provider_name"))
    backing = cluster.source((*_REGION, "backing_provider_name"))
    file, holder = provider.file, provider.holder
    if not (
        provider.value and backing.value and holder and literal_string(provider.value) == "FLEX"
    ):
        raise Stale() if provider.is_written else Declined(NOT_LITERAL)
    live = {each: each.live.region_at(_REGION) for each in sharing.instances[cluster.resource]}
    for other, region in live.items():
        check_kept(other)
        if region.provider != "FLEX" and other.former_type != SERVERLESS:
            raise needs_another("tier", other, cluster)

    def each_has(value: Callable[[Region], Any], usual: Any) -> Code:
        values = {each: value(region) for each, region in live.items()}
        return by_name(values, usual, holder, provider.scope)

    cloud = Editor(file.document).quote(backing.value)
    name = each_has(lambda region: region.provider if region.is_shared_tier else cloud, "FLEX")
    edits: list[FileEdit] = [(file, replacing(provider.value, name))]
    if not any(region.is_shared_tier for region in live.values()):
        edits += removal(backing, _REGION)
    elif not all(region.is_shared_tier for region in live.values()):
        kept = each_has(lambda region: cloud if region.is_shared_tier else None, cloud)
        edits.append((file, replacing(backing.value, kept)))
    for spec in SPECS:
        if any(spec in essentials(region) for region in live.values()):
            nodes = each_has(partial(_nodes, spec), None)
            edits.append((file, Add(holder, as_member(spec, nodes, as_blocks=False))))
    # A size that is ignored could no longer be raised from that of a free cluster.
    size = (*_REGION, SPECS[0], SIZE)
    scales = all(
        atlas_decides(e.live, size) for e, region in live.items() if region.provider != "FLEX"
    )
    return Edits(edits, [size] if scales else [])


def _nodes(spec: str, region: Region) -> Any:
    return essentials(region).get(spec)


KIND = DifferenceKind(order=30, explain=explain)
