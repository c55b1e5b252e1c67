"""Plans every root and verifies the plans. With `fix`, it edits and plans until they settle."""

import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..findings import Finding, Location
from ..migration import Settings
from ..needle import NEEDLE
from ..result import Change, FileChange, Result
from ..verify.findings import NO_CLUSTER, NOT_ACCEPTED, NOT_ADOPTED
from ..verify.run import CheckedPlan, PlannedRoot, Verification, verify_plans
from ..verify.status import Status
from ..workspace.files import LOCK_FILE
from ..workspace.find.gitignore import repository_of
from .driver import Driver, ErroredPlan
from .failures import Failure, failure
from .findings import PLAN_FAILED, PLAN_OUTDATED, WORKSPACE_NOT_PLANNED
from .given_plans import GivenPlan, assign_plans, mismatch
from .inherited_flags import inherited_flags
from .lock_files import atlas_version, read_lock
from .owners import Owners
from .pending import PendingRewrite
from .processes import Job, Processes, Progress
from .refusals import refuse_if_hosted, refuse_partial_plan
from .root import Root, unlisted_workspaces
from .saved_plans import discard_plans, save_plan

LOCK_UPGRADE = "provider-lock"
# One edit can uncover the next, as a zone's size shows only once the zones are in order.
_MOST_ROUNDS = 6
# The other plans are never saved: they hold secrets, and must not be applied.
_WORTH_KEEPING = (Status.OTHER_CHANGES, Status.UNVERIFIED)


class RootPlan(Struct):
    """With neither a failure nor a verdict, the run was interrupted before it got here."""

    driver: Driver
    given: GivenPlan | None = None  # A pipeline made it, so nothing is run.
    data: bytes | None = None  # The plan as JSON.
    file: bytes | None = None  # The plan as Terraform saved it.
    failure: Finding | None = None
    checked: CheckedPlan | None = None
    command: str = ""  # Applies the saved plan if it is safe, and otherwise shows it.
    is_initialised: bool = False
    is_rewritten: bool = True
    other_workspaces: list[Root] = []  # They use Atlas too.

    @property
    def root(self) -> Root:
        return self.driver.root

    @property
    def is_safe(self) -> bool:
        return self.checked is not None and self.checked.status.is_safe


class Choices(Struct, frozen=True, kw_only=True):
    paths: Sequence[Path]
    settings: Settings
    accept: Collection[str]
    adopt: Collection[str]
    fix: bool
    program: str | None
    jobs: int
    given: Mapping[Path, Sequence[GivenPlan]]  # By the folder of their root.


