"""Reads each root's state through Terraform. A state is only ever held in memory."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..engine import Settings
from ..findings import Finding
from ..terraform.dumps.documents import DumpError
from ..terraform.dumps.state import State, read_state
from .driver import Driver
from .failures import Failure, failure
from .find import Root, find_roots
from .findings import STATE_NOT_PULLED
from .lock_files import locks_kept
from .processes import DEFAULT_JOBS, Job, Processes, Progress

# A root as it was found gives one of these for each of its workspaces that has a state.
Pulled = list[tuple[Root, State]]


def pull_states(
    paths: Sequence[Path],
    settings: Settings,
    program: str | None,
    progress: Progress = lambda step: None,
) -> tuple[list[tuple[Path, State]], list[Finding]]:
    """Each state with the folder of its root, and a finding for each that could not be read."""
    found = find_roots(paths, settings)
    pulled, failures = pull(found.roots, program, progress)
    states = [(root.folder, state) for each in pulled.values() for root, state in each]
    return states, [*found.findings, *failures.values()]


def pull(
    roots: list[Root], program: str | None, progress: Progress
) -> tuple[dict[Root, Pulled], dict[Root, Finding]]:
    processes = Processes(DEFAULT_JOBS)
    outcomes: dict[Root, Pulled | Finding] = {}

    def work(root: Root) -> None:
        progress(f"{root.label}: reading the state")
        try:
            outcomes[root] = _pull_root(Driver(root, program, processes))
        except Failure as error:
            outcomes[root] = error.finding

    # Terragrunt may also initialise the units that a unit depends on.
    with locks_kept({folder for root in roots for folder in root.upstream}):
        processes.work_through([Job(r.folder, r.upstream, partial(work, r)) for r in roots])
    return (
        {root: each for root in roots if isinstance(each := outcomes[root], list)},
        {root: each for root in roots if isinstance(each := outcomes[root], Finding)},
    )


def _pull_root(driver: Driver) -> Pulled:
    driver.generate_stack()
    if not driver.root.backend_config:
        try:
            return _pull_workspaces(driver)
        except Failure:
            pass  # Mostly, it is not initialised. Any other cause shows again below.
    driver.init()
    return _pull_workspaces(driver)


def _pull_workspaces(driver: Driver) -> Pulled:
    """Reading needs no variables, so without settings every workspace is read."""
    root = driver.root
    existing = driver.workspaces()
    pulled = []
    for workspace in [root.named_workspace] if root.named_workspace else existing:
        if not (data := driver.pull(workspace)):
            continue
        try:
            state = read_state(data)
        except DumpError as error:
            raise failure(root, STATE_NOT_PULLED, str(error)) from None
        if state.instances:
            pulled.append((replace(root, named_workspace=workspace), state))
    return pulled
