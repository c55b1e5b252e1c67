"""The findings of a comparison."""

from ..findings import Kind, Severity

DIFFERS = Kind(
    "differs",
    Severity.ERROR,
    "The two versions do not ask Atlas for the same, or what reads a cluster gets another value.",
    "Change the new code so that it gives the old value, unless the change is meant.",
)
REWRITE_DIFFERS = Kind(
    "rewrite-differs",
    Severity.ERROR,
    "The rewritten code would not mean the same, so the resource was left as it is.",
    "Write this value more plainly, or convert the resource by hand and check it with `tf-migrate"
    " compare --base HEAD`. Please report the case.",
)
NOT_COMPARED = Kind(
    "not-compared",
    Severity.NOTE,
    "This could not be shown to stay the same.",
    "Check it in the plan, with `tf-migrate plan` or `verify`.",
)
