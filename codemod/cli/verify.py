"""`tf-migrate verify`"""

import os
import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import UsageError
from ..findings import Location
from ..report import Framing
from ..result import Result
from ..verify.findings import ACCEPTED, NOT_ACCEPTED, NOT_ADOPTED
from ..verify.run import CheckedPlan, PlannedRoot, verify_plans
from ..verify.status import ORDINARY_CHANGE, Status
from .flags import add_accept, add_diff, add_fix, add_format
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
        help="the root module or Terragrunt unit that was planned (default: .)",
    )
    add_fix(parser, "repair what the migration caused")
    add_accept(parser)
    add_diff(parser)
    add_format(parser)


def run(arguments: Namespace) -> int:
    if not os.path.isdir(arguments.path):
        raise UsageError(f"{arguments.path}: not a folder; PATH is the root module of the plan")
    if arguments.adopt and not (arguments.fix or arguments.diff):
        raise UsageError("--adopt edits the code, so it needs --fix or --diff")
    plan_path = Path("<stdin>" if arguments.plan == _STDIN else arguments.plan)
    root = PlannedRoot(Path(arguments.path), _read(arguments.plan), plan_path)
    fix = arguments.fix or arguments.diff
    verified = verify_plans(
        [root],
        [root.folder],
        accept=arguments.accept,
        adopt=arguments.adopt,
        fix=fix,
        write=not arguments.diff,
    )
    result, checked = verified.result, verified.plans[0]
    for address in () if result.failed else verified.unused:
        message = f"The plan changes no output or other resource at {address}."
        result.findings.append(NOT_ACCEPTED.at(Location(plan_path), message))
    for address in () if result.failed else verified.not_adopted:
        message = f"The plan has no cluster at {address}."
        result.findings.append(NOT_ADOPTED.at(Location(plan_path), message))
    framing = Framing(
        title="tf-migrate verify",
        written=not arguments.diff,
        closing=(_closing(result, arguments, checked),),
        commands=_commands(result, arguments, checked.is_fixable, _program(root.data)),
    )
    show(result, arguments.format, framing, diff=arguments.diff, text_to_stdout=True)
    # After an edit, even one for a warning, the plan is out of date.
    return exit_status(result) or int(bool(result.files) and not arguments.diff)


def _read(name: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if name == _STDIN else Path(name).read_bytes()
    except OSError as error:
        raise UsageError(f"{name}: {error.strerror}") from None


def _program(plan: bytes | None) -> str:
    """The one that made the plan, which shows in where it takes its providers from."""
    return "tofu" if re.search(rb'"provider_name":\s*"[^"/]*opentofu', plan or b"") else "terraform"


def _closing(result: Result, arguments: Namespace, checked: CheckedPlan) -> str:
    status = Status.of(result.findings)
    if result.files and not arguments.diff and status is not Status.DESTROYS:
        return "Do not apply this plan: it was made before these edits."
    if status is Status.SAFE and any(finding.kind is ACCEPTED for finding in result.findings):
        return "Safe to apply: the plan changes no cluster, and nothing else but what was accepted."
    return ORDINARY_CHANGE if checked.is_ordinary and not result.failed else status.sentence


def _commands(
    result: Result, arguments: Namespace, is_fixable: bool, program: str
) -> tuple[str, ...]:
    if not is_fixable and (result.failed or not result.has_errors):
        return ()
    folder = [] if arguments.path == "." else [arguments.path]
    terraform = shlex.join([program, *(f"-chdir={path}" for path in folder)])
    if Path(arguments.path, "terragrunt.hcl").exists():
        terraform = shlex.join(["terragrunt", *(f"--working-dir={path}" for path in folder)])
    accepted = [f"--accept={address}" for address in arguments.accept]

    def verify(plan: str, *flags: str) -> str:
        command = shlex.join(["tf-migrate", "verify", plan, *folder, *accepted, *flags])
        return f"{terraform} show -json tfplan | {command}" if plan == _STDIN else command

    again = (f"{terraform} plan -out=tfplan", verify(_STDIN))
    if is_fixable and (arguments.diff or not arguments.fix):
        adopted = (f"--adopt={address}" for address in arguments.adopt)
        return (verify(arguments.plan, "--fix", *adopted), *again)
    return again if result.files else ()
