"""Turn mongodbatlas_cluster into mongodbatlas_advanced_cluster.

Moves each argument to its new place, sorts regions as Atlas does, and rewrites every reader and
ignore_changes. Target 2 adds a `moved` block, and target 1 `removed` and `import`.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/cluster-to-advanced-cluster-migration-guide.md
"""

from ..cluster.legacy.resource import LegacyCluster
from ..rule import Rule

RULE = Rule(order=10, targets=(1, 2), conversions={"mongodbatlas_cluster": LegacyCluster})
