"""`tf-migrate status`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from .. import engine
from ..findings import Finding, Severity
from ..report import Framing, RootRow, RootTable
from ..report.next_steps import tf_migrate
from ..report.paths import local_path
from ..report.wording import counted, place
from ..result import Result
from ..roots.find import Root, find_roots
from ..roots.states import pull
from ..roots.status import Stage, Standing, finished_handovers, handovers, standing
from ..terraform.dumps.state import State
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

# The states of a root are None if they could not be read.
_Known = list[tuple[Root, Sequence[State] | None]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [PATH...]"
    parser.epilog = "It changes no file. Only a state shows that a rewrite has been applied."
    flags.add_root_paths(parser)
    flags.add_states(parser)
    flags.add_exclude(parser, "leave out")
    flags.add_format(parser)


def run(arguments: Namespace) -> int:
    paths = [Path(path) for path in arguments.paths or ["."]]
    settings = engine.Settings(exclude=tuple(arguments.exclude))
    given, problems = given_states(arguments)
    found = find_roots(paths, settings, given)
    known: _Known = [(root, root.module.source.states) for root in found.roots]
    if arguments.pull_state:
        known = _with_pulled(known, arguments, problems)
    states = [(root.folder, state) for root, each in known for state in each or ()]
    rewrite = engine.rewrite(paths, settings, states=states)
    standings = [
        standing(root, each, rewrite, settings.in_folder(root.folder).target)
        for root, each in known
    ]
    errors = [finding for finding in rewrite.findings if finding.severity is Severity.ERROR]
    findings = [*problems, *found.findings, *errors, *finished_handovers(standings)]
    result = Result(findings=list(dict.fromkeys(findings)), clusters=rewrite.clusters)
    framing = Framing(
        title="tf-migrate status",
        closing=_closing(standings),
        commands=_commands(standings, arguments),
        roots=RootTable(headings=_HEADINGS, rows=[_row(each) for each in standings]),
    )
    show(result, arguments.format, framing, text_to_stdout=True)
    return exit_status(result)


def _with_pulled(known: _Known, arguments: Namespace, problems: list[Finding]) -> _Known:
    """A root whose state was given as a file is not read again."""
    pulled, failures = pull([root for root, given in known if not given], arguments.program, say)
    problems += failures.values()
    complete: _Known = []
    for root, given in known:
        if pulled.get(root):
            complete += [(workspace, [state]) for workspace, state in pulled[root]]
        elif root in pulled:
            complete.append((root, [State([])]))
        else:
            complete.append((root, given or None))
    return complete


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
    if each.stage is not Stage.REWRITTEN:
        return ""
    if not each.states:
        return "its state was not read"
    return (
        "not applied yet" if any(state.instances for state in each.states) else "its state is empty"
    )


def _closing(standings: list[Standing]) -> tuple[str, ...]:
    blocks = handovers(standings)
    sentences = []
    if any(each.states for each in standings):
        if waiting := dict.fromkeys(root.label for each in blocks for root in each.waiting):
            kept = counted(
                sum(bool(each.waiting) for each in blocks), "`moved`, `removed` or `import` block"
            )
            sentences.append(f"Keep {kept} until applied in {', '.join(waiting)}.")
        if shared := sum(each.is_in_library for each in blocks):
            kept = counted(shared, "`moved` block")
            sentences.append(f"Keep {kept} in a library, for the callers that are elsewhere.")
    if standings and all(each.stage is Stage.APPLIED for each in standings):
        sentences.append("The migration is applied in every root.")
    return tuple(sentences)


def _commands(standings: list[Standing], arguments: Namespace) -> tuple[str, ...]:
    stages = {each.stage for each in standings}
    given = [word for pattern in arguments.exclude for word in ("--exclude", pattern)]
    given += ["--program", arguments.program] if arguments.program else []
    commands = []
    if Stage.ON_1 in stages:
        commands.append(tf_migrate("rewrite", arguments.paths, *given, "--pull-state"))
    elif any(each.stage is Stage.REWRITTEN and not each.states for each in standings):
        commands.append(tf_migrate("status", arguments.paths, *given, "--pull-state"))
    if stages & {Stage.ON_1, Stage.REWRITTEN}:
        commands.append(tf_migrate("plan", arguments.paths, *given))
    return tuple(commands)
