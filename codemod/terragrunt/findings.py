"""The findings about Terragrunt."""

from ..findings import Kind, Severity

UNRESOLVED = Kind(
    "terragrunt-unresolved",
    Severity.WARNING,
    "Part of a Terragrunt unit that has to do with the provider could not be resolved without"
    " running it, so what it points to or generates was not seen.",
    "Write the value out and run again, or migrate by hand what `terragrunt render` shows.",
    is_unseen_code=True,
)
UNKNOWN_INPUTS = Kind(
    "terragrunt-inputs-unknown",
    Severity.NOTE,
    "Some inputs of a Terragrunt unit come from a command, the environment or an encrypted file,"
    " so the rewrite did not see their values.",
    "Check this unit's plan with `tf-migrate plan` before you apply it.",
)
COMPUTED_TEXT = Kind(
    "terragrunt-computed-text",
    Severity.ERROR,
    "Text that has to change is put together by Terragrunt, so its module and those joined to it"
    " were left as they are.",
    "Write that part out in the `generate` block or the `inputs`, and run again.",
)
