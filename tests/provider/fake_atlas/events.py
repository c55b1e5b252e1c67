"""Things that happen to a project's clusters outside Terraform."""

from .clusters import NODE_KINDS, SHARDED_DEFAULTS, create_flex, object_id, regions_of
from .project import FIRST_PER_SHARD_VERSION, Request

KEPT_BY_CONVERSION = ("name", "tags", "terminationProtectionEnabled")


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


def convert_serverless(project, **sizes):
    """Each named instance becomes "FLEX", "M0" or a dedicated size. Its old API still answers."""
    for name, size in sizes.items():
        instance = project.serverless[name]
        settings = instance["providerSettings"]
        if size == "FLEX":
            _add_flex(project, instance, settings)
            continue
        region = {"regionName": settings["regionName"], "priority": 7}
        region["electableSpecs"] = {"instanceSize": size, "nodeCount": 3}
        cloud = settings["backingProviderName"]
        if size == "M0":
            region |= {"providerName": "TENANT", "backingProviderName": cloud}
        else:
            region["providerName"] = cloud
        body = {key: instance[key] for key in KEPT_BY_CONVERSION}
        body["replicationSpecs"] = [{"regionConfigs": [region]}]
        project.create_cluster(Request(instance["groupId"], FIRST_PER_SHARD_VERSION, {}, body))


def retire_serverless_api(project):
    project.serves_serverless = False


def convert_shared_tier(project):
    """Each M2 and M5 becomes a Flex cluster, which the API for clusters then refuses."""
    for name, cluster in list(project.clusters.items()):
        region = regions_of(cluster)[0]
        if region["electableSpecs"]["instanceSize"] in ("M2", "M5"):
            _add_flex(project, project.clusters.pop(name), region)


def _add_flex(project, old, place):
    request = {key: old[key] for key in KEPT_BY_CONVERSION}
    request["providerSettings"] = {k: place[k] for k in ("backingProviderName", "regionName")}
    project.flex_clusters[old["name"]] = create_flex(old["groupId"], request)
