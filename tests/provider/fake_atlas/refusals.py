"""The cluster requests that Atlas refuses. docs/provider-tests.md gives the basis of each."""

from .clusters import NODE_KINDS, regions_of
from .errors import ApiError

ELECTABLE_TOTALS = (3, 5, 7)
LIMITS = {"maxInstanceSize": "enabled", "minInstanceSize": "scaleDownEnabled"}


def check_update(cluster, request):
    if cluster["paused"] and request.keys() - {"paused"}:
        raise ApiError(400, "CANNOT_UPDATE_PAUSED_CLUSTER")


def check_specs(request, cluster_type):
    shards = request.get("replicationSpecs")
    if not shards or regions_of(request)[0]["providerName"] == "TENANT":
        return
    if cluster_type == "REPLICASET" and len(shards) > 1:
        raise ApiError(400, "REPLICA_SET_WITH_SEVERAL_SHARDS")
    for shard in shards:
        electable = [region.get("electableSpecs", {}) for region in shard["regionConfigs"]]
        if sum(spec.get("nodeCount", 0) for spec in electable) not in ELECTABLE_TOTALS:
            raise ApiError(400, "INVALID_ELECTABLE_NODE_COUNT")
    specs = [
        region[kind] for region in regions_of(request) for kind in NODE_KINDS if kind in region
    ]
    running = [spec for spec in specs if spec.get("nodeCount")]
    if not all(spec.get("instanceSize") for spec in running):
        raise ApiError(400, "NODES_WITHOUT_INSTANCE_SIZE")
    if len({spec["diskSizeGB"] for spec in running if "diskSizeGB" in spec}) > 1:
        raise ApiError(400, "DISK_SIZE_GB_INCONSISTENT")
    for region in regions_of(request):
        for scaling in ("autoScaling", "analyticsAutoScaling"):
            _check_limits(region.get(scaling, {}).get("compute", {}))


def _check_limits(compute):
    for limit, switch in LIMITS.items():
        if compute.get(limit) and not compute.get(switch):
            raise ApiError(400, f"LIMIT_WITHOUT_SCALING: {limit}")
        if compute.get(switch) and not compute.get(limit):
            raise ApiError(400, f"SCALING_WITHOUT_LIMIT: {limit}")
