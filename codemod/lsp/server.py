"""The protocol's side of the language server."""

import asyncio
import gc
import os
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from ..errors import UsageError
from ..migration import Settings
from ..report.framing import CHECK_THE_PLAN
from ..report.wording import DO_NOT_APPLY, counted
from ..result import FileChange, Result
from ..workspace.files import SUFFIXES, has_suffix
from ..workspace.find.scope import absolute
from .analysis import Analyses, Buffers
from .diagnostics import SOURCE, diagnose
from .module_saves import ModuleSaves, holds_change, part_for, saves_module, unsaved_parts
from .positions import EditorText

FIX_ALL = "source.fixAll.tf-migrate"
MIGRATE_MODULE = "refactor.rewrite.tf-migrate"
SHOW_NEXT_STEPS = "tf-migrate.showNextSteps"

_TYPING_PAUSE = 0.15  # Seconds
_NEXT_STEPS = f"Before you apply, run: {' && '.join(CHECK_THE_PLAN)}"


class Server(LanguageServer):
    def __init__(self) -> None:
        # pygls applies partial changes with str.splitlines, which also splits at a form feed.
        super().__init__("tf-migrate", version("tf-migrate"), types.TextDocumentSyncKind.Full)
        self._analyses = Analyses()
        self._saves = ModuleSaves()
        self._pause: asyncio.TimerHandle | None = None

    def diagnose_soon(self) -> None:
        if self._pause:
            self._pause.cancel()
        self._pause = asyncio.get_running_loop().call_later(_TYPING_PAUSE, self._diagnose)

    def safe_edits(self, uri: str) -> list[types.TextEdit]:
        file = self._safe_change(uri)
        return self._edits(file.before, file.after) if file else []

    def fix_all(self, uri: str) -> types.CodeAction | None:
        if not (file := self._safe_change(uri)):
            return None
        title = "tf-migrate: make the safe rewrites in this file"
        return types.CodeAction(title, FIX_ALL, edit=self._workspace_edit([file]))

    def migrate_module(self, uri: str) -> types.CodeAction | None:
        path, buffers = _terraform_path(uri), self._buffers()
        if path is None or path not in buffers:
            return None
        result = _unless_misconfigured(self._analyses.of_module, path, buffers)
        if not result.files:
            return None
        return types.CodeAction(
            f"tf-migrate: migrate this module ({counted(len(result.files), 'file')})",
            MIGRATE_MODULE,
            edit=self._workspace_edit(result.files),
            command=types.Command(
                "Show the next steps", SHOW_NEXT_STEPS, arguments=[_advice(result)]
            ),
        )

    def finish_save(self, uri: str) -> None:
        path, buffers = _terraform_path(uri), self._buffers()
        if path is None or path not in buffers:
            return
        taken = self._saves.taken_offer(path, buffers[path])
        with suppress(UsageError):  # A diagnostic says why.
            if not taken and not saves_module(path, buffers, Settings()):
                return
            result = taken or self._analyses.on_save(path, {})
            others = {each: text for each, text in buffers.items() if each != path}
            if unsaved := unsaved_parts(result, others):
                self._saves.withdraw(path)
                # After "migrate this module" the buffers hold their parts, and only await a save.
                lacking = [part for part, text in unsaved.items() if not holds_change(text, part)]
                faults = [f"{part.path} has unsaved changes" for part in lacking if taken]
            else:
                written = self._saves.finish(path, result, is_taken=bool(taken))
                faults = [f"{each.location.path}: {each.message}" for each in written.findings]
                if names := ", ".join(os.path.relpath(f.path, path.parent) for f in written.files):
                    self.say(types.MessageType.Info, f"Migrated on disk: {names}. {_NEXT_STEPS}")
            for fault in faults:
                undo = " Undo the change to this file." if taken else ""
                self.say(types.MessageType.Error, f"The module was not migrated. {fault}.{undo}")

    def say(self, level: types.MessageType, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(level, message))

    def _safe_change(self, uri: str) -> FileChange | None:
        """The buffer's own part of what a save changes."""
        path, buffers = _terraform_path(uri), self._buffers()
        if path is None or path not in buffers or self._saves.taken_offer(path, buffers[path]):
            return None
        result = _unless_misconfigured(self._analyses.on_save, path, buffers)
        self._saves.offer(path, result)
        return part_for(path, result)

    def _diagnose(self) -> None:
        """Every open file, since an edit to one can change what holds for another."""
        buffers = self._buffers()
        self._analyses.keep_only(list(buffers))
        for path, document in self._documents().items():
            text = EditorText(document.source, self.workspace.position_codec)
            found = list(diagnose(path, text, self._analyses, buffers)) if path in buffers else []
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(document.uri, found, document.version)
            )

    def _documents(self) -> dict[Path, TextDocument]:
        documents = self.workspace.text_documents.values()
        return {path: each for each in documents if (path := _terraform_path(each.uri))}

    def _buffers(self) -> dict[Path, str]:
        texts = {path: document.source for path, document in self._documents().items()}
        return {path: text for path, text in texts.items() if not self._saves.is_stale(path, text)}

    def _edits(self, before: str, after: str) -> list[types.TextEdit]:
        return EditorText(before, self.workspace.position_codec).edits_to(after)

    def _workspace_edit(self, files: list[FileChange]) -> types.WorkspaceEdit:
        documents = {
            path.resolve(): each
            for path, each in self._documents().items()
            if not self._saves.is_stale(path, each.source)
        }
        changes = []
        for file in files:
            if document := documents.get(file.path):
                name = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
                edits = self._edits(file.before, file.after)
            else:
                name = types.OptionalVersionedTextDocumentIdentifier(file.path.as_uri())
                # An editor takes the BOM off a file that it opens, and puts it back on saving.
                edits = self._edits(*(t.removeprefix("\ufeff") for t in (file.before, file.after)))
            changes.append((name, edits))
        # With versions, an editor can refuse an edit to a buffer that has changed since.
        workspace = self.client_capabilities.workspace
        if workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes:
            versioned = [types.TextDocumentEdit(name, edits) for name, edits in changes]
            return types.WorkspaceEdit(document_changes=versioned)
        return types.WorkspaceEdit(changes={name.uri: edits for name, edits in changes})


