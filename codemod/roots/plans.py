"""Plans every root and verifies the plans. With `fix`, it edits and plans until they settle."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..engine import Settings, rewrite
from ..findings import Finding, Location
from ..needle import NEEDLE
from ..result import Change, FileChange, Result
from ..verify.findings import NO_CLUSTER, NOT_ACCEPTED
from ..verify.run import CheckedPlan, PlannedRoot, Verification, verify_plans
from ..verify.status import Status
from ..workspace.files import LOCK_FILE
from .driver import Driver
from .failures import Failure, failure
from .find import Root
from .findings import PLAN_FAILED, WORKSPACE_NOT_PLANNED
from .lock_files import atlas_version, read_lock
from .processes import Job, Processes, Progress
from .status import is_rewritten

LOCK_UPGRADE = "provider-lock"
# One edit can uncover the next, as a zone's size shows only once the zones are in order.
_MOST_ROUNDS = 6
# The other plans are deleted: they hold secrets, and must not be applied.
_WORTH_KEEPING = (Status.OTHER_CHANGES, Status.UNVERIFIED)


@dataclass
class RootPlan:
    """With neither a failure nor a verdict, the run was interrupted before it got here."""

    driver: Driver
    data: bytes | None = None
    failure: Finding | None = None
    checked: CheckedPlan | None = None
    is_initialised: bool = False
    is_rewritten: bool = True
    other_workspaces: list[Root] = field(default_factory=list)  # They use Atlas too.

    @property
    def root(self) -> Root:
        return self.driver.root

    @property
    def is_kept(self) -> bool:
        checked = self.checked
        return checked is not None and (checked.status.is_safe or checked.status in _WORTH_KEEPING)


@dataclass(frozen=True, kw_only=True)
class Choices:
    paths: Sequence[Path]
    settings: Settings
    accept: Collection[str]
    fix: bool
    program: str | None
    jobs: int


class Planning:
    def __init__(self, roots: list[Root], choices: Choices, progress: Progress) -> None:
        self._choices = choices
        self._processes = Processes(choices.jobs)
        self._progress = progress
        self.plans = [RootPlan(Driver(root, choices.program, self._processes)) for root in roots]
        self.result = Result()
        self.is_interrupted = False

    def run(self) -> None:
        locks = {plan.root.folder: read_lock(plan.root.folder) for plan in self.plans}
        pending = self.plans
        try:
            for round in range(1, _MOST_ROUNDS + 1):
                self._plan_all(pending)
                may_fix = self._choices.fix and round < _MOST_ROUNDS and not self.is_interrupted
                pending = self._verify(may_fix)
                if not pending:
                    break
        finally:
            for plan in self.plans:
                if not plan.is_kept:
                    plan.driver.discard_plan()
        for folder, before in locks.items():
            self._record_lock(folder, before)
        if not self.is_interrupted and any(plan.is_kept for plan in self.plans):
            # Code that was never rewritten has an empty plan too, which proves nothing.
            left = rewrite(self._choices.paths, self._choices.settings)
            for plan in self.plans:
                plan.is_rewritten = is_rewritten(plan.root, left)

    def _plan_all(self, plans: list[RootPlan]) -> None:
        jobs = [Job(p.root.folder, p.root.upstream, partial(self._plan, p)) for p in plans]
        try:
            self._processes.work_through(jobs)
        except KeyboardInterrupt:
            self.is_interrupted = True

    def _plan(self, plan: RootPlan) -> None:
        driver, root = plan.driver, plan.root
        try:
            if not plan.is_initialised or root.module.source.stack:  # An edit regenerates a stack.
                self._progress(f"{root.label}: init")
                driver.generate_stack()
                driver.init()
                plan.other_workspaces = _other_workspaces(driver)
            self._progress(f"{root.label}: plan{' again' if plan.is_initialised else ''}")
            plan.is_initialised = True
            plan.data = driver.plan()
        except Failure as error:
            plan.failure = error.finding
        except OSError as error:
            plan.failure = failure(root, PLAN_FAILED, f"{error.filename}: {error.strerror}").finding
        if plan.failure:
            self._progress(f"{root.label}: failed")

    def _verify(self, fix: bool) -> list[RootPlan]:
        """Returns the plans that its edits have made stale."""
        choices = self._choices
        others = [root for plan in self.plans for root in plan.other_workspaces]
        planned = [_planned(plan.root, plan.data) for plan in self.plans]
        planned += [_planned(root, None) for root in others]
        if len(planned) == 1:
            planned = [replace(planned[0], label="")]
        verification = verify_plans(
            planned,
            choices.paths,
            settings=choices.settings,
            accept=choices.accept,
            fix=fix,
            write=True,
        )
        self._record(verification)
        self.result.findings = list(self._findings(verification))
        stale = []
        for plan, checked in zip(self.plans, verification.plans, strict=False):
            if plan.data is not None and checked.is_stale:
                stale.append(plan)
                plan.data = None
            plan.checked = None if plan.data is None else checked
        return stale

    def _findings(self, verification: Verification) -> Iterator[Finding]:
        with_clusters = {plan.root.folder for plan in self.plans if plan.root.may_hold_clusters}
        for finding in verification.result.findings:
            if finding.kind != NO_CLUSTER or finding.location.path in with_clusters:
                yield finding
        for plan in self.plans:
            if plan.failure:
                yield plan.failure
            for root in plan.other_workspaces:
                yield WORKSPACE_NOT_PLANNED.at(
                    Location(root.folder), f"{root.label} was not planned"
                )
        if all(plan.data is not None for plan in self.plans):
            everywhere = Location(self._choices.paths[0].resolve())
            for address in verification.unused:
                yield NOT_ACCEPTED.at(everywhere, f"No plan changes {address}.")

    def _record(self, verification: Verification) -> None:
        """The edits add up over the rounds."""
        latest = verification.result
        files = {file.path: file for file in self.result.files}
        for file in latest.files:
            files[file.path] = replace(files.get(file.path, file), after=file.after)
        self.result = Result(
            list(files.values()),
            list(dict.fromkeys([*self.result.changes, *latest.changes])),
        )
        self.result.clusters = [
            replace(cluster, address=f"{plan.root.label}: {cluster.address}")
            for plan, checked in zip(self.plans, verification.plans, strict=False)
            for cluster in checked.result.clusters
        ]

    def _record_lock(self, folder: Path, before: bytes) -> None:
        after = read_lock(folder)
        old, new = atlas_version(before), atlas_version(after)
        if old and new and old != new:
            path = folder / LOCK_FILE
            texts = (text.decode(errors="replace") for text in (before, after))
            self.result.files.append(FileChange(path, *texts))
            message = f"the Atlas provider goes from {old} to {new}"
            self.result.changes.append(Change(LOCK_UPGRADE, Location(path), message))


def _other_workspaces(driver: Driver) -> list[Root]:
    """Those that use Atlas, unless the settings say which ones count."""
    root = driver.root
    others = [name for name in driver.workspaces() if name != root.workspace]
    if root.named_workspace:
        return []
    return [
        replace(root, named_workspace=name)
        for name in others
        if NEEDLE.encode() in driver.pull(name)
    ]


def _planned(root: Root, data: bytes | None) -> PlannedRoot:
    extra = " ".join(os.environ.get(name, "") for name in ("TF_CLI_ARGS", "TF_CLI_ARGS_plan"))
    var_files = None if "-var" in extra else tuple(root.folder / name for name in root.var_files)
    return PlannedRoot(root.folder, data, root.folder, var_files, root.label)
