"""The findings about files and folders."""

from ..findings import Kind, Severity

SYNTAX_ERROR = Kind(
    "syntax-error",
    Severity.ERROR,
    "A file is not valid HCL, so its module and those joined to it were left as they are.",
    "Correct the file and run again.",
    fatal=True,
)
NOT_UTF8 = Kind(
    "not-utf8",
    Severity.ERROR,
    "A file is not UTF-8, so its module and those joined to it were left as they are.",
    "Save the file as UTF-8, the only encoding that Terraform reads.",
    fatal=True,
)
UNREADABLE = Kind(
    "unreadable-file",
    Severity.ERROR,
    "A file or folder cannot be read.",
    "Mend its permissions or its link, or leave it out with --exclude.",
    fatal=True,
)
TOO_LARGE = Kind(
    "file-too-large",
    Severity.ERROR,
    "A file is over the size limit, so its module and those joined to it were left as they are.",
    "Split the file, or leave it out with --exclude.",
    fatal=True,
)
OUTSIDE_PATHS = Kind(
    "outside-paths",
    Severity.WARNING,
    "A link or a module source leaves the given paths. Nothing is written there.",
    "To migrate what is there too, add it as a PATH, or run on a folder that holds both.",
    is_unseen_code=True,
)
NO_FILES = Kind(
    "no-terraform-files",
    Severity.WARNING,
    "A given folder holds no Terraform files.",
    "Check the path. Hidden folders and node_modules are not searched.",
)
WRITE_FAILED = Kind(
    "write-failed",
    Severity.ERROR,
    "A file could not be written, so no file was changed.",
    "Remove the cause and run again.",
    fatal=True,
)
INTERRUPTED_WRITE = Kind(
    "interrupted-write",
    Severity.ERROR,
    "A run was stopped while it replaced files, so some may be migrated and others not.",
    "Do not plan or apply. Run `tf-migrate rewrite` without --check or --diff to finish the job.",
    fatal=True,
)
INCONSISTENT_FILES = Kind(
    "inconsistent-files",
    Severity.ERROR,
    "A stopped run left only some files migrated, and they cannot be put back automatically.",
    "Do not plan or apply. Restore each migrated file from version control, and run again. The"
    " hidden .NAME.tf-migrate-old beside it holds its old text, unless a power cut damaged it.",
    fatal=True,
)
WRITE_UNDONE = Kind(
    "interrupted-write-recovered",
    Severity.NOTE,
    "What a stopped run left behind was cleared up before this one began.",
    "Nothing to do.",
)
