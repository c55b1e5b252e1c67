"""Gives a cluster the shards and regions that Atlas has."""

from collections import Counter
from functools import partial
from typing import Any

from ...atlas.cluster.schema import SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import Region, Shard
from ...hcl.edit import code
from ...hcl.edit.edits import Editor
from ...hcl.edit.loops import LoopVariables
from ...hcl.edit.rearrange import Declined, Replace, Revise
from ...hcl.syntax.nodes import Expression, Tuple
from ...terraform.config.literals import literal_integer
from ...terraform.dumps.values import same
from ...terraform.sources.reorder import NOT_WRITTEN_OUT
from ...terraform.sources.segments import Segment
from ..cluster.planned import PlannedCluster
from .as_code import as_value, essentials
from .repair import Edits, FileEdit, Stale
from .sharing import Sharing, Use, check_kept, needs_another


def correct_count(cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> Edits:
    """Corrects the literal in `range(N)`, or repeats the only shard."""
    use, source = Use(cluster, difference.path), cluster.source(difference.path)
    if not source.is_written or cluster.planned.is_grouped:
        raise Declined(NOT_WRITTEN_OUT)
    counts = _live_counts(use, sharing)

    def make() -> Edits:
        for other in sharing.uses(*use):
            check_kept(other.cluster)
            if _live_counts(other, sharing) != counts:
                raise needs_another("count", other.cluster, cluster)
        edits: list[FileEdit] = []
        for part, planned in Counter(_producers(use)).items():
            if counts[part] != planned:
                edits.append((source.file, _recounted(part, planned, counts[part])))
        return Edits(edits)

    return sharing.once(("count", source.members, tuple(counts.items())), make)


def add_regions(cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> Edits:
    """After the written ones, with the same expression wherever they have the same size."""
    use, source = Use(cluster, difference.path), cluster.source(difference.path)
    listed, regions = source.value, _missing_regions(use, sharing)
    if not (source.is_written and isinstance(listed, Tuple)):
        raise Declined(NOT_WRITTEN_OUT)
    if len(listed.items) != len(difference.new):
        raise Stale()
    if difference.added or difference.removed[0] != len(difference.new):
        raise Declined("the regions would have to be put in another order too")

    def make() -> Edits:
        for other in sharing.uses(*use):
            check_kept(other.cluster)
            if _missing_regions(other, sharing) != regions:
                raise needs_another("list of regions", other.cluster, cluster)
        size = cluster.source((*difference.path, 0, SPECS[0], "instance_size"))
        first = Region(difference.new[0]).nodes(SPECS[0]).values.get("instance_size")
        written = _missing_regions(use, sharing)
        for nodes in (region[spec] for region in written for spec in SPECS if spec in region):
            if size.is_written and size.value and same(nodes.get("instance_size"), first):
                nodes["instance_size"] = Editor(size.file.document).quote(size.value)
        return Edits([(source.file, Revise(listed, partial(_append, written)))])

    return sharing.once(("regions", listed, repr(regions)), make)


def _missing_regions(use: Use, sharing: Sharing) -> list[dict[str, Any]]:
    found = sharing.fixable.get(use)
    return [essentials(Region(found.old[index])) for index in found.removed] if found else []


def _append(regions: list[dict[str, Any]], editor: Editor, listed: Tuple) -> None:
    items = [*map(editor.quote, listed.items), *map(as_value, regions)]
    editor.replace(listed, code.lines("[", *(code.join(item, ",") for item in items), "]"))


def _recounted(part: Segment, planned: int, live: int) -> Replace | Revise:
    if isinstance(part.parent, Tuple) and part.parent.items == [part.node] and part.is_single:
        return Revise(part.parent, partial(_repeat, live))
    written = part.counter and literal_integer(part.counter)
    if part.counter is None or written is None or not live:
        raise Declined("it takes more than another literal in `range`")
    if written != planned:
        raise Stale()
    return Replace(part.counter, code.number(live))


def _repeat(count: int, editor: Editor, listed: Tuple) -> None:
    only: Expression = listed.items[0]
    loop = LoopVariables("shard").to_list(
        code.call("range", code.number(count)), editor.quote(only)
    )
    editor.replace(listed, loop)


def _producers(use: Use) -> list[Segment]:
    found = use.cluster.finder.producers(use.path, use.cluster.source(use.path))
    if None in found:
        raise Declined("it is not clear which code yields which item")
    return [part for part in found if part]


def _live_counts(use: Use, sharing: Sharing) -> Counter[Segment]:
    """How many shards each part of the list should yield."""
    producers = _producers(use)
    counts = Counter(producers)
    if difference := sharing.fixable.get(use):
        counts.subtract(producers[index] for index in difference.added)
        zones = [use.cluster.live_value((*use.path, n, "zone_name")) for n in range(len(producers))]
        for index in difference.removed:
            zone = Shard(difference.old[index]).values.get("zone_name")
            owners = {part for part, name in zip(producers, zones, strict=True) if name == zone}
            if len(owners) != 1:
                raise Declined("it takes a new block or object")
            counts.update(owners)
    return counts