def _unless_misconfigured(
    analyse: Callable[[Path, Buffers], Result], path: Path, buffers: Buffers
) -> Result:
    asyncio.get_running_loop().call_soon(gc.collect, 0)  # After the answer, not during a later one.
    try:
        return analyse(path, buffers)
    except UsageError:
        return Result()  # A diagnostic says why. An error here would interrupt the save.


def _terraform_path(uri: str) -> Path | None:
    name = to_fs_path(uri)
    if not name or not has_suffix(os.path.basename(name), SUFFIXES):
        return None
    _leave_deleted_folder(file := Path(name))
    return Path(absolute(file))


def _leave_deleted_folder(file: Path) -> None:
    """A server outlives its working directory when a branch or a worktree is removed."""
    try:
        os.getcwd()
    except FileNotFoundError:
        os.chdir(next(filter(Path.is_dir, file.parents)))


def _advice(result: Result) -> str:
    """Warnings about the plan vanish with the code that they point to, so repeat them."""
    lines = [finding.message for finding in result.findings if finding.kind.risks_plan]
    if lines:
        lines.append(DO_NOT_APPLY)
    return "\n".join([*lines, f"Save every changed file. {_NEXT_STEPS}"])


server = Server()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(*_: object) -> None:
    server.diagnose_soon()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.finish_save(params.text_document.uri)
    server.diagnose_soon()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    cleared = types.PublishDiagnosticsParams(params.text_document.uri, [])
    server.text_document_publish_diagnostics(cleared)
    server.diagnose_soon()


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    return server.safe_edits(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([FIX_ALL, MIGRATE_MODULE]))
def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    only = params.context.only
    actions = [
        build(params.text_document.uri)
        for kind, build in ((FIX_ALL, server.fix_all), (MIGRATE_MODULE, server.migrate_module))
        if not only or any(f"{kind}.".startswith(f"{wanted}.") for wanted in only)
    ]
    found = [action for action in actions if action]
    for action in (action for action in found if action.kind == MIGRATE_MODULE):
        action.diagnostics = [d for d in params.context.diagnostics if d.source == SOURCE] or None
    return found


@server.command(SHOW_NEXT_STEPS)
def _show_next_steps(advice: str) -> None:
    level = types.MessageType.Warning if DO_NOT_APPLY in advice else types.MessageType.Info
    server.say(level, advice)
