"""What may reach the clusters: teams, keys, the access list, containers and peering."""

from .clusters import object_id
from .errors import ApiError, found
from .pages import page

CONTAINER_CIDR = "192.168.248.0/21"
# By cloud: the field that names the other network, and the status of a new peering.
PEERS = {
    "AWS": ("vpcId", {"statusName": "PENDING_ACCEPTANCE"}),
    "AZURE": ("vnetName", {"status": "AVAILABLE"}),
    "GCP": ("networkName", {"status": "WAITING_FOR_USER"}),
}
GCP_NETWORK = {"gcpProjectId": "p-atlas", "networkName": "nt-atlas", "provisioned": True}


def create_team(project, request):
    team_id = object_id("team", request.body["name"])
    if team_id in project.teams:
        raise ApiError(409, "DUPLICATE_TEAM_NAME")
    project.teams[team_id] = request.body | {"id": team_id}
    return project.teams[team_id]


def get_team(project, request, team_id):
    return found(project.teams, team_id)


def list_team_users(project, request, team_id):
    usernames = found(project.teams, team_id)["usernames"]
    is_first_page = request.query.get("pageNum", "1") == "1"
    users = [{"id": object_id(name), "username": name} for name in usernames]
    return page(users if is_first_page else []) | {"totalCount": len(users)}


def list_api_keys(project, request):
    def described(key_id, roles):
        held = [{"groupId": request.project_id, "roleName": role} for role in roles]
        return {"id": key_id, "roles": held}

    keys = [described(*each) for each in project.api_keys.items()]
    is_first_page = request.query.get("pageNum", "1") == "1"
    return page(keys if is_first_page else []) | {"totalCount": len(keys)}


def add_access(project, request):
    for entry in request.body:
        given = {key: value for key, value in entry.items() if value}
        if "ipAddress" in given:
            given["cidrBlock"] = given["ipAddress"] + "/32"
        name = given.get("ipAddress") or given.get("cidrBlock") or given["awsSecurityGroup"]
        project.access_list[name] = given | {"groupId": request.project_id}
    return page(list(project.access_list.values()))


def get_access(project, request, name):
    return found(project.access_list, name)


def add_containers(project, regions):
    """One for each region that is new to the project. On GCP, one spans all regions."""
    for region in regions:
        provider = region["providerName"]
        key = {"AWS": "regionName", "AZURE": "region"}.get(provider)
        place = {key: region["regionName"]} if key else {}
        container_id = object_id(provider, *place.values())
        if provider != "TENANT":
            container = {"id": container_id, "providerName": provider} | place
            container |= GCP_NETWORK if provider == "GCP" else {}
            project.containers[container_id] = container | {"atlasCidrBlock": CONTAINER_CIDR}


def list_containers(project, request):
    """In the order of their creation."""
    provider = request.query["providerName"]
    return page([each for each in project.containers.values() if each["providerName"] == provider])


def get_container(project, request, container_id):
    return found(project.containers, container_id)


def create_peer(project, request):
    found(project.containers, request.body["containerId"])
    network, status = PEERS[request.body["providerName"]]
    peer_id = object_id("peer", request.body[network])
    project.peers[peer_id] = request.body | {"id": peer_id} | status
    return project.peers[peer_id]


def get_peer(project, request, peer_id):
    return found(project.peers, peer_id)
