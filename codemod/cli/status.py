"""`tf-migrate status`"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ..findings import Severity
from ..migration import Settings
from ..report import Framing, RootRow, RootTable
from ..report.next_steps import tf_migrate
from ..report.paths import local_path
from ..report.wording import counted, place
from ..result import Result
from ..roots.findings import HANDOVER_DONE
from ..roots.overview import Overview, Pulling, overview
from ..roots.status import Stage, Standing
from . import flags
from .output import exit_status, show
from .progress import say
from .rewrite_states import given_states

_HEADINGS = ("Root", "Clusters", "Status", "Remark")
_STAGES = {
    Stage.ON_1: ("on 1.x", Severity.WARNING),
    Stage.BLOCKED: ("blocked", Severity.ERROR),
    Stage.REWRITTEN: ("rewritten", Severity.NOTE),
    Stage.APPLIED: ("applied", None),
    Stage.UNKNOWN: ("unknown", Severity.ERROR),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [PATH...]"
    parser.epilog = "It changes no file. Only a state shows that a rewrite has been applied."
    flags.add_root_paths(parser)
    flags.add_states(parser)
    flags.add_exclude(parser, "leave out")
    flags.add_format(parser)


def run(arguments: Namespace) -> int:
    paths = [Path(path) for path in arguments.paths or ["."]]
    seen = given_overview(arguments, paths, Settings(exclude=tuple(arguments.exclude)))
    errors = [each for each in seen.rewrite.findings if each.severity is Severity.ERROR]
    finished = [
        HANDOVER_DONE.at(block.location, f"{what} can go")
        for block, what, reason_to_keep in seen.handovers
        if not reason_to_keep
    ]
    findings = list(dict.fromkeys([*seen.problems, *errors, *finished]))
    result = Result(findings=findings, clusters=seen.rewrite.clusters)
    framing = Framing(
        title="tf-migrate status",
        closing=_closing(seen),
        commands=_commands(seen, arguments),
        roots=RootTable(headings=_HEADINGS, rows=[_row(each) for each in seen.standings]),
    )
    show(result, arguments.format, framing, text_to_stdout=True)
    return exit_status(result)


def given_overview(arguments: Namespace, paths: Sequence[Path], settings: Settings) -> Overview:
    """With the states that the flags bring. Its problems include each file that holds none."""
    given, faults = given_states(arguments)
    pulling = Pulling(arguments.program, say) if arguments.pull_state else None
    seen = overview(paths, settings, given, pulling)
    if faults:  # The unread file may be the one state that still needs a block.
        reason = "a given state could not be read"
        handovers = [each._replace(reason_to_keep=reason) for each in seen.handovers]
        return replace(seen, handovers=handovers, problems=faults + seen.problems)
    return seen


def _row(each: Standing) -> RootRow:
    verdict, severity = _STAGES[each.stage]
    return RootRow(
        path=each.root.folder,
        workspace=each.root.workspace,
        label=each.root.label,
        clusters=each.clusters,
        status=each.stage,
        verdict=verdict,
        severity=severity,
        remark=_remark(each),
    )


def _remark(each: Standing) -> str:
    if each.obstacles:
        first, more = each.obstacles[0], len(each.obstacles) - 1
        where = place(first.location, local_path(first.location.path))
        return f"by {first.name} at {where}" + (f", and {more} more" if more else "")
    if each.root.is_reader:
        first_read, more = min(each.root.producers), len(each.root.producers) - 1
        return f"reads {local_path(first_read)}" + (f", and {more} more" if more else "")
    ahead = "went ahead with --only" if each.root.is_ahead else ""
    return "; ".join(filter(None, [ahead, each.remark]))


def _closing(seen: Overview) -> tuple[str, ...]:
    sentences = []
    if any(each.states for each in seen.standings):
        reasons = Counter(each.reason_to_keep for each in seen.handovers if each.reason_to_keep)
        for reason, count in reasons.items():
            kept = counted(count, "`moved`, `removed` or `import` block")
            sentences.append(f"Keep {kept} ({reason}).")
    if seen.standings and all(each.stage is Stage.APPLIED for each in seen.standings):
        sentences.append("The migration is applied in every root of this table.")
    return tuple(sentences)


def _commands(seen: Overview, arguments: Namespace) -> tuple[str, ...]:
    standings = [each for each in seen.standings if not each.root.is_reader]
    stages = {each.stage for each in standings}
    given = flags.root_flags(arguments)
    rewritten = [each for each in standings if each.stage is Stage.REWRITTEN]
    # In a rollout, one stage is applied before the next is rewritten.
    ahead = [each.root.path for each in rewritten if each.root.is_ahead]
    commands = []
    if Stage.ON_1 in stages and not ahead:
        states = flags.state_flags(arguments) or ["--pull-state"]
        commands.append(tf_migrate("rewrite", arguments.paths, *given, *states))
    elif not all(each.states for each in rewritten):
        commands.append(tf_migrate("status", arguments.paths, *given, "--pull-state"))
    if stages & {Stage.ON_1, Stage.REWRITTEN}:
        commands.append(tf_migrate("plan", ahead or arguments.paths, *given))
    if any(not each.reason_to_keep for each in seen.handovers):
        commands.append(tf_migrate("tidy", arguments.paths, *given, *flags.state_flags(arguments)))
    return tuple(commands)
