"""What a command says around its result."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ..findings import Severity
from ..result import Result
from .next_steps import UPGRADE_IN_STEPS, after_rewrite, before_rewrite, tf_migrate
from .sameness import what_was_shown
from .wording import counted

CHECK_THE_PLAN = ("tf-migrate plan",)


class RootRow(Struct, frozen=True):
    path: Path
    workspace: str
    label: str  # Both of those, for a person.
    clusters: int | None
    status: str  # For scripts.
    verdict: str  # The same, in words.
    severity: Severity | None  # None if all is well.
    command: str = ""
    remark: str = ""

    @property
    def cells(self) -> tuple[str, str, str, str]:
        clusters = "?" if self.clusters is None else str(self.clusters)
        return self.label, clusters, self.verdict, self.command or self.remark


class RootTable(Struct, frozen=True):
    headings: tuple[str, str, str, str]  # Of the label, clusters, verdict, and command or remark.
    rows: Sequence[RootRow]


class Framing(Struct, frozen=True):
    title: str  # Heads the Markdown report, such as "tf-migrate rewrite".
    written: bool = False  # The result's files are on disk. Otherwise they are pending.
    closing: tuple[str, ...] = ()  # Sentences that follow the counts, such as a verdict.
    commands: tuple[str, ...] = ()  # To type next, in order.
    roots: RootTable | None = None
    # Names of findings that the table or the commands already tell a person.
    implied: tuple[str, ...] = ()
    for_reviewer: str = ""  # In Markdown, it takes the place of the closing.
    colour: bool = False  # For the text report only.


def rewrite_framing(
    result: Result,
    *,
    written: bool,
    command: str = "tf-migrate rewrite",
    paths: Sequence[str] = (),
    program: str | None = None,
    colour: bool = False,
) -> Framing:
    """`command` is the one that would write the pending files, and `paths` are as typed."""
    closing: tuple[str, ...] = ()
    commands: list[str] = []
    for_reviewer = ""
    if result.files:
        commands = [*before_rewrite(result), *([] if written else [command])]
        commands += after_rewrite(result, paths, program)
        closing = (what_was_shown(result),) if result.comparisons else ()
    elif result.has_errors:
        closing = ("No file was changed.",)
    elif any(finding.kind.is_unseen_code for finding in result.findings):
        closing = ("No file was changed, but some code was not seen.",)
    else:
        closing = ("Nothing to migrate.",)
        if result.clusters:
            for_reviewer = (
                f"The rewrite of {counted(len(result.clusters), 'cluster')} is complete. Before the"
                f" apply, `{tf_migrate('plan', paths)}` must show that Atlas stays as it is."
            )
    return Framing(
        title="tf-migrate rewrite",
        written=written,
        closing=closing,
        commands=tuple(commands),
        implied=(UPGRADE_IN_STEPS,) if result.files else (),
        for_reviewer=for_reviewer,
        colour=colour,
    )
