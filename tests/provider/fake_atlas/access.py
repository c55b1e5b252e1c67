"""Who and what may reach the clusters: teams, the access list, containers and peering."""

from .clusters import object_id
from .errors import ApiError
from .pages import page

CONTAINER_CIDR = "192.168.248.0/21"


def create_team(project, request):
    team_id = object_id("team", request.body["name"])
    if team_id in project.teams:
        raise ApiError(409, "DUPLICATE_TEAM_NAME")
    project.teams[team_id] = request.body | {"id": team_id}
    return project.teams[team_id]


def get_team(project, request, team_id):
    return _found(project.teams, team_id)


def list_team_users(project, request, team_id):
    usernames = _found(project.teams, team_id)["usernames"]
    is_first_page = request.query.get("pageNum", "1") == "1"
    users = [{"id": object_id(name), "username": name} for name in usernames]
    return page(users if is_first_page else []) | {"totalCount": len(users)}


def add_access(project, request):
    for entry in request.body:
        given = {key: value for key, value in entry.items() if value}
        if "ipAddress" in given:
            given["cidrBlock"] = given["ipAddress"] + "/32"
        name = given.get("ipAddress") or given.get("cidrBlock") or given["awsSecurityGroup"]
        project.access_list[name] = given | {"groupId": request.project_id}
    return page(list(project.access_list.values()))


def get_access(project, request, name):
    return _found(project.access_list, name)


def add_containers(project, regions):
    """One for each region that is new to the project. On GCP, one spans all regions."""
    for region in regions:
        provider = region["providerName"]
        key = {"AWS": "regionName", "AZURE": "region"}.get(provider)
        place = {key: region["regionName"]} if key else {}
        container_id = object_id(provider, *place.values())
        if provider != "TENANT":
            container = {"id": container_id, "providerName": provider} | place
            project.containers[container_id] = container | {"atlasCidrBlock": CONTAINER_CIDR}


def list_containers(project, request):
    """In the order of their creation."""
    provider = request.query["providerName"]
    return page([each for each in project.containers.values() if each["providerName"] == provider])


def get_container(project, request, container_id):
    return _found(project.containers, container_id)


def create_peer(project, request):
    _found(project.containers, request.body["containerId"])
    peer_id = object_id("peer", request.body["vpcId"])
    project.peers[peer_id] = request.body | {"id": peer_id, "statusName": "PENDING_ACCEPTANCE"}
    return project.peers[peer_id]


def get_peer(project, request, peer_id):
    return _found(project.peers, peer_id)


def _found(objects, name):
    if name not in objects:
        raise ApiError(404, "RESOURCE_NOT_FOUND")
    return objects[name]
