"""The commands that are run in one root. None of them changes a state or selects a workspace."""

import json
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..findings import Finding, Kind
from ..needle import NEEDLE
from ..workspace.files import data_folder
from .command_line import CommandLine
from .failures import Failure, diagnose, failure
from .findings import (
    INIT_FAILED,
    PLAN_FAILED,
    PROGRAM_MISSING,
    STATE_NOT_PULLED,
    WORKSPACE_MISSING,
)
from .lock_files import atlas_unlocked
from .processes import Processes
from .refusals import refuse_hosted_dependency, refuse_stray_state
from .root import DEFAULT_WORKSPACE, Root
from .saved_plans import private_folder

_UNATTENDED = {
    "TF_IN_AUTOMATION": "1",
    "TF_INPUT": "0",
    # Terragrunt must not create or update the bucket and the lock table of a backend.
    "TG_BACKEND_BOOTSTRAP": "false",
    "TG_BACKEND_REQUIRE_BOOTSTRAP": "true",
    "TERRAGRUNT_FAIL_ON_STATE_BUCKET_CREATION": "true",
    # Terraform's own words, with no time in front.
    "TG_LOG_FORMAT": "bare",
    "TG_TF_FORWARD_STDOUT": "true",
    "TERRAGRUNT_FORWARD_TF_STDOUT": "true",
}
_UNATTENDED |= {
    f"{prefix}_{name}": value
    for prefix in ("TG", "TERRAGRUNT")  # Older releases read the long names.
    for name, value in [
        ("DISABLE_BUCKET_UPDATE", "true"),
        ("NON_INTERACTIVE", "false"),  # It would answer yes to every question.
        ("LOG_LEVEL", "error"),
    ]
}
# These come last, so they overrule what TF_CLI_ARGS and Terragrunt's `extra_arguments` add.
_MOVE_NO_STATE = ("-force-copy=false", "-migrate-state=false")
_PLAN_IN_FULL = ("-refresh=true", "-refresh-only=false", "-detailed-exitcode=false", "-json=false")
# From this release on, `apply` takes variables along with a saved plan.
_APPLY_TAKES_VARIABLES = (1, 10)
# Terraform's plugin cache is not safe for two runs of `init` at once.
_ONE_INIT = threading.Lock()
# What the provider says when the code asks for Flex, and Atlas has a dedicated cluster.
_NOT_FLEX = "flex cluster update is not supported"


class ErroredPlan(Exception):
    """Planning failed, in a way that `--fix` may mend from what Terraform has saved."""

    def __init__(self, finding: Finding, json: bytes) -> None:
        self.finding, self.json = finding, json


class MadePlan(NamedTuple):
    file: bytes  # As `plan -out` saved it.
    json: bytes


