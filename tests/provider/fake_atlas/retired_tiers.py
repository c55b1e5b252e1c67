"""Serverless instances and the backups of M2 and M5 clusters, which Flex clusters have replaced."""

from . import clusters
from .errors import ApiError, found
from .pages import page

BACKUP_TIME = "2025-01-02T03:04:05Z"


def create_instance(project, request):
    name = request.body["name"]
    strings = clusters.connection_strings(name, sharded=False)
    project.serverless[name] = (
        {key: clusters.DEFAULTS[key] for key in ("createDate", "stateName", "tags")}
        | request.body
        | {
            "id": clusters.object_id(name),
            "groupId": request.project_id,
            "connectionStrings": {"standardSrv": strings["standardSrv"]},
            "mongoDBVersion": "8.0.5",
        }
    )
    return project.serverless[name]


def get_instance(project, request, name):
    if not project.serves_serverless:
        raise ApiError(400, "SERVERLESS_API_RETIRED")
    return found(project.serverless, name)


def list_instances(project, request):
    return page([get_instance(project, request, name) for name in project.serverless])


def get_auto_indexing(project, request, name):
    return get_instance(project, request, name).get("autoIndexing", True)


def set_auto_indexing(project, request, name):
    get_instance(project, request, name)["autoIndexing"] = request.query["enable"] == "true"
    return {}


def get_snapshot(project, request, name, snapshot_id):
    times = ("expiration", "finishTime", "scheduledTime", "startTime")
    snapshot = {"id": snapshot_id, "mongoDBVersion": "8.0.5", "status": "COMPLETED"}
    return snapshot | dict.fromkeys(times, BACKUP_TIME)


def list_snapshots(project, request, name):
    """Every cluster has one snapshot."""
    return page([get_snapshot(project, request, name, clusters.object_id(name, "snapshot"))])


def get_restore_job(project, request, name, job_id):
    times = ("expirationDate", "restoreFinishedDate", "restoreScheduledDate")
    return dict.fromkeys((*times, "snapshotFinishedDate"), BACKUP_TIME) | {
        "id": job_id,
        "projectId": request.project_id,
        "instanceName": name,
        "deliveryType": "RESTORE",
        "snapshotId": clusters.object_id(name, "snapshot"),
        "status": "COMPLETED",
        "targetDeploymentItemName": name,
    }


def list_restore_jobs(project, request, name):
    """No cluster has any, since the provider has two ways to show an empty list."""
    return page([])
