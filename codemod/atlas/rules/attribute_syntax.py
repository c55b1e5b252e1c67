"""Turn the blocks of an advanced cluster into the attributes of provider 2.x.

Blocks become objects and lists, dynamic blocks become `for` expressions, and tags and labels
become maps. Readers of the resource and of its data sources follow. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/migrate-to-advanced-cluster-2.0.md
"""

from ..cluster.advanced.choice import convert_cluster
from ..cluster.advanced.preview import warn_of_hidden_shards
from ..cluster.reads.data_sources import advanced_data_source
from ..rule import Rule

RULE = Rule(
    order=40,
    reports=warn_of_hidden_shards,
    conversions={
        "mongodbatlas_advanced_cluster": convert_cluster,
        "data.mongodbatlas_advanced_cluster": advanced_data_source,
        "data.mongodbatlas_advanced_clusters": advanced_data_source,
    },
)