class Driver:
    """Each command raises Failure, with the finding that says why."""

    def __init__(self, root: Root, program: str | None, processes: Processes) -> None:
        self.root = root
        self._line = CommandLine(root, program)
        self._processes = processes
        self._other_data_folder = ""  # While commands use one that is not the root's.
        self._without_var_files: set[str] = set()  # The commands that are known to refuse them.
        self._has_run_command = root.is_unit  # Terragrunt before 0.73 has no `run`.

    def init(self) -> None:
        root = self.root
        refuse_stray_state(root)
        refuse_hosted_dependency(root)
        arguments = ["-input=false", "-no-color", *_MOVE_NO_STATE]
        if root.has_own_data_folder:
            arguments += ["-reconfigure", *(f"-backend-config={c}" for c in root.backend_config)]
            if not self._other_data_folder:
                private_folder(root)
        # A backend refuses a workspace that it lacks. With no backend, `init` would create it.
        workspace = None if root.code[0].has_backend else ""
        with _ONE_INIT:
            try:
                self._run(INIT_FAILED, "init", arguments, workspace=workspace)
            except Failure as error:
                if "Currently selected workspace" in error.output:
                    raise self._missing_workspace() from None
                if not any(f"/{NEEDLE} " in part for part in _locked_providers(error.output)):
                    raise
                with atlas_unlocked(root.folder):
                    self._run(INIT_FAILED, "init", arguments, workspace=workspace)

    def install_modules(self) -> None:
        """Into the user's own data folder, where a rewrite looks for them."""
        with self._data_in(data_folder()):
            self._run(INIT_FAILED, "get", ["-no-color"])

    @contextmanager
    def scratch_data_folder(self) -> Iterator[Path]:
        """`init` stores the settings of the backend there, and they go with it."""
        with TemporaryDirectory(prefix="tf-migrate-") as folder, self._data_in(folder):
            yield Path(folder)

    @contextmanager
    def _data_in(self, folder: str) -> Iterator[None]:
        self._other_data_folder = folder
        try:
            yield
        finally:
            self._other_data_folder = ""

    def workspaces(self) -> list[str]:
        """All that the backend has. Any other command would create a misspelt one."""
        root = self.root
        try:
            listing = self._run(STATE_NOT_PULLED, "workspace list", ["-no-color"], read=True)
        except Failure as error:
            if "not supported" not in error.output:
                raise
            listing = b""
        rows = [line for line in listing.decode().splitlines() if line.startswith(("* ", "  "))]
        names = [name for row in rows if (name := row[2:].strip())] or [DEFAULT_WORKSPACE]
        if root.workspace not in names:
            raise self._missing_workspace()
        return names

    def pull(self, workspace: str) -> bytes:
        other = None if workspace == self.root.workspace else workspace
        return _document(self._run(STATE_NOT_PULLED, "state pull", workspace=other, read=True))

    def plan(self) -> MadePlan:
        """The plan is not left on disk, since nothing has checked it yet."""
        with TemporaryDirectory(prefix="unchecked-", dir=private_folder(self.root)) as folder:
            saved = Path(folder, "tfplan")
            arguments = ["-input=false", "-no-color", *_PLAN_IN_FULL, f"-out={saved}"]
            show = partial(
                self._run, PLAN_FAILED, "show", ["-json", "-no-color", str(saved)], read=True
            )
            try:
                self._run(PLAN_FAILED, "plan", arguments)
            except Failure as error:
                if _NOT_FLEX in error.output and saved.exists():
                    raise ErroredPlan(error.finding, _document(show())) from None
                raise
            plan = MadePlan(saved.read_bytes(), _document(show()))
        release = re.search(rb'"terraform_version":\s*"(\d+)\.(\d+)', plan.json)
        if release and tuple(map(int, release.groups())) < _APPLY_TAKES_VARIABLES:
            self._without_var_files.add("apply")
        return plan

    def typed(self, command: str, saved_plan: str) -> str:
        """`apply` or `show` for a plan that this driver made, as a person would type it."""
        var_files = command not in self._without_var_files
        return self._line.typed([command], var_files=var_files, file=saved_plan)

    def generate_stack(self) -> None:
        """A unit that a stack file declares has no folder until then."""
        if stack := self.root.code[0].source.stack:
            generate = partial(self._start, INIT_FAILED, ["stack", "generate"], stack, {}, False)
            self._processes.once_for(stack, generate)

    def _run(
        self,
        kind: Kind,
        command: str,
        arguments: Sequence[str] = (),
        *,
        workspace: str | None = None,
        read: bool = False,
    ) -> bytes:
        """Releases differ in which commands they have, and in which take `-var-file`, so it tries.

        A command that rejects its arguments has done nothing yet.
        """
        root = self.root
        variables = {} if workspace is None else {"TF_WORKSPACE": workspace}
        if self._other_data_folder:
            variables["TF_DATA_DIR"] = self._other_data_folder
        # Terragrunt runs in its cache, where a relative path would lead nowhere.
        files = [f"-var-file={root.folder / name}" for name in root.var_files]
        files = [] if command in self._without_var_files else files
        # Terragrunt has a shortcut for each of the others.
        lead = ["run", "--"] if self._has_run_command and command.startswith("workspace") else []
        try:
            words = [*lead, *command.split(), *files, *arguments]
            return self._start(kind, words, root.folder, variables, read)
        except Failure as error:
            if files and "flag provided but not defined: -var-file" in error.output:
                self._without_var_files.add(command)
            elif lead and re.search(r'no command named "run"', error.output):
                self._has_run_command = False
            else:
                raise
        return self._run(kind, command, arguments, workspace=workspace, read=read)

    def _start(
        self, kind: Kind, words: list[str], folder: Path, variables: dict[str, str], read: bool
    ) -> bytes:
        name = self._line.program
        program = shutil.which(name)
        if program is None:
            raise failure(self.root, PROGRAM_MISSING, f"`{name}` is not on the PATH")
        variables = _UNATTENDED | self._line.variables | variables
        try:
            done = self._processes.run([program, *words], folder, variables, read=read)
        except OSError as error:
            cause = f"`{name}` cannot be started: {error.strerror}"
            raise failure(self.root, PROGRAM_MISSING, cause) from None
        if done.returncode:
            command = next(word for word in words if word not in ("run", "--"))
            # Standard output may hold a state or a plan, so only the errors are ever quoted.
            raise diagnose(self.root, kind, f"{name} {command}", done.stderr)
        return done.stdout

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
