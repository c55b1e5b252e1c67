"""The findings about a rewrite that was not accepted."""

from ..findings import Kind, Severity

INTERNAL_ERROR = Kind(
    "internal-error",
    Severity.ERROR,
    "tf-migrate failed, or did not pass its own checks, so this module and those joined to it"
    " were left as they are.",
    "This is a bug in tf-migrate. Please report this message with the code that it points to.",
    fatal=True,
)
OUT_OF_MEMORY = Kind(
    "out-of-memory",
    Severity.ERROR,
    "Memory ran out, so this module and those joined to it were left as they are.",
    "Allow up to 300 MiB for each MB of joined modules.",
    fatal=True,
)
LINKED_FILE_CONFLICT = Kind(
    "linked-file-conflict",
    Severity.ERROR,
    "Modules that share a file through links need different text in it, so they and those"
    " joined to them were left as they are.",
    "Give each module its own copy of the file, and run again.",
)
SHARED_VALUE = Kind(
    "shared-value",
    Severity.ERROR,
    "A Terragrunt value or text has to change for one use and stay for another, such as the version"
    " of a second provider. The units that use it were left as they are.",
    "Give the Atlas provider a value of its own, and run again.",
)
SETTINGS_CONFLICT = Kind(
    "settings-conflict",
    Severity.ERROR,
    "Joined modules change together, but these have different settings, so they were left as"
    " they are.",
    "Make their .tf-migrate.toml files agree, or settle the difference with a flag.",
    fatal=True,
)
