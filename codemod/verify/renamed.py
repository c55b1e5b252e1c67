"""Objects of a renamed type, which cannot be moved, and so must be imported."""

from ..terraform.dumps.plan import ResourceChange, Transition

_SUCCESSORS = {
    "mongodbatlas_teams": "mongodbatlas_team",
    "mongodbatlas_project_ip_whitelist": "mongodbatlas_project_ip_access_list",
    "mongodbatlas_private_endpoint": "mongodbatlas_privatelink_endpoint",
    "mongodbatlas_private_endpoint_interface_link": "mongodbatlas_privatelink_endpoint_service",
}


def missing_import(change: Transition) -> str:
    """Why such an object is created or destroyed, if this is one."""
    if not isinstance(change, ResourceChange):
        return ""
    if change.type in _SUCCESSORS and change.actions == ("delete",):
        return (
            "Its type was renamed, so it must leave the state and stay in Atlas: run "
            "`terraform state rm` for it, and import it under the new type."
        )
    if change.type in _SUCCESSORS.values() and change.actions == ("create",):
        return (
            "If it was renamed from an older type, it exists already and needs an `import` block."
        )
    return ""
