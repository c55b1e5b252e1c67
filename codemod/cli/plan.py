"""`tf-migrate plan`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from msgspec.structs import replace

from ..errors import UsageError
from ..findings import Severity
from ..migration import Settings
from ..report import Framing, RootRow, RootTable, render
from ..report.next_steps import tf_migrate
from ..report.wording import counted
from ..roots.find import find_roots
from ..roots.given_plans import GivenPlan
from ..roots.plans import Choices, Planning, RootPlan
from ..roots.processes import DEFAULT_JOBS
from ..roots.root import Root
from ..verify.findings import MOVE
from ..verify.status import Status
from . import INTERRUPTED, flags
from .output import exit_status, show
from .progress import say
from .rewrite_states import root_and_file

_HEADINGS = ("Root", "Clusters", "Verdict", "Command")
_VERDICTS = {
    Status.SAFE: ("safe", None),
    Status.NO_CLUSTER: ("safe", None),
    Status.OLD_TYPE: ("safe, not migrated", Severity.WARNING),
    Status.OTHER_CHANGES: ("other changes", Severity.ERROR),
    Status.CHANGES_CLUSTER: ("changes a cluster", Severity.ERROR),
    Status.DESTROYS: ("DESTROYS A CLUSTER", Severity.ERROR),
    Status.UNVERIFIED: ("not verified", Severity.ERROR),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [PATH...]"
    parser.epilog = (
        "It never applies. Workspaces, var files and backend settings come from [[roots]] in"
        " .tf-migrate.toml."
    )
    flags.add_root_paths(parser)
    flags.add_fix(parser, "repair what the migration caused, until the plans settle")
    flags.add_accept(parser)
    parser.add_argument(
        "--from",
        action="append",
        default=[],
        dest="given_plans",
        metavar="ROOT=FILE",
        help="judge this output of `terraform show -json`, and run nothing for that root;"
        " may be repeated",
    )
    parser.add_argument(
        "--jobs",
        type=_at_least_one,
        default=DEFAULT_JOBS,
        metavar="N",
        help=f"plan this many roots at once (default: {DEFAULT_JOBS})",
    )
    flags.add_program(parser)
    flags.add_exclude(parser, "neither plan nor change")
    flags.add_format(parser)
    parser.add_argument(
        "--summary", type=Path, metavar="FILE", help="also append the Markdown report to this file"
    )


def run(arguments: Namespace) -> int:
    if arguments.adopt and not arguments.fix:
        raise UsageError("--adopt edits the code, so it needs --fix")
    paths = [Path(path) for path in arguments.paths or ["."]]
    settings = Settings(exclude=tuple(arguments.exclude))
    given = _given_plans(arguments.given_plans)
    found = find_roots(paths, settings)
    choices = Choices(
        paths=paths,
        settings=settings,
        accept=arguments.accept,
        adopt=arguments.adopt,
        fix=arguments.fix,
        program=arguments.program,
        jobs=arguments.jobs,
        given=given,
    )
    planning = Planning(found.roots, choices, say)
    planning.run()
    result = planning.result
    result.findings = list(dict.fromkeys([*found.findings, *result.findings]))
    rows = [_row(root, "failed", Severity.ERROR) for root in found.unreadable]
    rows += [row for plan in planning.plans for row in _rows(plan)]
    framing = Framing(
        title="tf-migrate plan",
        written=True,
        closing=_closing(planning, rows),
        commands=_commands(planning, arguments),
        roots=RootTable(headings=_HEADINGS, rows=rows),
        implied=(MOVE.name,),
    )
    if arguments.format == "text" and rows:
        say("")
    show(result, arguments.format, framing, text_to_stdout=True)
    if arguments.summary:
        with arguments.summary.open("a", encoding="utf-8") as file:
            file.write(render(result, "markdown", framing))
    return INTERRUPTED if planning.is_interrupted else exit_status(result)


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _given_plans(words: list[str]) -> dict[Path, list[GivenPlan]]:
    plans: dict[Path, list[GivenPlan]] = {}
    names: dict[bytes, str] = {}
    for word in words:
        root, path = root_and_file("--from", word)
        if root is None:
            raise UsageError(f"--from {word}: name the root that was planned, as ROOT=FILE")
        try:
            data = path.read_bytes()
        except OSError as error:
            raise UsageError(f"--from {word}: {error.strerror}") from None
        if data in names and data.strip():
            raise UsageError(f"--from {word}: this plan was already given, as {names[data]}")
        names[data] = word
        plans.setdefault(root, []).append(GivenPlan(str(path), data))
    return plans


def _rows(plan: RootPlan) -> list[RootRow]:
    if plan.failure:
        row = _row(plan.root, "failed", Severity.ERROR)
        row = replace(row, verdict=plan.failure.name.replace("-", " "))
    elif not plan.checked:
        row = _row(plan.root, "interrupted", Severity.WARNING)
    else:
        status = plan.checked.status
        if status.is_safe and not plan.is_rewritten:
            status = Status.OLD_TYPE
        verdict, severity = _VERDICTS[status]
        if plan.checked.is_ordinary:
            verdict = "ordinary change to a cluster"
        row = _row(plan.root, status, severity)
        row = replace(row, clusters=plan.checked.clusters, verdict=verdict, command=plan.command)
        row = replace(row, remark=f"# the plan in {plan.given.name}" if plan.given else "")
    return [row, *(_row(root, "not-planned", Severity.WARNING) for root in plan.other_workspaces)]


def _row(root: Root, status: str, severity: Severity | None) -> RootRow:
    return RootRow(
        path=root.folder,
        workspace=root.workspace,
        label=root.label,
        clusters=None,
        status=status,
        verdict=status.replace("-", " "),
        severity=severity,
    )


def _closing(planning: Planning, rows: list[RootRow]) -> tuple[str, ...]:
    safe = sum(row.severity is None or row.status == Status.OLD_TYPE for row in rows)
    sentences = ["Interrupted."] if planning.is_interrupted else []
    if any(row.status == Status.DESTROYS for row in rows):
        sentences.append("DO NOT APPLY: A PLAN DESTROYS A CLUSTER AND ITS DATA.")
    ordinary = sum(bool(plan.checked and plan.checked.is_ordinary) for plan in planning.plans)
    if not rows:
        sentences.append("Nothing was planned.")
    elif ordinary and ordinary + safe == len(rows):
        sentences.append(
            f"An ordinary change to a cluster is planned in {counted(ordinary, 'root')}."
            " Read it, and apply it if you mean to."
        )
    elif not safe:
        sentences.append("No root is ready to apply.")
    elif safe < len(rows) or planning.result.has_errors:
        sentences.append(f"Ready to apply: {safe} of {counted(len(rows), 'root')}.")
    elif safe == 1:
        sentences.append("The plan is safe to apply.")
    else:
        sentences.append(f"All {safe} plans are safe to apply, in this order.")
    if old := sum(row.status == Status.OLD_TYPE for row in rows):
        sentences.append(f"Still to be rewritten: {counted(old, 'root')}.")
    return (" ".join(sentences),)


def _commands(planning: Planning, arguments: Namespace) -> tuple[str, ...]:
    checked = [plan.checked for plan in planning.plans if plan.checked]
    given = flags.root_flags(arguments)
    commands = []
    if any(not plan.is_rewritten and plan.is_safe for plan in planning.plans):
        pull = [] if arguments.given_plans else ["--pull-state"]
        commands.append(tf_migrate("rewrite", arguments.paths, *given, *pull))
    if not arguments.fix and any(each.is_fixable for each in checked):
        given += [word for address in arguments.accept for word in ("--accept", address)]
        given += [word for plan in arguments.given_plans for word in ("--from", plan)]
        commands.append(tf_migrate("plan", arguments.paths, *given, "--fix"))
    return tuple(commands)
