"""A whole run: the plans of some roots, judged together against the source that they share."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from .. import migration
from ..findings import Finding, Location, Severity
from ..result import Change, Result
from ..terraform.config.declarations import Declarations, declare
from ..terraform.config.module import Module, Outcome, SourceFile
from ..terraform.dumps.documents import DumpError
from ..terraform.dumps.plan import Plan, read_plan
from ..terraform.sources.configuration import Configuration
from ..terraform.sources.inputs import RootInputs, VariableFiles
from ..unprinted import Unprinted
from .fix.fixer import decide, texts
from .plan.verdict import Verdict
from .status import Status
from .unplanned import Coverage, Unplanned


class PlannedRoot(Unprinted, Struct, frozen=True, eq=False):
    folder: Path  # A root module or a Terragrunt unit.
    data: bytes | None  # From `show -json`. None if it could not be planned.
    name: Path  # Where a finding goes that has no line in the source.
    var_files: tuple[Path, ...] | None = None  # Those of `-var-file`. None if they are not known.
    label: str = ""  # Tells it from the other roots in a message.
    knows_workspaces: bool = False  # The backend was asked, and all that use Atlas are in the run.


class CheckedPlan(Struct):
    result: Result  # Its own findings and clusters.
    status: Status
    is_fixable: bool = False
    is_stale: bool = False  # A file that it was made from has an edit.
    is_ordinary: bool = False  # It changes a cluster, in a root whose migration is behind it.

    @property
    def clusters(self) -> int:
        return len(self.result.clusters)


class Verification(Struct):
    result: Result  # The edits, the problems of reading and writing, and all that the plans have.
    plans: list[CheckedPlan]
    unused: list[str]  # Accepted addresses that no plan changes.
    not_adopted: list[str]  # Addresses to adopt at which no plan has a cluster.


def verify_plans(
    roots: Sequence[PlannedRoot],
    paths: Sequence[Path],
    *,
    accept: Collection[str] = (),
    adopt: Collection[str] = (),
    settings: migration.Settings | None = None,
    fix: bool = False,
    write: bool = False,
) -> Verification:
    """Only files under `paths` are edited, and only in ways that suit every root that uses them."""
    checks = [_Check(root, accept, adopt) for root in roots]
    by_folder: dict[Path, list[_Check]] = {}
    for check in checks:
        by_folder.setdefault(check.folder, []).append(check)
    result = Result()
    if any(check.plan for check in checks):
        result = migration.run(
            lambda modules: _check_group(modules, by_folder, fix),
            paths,
            settings or migration.Settings(),
            needles=[""],
            search=[path.resolve() for path in paths] != [check.folder for check in checks],
            write=write and fix,
            in_process=True,
        )
    problems = [finding for finding in result.findings if finding.severity is Severity.ERROR]
    edited = {file.path for file in result.files}
    plans = [check.conclude(problems, edited, fix) for check in checks]
    found = [finding for plan in plans for finding in plan.result.findings]
    result.findings = list(dict.fromkeys([*found, *problems]))
    result.clusters = [row for plan in plans for row in plan.result.clusters]
    verdicts = [check.verdict for check in checks if check.verdict]
    unused = [each for each in accept if not any(verdict.accepts(each) for verdict in verdicts)]
    absent = [each for each in adopt if not any(v.holds_cluster(each) for v in verdicts)]
    return Verification(result, plans, unused, absent)


class _Check:
    """One root on its way to a verdict."""

    def __init__(self, root: PlannedRoot, accept: Collection[str], adopt: Collection[str]) -> None:
        self.root, self.folder = root, root.folder.resolve()
        self._accept, self._adopt = accept, adopt
        self._inputs = RootInputs({})
        self.plan: Plan | None = None
        self.verdict: Verdict | None = None
        self.paths: set[Path] = set()  # Of all the files that it is planned from.
        self.modules: set[Declarations] = set()
        self._refusals: list[Finding] = []
        try:
            self.plan = None if root.data is None else read_plan(root.data)
            if self.plan:
                self.plan.check_finished()
        except DumpError as error:
            self._refusals.append(error.finding(root.name))

    def find_inputs(self, files: VariableFiles, entry: Module) -> None:
        values = self.plan.variables if self.plan else {}
        self._inputs = files.inputs(values, entry, self.root.var_files)

    def judge(self, module: Declarations | None) -> None:
        configuration = Configuration(module, self._inputs, Location(self.root.name))
        self.modules = configuration.modules
        code = [file for each in self.modules for file in each.source.files]
        self.paths = {path for file in (*code, *self._inputs.files) for path in _real_paths(file)}
        if self.plan:
            self.verdict = Verdict(
                self.plan, configuration, self.root.label, self._accept, self._adopt
            )

    @property
    def coverage(self) -> Coverage:
        gap = None
        if not (self.plan and self.verdict) or (self.plan.is_errored and not self.verdict.fixes):
            gap = f"{self.root.label or self.root.name} shares this code, and has no plan"
        elif not self.verdict.is_complete:
            gap = "a plan may leave out other instances of this code"
        return Coverage(self.folder, self.paths, self._inputs, gap, self.root.knows_workspaces)

    def conclude(self, problems: list[Finding], edited: set[Path], fixing: bool) -> CheckedPlan:
        """The verdict stands even if the source could not be read, or an edit was not accepted."""
        is_found = bool(self.paths)
        if self.verdict is None:
            self.judge(None)
        if self.verdict is None or (self._refusals and not self.verdict.fixes):
            return CheckedPlan(Result(findings=self._refusals), Status.UNVERIFIED)
        findings = [self._labelled(each) for each in self.verdict.findings(fixing=fixing)]
        findings += self._refusals
        status = Status.of(findings if is_found else findings + problems)
        return CheckedPlan(
            Result(findings=findings, clusters=list(self.verdict.rows())),
            status,
            is_fixable=any(each.edits for each in self.verdict.fixes),
            is_stale=not edited.isdisjoint(self.paths),
            is_ordinary=status is Status.CHANGES_CLUSTER and self.verdict.is_ordinary,
        )

    def _labelled(self, finding: Finding) -> Finding:
        """Roots that share a module have their findings on the same lines."""
        if not self.root.label or finding.severity is Severity.NOTE:
            return finding
        return replace(finding, message=f"In {self.root.label}: {finding.message}")


def _check_group(
    group: list[Module], all_checks: Mapping[Path, list[_Check]], fix: bool
) -> Outcome:
    modules = declare(group)
    by_source = {module.source: module for module in modules}
    # Of two readings of one folder, the first.
    entries = {each.folder: each for each in reversed(group) if not each.is_terragrunt}
    checks, variable_files = [], cache(VariableFiles)
    for folder, entry in entries.items():
        source = entry.runs or entry  # For a unit, the module that it runs.
        for check in all_checks.get(folder, ()) if source in by_source else ():
            check.find_inputs(variable_files(source), entry)
            check.judge(by_source[source])
            checks.append(check)
    checks.sort(key=lambda check: check.folder)
    verdicts = [check.verdict for check in checks if check.verdict]
    clusters = [each for verdict in verdicts for each in verdict.clusters.values() if each.instance]
    fixes = [each for verdict in verdicts for each in verdict.fixes]
    if fixes:
        unplanned = Unplanned(group, [check.coverage for check in checks])
        decide(fixes, modules, clusters, unplanned.obstacle)
    made = [each for each in fixes if fix and each.edits]
    changes = (Change(each.kind.name, each.location, each.done) for each in made)
    # A module with .tofu files is in the group twice, once as each program reads it.
    new, judged = texts(made), {module for check in checks for module in check.modules}
    by_path = {file.path: text for file, text in new.items() if not file.origin}
    copies = (file for module in set(modules) - judged for file in module.source.files)
    new |= {file: by_path[file.path] for file in copies if file.path in by_path}
    return Outcome(new, list(dict.fromkeys(changes)))


def _real_paths(file: SourceFile) -> set[Path]:
    """A unit's inputs are gathered from several files."""
    nodes = file.document.body.walk() if file.origin else ()
    return {path.resolve() for path in {file.path, *(file.locate(node).path for node in nodes)}}
