"""Things that happen to a project's clusters outside Terraform."""

from .clusters import NODE_KINDS, SHARDED_DEFAULTS, object_id, regions_of


def auto_scale(project, instance_size, disk_size_gb):
    """Analytics hardware that runs no node keeps its old size, as Atlas has been seen to do."""
    for cluster in project.clusters.values():
        for region in regions_of(cluster):
            for kind in NODE_KINDS:
                region[kind]["diskSizeGB"] = disk_size_gb
                if kind != "analyticsSpecs" or region[kind]["nodeCount"]:
                    region[kind]["instanceSize"] = instance_size


def grow(project, cluster_name, shards=1, electable_nodes=3):
    cluster = project.clusters[cluster_name]
    regions_of(cluster)[0]["electableSpecs"]["nodeCount"] = electable_nodes
    first = cluster["replicationSpecs"][0]
    cluster["replicationSpecs"] = [
        first | {"id": object_id(cluster_name, "shard", position)} for position in range(shards)
    ]
    if shards > 1:
        cluster |= SHARDED_DEFAULTS | {"clusterType": "SHARDED"}


def enable_backups(project):
    for cluster in project.clusters.values():
        cluster["backupEnabled"] = True


def add_tag(project, key, value):
    for cluster in project.clusters.values():
        cluster["tags"] = [*cluster["tags"], {"key": key, "value": value}]


def order_zones(project, names):
    """The old resource sends zones in the order of a hash, which tests should not depend on."""
    for cluster in project.clusters.values():
        cluster["replicationSpecs"].sort(key=lambda shard: names.index(shard["zoneName"]))


def add_private_endpoint(project, cluster_name, endpoint_id):
    cluster = project.clusters[cluster_name]
    region = regions_of(cluster)[0]
    endpoint = {
        "endpointId": endpoint_id,
        "providerName": region["providerName"],
        "region": region["regionName"],
    }
    cluster["connectionStrings"]["privateEndpoint"] = [
        {
            "connectionString": f"mongodb://pl-0.{cluster_name}.example.net:1024",
            "srvConnectionString": f"mongodb+srv://{cluster_name}-pl-0.example.net",
            "type": "MONGOD",
            "endpoints": [endpoint],
        }
    ]
