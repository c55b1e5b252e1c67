"""The warning for a Terraform stack that reads an output whose value changes."""

from ....findings import Kind, Severity
from ...config.declarations import Declaration
from .draft import Draft

STACK_READS_OUTPUT = Kind(
    "stack-reads-output",
    Severity.WARNING,
    "A Terraform stack reads an output whose value changes. Stacks are not rewritten.",
    "Check that the output still has what is read here, and change the read if it does not.",
)


def report_stack_readers(draft: Draft, output: Declaration, cause: Declaration, how: str) -> None:
    for read in output.module.source.stack_reads or ():
        if output.name in read.keys or not read.keys:
            draft.report(cause, STACK_READS_OUTPUT.at(read.location, f"{output.address} {how}"))
