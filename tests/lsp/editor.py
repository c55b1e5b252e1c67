"""A client that talks to `tf-migrate lsp` as an editor would."""

import asyncio
import re

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from ..integrations.project import SCRIPTS

PATIENCE = 60  # Seconds


def apply_edits(text, edits, codec="utf-16-le"):
    """As the protocol describes it, without the server's or pygls's help."""
    unit = len("a".encode(codec))
    lines = [line.encode(codec) for line in re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)]

    def offset(position):
        assert position.character * unit <= len(lines[position.line])
        return sum(map(len, lines[: position.line])) + position.character * unit

    data = b"".join(lines)
    for edit in reversed(edits):
        start, end = offset(edit.range.start), offset(edit.range.end)
        data = data[:start] + edit.new_text.encode(codec) + data[end:]
    return data.decode(codec)


class Editor:
    def __init__(self, capabilities):
        self._runner = asyncio.Runner()
        self._client = LanguageClient("editor", "1")
        # lsprotocol takes any action that has a command for a bare command, and loses its edit.
        converter = self._client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda value, _: converter.structure(value, types.CodeAction),
        )
        self._versions = {}
        self._published = {}
        self.messages = []

        @self._client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self._published[params.uri] = params

        @self._client.feature(types.WINDOW_SHOW_MESSAGE)
        def show(params):
            self.messages.append(params)

        self._runner.run(self._client.start_io(str(SCRIPTS / "tf-migrate"), "lsp", "--stdio"))
        greeting = self._request(types.INITIALIZE, types.InitializeParams(capabilities))
        self.capabilities = greeting.capabilities
        self._notify(types.INITIALIZED, types.InitializedParams())

    def open(self, path, text):
        uri = path if isinstance(path, str) else path.as_uri()
        self._versions[uri] = 1
        item = types.TextDocumentItem(uri, "terraform", 1, text)
        self._notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        uri = path.as_uri()
        self._versions[uri] += 1
        name = types.VersionedTextDocumentIdentifier(self._versions[uri], uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        params = types.DidChangeTextDocumentParams(name, [change])
        self._notify(types.TEXT_DOCUMENT_DID_CHANGE, params)

    def save(self, path, text):
        """Returns once the server has dealt with it."""
        self.type(path, text)
        path.write_bytes(text.encode())
        params = types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(path.as_uri()))
        self._notify(types.TEXT_DOCUMENT_DID_SAVE, params)
        self.diagnostics(path)

    def close_all(self):
        for uri in self._versions:
            params = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
            self._notify(types.TEXT_DOCUMENT_DID_CLOSE, params)
        self._versions.clear()

    def diagnostics(self, path):
        """The next that are published for the buffer as it is now."""
        uri = path.as_uri()

        async def arrival():
            while uri not in self._published or (
                self._published[uri].version != self._versions.get(uri)
            ):
                await asyncio.sleep(0.01)
            return list(self._published.pop(uri).diagnostics)

        return self._runner.run(asyncio.wait_for(arrival(), PATIENCE))

    def actions(self, path, only=None):
        top = types.Range(types.Position(0, 0), types.Position(0, 0))
        name = types.TextDocumentIdentifier(path.as_uri())
        params = types.CodeActionParams(name, top, types.CodeActionContext([], only))
        return list(self._request(types.TEXT_DOCUMENT_CODE_ACTION, params))

    def format(self, path):
        name = types.TextDocumentIdentifier(path if isinstance(path, str) else path.as_uri())
        params = types.DocumentFormattingParams(name, types.FormattingOptions(2, True))
        return list(self._request(types.TEXT_DOCUMENT_FORMATTING, params))

    def execute(self, command):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        self._request(types.WORKSPACE_EXECUTE_COMMAND, params)

    def quit(self):
        self._request(types.SHUTDOWN, None)
        self._notify(types.EXIT, None)
        self._runner.run(self._client.stop())
        self._runner.close()

    def _request(self, method, params):
        async def exchange():
            return await self._client.protocol.send_request_async(method, params)

        return self._runner.run(asyncio.wait_for(exchange(), PATIENCE))

    def _notify(self, method, params):
        async def send():
            self._client.protocol.notify(method, params)

        self._runner.run(send())
