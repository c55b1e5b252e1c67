"""The clusters of a plan, each with its source and its past."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ...atlas.cluster.schema import ADVANCED
from ...atlas.cluster.snapshot.model import REGIONS, SHARDS
from ...terraform.config.addresses import state_addresses
from ...terraform.config.declarations import Declaration
from ...terraform.dumps.plan import Plan, ResourceChange
from ...terraform.dumps.values import value_at
from ...terraform.sources.configuration import Configuration
from ..cluster.planned import PlannedCluster
from ..cluster.types import CLUSTER_TYPES, SERVERLESS, is_cluster
from ..secrets import Secrets
from .lifetimes import Lifetimes


class Clusters:
    def __init__(
        self,
        plan: Plan,
        configuration: Configuration,
        secrets: Secrets,
        lifetimes: Lifetimes,
        label: str,
    ) -> None:
        self._plan, self._configuration, self._label = plan, configuration, label
        self._secrets, self._lifetimes = secrets, lifetimes
        self._drift = {change.address: change for change in plan.drift}
        self._forgotten_types: dict[Declaration, str | None] = {}

    def find(self, adopt: Collection[str]) -> Iterator[PlannedCluster]:
        changes = [*filter(is_cluster, self._plan.resources), *self._refused_as_flex()]
        for change in changes:
            instance = self._configuration.instance(change) if change.after else None
            yield PlannedCluster(
                change,
                instance,
                self._secrets.within(change),
                self._drift.get(change.address),
                self._former_type(change),
                self._label,
                is_adopted=any(names_cluster(address, change) for address in adopt),
            )

    def _refused_as_flex(self) -> Iterator[ResourceChange]:
        """The provider fails to plan Flex for a dedicated cluster, but the import shows which."""
        for stored in self._plan.unplanned if self._plan.is_errored else ():
            change = replace(stored, actions=("update",), importing=True)
            region = value_at(change.before, (SHARDS, 0, REGIONS, 0))
            if change.type == ADVANCED and region and self._former_type(change) == SERVERLESS:
                flex = {"provider_name": "FLEX", "region_name": value_at(region, ("region_name",))}
                yield replace(change, after={**change.before, SHARDS: [{REGIONS: [flex]}]})

    def _former_type(self, change: ResourceChange) -> str | None:
        steps = (change.previous_address or "").split(".")
        if moved := [each for each in CLUSTER_TYPES if each in steps and each != change.type]:
            return moved[0]
        if not change.importing:
            return None
        if forgotten := self._lifetimes.predecessor(change):
            return forgotten.type
        # After `terraform state rm`, only the `removed` block is left to say it.
        instance = self._configuration.instance(change)
        return self._forgotten_type(instance.resource) if instance else None

    def _forgotten_type(self, resource: Declaration) -> str | None:
        if resource not in self._forgotten_types:
            found = (
                address.type
                for definition, _, address in state_addresses(resource.module)
                if definition.block.name == "removed" and address.type in CLUSTER_TYPES
                if resource.name in (address.name, f"{address.name}_migrated")
            )
            self._forgotten_types[resource] = next(found, None)
        return self._forgotten_types[resource]


def names_cluster(address: str, change: ResourceChange) -> bool:
    """By its own address, or that of its block."""
    return change.address == address or (
        change.address.startswith(f"{address}[")
        and address.endswith(f"{change.type}.{change.name}")
    )
