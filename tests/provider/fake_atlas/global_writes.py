"""The namespaces and zone mappings of a global cluster."""

from .clusters import zone_spec_id, zones_of
from .errors import ApiError


def get_settings(project, request, name):
    """The older API names a zone by the id of its replication spec."""
    cluster, settings = project.cluster(name), _settings(project, name)
    ids = {
        zone: zone_spec_id(cluster, zone) if request.groups_shards else shards[0]["zoneId"]
        for zone, shards in zones_of(cluster).items()
    }
    return {
        "managedNamespaces": settings["namespaces"],
        "customZoneMapping": {place: ids[zone] for place, zone in settings["zones"].items()},
    }


def add_namespace(project, request, name):
    _settings(project, name)["namespaces"].append(request.body)
    return get_settings(project, request, name)


def add_zone_mappings(project, request, name):
    for mapping in request.body["customZoneMappings"]:
        if mapping["zone"] not in zones_of(project.cluster(name)):
            raise ApiError(400, "INVALID_ZONE_NAME")
        _settings(project, name)["zones"][mapping["location"]] = mapping["zone"]
    return get_settings(project, request, name)


def _settings(project, name):
    return project.global_writes.setdefault(name, {"namespaces": [], "zones": {}})
