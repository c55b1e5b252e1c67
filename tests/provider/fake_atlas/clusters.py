"""What Atlas makes of a requested cluster: defaults, ids and order, in the per-shard API's form."""

import hashlib

NODE_KINDS = ("electableSpecs", "readOnlySpecs", "analyticsSpecs")
DEFAULT_DISK_GB = {"M0": 0.5, "M2": 2, "M5": 5}
DEFAULT_DISK_GB |= {"M10": 10, "M20": 20, "M30": 40, "M40": 80, "M50": 160, "M60": 320}
DEFAULT_STORAGE = {
    "AWS": {"diskIOPS": 3000, "ebsVolumeType": "STANDARD"},
    "AZURE": {"diskIOPS": 3500},
    "GCP": {},
}
DEFAULTS = {
    "backupEnabled": False,
    "biConnector": {"enabled": False, "readPreference": "secondary"},
    "clusterType": "REPLICASET",
    "createDate": "2025-01-01T00:00:00Z",
    "encryptionAtRestProvider": "NONE",
    "globalClusterSelfManagedSharding": False,
    "labels": [],
    "mongoDBMajorVersion": "8.0",
    "paused": False,
    "pitEnabled": False,
    "redactClientLogData": False,
    "rootCertType": "ISRGROOTX1",
    "stateName": "IDLE",
    "tags": [],
    "terminationProtectionEnabled": False,
    "versionReleaseSystem": "LTS",
}
SHARDED_DEFAULTS = {"configServerManagementMode": "ATLAS_MANAGED", "configServerType": "DEDICATED"}
NO_COMPUTE_SCALING = {"enabled": False, "scaleDownEnabled": False}
DEFAULT_SCALING = {"compute": NO_COMPUTE_SCALING, "diskGB": {"enabled": False}}


def object_id(*names):
    """An id in Atlas's format that is the same on every run."""
    return hashlib.sha256(repr(names).encode()).hexdigest()[:24]


def regions_of(cluster):
    return [region for shard in cluster["replicationSpecs"] for region in shard["regionConfigs"]]


def is_tenant(cluster):
    return regions_of(cluster)[0]["providerName"] == "TENANT"


def zones_of(cluster):
    """The shards of each zone, by zone name."""
    zones = {}
    for shard in cluster["replicationSpecs"]:
        zones.setdefault(shard["zoneName"], []).append(shard)
    return zones


def zone_spec_id(cluster, zone_name):
    """The id that the older APIs give to a zone's group of shards."""
    return object_id(cluster["name"], "zone spec", zone_name)


def connection_strings(name, *, sharded):
    port = 27016 if sharded else 27017
    hosts = ",".join(f"{name}-shard-00-0{node}.example.net:{port}" for node in range(3))
    replica_set = "" if sharded else f"&replicaSet={name}-shard-0"
    return {
        "standard": f"mongodb://{hosts}/?ssl=true&authSource=admin{replica_set}",
        "standardSrv": f"mongodb+srv://{name}.example.net",
    }


def create(project_id, request):
    name = request["name"]
    sharded = request.get("clusterType", "REPLICASET") != "REPLICASET"
    cluster = DEFAULTS | {
        "id": object_id(name),
        "groupId": project_id,
        "connectionStrings": connection_strings(name, sharded=sharded),
    }
    if sharded:
        cluster |= SHARDED_DEFAULTS
        cluster["connectionStrings"]["privateEndpoint"] = []
    return update(cluster, request)


def create_flex(project_id, request):
    name = request["name"]
    shared = ("clusterType", "createDate", "stateName", "tags", "versionReleaseSystem")
    return (
        {key: DEFAULTS[key] for key in shared}
        | request
        | {
            "id": object_id(name),
            "groupId": project_id,
            "backupSettings": {"enabled": True},
            "connectionStrings": connection_strings(name, sharded=False),
            "mongoDBVersion": "8.0.5",
            "providerSettings": request["providerSettings"] | {"providerName": "FLEX"},
        }
    )


def update(cluster, request):
    updated = cluster | request
    updated["biConnector"] = cluster["biConnector"] | request.get("biConnector", {})
    updated["mongoDBVersion"] = updated["mongoDBMajorVersion"] + ".5"
    updated["featureCompatibilityVersion"] = updated["mongoDBMajorVersion"]
    if "replicationSpecs" in request:
        current = regions_of(cluster) if "replicationSpecs" in cluster else []
        updated["replicationSpecs"] = _shards(updated, regions_of(request) + current)
    return updated


def _shards(cluster, regions):
    """Disk size and scaling are cluster-wide: the first of `regions` to state them decides."""
    hardware = [region[kind] for region in regions for kind in NODE_KINDS if kind in region]
    disk_gb = _first(hardware, "diskSizeGB") or DEFAULT_DISK_GB[_first(hardware, "instanceSize")]
    scaling = _first(regions, "autoScaling") or DEFAULT_SCALING
    shards = []
    for position, shard in enumerate(cluster["replicationSpecs"]):
        zone_name = shard.get("zoneName", "Zone 1")
        ordered = sorted(shard["regionConfigs"], key=_rank, reverse=True)
        base = ordered[0]["electableSpecs"] | {"diskSizeGB": disk_gb}
        shards.append(
            {
                "id": shard.get("id") or object_id(cluster["name"], "shard", position),
                "zoneId": object_id(cluster["name"], "zone", zone_name),
                "zoneName": zone_name,
                "regionConfigs": [_region(region, base, scaling) for region in ordered],
            }
        )
    return shards


def _first(objects, key):
    return next((item[key] for item in objects if item.get(key)), None)


def _rank(region):
    return region["priority"], region["regionName"]


def _region(requested, base, scaling):
    provider = requested["providerName"]
    region = {key: requested[key] for key in ("providerName", "regionName", "priority")}
    if provider == "TENANT":
        return region | {
            "backingProviderName": requested["backingProviderName"],
            "electableSpecs": {key: base[key] for key in ("instanceSize", "diskSizeGB")},
        }
    storage = {key: base.get(key, value) for key, value in DEFAULT_STORAGE[provider].items()}
    no_nodes = storage | {"instanceSize": base["instanceSize"], "nodeCount": 0}
    for kind in NODE_KINDS:
        region[kind] = no_nodes | requested.get(kind, {}) | {"diskSizeGB": base["diskSizeGB"]}
    region["autoScaling"] = _scaling(requested.get("autoScaling", scaling))
    if "analyticsAutoScaling" in requested:
        region["analyticsAutoScaling"] = _scaling(requested["analyticsAutoScaling"])
    return region


def _scaling(requested):
    compute = NO_COMPUTE_SCALING | requested.get("compute", {})
    compute = {key: value for key, value in compute.items() if value != ""}
    return {"compute": compute, "diskGB": requested.get("diskGB", {"enabled": False})}
