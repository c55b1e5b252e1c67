"""Which conversion each resource and data source gets."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..terraform.config.declarations import Declaration
from ..terraform.readers.draft import Conversion
from . import catalogue
from .cluster.advanced.resource import AdvancedCluster, needs_conversion
from .cluster.data_sources import AdvancedDataSource, LegacyDataSource
from .cluster.legacy.resource import LegacyCluster
from .cluster.schema import ADVANCED, LEGACY
from .context import Context
from .rules.other_resources import (
    AccessList,
    BackupSchedule,
    GlobalClusterConfig,
    MaintenanceWindow,
    Teams,
)


class _Entry(NamedTuple):
    convert: Callable[[Declaration, Context], Conversion]
    targets: tuple[int, ...] = (2,)


_CONVERSIONS = {
    ("resource", LEGACY): _Entry(LegacyCluster, (1, 2)),
    ("resource", ADVANCED): _Entry(AdvancedCluster, (1, 2)),
    ("data", LEGACY): _Entry(LegacyDataSource, (1, 2)),
    ("data", LEGACY + "s"): _Entry(LegacyDataSource, (1, 2)),
    ("data", ADVANCED): _Entry(AdvancedDataSource),
    ("data", ADVANCED + "s"): _Entry(AdvancedDataSource),
    ("resource", "mongodbatlas_cloud_backup_schedule"): _Entry(BackupSchedule),
    ("data", "mongodbatlas_cloud_backup_schedule"): _Entry(BackupSchedule),
    ("resource", "mongodbatlas_global_cluster_config"): _Entry(GlobalClusterConfig),
    ("data", "mongodbatlas_global_cluster_config"): _Entry(GlobalClusterConfig),
    ("resource", "mongodbatlas_maintenance_window"): _Entry(MaintenanceWindow),
    ("resource", "mongodbatlas_project_ip_access_list"): _Entry(AccessList, (1, 2)),
    ("data", "mongodbatlas_teams"): _Entry(Teams),
}
_RULES: dict[object, catalogue.Rule] = {
    LegacyCluster: catalogue.CLUSTER,
    LegacyDataSource: catalogue.DATA_SOURCES,
    AdvancedCluster: catalogue.ATTRIBUTES,
    AdvancedDataSource: catalogue.ATTRIBUTES,
}


def find_conversions(context: Context) -> Iterator[Conversion]:
    for module in context.modules:
        for declaration in module.all("resource", "data"):
            entry = _CONVERSIONS.get((declaration.keyword, declaration.type))
            if entry is None or context.options.target not in entry.targets:
                continue
            if entry.convert is not AdvancedCluster or needs_conversion(declaration, context):
                conversion = entry.convert(declaration, context)
                if entry.convert is AdvancedCluster and context.options.target == 1:
                    conversion.rule = catalogue.SHARDS.name
                elif entry.convert in _RULES:
                    conversion.rule = _RULES[entry.convert].name
                yield conversion
