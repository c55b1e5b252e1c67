"""Reads each root's states through Terraform. A state is only ever held in memory."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Collection, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ..findings import Finding
from ..migration import Settings
from ..needle import NEEDLE
from ..terraform.dumps.documents import DumpError
from ..terraform.dumps.state import State, read_state
from ..workspace.files import text_or_none
from .command_line import CommandLine
from .driver import Driver
from .failures import Failure, failure
from .find import find_roots
from .findings import STATE_NOT_PULLED
from .lock_files import locks_kept
from .processes import DEFAULT_JOBS, Job, Processes, Progress
from .refusals import refuse_if_hosted
from .root import Root, unlisted_workspaces
from .upstream import upstream_of

# A root as it was found gives one of these for each of its workspaces that has a state.
Pulled = list[tuple[Root, State]]
# The provider's local name and its source, in `required_providers`.
_REQUIREMENT = rf'([\w-]+)\s*=\s*\{{[^{{}}]*"([^"]*/{NEEDLE})"'


def pull_states(
    paths: Sequence[Path],
    settings: Settings,
    program: str | None,
    progress: Progress,
    given: Collection[Path | None],
) -> tuple[list[tuple[Path, State]], list[Finding]]:
    """Each state with the folder of its root, and a finding for each that could not be read.

    `given` are the roots whose states are at hand. None stands for the only root.
    """
    found = find_roots(paths, settings)
    wanted = [r for r in found.roots if not (r.is_reader or r.folder in given or None in given)]
    pulled, failures = pull(wanted, program, progress)
    states = [(root.folder, state) for each in pulled.values() for root, state in each]
    return states, [*found.findings, *failures.values()]


def pull(
    roots: list[Root], program: str | None, progress: Progress
) -> tuple[dict[Root, Pulled], dict[Root, Finding]]:
    processes = Processes(DEFAULT_JOBS)
    pulled: dict[Root, Pulled] = {}
    failures: dict[Root, Finding] = {}

    def work(root: Root) -> None:
        progress(f"{root.label}: reading the state")
        try:
            command = CommandLine(root, program).typed(["state", "pull"], var_files=False)
            refuse_if_hosted(root, f"give it as --state {shlex.quote(root.path)}=<({command})")
            pulled[root] = _pull_root(Driver(root, program, processes))
        except Failure as error:
            failures[root] = error.finding

    # Terragrunt may also initialise the units that a unit depends on.
    touched = {root.folder for root in roots}
    for root in roots:
        touched |= upstream_of([root.folder], root.links, last=touched)
    with locks_kept(touched):
        processes.work_through([Job(r.folder, r.links, partial(work, r)) for r in roots])
    return pulled, {root: failures[root] for root in roots if root in failures}


def _pull_root(driver: Driver) -> Pulled:
    root = driver.root
    driver.generate_stack()
    calls = (call for module in root.code for call in module.source.remote_calls)
    is_missing = any(not call.installed for call in calls)
    if is_missing and not root.is_unit and not root.shares_data_folder:
        with suppress(Failure):  # The rewrite names what is still missing.
            driver.install_modules()
    # Terragrunt's cache may still point at the backend of an earlier configuration.
    if not root.has_own_data_folder and not root.is_unit:
        with suppress(Failure):  # Mostly, it is not initialised. Any other cause shows again.
            return _pull_workspaces(driver)
    try:
        with driver.scratch_data_folder() if root.has_own_data_folder else nullcontext():
            driver.init()
            return _pull_workspaces(driver)
    except Failure as error:
        if f"{NEEDLE}: no available releases match" not in error.output:
            raise
    return _pull_past_constraints(driver)


def _pull_past_constraints(driver: Driver) -> Pulled:
    """For a root on 1.x that already calls a module's release for 2.x, so that `init` must fail.

    Reading a state runs no module. So they are installed once more, in a data folder that nothing
    else will use, and there each loses its constraint.
    """
    root = driver.root
    with driver.scratch_data_folder() as data:
        backend = root.folder / root.data_folder / "terraform.tfstate"
        if backend.is_file() and not root.has_own_data_folder:
            shutil.copy(backend, data)
        with suppress(Failure):
            driver.init()
        for folder, _, names in os.walk(data / "modules"):  # It follows no link out of there.
            texts = (text_or_none(Path(folder, name)) for name in names if name.endswith(".tf"))
            if found := re.search(_REQUIREMENT, "".join(filter(None, texts))):
                requirement = {found[1]: {"source": found[2]}}
                override = json.dumps({"terraform": {"required_providers": requirement}})
                Path(folder, "zz_override.tf.json").write_text(override)
        driver.init()
        return _pull_workspaces(driver)


def _pull_workspaces(driver: Driver) -> Pulled:
    """Its own, and those that no other root of the run stands for."""
    root = driver.root
    pulled, seen = [], set()
    for workspace in sorted([root.workspace, *unlisted_workspaces(root, driver.workspaces())]):
        # Where Terragrunt sets the workspace, every name gives the same state.
        data = driver.pull(workspace)
        if not data or (root.is_unit and data in seen):
            continue
        seen.add(data)
        try:
            state = read_state(data)
        except DumpError as error:
            raise failure(root, STATE_NOT_PULLED, str(error)) from None
        if state.instances:
            pulled.append(
                (replace(root, named_workspace=workspace), replace(state, workspace=workspace))
            )
    return pulled