class Planning:
    def __init__(self, roots: list[Root], choices: Choices, progress: Progress) -> None:
        self._choices = choices
        self._processes = Processes(choices.jobs)
        self._progress = progress
        self.plans: list[RootPlan] = []
        owners = Owners(roots, choices.settings)
        for root, given, others in assign_plans(roots, choices.given):
            plan = RootPlan(Driver(root, choices.program, self._processes), given)
            plan.other_workspaces = others
            if given and (cause := mismatch(root, given, owners)):
                plan.failure = failure(root, PLAN_OUTDATED, cause).finding
            elif given:
                plan.data = given.data
            self.plans.append(plan)
        self._own_modules = _own_modules(roots, choices.paths)
        self.result = Result()
        self.is_interrupted = False

    def run(self) -> None:
        pending = [plan for plan in self.plans if not plan.given]
        locks = {plan.root.folder: read_lock(plan.root.folder) for plan in pending}
        for plan in pending:
            discard_plans(plan.root)
        for round in range(1, _MOST_ROUNDS + 1):
            self._plan_all(pending)
            may_fix = self._choices.fix and round < _MOST_ROUNDS and not self.is_interrupted
            pending = self._verify(may_fix)
            if not pending:
                break
        for folder, before in locks.items():
            self._record_lock(folder, before)
        if not self.is_interrupted and any(plan.is_safe for plan in self.plans):
            # Code that was never rewritten has an empty plan too, which proves nothing.
            roots = [plan.root for plan in self.plans]
            left = PendingRewrite(
                roots, self._choices.paths, self._choices.settings, with_rows=False
            )
            for plan in self.plans:
                plan.is_rewritten = left.is_done(plan.root)
        for plan in self.plans:
            _save(plan)

    def _plan_all(self, plans: list[RootPlan]) -> None:
        jobs = [Job(p.root.folder, p.root.links, partial(self._plan, p)) for p in plans]
        try:
            self._processes.work_through(jobs)
        except KeyboardInterrupt:
            self.is_interrupted = True

    def _plan(self, plan: RootPlan) -> None:
        driver, root = plan.driver, plan.root
        try:
            refuse_if_hosted(root, f"bring its plan with --from {shlex.quote(root.path)}=plan.json")
            refuse_partial_plan(root)
            if not plan.is_initialised or root.code[0].source.stack:  # An edit regenerates a stack.
                self._progress(f"{root.label}: init")
                driver.generate_stack()
                driver.init()
                plan.other_workspaces = _other_workspaces(driver)
            self._progress(f"{root.label}: plan{' again' if plan.is_initialised else ''}")
            plan.is_initialised = True
            plan.file, plan.data = driver.plan()
        except ErroredPlan as error:
            plan.failure, plan.data = error.finding, error.json
        except Failure as error:
            plan.failure = error.finding
        except OSError as error:
            plan.failure = failure(root, PLAN_FAILED, f"{error.filename}: {error.strerror}").finding
        if plan.failure:
            self._progress(f"{root.label}: failed")

    def _verify(self, fix: bool) -> list[RootPlan]:
        """Returns the plans that must be made again after its edits."""
        choices = self._choices
        others = [root for plan in self.plans for root in plan.other_workspaces]
        planned = [_planned(plan.root, plan.data, plan.given) for plan in self.plans]
        planned += [_planned(root, None, None) for root in others]
        if len(planned) == 1:
            planned = [replace(planned[0], label="")]
        verification = verify_plans(
            planned,
            [*choices.paths, *self._own_modules],
            settings=choices.settings,
            accept=choices.accept,
            adopt=choices.adopt,
            fix=fix,
            write=True,
        )
        self._record(verification)
        stale = []
        for plan, checked in zip(self.plans, verification.plans, strict=False):
            if plan.data is not None and checked.is_stale:
                plan.data = plan.file = plan.failure = None
                if plan.given:
                    cause = f"{plan.given.name} was made before these edits"
                    plan.failure = failure(plan.root, PLAN_OUTDATED, cause).finding
                else:
                    stale.append(plan)
            plan.checked = None if plan.data is None else checked
        self.result.findings = list(self._findings(verification))
        return stale

    def _findings(self, verification: Verification) -> Iterator[Finding]:
        with_clusters = {_name(p.root, p.given) for p in self.plans if p.root.may_hold_clusters}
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
            for address in verification.not_adopted:
                yield NOT_ADOPTED.at(everywhere, f"No plan has a cluster at {address}.")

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
            was, now = (text.decode(errors="replace") for text in (before, after))
            self.result.files.append(FileChange(path, was, now))
            message = f"the Atlas provider goes from {old} to {new}"
            self.result.changes.append(Change(LOCK_UPGRADE, Location(path), message))


def _own_modules(roots: Sequence[Root], paths: Sequence[Path]) -> list[Path]:
    """Those elsewhere in the checkout that only these roots run, which `--fix` may edit too."""
    given, planned = [path.resolve() for path in paths], {root.folder for root in roots}
    code = {(each.source, root.code[0].source) for root in roots for each in root.code}
    return sorted(
        {
            module.folder
            for module, start in code
            if not any(map(module.folder.is_relative_to, given))
            and module.top == start.top
            and repository_of(str(module.folder)) == repository_of(str(start.folder))
            and not (module.is_remote or module.has_unseen_callers or module.may_be_run_by)
            and all(entry.folder in planned for entry in module.run_by)
        }
    )


def _save(plan: RootPlan) -> None:
    checked = plan.checked
    is_worth_reading = checked and (checked.is_ordinary or checked.status in _WORTH_KEEPING)
    if plan.file and (plan.is_safe or is_worth_reading):
        name = save_plan(plan.root, plan.file, is_safe=plan.is_safe)
        plan.command = plan.driver.typed("apply" if plan.is_safe else "show", name)


def _other_workspaces(driver: Driver) -> list[Root]:
    """Those that use Atlas, and that the settings do not name."""
    root = driver.root
    names = unlisted_workspaces(root, driver.workspaces())
    states = {name: driver.pull(name) for name in names if not root.is_reader}
    # Where Terragrunt sets the workspace, every name gives the same state.
    own = driver.pull(root.workspace) if states and root.is_unit else None
    return [
        replace(root, named_workspace=name)
        for name, state in states.items()
        if NEEDLE.encode() in state and state != own
    ]


def _planned(root: Root, data: bytes | None, given: GivenPlan | None) -> PlannedRoot:
    has_others = given or any(name in ("var", "var-file") for name, _ in inherited_flags("plan"))
    var_files = None if has_others else tuple(root.folder / name for name in root.var_files)
    return PlannedRoot(root.folder, data, _name(root, given), var_files, root.label, not given)


def _name(root: Root, given: GivenPlan | None) -> Path:
    """Where a finding about the whole plan goes."""
    return Path(given.name) if given else root.folder
