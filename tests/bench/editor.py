"""Just enough of an editor to time the language server, with no overhead of its own."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count


class Editor:
    def __init__(self, server, path):
        self._server = server
        self._document = {"uri": path.as_uri()}
        self._text = path.read_text()
        self._numbers = count(1)
        self.request("initialize", {"rootUri": path.parent.as_uri(), "capabilities": {}})
        self._send("initialized", {})
        opened = {**self._document, "languageId": "terraform", "version": 0, "text": self._text}
        self._send("textDocument/didOpen", {"textDocument": opened})

    def type_and_fix_all(self):
        """Each edit moves every block, so that no earlier answer or tree can be reused."""
        version = next(self._numbers)
        change = {
            "textDocument": {**self._document, "version": version},
            "contentChanges": [{"text": f"# {'x' * version}\n{self._text}"}],
        }
        self._send("textDocument/didChange", change)
        start = {"line": 0, "character": 0}
        query = {
            "textDocument": self._document,
            "range": {"start": start, "end": start},
            "context": {"diagnostics": [], "only": ["source.fixAll.tf-migrate"]},
        }
        [action] = self.request("textDocument/codeAction", query)
        assert "advanced_cluster" in json.dumps(action["edit"])

    def request(self, method, params):
        number = next(self._numbers)
        self._send(method, params, id=number)
        while True:
            headers = dict(line.split(b":") for line in iter(self._server.stdout.readline, b"\r\n"))
            message = json.loads(self._server.stdout.read(int(headers[b"Content-Length"])))
            if message.get("id") == number and "method" not in message:
                return message["result"]

    def _send(self, method, params, **extra):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **extra}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()


@contextmanager
def editing(command, path):
    with subprocess.Popen(
        [command, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        try:
            yield Editor(server, path)
        finally:
            server.terminate()
