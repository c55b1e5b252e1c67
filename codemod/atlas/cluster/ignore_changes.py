"""What each path in a cluster's ignore_changes becomes."""

from collections.abc import Callable, Collection, Iterator, Sequence

from ...hcl.edit.edits import Editor
from ...hcl.syntax.nodes import Body, Expression
from ...terraform.blocks.ignore_changes import Path, Translate, ignored_entries, replace_ignored
from ...terraform.blocks.members import Field, Member, find_blocks, find_term
from ...terraform.blocks.set_blocks import may_yield_nothing
from ...terraform.config.module import SourceFile
from .destinations import Place, destinations
from .findings import IGNORE_CHANGES_BOUND, IGNORE_CHANGES_MEANING
from .later_changes import EDITS_IGNORED
from .root_settings import Report
from .schema import LEGACY_READ_ONLY, OPTIONS_GONE_IN_2, SCALINGS, SHARED_BLOCKS, SPECS
from .topology import Region, Topology

_SINGLES = {*SPECS, *SCALINGS, "connection_strings"}.union(
    name for name, shape in SHARED_BLOCKS.items() if shape.form == "single"
)
_SHARDS_IGNORED = (
    "only all of replication_specs keeps the shards that are added in Atlas, so that is ignored"
    " now, and hides edits to sizes and regions too"
)
_ALL_SPECS: Path = ("replication_specs",)
_BLOCKS_AT = {Place.SPECS: SPECS, Place.ELECTABLE: SPECS[:1], Place.SCALING: SCALINGS[:1]}


