"""Which differences of an updated cluster are causes, and which only follow from the update."""

from msgspec.structs import replace

from ...atlas.cluster.schema import SCALINGS, SPECS
from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import Nodes
from ...terraform.dumps.values import Pending
from ...terraform.sources.segments import unguarded
from ..cluster.planned import DEFAULT_ZONE, PlannedCluster
from ..cluster.scaling import has_scaling, is_only_recorded, turns_on_effective_fields
from .discrepancies import Discrepancy, discrepancies
from .unknowns import Unknowns


class Causes:
    def __init__(self, cluster: PlannedCluster, unknowns: Unknowns) -> None:
        self._cluster, self._unknowns = cluster, unknowns

    def find(self) -> list[Discrepancy]:
        cluster = self._cluster
        found = [each for each in cluster.differences.values() if not self._is_left_out(each)]
        if turns_on_effective_fields(cluster):
            found = [sent for each in found if (sent := self._with_effective_fields(each))]
        causes = [each for each in found if not self._only_follows(each)]
        # Without the source nobody can tell whose they are, so only an error can stand for them.
        unclear = [each for each in causes if self._is_unclear(each)]
        clear = discrepancies(cluster, [each for each in causes if not self._is_unclear(each)])
        if errors := [each for each in clear if each.is_error]:
            return errors
        return discrepancies(cluster, unclear) or clear or discrepancies(cluster, found)

    def _is_open(self, difference: Difference) -> bool:
        return difference.new is Pending.UNKNOWN and not self._cluster.is_regrouping

    def _is_unclear(self, difference: Difference) -> bool:
        return self._cluster.instance is None and self._is_open(difference)

    def _is_providers(self, difference: Difference) -> bool:
        cluster = self._cluster
        return cluster.instance is not None and self._unknowns.is_providers(
            cluster.source(difference.path), cluster.instance, cluster.change
        )

    def _is_left_out(self, difference: Difference) -> bool:
        """Whether an added block omits it, and gets what the live shard has."""
        if not self._cluster.is_left_to_atlas(difference):
            return False
        if difference.new is not Pending.UNKNOWN:
            return True
        if self._cluster.instance:
            return self._is_providers(difference)
        # A whole block is unknown only by its `for_each`.
        return difference.path[-1] in SPECS + SCALINGS and self._unknowns.are_all_in_clusters

    def _with_effective_fields(self, difference: Difference) -> Difference | None:
        """While the flag changes, the provider does not fill in what is omitted from the state."""
        path, live = difference.path, difference.old
        if difference.new is not Pending.UNKNOWN:
            return None if is_only_recorded(self._cluster, path) else difference
        if not self._is_providers(difference):
            return difference
        if path[-1] == "zone_name":
            return None if live == DEFAULT_ZONE else replace(difference, new=DEFAULT_ZONE)
        has_nodes = path[-1] in SPECS and isinstance(live, dict) and not Nodes(live).is_idle
        return replace(difference, new=None) if has_scaling(live) or has_nodes else None

    def _only_follows(self, difference: Difference) -> bool:
        """During any update, the provider leaves open or recomputes what the source omits."""
        cluster, is_idle = self._cluster, self._cluster.is_idle(difference.path)
        if self._is_open(difference):
            return is_idle or self._is_providers(difference)
        source = cluster.source(difference.path) if is_idle and cluster.instance else None
        value = source.value if source and source.is_written else None
        return is_idle and (value is None or unguarded(value) is not value)
