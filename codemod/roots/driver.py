"""The commands that are run in one root. None of them changes a state or selects a workspace."""

import json
import os
import re
import shlex
import shutil
import threading
from functools import partial
from pathlib import Path
from urllib.parse import quote

from ..findings import Kind
from ..needle import NEEDLE
from .failures import Failure, diagnose, failure
from .find import DEFAULT_WORKSPACE, Root
from .findings import (
    INIT_FAILED,
    PLAN_FAILED,
    PROGRAM_MISSING,
    STATE_NOT_PULLED,
    WORKSPACE_MISSING,
)
from .lock_files import atlas_unlocked, read_lock
from .processes import Processes

PRIVATE_FOLDER = ".tf-migrate"
_ENGINES = ("terraform", "tofu")
_UNATTENDED = {"TF_IN_AUTOMATION": "1", "TF_INPUT": "0"}
# Terraform's own words, with no time in front. Older releases read the long names.
_UNATTENDED |= {
    f"{prefix}_{name}": value
    for prefix in ("TG", "TERRAGRUNT")
    for name, value in [("NON_INTERACTIVE", "true"), ("LOG_LEVEL", "error")]
} | {"TG_LOG_FORMAT": "bare", "TG_TF_FORWARD_STDOUT": "true"}
# Terraform's plugin cache is not safe for two runs of `init` at once.
_ONE_INIT = threading.Lock()