class IgnoreChanges:
    def __init__(
        self,
        topology: Topology,
        target: int,
        file: SourceFile,
        report: Report,
        members: Sequence[Member],
        is_expanded: bool = True,
    ) -> None:
        """`members` are those of the cluster before the rewrite."""
        self._topology, self._target, self._file, self._report = topology, target, file, report
        self._members, self._is_expanded, self._is_padded = members, is_expanded, False
        self._listed: set[Path] = set()
        self._ignores_all_specs = False

    def rewrite(
        self,
        editor: Editor,
        body: Body,
        translate: Translate,
        more: Callable[[list[Path]], list[Path]],
    ) -> None:
        """`more` is given the translated paths, and says which to add to them."""
        entries = ignored_entries(body)
        self._listed = {path for path, _ in entries}
        self._ignores_all_specs = _ALL_SPECS in self._listed or any(
            map(self._protects_shards, self._listed)
        )
        new = {node: translate(path, node) for path, node in entries if path}
        extra = more([path for paths in new.values() for path in paths])
        heading = f"Covers up to {self._bounds()}." if self._is_padded else ""
        replace_ignored(editor, body, new, extra, heading)

    def of_legacy(self, path: Path, node: Expression) -> list[Path]:
        name = str(path[0])
        if name in LEGACY_READ_ONLY:
            return []
        if name == "replication_specs":
            return self._all_specs(node)
        if name == "bi_connector" and len(path) > 1:
            path = (name, 0, *path[1:])
        if name not in destinations(self._target):
            return self._respelled(path)
        place, new_name = destinations(self._target)[name]
        if place is Place.ROOT:
            return [(new_name,)]
        if place is Place.SHARDS:
            return self._of_shard_count(path, node)
        if self._ignores_all_specs:
            return []
        if place is Place.REGION:
            return self._bounded(node, [(*region, new_name) for region, _ in self._regions()])
        return self._bounded(node, self._in_every(_BLOCKS_AT.get(place, ()), new_name))

    def of_advanced(self, path: Path, node: Expression) -> list[Path]:
        if path == _ALL_SPECS:
            return self._all_specs(node)
        if path == ("disk_size_gb",) and self._target == 2:
            disks = [] if self._ignores_all_specs else self._in_every(SPECS, "disk_size_gb")
            return self._bounded(node, disks)
        if path[0] != "replication_specs" or len(path) < 2 or not isinstance(path[1], int):
            return self._respelled(path)
        if path[2:] == ("num_shards",):
            return self._of_shard_count(path, node)
        if self._ignores_all_specs:
            return []
        if not self._is_expanded:
            return self._respelled(path)
        shards, covers_others = self._topology.shards_of(path[1])
        if covers_others:
            self._warn(node, "this zone's positions are not fixed, so other zones are ignored too")
        paths = [new for at in shards for new in self._respelled((path[0], at, *path[2:]))]
        return self._bounded(node, paths)

    def _protects_shards(self, path: Path) -> bool:
        """Whether this path kept the shards that were added in Atlas."""
        is_of_zone = path[:1] == _ALL_SPECS and path[2:] == ("num_shards",)
        # Beside replication_specs blocks, it was their count that a plan compared.
        zones = find_blocks(self._members, "replication_specs")
        is_of_root = path == ("num_shards",) and may_yield_nothing(zones)
        cluster_type = find_term(self._members, "cluster_type")
        is_replica_set = cluster_type is not None and cluster_type.string == "REPLICASET"
        may_have_shards = not is_replica_set or ("cluster_type",) in self._listed
        return (is_of_zone or is_of_root) and may_have_shards

    def _of_shard_count(self, path: Path, node: Expression) -> list[Path]:
        if _ALL_SPECS in self._listed or not self._protects_shards(path):
            return []
        self._warn(node, _SHARDS_IGNORED)
        # A type that the rewrite has to state follows from the shards.
        is_type_free = not find_term(self._members, "cluster_type")
        is_type_free &= ("cluster_type",) not in self._listed
        return [_ALL_SPECS, ("cluster_type",)] if is_type_free else [_ALL_SPECS]

    def _all_specs(self, node: Expression) -> list[Path]:
        """No narrower path ignores a region that was added in Atlas, so this one has to stay."""
        moves = destinations(self._target)
        given = (m.name for m in self._members if isinstance(m, Field) and not m.term.is_null)
        folded = (name for name in given if name in moves and moves[name].is_in_specs)
        hidden = [name for name in folded if (name,) not in self._listed]
        hardware = [name for name in hidden if moves[name].place is not Place.REGION]
        if hidden:
            kind = IGNORE_CHANGES_MEANING if hardware else EDITS_IGNORED
            message = f"replication_specs now also hides edits to {', '.join(hardware or hidden)}"
            self._report(kind.at(self._file.locate(node), message))
        return [_ALL_SPECS]

    def _regions(self) -> Iterator[tuple[Path, Region]]:
        for shard, regions in enumerate(self._topology.shards()):
            for position, present in enumerate(regions):
                yield ("replication_specs", shard, "region_configs", position), present

    def _in_every(self, blocks: Collection[str], name: str) -> list[Path]:
        return [
            path
            for region, present in self._regions()
            for block in blocks
            if block in present
            for path in self._respelled((*region, block, 0, name))
        ]

    def _respelled(self, path: Path) -> list[Path]:
        if path[0] == "bi_connector":
            path = ("bi_connector_config", *path[1:])
        if path[0] == "connection_strings" and str(path[-1]).startswith("aws_private_link"):
            return []
        if self._target == 1:
            return [path]
        is_id = path == ("id",) or (path[0] == "replication_specs" and path[2:] == ("id",))
        if is_id or path[-1] in OPTIONS_GONE_IN_2:
            return []
        steps = zip((None, *path), path, strict=False)
        return [tuple(step for before, step in steps if not (step == 0 and before in _SINGLES))]

    def _bounded(self, node: Expression, paths: list[Path]) -> list[Path]:
        if paths and self._topology.padding:
            message = f"the paths cover up to {self._bounds()}, and leave any more unprotected"
            if not self._is_padded:
                self._report(IGNORE_CHANGES_BOUND.at(self._file.locate(node), message))
            self._is_padded = True
        return paths

    def _bounds(self) -> str:
        padding = sorted(self._topology.padding.items(), reverse=True)
        return " and ".join(f"{most} {what}" for what, most in padding)

    def _warn(self, node: Expression, message: str) -> None:
        self._report(IGNORE_CHANGES_MEANING.at(self._file.locate(node), message))
