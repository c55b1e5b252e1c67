"""Serves a project over HTTP on loopback."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from . import access, global_writes, private_endpoints, retired_tiers, settings
from .errors import ApiError
from .project import V1, Project, Request

PROJECT_PATH = r"/api/atlas/(v1\.0|v2)/(?:groups|orgs)/(\w+)/?"
NAME = r"([\w-]+)"
SHARED_BACKUP, FLEX_BACKUP = f"clusters/{NAME}/backup/tenant", f"flexClusters/{NAME}/backup"
ENDPOINT_SERVICE = f"privateEndpoint/{NAME}/endpointService/{NAME}"
AUTO_INDEXING = f"serverless/{NAME}/performanceAdvisor/autoIndexing"
ROUTES = {
    "GET ": settings.get_project,
    "GET teams": settings.list_teams,
    "GET limits": settings.list_limits,
    "GET settings": settings.get_features,
    "GET ipAddresses": settings.list_addresses,
    "GET managedSlowMs": settings.get_slow_query_threshold,
    "GET maintenanceWindow": settings.get_window,
    "PATCH maintenanceWindow": settings.update_window,
    "POST clusters": Project.create_cluster,
    "GET clusters": Project.list_clusters,
    f"GET clusters/{NAME}": Project.get_cluster,
    f"PATCH clusters/{NAME}": Project.update_cluster,
    f"POST clusters/{NAME}:pinFeatureCompatibilityVersion": Project.pin_version,
    f"GET clusters/{NAME}/processArgs": Project.get_process_args,
    f"PATCH clusters/{NAME}/processArgs": Project.update_process_args,
    f"GET clusters/{NAME}/backup/schedule": Project.get_backup_schedule,
    f"PATCH clusters/{NAME}/backup/schedule": Project.update_backup_schedule,
    f"DELETE clusters/{NAME}/backup/schedule": Project.clear_backup_schedule,
    f"GET clusters/{NAME}/globalWrites": global_writes.get_settings,
    f"POST clusters/{NAME}/globalWrites/managedNamespaces": global_writes.add_namespace,
    f"POST clusters/{NAME}/globalWrites/customZoneMapping": global_writes.add_zone_mappings,
    "GET containers": access.list_containers,
    f"GET containers/{NAME}": access.get_container,
    "POST peers": access.create_peer,
    f"GET peers/{NAME}": access.get_peer,
    "POST accessList": access.add_access,
    "GET accessList/(.+)": access.get_access,
    "POST teams": access.create_team,
    f"GET teams/{NAME}": access.get_team,
    f"GET teams/{NAME}/users": access.list_team_users,
    "POST flexClusters": Project.create_flex_cluster,
    "GET flexClusters": Project.list_flex_clusters,
    f"GET flexClusters/{NAME}": Project.get_flex_cluster,
    f"PATCH flexClusters/{NAME}": Project.update_flex_cluster,
    "POST serverless": retired_tiers.create_instance,
    "GET serverless": retired_tiers.list_instances,
    f"GET serverless/{NAME}": retired_tiers.get_instance,
    f"GET {AUTO_INDEXING}": retired_tiers.get_auto_indexing,
    f"POST {AUTO_INDEXING}": retired_tiers.set_auto_indexing,
    f"GET {SHARED_BACKUP}/snapshots": retired_tiers.list_snapshots,
    f"GET {FLEX_BACKUP}/snapshots": retired_tiers.list_snapshots,
    f"GET {SHARED_BACKUP}/snapshots/{NAME}": retired_tiers.get_snapshot,
    f"GET {FLEX_BACKUP}/snapshots/{NAME}": retired_tiers.get_snapshot,
    f"GET {SHARED_BACKUP}/restores": retired_tiers.list_restore_jobs,
    f"GET {FLEX_BACKUP}/restoreJobs": retired_tiers.list_restore_jobs,
    f"GET {SHARED_BACKUP}/restores/{NAME}": retired_tiers.get_restore_job,
    f"GET {FLEX_BACKUP}/restoreJobs/{NAME}": retired_tiers.get_restore_job,
    "GET apiKeys": access.list_api_keys,
    f"GET {ENDPOINT_SERVICE}": private_endpoints.get_service,
    f"GET {ENDPOINT_SERVICE}/endpoint/{NAME}": private_endpoints.get_endpoint,
    f"GET privateNetworkSettings/endpointIds/{NAME}": private_endpoints.get_federation_endpoint,
}


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with self.server.lock:
            try:
                status, answer = 200, self.route(json.loads(body or "{}"))
            except ApiError as error:
                status, answer = error.status, error.body
            except Exception as error:  # Or the provider sees only a dropped connection.
                status, answer = 400, ApiError(400, f"NOT_SIMULATED: {error!r}").body
            payload = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def route(self, body):
        url = urlsplit(self.path)
        if scope := re.match(PROJECT_PATH, url.path):
            api, project_id = scope.groups()
            version = V1 if api == V1 else re.search(r"[\d-]{10}", self.headers["Accept"])[0]
            request = Request(project_id, version, dict(parse_qsl(url.query)), body)
            for pattern, operation in ROUTES.items():
                if match := re.fullmatch(pattern, f"{self.command} {url.path[scope.end() :]}"):
                    return operation(self.server.project, request, *map(unquote, match.groups()))
        # Not 404, which the provider would take for a deleted resource.
        raise ApiError(400, f"NOT_SIMULATED: {self.command} {url.path}")

    def log_message(self, *arguments):
        """Terraform already reports every failed request."""


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, project):
        super().__init__(("127.0.0.1", 0), Handler)
        self.project = project
        self.lock = threading.Lock()


@contextmanager
def serving(project):
    """Yields the base URL at which `project` answers."""
    with Server(project) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
