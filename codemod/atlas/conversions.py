"""Which conversion each resource and data source gets."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..terraform.declarations import Declaration
from ..terraform.draft import Conversion
from .advanced_cluster import AdvancedCluster, needs_conversion
from .context import Context
from .data_sources import AdvancedDataSource, LegacyDataSource
from .legacy_cluster import LegacyCluster
from .other_resources import (
    AccessList,
    BackupSchedule,
    GlobalClusterConfig,
    MaintenanceWindow,
    Teams,
)
from .schema import ADVANCED, LEGACY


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


def find_conversions(context: Context) -> Iterator[Conversion]:
    for module in context.modules:
        for declaration in module.all("resource", "data"):
            entry = _CONVERSIONS.get((declaration.keyword, declaration.type))
            if entry is None or context.options.target not in entry.targets:
                continue
            if entry.convert is not AdvancedCluster or needs_conversion(declaration, context):
                yield entry.convert(declaration, context)
