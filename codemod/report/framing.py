"""What a command says around its result."""

from dataclasses import dataclass

from ..result import Result

CHECK_THE_PLAN = (
    "terraform init -upgrade",
    "terraform plan -out=tfplan",
    "terraform show -json tfplan | tf-migrate verify -",
)


@dataclass(frozen=True, kw_only=True)
class Framing:
    title: str  # Heads the Markdown report, such as "tf-migrate rewrite".
    written: bool = False  # The result's files are on disk. Otherwise they are pending.
    closing: tuple[str, ...] = ()  # Sentences that follow the counts, such as a verdict.
    commands: tuple[str, ...] = ()  # To type next, in order.
    colour: bool = False  # For the text report only.


def rewrite_framing(
    result: Result, *, written: bool, command: str = "tf-migrate rewrite", colour: bool = False
) -> Framing:
    """`command` is the one that would write the pending files."""
    closing: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    if result.files:
        commands = CHECK_THE_PLAN if written else (command, *CHECK_THE_PLAN)
    elif result.has_errors:
        closing = ("No file was changed.",)
    else:
        closing = ("Nothing to migrate.",)
    return Framing(
        title="tf-migrate rewrite",
        written=written,
        closing=closing,
        commands=commands,
        colour=colour,
    )
