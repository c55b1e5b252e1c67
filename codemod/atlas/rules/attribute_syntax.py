"""Turn the blocks of an advanced cluster into the attributes of provider 2.x.

Blocks become objects and lists, dynamic blocks become `for` expressions, and tags and labels
become maps. Readers of the resource and of its data sources follow. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/migrate-to-advanced-cluster-2.0.md
"""

from ...terraform.config.declarations import Declaration
from ..cluster.advanced.resource import AdvancedCluster, needs_conversion
from ..cluster.data_sources import AdvancedDataSource
from ..context import Context
from ..rule import Rule


def convert_cluster(cluster: Declaration, context: Context) -> AdvancedCluster | None:
    return AdvancedCluster(cluster, context) if needs_conversion(cluster, context) else None


RULE = Rule(
    order=40,
    conversions={
        "mongodbatlas_advanced_cluster": convert_cluster,
        "data.mongodbatlas_advanced_cluster": AdvancedDataSource,
        "data.mongodbatlas_advanced_clusters": AdvancedDataSource,
    },
)
