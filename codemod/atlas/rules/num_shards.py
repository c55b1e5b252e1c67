"""Replace num_shards = N with one replication spec per shard.

Writes range(N), or N copies under --shards repeat. Readers and ignore_changes follow each zone to
its new positions. For target 2, this is done together with attribute-syntax.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/advanced-cluster-new-sharding-schema.md
"""

from ..cluster.advanced.choice import convert_cluster
from ..rule import Rule

RULE = Rule(order=30, targets=(1,), conversions={"mongodbatlas_advanced_cluster": convert_cluster})
