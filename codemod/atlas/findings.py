"""The findings that several rules share."""

from ..findings import Kind, Severity

HELD_BACK = Kind(
    "held-back",
    Severity.ERROR,
    "Nothing in this module, or in those joined to it, was changed: no provider version would"
    " read them half migrated.",
    "Resolve what is named here, and run again.",
)
ALREADY_ON_2 = Kind(
    "already-on-2",
    Severity.ERROR,
    "The module requires provider 2.x, which does not read what target 1 writes.",
    "Use --target 2.",
)
ERROR_HIDDEN = Kind(
    "error-hidden",
    Severity.WARNING,
    "A comment hides the error that keeps this resource as it is.",
    "Resolve that error, or move the comment above the resource to leave it for good.",
)
RUN_IN_TERMINAL = Kind(
    "run-in-terminal",
    Severity.NOTE,
    "A save converts only what needs no other file and no second look.",
    "Run `tf-migrate rewrite` on the folder in a terminal, and read what it says.",
)
