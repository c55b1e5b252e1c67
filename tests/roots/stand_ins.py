"""Just enough of S3 and of HCP Terraform, on loopback, to see what a command asks of them."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn:
    def __init__(self):
        self.requests = []
        self.url = ""

    @contextmanager
    def serving(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
                action = self.headers.get("X-Amz-Target", "").rpartition(".")[2]
                stand_in.requests.append((action or self.command, self.path))
                status, body = stand_in.answer(action or self.command, self.path, sent)
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.send_header("TFP-API-Version", "2.6")
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else body.encode())

            do_GET = do_HEAD = do_PUT = do_POST = do_PATCH = do_DELETE = do_CONNECT = answer

            def log_message(self, *arguments):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            self.url = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()

    @property
    def writes(self):
        reads = ("GET", "HEAD", "GetItem", "DescribeTable")
        return [request for request in self.requests if request[0] not in reads]

    def environment(self):
        """It is also the proxy, and refuses that work, so nothing can reach another host."""
        proxies = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
        return dict.fromkeys(proxies, self.url) | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}


class Aws(StandIn):
    """No bucket, or one with none of the settings that Terragrunt wants."""

    def __init__(self, state):
        super().__init__()
        self.state = state
        self.lock = {}

    def answer(self, action, path, sent):
        if action in ("PutItem", "DeleteItem"):
            self.lock = {"Item": json.loads(sent).get("Item")}
            return 200, "{}"
        if action == "GetItem":
            return 200, "{}" if b"-md5" in sent else json.dumps(self.lock)
        if action == "DescribeTable":
            return 400, json.dumps({"__type": "ResourceNotFoundException"})
        if action not in ("GET", "HEAD"):
            return 403, "<Error><Code>AccessDenied</Code></Error>"
        if self.state is None:
            return 404, "<Error><Code>NoSuchBucket</Code></Error>"
        return 200, self.state if ".tfstate" in path else "<Result></Result>"

    def environment(self):
        services = ("", "_S3", "_STS", "_DYNAMODB", "_IAM")
        return super().environment() | {
            **{f"AWS_ENDPOINT_URL{service}": self.url for service in services},
            "AWS_ACCESS_KEY_ID": "made-up",
            "AWS_SECRET_ACCESS_KEY": "made-up",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": "/dev/null",
            "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
        }


class HcpTerraform(StandIn):
    """An organization that has no workspace."""

    def answer(self, action, path, sent):
        if path.endswith("/ping"):
            return 204, ""
        if path.endswith("/entitlement-set"):
            data = {"id": "org-1", "type": "entitlement-sets", "attributes": {"operations": True}}
            return 200, json.dumps({"data": data})
        return 404, "{}"

    def cli_settings(self):
        services = ", ".join(f'"tfe.{v}" = "{self.url}/api/v2/"' for v in ("v2", "v2.1"))
        return f"""
host "localhost" {{
  services = {{ {services} }}
}}
credentials "localhost" {{
  token = "made-up"
}}
"""