class Driver:
    """Each command raises Failure, with the finding that says why."""

    def __init__(self, root: Root, program: str | None, processes: Processes) -> None:
        self.root = root
        self._processes = processes
        engine = program if program in _ENGINES else None
        self._program = "terragrunt" if root.is_unit else engine or _engine_of(root)
        suffix = f"-{root.number}" if root.number else ""
        stem = quote(root.workspace, safe="") + suffix
        name = "tfplan" if stem == DEFAULT_WORKSPACE else f"{stem}.tfplan"
        self._saved_plan = f"{PRIVATE_FOLDER}/{name}"
        # What the command that applies the plan needs too.
        self._variables = {"TG_TF_PATH": engine} if root.is_unit and engine else {}
        if root.backend_config:  # The user's own .terraform keeps pointing at its backend.
            self._variables["TF_DATA_DIR"] = f"{PRIVATE_FOLDER}/data{suffix}"
        if root.named_workspace or root.workspace != DEFAULT_WORKSPACE:
            self._variables["TF_WORKSPACE"] = root.workspace

    def init(self) -> None:
        root = self.root
        arguments = ["init", "-input=false", "-no-color"]
        if root.backend_config:
            self._make_private_folder()
            arguments += ["-reconfigure", *(f"-backend-config={c}" for c in root.backend_config)]
        # A backend refuses a workspace that it lacks. With no backend, `init` would create it.
        workspace = None if root.module.has_backend else ""
        with _ONE_INIT:
            try:
                self._run(INIT_FAILED, *arguments, workspace=workspace)
            except Failure as error:
                if "Currently selected workspace" in error.output:
                    raise self._missing_workspace() from None
                if not any(f"/{NEEDLE} " in part for part in _locked_providers(error.output)):
                    raise
                with atlas_unlocked(root.folder):
                    self._run(INIT_FAILED, *arguments, workspace=workspace)

    def workspaces(self) -> list[str]:
        """All that the backend has. Any other command would create a misspelt one."""
        root = self.root
        if root.is_unit and not root.named_workspace:
            return [root.workspace]
        try:
            listing = self._run(STATE_NOT_PULLED, "workspace", "list", "-no-color").decode()
        except Failure as error:
            if "not supported" not in error.output:
                raise
            listing = f"* {DEFAULT_WORKSPACE}"
        rows = [line for line in listing.splitlines() if line.startswith(("* ", "  "))]
        names = [name for row in rows if (name := row[2:].strip())]
        if root.workspace in names:
            return names
        if root.workspace != DEFAULT_WORKSPACE:
            raise self._missing_workspace()
        return [root.workspace]  # A `cloud` block that names its one workspace.

    def pull(self, workspace: str) -> bytes:
        other = None if workspace == self.root.workspace else workspace
        return _document(self._run(STATE_NOT_PULLED, "state", "pull", workspace=other))

    def plan(self) -> bytes:
        """Saves a plan where only the user can read it, and returns it as JSON."""
        self._make_private_folder()
        saved = self.root.folder / self._saved_plan
        # Terragrunt runs in its cache, where a relative path would lead nowhere.
        files = [self.root.folder / name for name in self.root.var_files]
        arguments = ["-input=false", "-no-color", *(f"-var-file={path}" for path in files)]
        self._run(PLAN_FAILED, "plan", *arguments, f"-out={saved}")
        if saved.exists():
            saved.chmod(0o600)
        return _document(self._run(PLAN_FAILED, "show", "-json", "-no-color", str(saved)))

    def discard_plan(self) -> None:
        saved = self.root.folder / self._saved_plan
        if saved.is_file():
            saved.unlink()

    def command(self, verb: str) -> str:
        """To type in the working directory: `apply` or `show` for the saved plan."""
        folder = Path(os.path.relpath(self.root.folder)).as_posix()
        words = [f"{name}={shlex.quote(value)}" for name, value in self._variables.items()]
        if not self.root.is_unit:
            there = [] if folder == "." else [f"-chdir={folder}"]
            return " ".join([*words, shlex.join([self._program, *there, verb, self._saved_plan])])
        command = " ".join([*words, self._program, verb, f'"$PWD/{self._saved_plan}"'])
        folder = f"./{folder}" if folder.startswith("-") else folder
        return command if folder == "." else f"(cd {shlex.quote(folder)} && {command})"

    def generate_stack(self) -> None:
        """A unit that a stack file declares has no folder until then."""
        if stack := self.root.module.source.stack:
            generate = partial(self._run, INIT_FAILED, "stack", "generate", folder=stack)
            self._processes.once_for(stack, generate)

    def _run(
        self, kind: Kind, *arguments: str, workspace: str | None = None, folder: Path | None = None
    ) -> bytes:
        program = shutil.which(self._program)
        if program is None:
            raise failure(self.root, PROGRAM_MISSING, f"`{self._program}` is not on the PATH")
        variables = _UNATTENDED | self._variables
        if workspace is not None:
            variables["TF_WORKSPACE"] = workspace
        words = list(arguments)
        if self.root.is_unit and arguments[0] == "workspace":  # It has no shortcut.
            words = ["run", "--", *arguments]
        try:
            done = self._processes.run([program, *words], folder or self.root.folder, variables)
        except OSError as error:
            cause = f"`{self._program}` cannot be started: {error.strerror}"
            raise failure(self.root, PROGRAM_MISSING, cause) from None
        if done.returncode:
            # Standard output may hold a state or a plan, so only the errors are ever quoted.
            raise diagnose(self.root, kind, f"{self._program} {arguments[0]}", done.stderr)
        return done.stdout

    def _make_private_folder(self) -> None:
        folder = self.root.folder / PRIVATE_FOLDER
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700)
        (folder / ".gitignore").write_text("*\n")

    def _missing_workspace(self) -> Failure:
        return failure(self.root, WORKSPACE_MISSING, "there is no such workspace")


def _document(printed: bytes) -> bytes:
    """Without what a hook or a wrapper printed around it. Empty if there is none."""
    text = printed.decode(errors="replace")
    start = re.search(r'^\{\s*"(format_)?version"', text, re.MULTILINE)
    if start is None:
        return printed if text.lstrip().startswith("{") else b""
    try:
        _, end = json.JSONDecoder(parse_int=str).raw_decode(text, start.start())
    except ValueError:
        return printed
    return text[start.start() : end].encode()


def _locked_providers(output: str) -> list[str]:
    """What follows each complaint that a lock file rules out the constraints."""
    return [part.partition("does not match")[0] for part in output.split("locked provider")[1:]]


def _engine_of(root: Root) -> str:
    """The one that wrote the lock file, since the other would lock every provider anew."""
    lock = read_lock(root.folder)
    for engine in _ENGINES:
        if f'"{engine} init"'.encode() in lock:
            return engine
    has_tofu_files = any(".tofu" in file.path.suffixes for file in root.module.source.files)
    only_tofu = shutil.which("tofu") and not shutil.which("terraform")
    return "tofu" if has_tofu_files or only_tofu else "terraform"
