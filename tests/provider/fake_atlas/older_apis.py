"""The two older views of a cluster, in which the shards of a zone form one counted group."""

from .clusters import NODE_KINDS, regions_of, zone_spec_id, zones_of
from .errors import ApiError
from .refusals import LIMITS

NODE_COUNTS = dict(
    zip(NODE_KINDS, ("electableNodes", "readOnlyNodes", "analyticsNodes"), strict=True)
)
SAME_IN_V1 = (
    "advancedConfiguration",
    "biConnector",
    "clusterType",
    "connectionStrings",
    "encryptionAtRestProvider",
    "groupId",
    "id",
    "labels",
    "mongoDBMajorVersion",
    "mongoDBVersion",
    "name",
    "paused",
    "pitEnabled",
    "stateName",
    "tags",
    "terminationProtectionEnabled",
    "versionReleaseSystem",
)
V1_HARDWARE = {
    "instanceSizeName": "instanceSize",
    "diskIOPS": "diskIOPS",
    "volumeType": "ebsVolumeType",
}
V1_TOPOLOGY = {
    "autoScaling",
    "diskSizeGB",
    "numShards",
    "providerSettings",
    "replicationFactor",
    "replicationSpecs",
}
TENANT_NODES = 3


def as_grouped(cluster):
    """The 2023-02-01 description, which cannot show a zone whose shards differ."""
    specs = []
    for zone_name, shards in zones_of(cluster).items():
        if any(shard["regionConfigs"] != shards[0]["regionConfigs"] for shard in shards):
            raise ApiError(400, "ASYMMETRIC_SHARD_UNSUPPORTED")
        specs.append(shards[0] | {"id": zone_spec_id(cluster, zone_name), "numShards": len(shards)})
    disk_gb = regions_of(cluster)[0]["electableSpecs"]["diskSizeGB"]
    return cluster | {"replicationSpecs": specs, "diskSizeGB": disk_gb}


def as_v1(cluster):
    """The v1.0 description, which `mongodbatlas_cluster` reads."""
    grouped = as_grouped(cluster)
    specs = [_v1_spec(spec) for spec in grouped["replicationSpecs"]]
    scaling = regions_of(cluster)[0].get("autoScaling", {})
    compute = scaling.get("compute", {})
    strings = cluster["connectionStrings"]
    described = _pick(cluster, SAME_IN_V1) | {
        "autoScaling": {
            "compute": {key: compute.get(key, False) for key in ("enabled", "scaleDownEnabled")},
            "diskGBEnabled": scaling.get("diskGB", {}).get("enabled", False),
        },
        "backupEnabled": False,
        "diskSizeGB": grouped["diskSizeGB"],
        "mongoURI": strings["standard"].partition("/?")[0],
        "mongoURIUpdated": cluster["createDate"],
        "mongoURIWithOptions": strings["standard"],
        "providerBackupEnabled": cluster["backupEnabled"],
        "providerSettings": _v1_provider_settings(cluster, compute),
        "replicationFactor": sum(
            region["electableNodes"] for region in specs[0]["regionsConfig"].values()
        ),
        "replicationSpecs": specs,
        "srvAddress": strings["standardSrv"],
    }
    if cluster["clusterType"] != "GEOSHARDED":
        described["numShards"] = specs[0]["numShards"]
    return described


def _v1_spec(spec):
    regions = {}
    for region in spec["regionConfigs"]:
        regions[region["regionName"]] = {"priority": region["priority"]} | {
            count: region[kind].get("nodeCount", TENANT_NODES) if kind in region else 0
            for kind, count in NODE_COUNTS.items()
        }
    return _pick(spec, ("id", "numShards", "zoneName")) | {"regionsConfig": regions}


def _v1_provider_settings(cluster, compute):
    regions = regions_of(cluster)
    hardware = regions[0]["electableSpecs"]
    settings = _pick(regions[0], ("providerName", "backingProviderName"))
    settings |= {old: hardware[new] for old, new in V1_HARDWARE.items() if new in hardware}
    settings["autoScaling"] = {"compute": _pick(compute, ("minInstanceSize", "maxInstanceSize"))}
    if len({region["regionName"] for region in regions}) == 1:
        settings["regionName"] = regions[0]["regionName"]
    if settings["providerName"] == "AWS":
        settings["encryptEBSVolume"] = True
    return settings


def from_v1(request, cluster=None):
    """The per-shard request that means the same as a v1.0 one."""
    translated = _pick(request, SAME_IN_V1)
    if "providerBackupEnabled" in request:
        translated["backupEnabled"] = request["providerBackupEnabled"]
    if not request.keys() & V1_TOPOLOGY:
        return translated
    if cluster:
        request = _completed(request, as_v1(cluster))
    translated["replicationSpecs"] = [
        _pick(spec, ("zoneName",)) | {"regionConfigs": _regions_from_v1(request, spec)}
        for spec in request.get("replicationSpecs") or [_implied_spec(request)]
        for _ in range(spec["numShards"])
    ]
    if len(translated["replicationSpecs"]) > 1 and not cluster:
        translated.setdefault("clusterType", "SHARDED")
    return translated


def _completed(update, current):
    """An update names only what changes. A root count reshapes the one spec that there is."""
    completed = _merged(_pick(current, V1_TOPOLOGY), update)
    if "replicationSpecs" not in update and update.keys() & {"numShards", "replicationFactor"}:
        del completed["replicationSpecs"]
    return completed


def _merged(current, update):
    if not isinstance(current, dict) or not isinstance(update, dict):
        return update
    return current | {key: _merged(current.get(key), value) for key, value in update.items()}


def _implied_spec(request):
    region = {"priority": 7, "electableNodes": request.get("replicationFactor", 3)}
    return {
        "numShards": request.get("numShards", 1),
        "regionsConfig": {request["providerSettings"]["regionName"]: region},
    }


def _regions_from_v1(request, spec):
    settings = request["providerSettings"]
    hardware = {new: settings[old] for old, new in V1_HARDWARE.items() if old in settings}
    hardware |= _pick(request, ("diskSizeGB",))
    shared = _pick(settings, ("providerName", "backingProviderName"))
    if scaling := request.get("autoScaling"):
        given = settings.get("autoScaling", {}).get("compute", {})
        # The old resource leaves a limit in place when it turns scaling off.
        limits = {key: given[key] for key in given if scaling["compute"].get(LIMITS[key])}
        shared["autoScaling"] = {
            "compute": scaling["compute"] | limits,
            "diskGB": {"enabled": scaling["diskGBEnabled"]},
        }
    return [
        shared
        | {"regionName": name, "priority": region["priority"]}
        | {kind: hardware | {"nodeCount": region.get(key, 0)} for kind, key in NODE_COUNTS.items()}
        for name, region in spec["regionsConfig"].items()
    ]


def _pick(source, keys):
    return {key: source[key] for key in keys if key in source}
