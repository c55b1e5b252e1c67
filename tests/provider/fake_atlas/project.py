"""One Atlas project: its clusters, and the API operations on them."""

from dataclasses import dataclass, field

from . import access, clusters, older_apis, refusals
from .errors import ApiError, found
from .pages import page

V1 = "v1.0"
FIRST_PER_SHARD_VERSION = "2024-08-05"
TLS_DEFAULTS = {
    "customOpensslCipherConfigTls12": [],
    "minimumEnabledTlsProtocol": "TLS1_2",
    "tlsCipherConfigMode": "DEFAULT",
}
PROCESS_DEFAULTS = TLS_DEFAULTS | {"javascriptEnabled": True, "noTableScan": False}


@dataclass
class Request:
    project_id: str
    version: str
    query: dict
    body: dict

    @property
    def groups_shards(self):
        return self.version == V1 or self.version < FIRST_PER_SHARD_VERSION


@dataclass
class Project:
    """Each field holds plain JSON, so a project can be saved and compared."""

    clusters: dict = field(default_factory=dict)
    flex_clusters: dict = field(default_factory=dict)
    process_args: dict = field(default_factory=dict)
    backup_schedules: dict = field(default_factory=dict)
    global_writes: dict = field(default_factory=dict)
    containers: dict = field(default_factory=dict)
    peers: dict = field(default_factory=dict)
    teams: dict = field(default_factory=dict)
    access_list: dict = field(default_factory=dict)
    api_keys: dict = field(default_factory=dict)
    endpoint_services: dict = field(default_factory=dict)
    federation_endpoints: dict = field(default_factory=dict)
    maintenance_window: dict = field(default_factory=dict)
    serverless: dict = field(default_factory=dict)
    serves_serverless: bool = True

    def create_cluster(self, request):
        name = request.body["name"]
        if name in self.clusters:
            raise ApiError(400, "DUPLICATE_CLUSTER_NAME")
        self.process_args[name] = dict(PROCESS_DEFAULTS)
        self.clusters[name] = clusters.create(request.project_id, self._changes(request, name))
        return self.get_cluster(request, name)

    def update_cluster(self, request, name):
        refusals.check_update(self.cluster(name), request.body)
        self.clusters[name] = clusters.update(self.cluster(name), self._changes(request, name))
        return self.get_cluster(request, name)

    def get_cluster(self, request, name):
        cluster = self.cluster(name)
        if not clusters.is_tenant(cluster):
            tls = {key: self.process_args[name][key] for key in TLS_DEFAULTS}
            cluster = cluster | {"advancedConfiguration": tls}
        if request.version == V1:
            return older_apis.as_v1(cluster)
        return older_apis.as_grouped(cluster) if request.groups_shards else cluster

    def list_clusters(self, request):
        return page([self.get_cluster(request, name) for name in sorted(self.clusters)])

    def pin_version(self, request, name):
        expiry = request.body["expirationDate"]
        self.cluster(name)["featureCompatibilityVersionExpirationDate"] = expiry
        return {}

    def get_process_args(self, request, name):
        return self.process_args[name]

    def update_process_args(self, request, name):
        self.process_args[name] |= request.body
        return self.process_args[name]

    def get_backup_schedule(self, request, name):
        cluster = self.cluster(name)
        if name not in self.backup_schedules:
            raise ApiError(404, "BACKUP_CONFIG_NOT_FOUND")
        schedule = self.backup_schedules[name]
        spec_ids = _spec_ids_by_zone_id(cluster)
        copies = [
            (
                copy | {"replicationSpecId": spec_ids[copy["zoneId"]]}
                if request.groups_shards
                else copy
            )
            for copy in schedule["copySettings"]
        ]
        return schedule | {"clusterId": cluster["id"], "clusterName": name, "copySettings": copies}

    def update_backup_schedule(self, request, name):
        zone_ids = {spec: zone for zone, spec in _spec_ids_by_zone_id(self.cluster(name)).items()}
        for copy in request.body.get("copySettings", []):
            if request.groups_shards:
                copy["zoneId"] = zone_ids.get(copy.pop("replicationSpecId"))
            if copy["zoneId"] not in zone_ids.values():
                raise ApiError(400, "INVALID_ZONE_ID")
        self.backup_schedules[name] |= request.body
        return self.get_backup_schedule(request, name)

    def clear_backup_schedule(self, request, name):
        policy = {"id": clusters.object_id(name, "policy"), "policyItems": []}
        self.backup_schedules[name] = {"policies": [policy], "copySettings": []}
        return self.get_backup_schedule(request, name)

    def create_flex_cluster(self, request):
        name = request.body["name"]
        if name in self.clusters or name in self.flex_clusters:
            raise ApiError(400, "DUPLICATE_CLUSTER_NAME")
        self.flex_clusters[name] = clusters.create_flex(request.project_id, request.body)
        return self.flex_clusters[name]

    def get_flex_cluster(self, request, name):
        return found(self.flex_clusters, name)

    def update_flex_cluster(self, request, name):
        found(self.flex_clusters, name).update(request.body)
        return self.flex_clusters[name]

    def list_flex_clusters(self, request):
        return page(list(self.flex_clusters.values()))

    def cluster(self, name):
        if name in self.flex_clusters:
            raise ApiError(400, "CANNOT_USE_FLEX_CLUSTER_IN_CLUSTER_API")
        if name not in self.clusters:
            raise ApiError(404, "CLUSTER_NOT_FOUND")
        return self.clusters[name]

    def _changes(self, request, name):
        """The request in per-shard form. Its TLS settings are stored with the process options."""
        if request.version == V1:
            changes = older_apis.from_v1(request.body, self.clusters.get(name))
        elif request.groups_shards:
            raise ApiError(400, f"NOT_SIMULATED: a write in version {request.version}")
        else:
            changes = dict(request.body)
        cluster = clusters.DEFAULTS | self.clusters.get(name, {}) | changes
        refusals.check_specs(changes, cluster["clusterType"])
        access.add_containers(self, clusters.regions_of(cluster))
        self.process_args[name] |= changes.pop("advancedConfiguration", {})
        return changes


def _spec_ids_by_zone_id(cluster):
    return {
        shard["zoneId"]: clusters.zone_spec_id(cluster, shard["zoneName"])
        for shard in cluster["replicationSpecs"]
    }
