"""The project itself, and its maintenance window."""

from .clusters import DEFAULTS
from .pages import page

ORG_ID = "0123456789abcdef0000000f"


def get_project(project, request):
    named = {"id": request.project_id, "name": "shop", "orgId": ORG_ID}
    return named | {"clusterCount": len(project.clusters), "created": DEFAULTS["createDate"]}


def list_teams(project, request):
    return page([])


def list_limits(project, request):
    return []


def get_nothing(project, request):
    """For the settings in which every field is optional."""
    return {}


def get_slow_query_threshold(project, request):
    return True


def get_window(project, request):
    return project.maintenance_window


def update_window(project, request):
    project.maintenance_window |= request.body
    return {}
