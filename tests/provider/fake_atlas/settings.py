"""The project itself, and its maintenance window."""

from .clusters import DEFAULTS
from .pages import page

ORG_ID = "0123456789abcdef0000000f"
FEATURES = (
    "CollectDatabaseSpecificsStatistics",
    "DataExplorer",
    "ExtendedStorageSizes",
    "PerformanceAdvisor",
    "RealtimePerformancePanel",
    "SchemaAdvisor",
)


def get_project(project, request):
    named = {"id": request.project_id, "name": "shop", "orgId": ORG_ID}
    named["withDefaultAlertsSettings"] = True
    return named | {"clusterCount": len(project.clusters), "created": DEFAULTS["createDate"]}


def list_teams(project, request):
    return page([])


def list_limits(project, request):
    return []


def get_features(project, request):
    return {f"is{feature}Enabled": True for feature in FEATURES}


def list_addresses(project, request):
    return {}


def get_slow_query_threshold(project, request):
    return True


def get_window(project, request):
    return project.maintenance_window


def update_window(project, request):
    project.maintenance_window |= request.body
    return {}
