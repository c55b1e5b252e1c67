"""Turn the blocks of an advanced cluster into the attributes of provider 2.x.

Blocks become objects and lists, dynamic blocks become `for` expressions, and tags and labels
become maps. Readers of the resource and of its data sources follow. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/migrate-to-advanced-cluster-2.0.md
"""

from ...terraform.config.declarations import Declaration
from ...terraform.readers.rewrite.draft import Conversion
from ..cluster.advanced.choice import convert_cluster
from ..cluster.advanced.preview import PreviewCluster, warn_of_hidden_shards
from ..cluster.reads.data_sources import advanced_data_source
from ..context import Context
from ..rule import Rule


def _convert(cluster: Declaration, context: Context) -> Conversion | None:
    """In code that runs on 2.x, num_shards is a dead key, and to expand it would add shards."""
    conversion = convert_cluster(cluster, context)
    runs_on_2 = context.requires_2 and not cluster.argument("disk_size_gb")
    is_dead = runs_on_2 and isinstance(conversion, PreviewCluster) and conversion.is_expanded
    return None if is_dead else conversion


RULE = Rule(
    order=40,
    reports=warn_of_hidden_shards,
    conversions={
        "mongodbatlas_advanced_cluster": _convert,
        "data.mongodbatlas_advanced_cluster": advanced_data_source,
        "data.mongodbatlas_advanced_clusters": advanced_data_source,
    },
)
