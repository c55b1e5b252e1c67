"""Finish the readers of a cluster that has been migrated already.

A run on one module, one rule or one file, or a migration by hand, can leave readers, `import`
blocks and mocks as they were. This rewrites each that only provider 1.x accepts, and each
reference to the address that the cluster had before.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/migrate-to-advanced-cluster-2.0.md
"""

from ..cluster.reads.stale_reads import leftovers, stale_reads
from ..rule import Rule

RULE = Rule(
    order=41,
    targets=(1, 2),
    conversions={
        "mongodbatlas_advanced_cluster": stale_reads,
        "data.mongodbatlas_advanced_cluster": stale_reads,
        "data.mongodbatlas_advanced_clusters": stale_reads,
    },
    finds=leftovers,
    after_migration=True,
)
