"""Turn the cluster data sources into the advanced ones.

Retypes mongodbatlas_cluster and mongodbatlas_clusters, and rewrites their readers.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/cluster-to-advanced-cluster-migration-guide.md
"""

from ..cluster.reads.data_sources import LegacyDataSource
from ..rule import Rule

_TYPES = ("data.mongodbatlas_cluster", "data.mongodbatlas_clusters")

RULE = Rule(order=20, targets=(1, 2), conversions=dict.fromkeys(_TYPES, LegacyDataSource))
