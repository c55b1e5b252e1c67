"""`tf-migrate verify`"""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import engine
from ..errors import UsageError
from ..findings import Severity
from ..report import Framing
from ..result import Result
from ..terraform.config.module import Module, Outcome
from ..terraform.dumps.documents import DumpError
from ..terraform.dumps.plan import Plan, read_plan
from ..verify.configuration import Configuration
from ..verify.findings import DESTROYS, NO_CLUSTER, OTHER_CHANGED, OUTPUT_CHANGED, REPLACES
from ..verify.verdict import Verdict
from .flags import add_diff, add_format
from .output import exit_status, show

_STDIN = "-"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "plan", metavar="PLAN.json", help="from `terraform show -json`; - reads standard input"
    )
    parser.add_argument(
        "path",
        nargs="?",
        default=".",
        metavar="PATH",
        help="the root module that was planned (default: .)",
    )
    parser.add_argument(
        "--fix", action="store_true", help="edit literals and their order to match Atlas"
    )
    add_diff(parser)
    add_format(parser)


def run(arguments: Namespace) -> int:
    if not os.path.isdir(arguments.path):
        raise UsageError(f"{arguments.path}: not a folder; PATH is the root module of the plan")
    plan_path = Path("<stdin>" if arguments.plan == _STDIN else arguments.plan)
    is_fixable = False
    try:
        plan = read_plan(_read(arguments.plan))
    except DumpError as error:
        result = Result(findings=[error.finding(plan_path)])
    else:
        result, is_fixable = _verify(plan, plan_path, arguments)
    framing = Framing(
        title="tf-migrate verify",
        written=not arguments.diff,
        closing=(_closing(result, arguments),),
        commands=_commands(result, arguments, is_fixable),
    )
    show(result, arguments.format, framing, diff=arguments.diff, text_to_stdout=True)
    return exit_status(result)


def _read(name: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if name == _STDIN else Path(name).read_bytes()
    except OSError as error:
        raise UsageError(f"{name}: {error.strerror}") from None


def _verify(plan: Plan, plan_path: Path, arguments: Namespace) -> tuple[Result, bool]:
    """The result, and whether `--fix` has anything to do."""
    folder = Path(arguments.path).resolve()
    fix, verdicts = arguments.fix or arguments.diff, []

    def judge(modules: list[Module]) -> Outcome:
        verdicts.append(Verdict(plan, Configuration(modules, folder, plan.variables, plan_path)))
        return verdicts[0].outcome(fix=fix)

    write = arguments.fix and not arguments.diff
    result = engine.run(judge, [folder], engine.Settings(), needles=[""], search=False, write=write)
    # The verdict stands even if the edits were not accepted, or a file could not be read.
    outcome = verdicts[0].outcome(fix=fix) if verdicts else judge([])
    problems = [finding for finding in result.findings if finding.severity is Severity.ERROR]
    result.findings = list(dict.fromkeys([*outcome.findings, *problems]))
    return result, verdicts[0].is_fixable


def _closing(result: Result, arguments: Namespace) -> str:
    errors = {finding.kind for finding in result.findings if finding.severity is Severity.ERROR}
    if errors & {DESTROYS, REPLACES}:
        return "DO NOT APPLY: THIS PLAN DESTROYS A CLUSTER AND ITS DATA."
    if result.files and not arguments.diff:
        return "Do not apply this plan: it was made before these edits."
    if result.failed:
        return "The plan is not verified."
    if not errors and any(finding.kind is NO_CLUSTER for finding in result.findings):
        return "The plan changes nothing, but it holds no cluster, so it shows nothing about one."
    if not errors:
        return "Safe to apply: the plan changes no cluster and no other resource."
    if errors <= {OTHER_CHANGED, OUTPUT_CHANGED}:
        return "No cluster changes, but the plan holds more than the migration. Read it first."
    return "Do not apply: this plan is not known to leave every cluster as it is."


def _commands(result: Result, arguments: Namespace, is_fixable: bool) -> tuple[str, ...]:
    if result.failed or not result.has_errors:
        return ()
    folder = [] if arguments.path == "." else [arguments.path]
    terraform = shlex.join(["terraform", *(f"-chdir={path}" for path in folder)])

    def verify(plan: str, *flags: str) -> str:
        command = shlex.join(["tf-migrate", "verify", plan, *folder, *flags])
        return f"{terraform} show -json tfplan | {command}" if plan == _STDIN else command

    again = (f"{terraform} plan -out=tfplan", verify(_STDIN))
    if is_fixable and (arguments.diff or not arguments.fix):
        return (verify(arguments.plan, "--fix"), *again)
    return again if result.files else ()
