"""`tf-migrate tidy`"""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..migration import Settings
from ..report import Framing
from ..report.next_steps import tf_migrate
from ..report.paths import local_path
from ..report.wording import counted
from ..roots.tidy import spent_plans, tidy
from . import flags
from .output import exit_status, show
from .status import given_overview


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [PATH...]"
    parser.epilog = (
        "A block goes only if the state of every root and workspace that runs it is read."
    )
    flags.add_root_paths(parser)
    flags.add_states(parser)
    flags.add_diff(parser)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if a block can go"
    )
    flags.add_exclude(parser, "neither read the state of nor change")
    flags.add_format(parser)


def run(arguments: Namespace) -> int:
    paths = [Path(path) for path in arguments.paths or ["."]]
    settings = Settings(exclude=tuple(arguments.exclude))
    writes = not (arguments.diff or arguments.check)
    seen = given_overview(arguments, paths, settings)
    result = tidy(paths, settings, seen, write=writes)
    plans = list(spent_plans(seen.standings))
    for folder in plans if writes else ():
        shutil.rmtree(folder)

    closing = []
    if plans:
        names = ", ".join(map(local_path, plans))
        closing.append(f"{'Deleted' if writes else 'Would delete'} the saved plans in {names}.")
    if kept := sum(bool(each.reason_to_keep) for each in seen.handovers):
        closing.append(f"Kept {counted(kept, 'block')}.")
    if not closing and not result.files and not result.has_errors:
        closing.append("Nothing to tidy.")
    commands = []
    given = flags.root_flags(arguments)
    if result.files and not writes:
        commands.append(tf_migrate("tidy", arguments.paths, *given, *flags.state_flags(arguments)))
    elif kept and seen.standings and not (arguments.state or arguments.pull_state):
        commands.append(tf_migrate("tidy", arguments.paths, *given, "--pull-state"))
    framing = Framing(
        title="tf-migrate tidy", written=writes, closing=tuple(closing), commands=tuple(commands)
    )
    show(result, arguments.format, framing, diff=arguments.diff)
    return exit_status(result, check=arguments.check)
