"""The resource types that stand for a cluster."""

from ...atlas.cluster.schema import ADVANCED, LEGACY
from ...terraform.dumps.plan import ResourceChange

SERVERLESS = "mongodbatlas_serverless_instance"
CLUSTER_TYPES = (LEGACY, ADVANCED, "mongodbatlas_flex_cluster", SERVERLESS)
KEPT = [("no-op",), ("update",)]  # The actions that leave a cluster in being.


def is_cluster(change: ResourceChange) -> bool:
    return change.mode == "managed" and change.type in CLUSTER_TYPES


def is_kept(change: ResourceChange) -> bool:
    return change.actions in KEPT
