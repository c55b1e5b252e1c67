"""The findings about a migration in stages."""

from ...findings import Finding, Kind, Severity

CANNOT_SEPARATE = Kind(
    "cannot-separate",
    Severity.ERROR,
    "The named roots share code with others in a way that `--only` cannot take apart, so no file"
    " was changed.",
    "Name the other roots with `--only` too, or move the shared code into a module.",
)
COPY_DIFFERS = Kind(
    "copy-differs",
    Severity.ERROR,
    "The copy that `--only` made of a module cannot be merged with the migrated original, so no"
    " file was changed.",
    "Make the edit in the original, take it out of the copy, and run again.",
)
COPY_DAMAGED = Kind(
    "copy-damaged",
    Severity.ERROR,
    "The record in a copy that `--only` made cannot be used, so no file was changed.",
    "Restore it from version control. To keep the copy as a module of its own, delete the record.",
    fatal=True,
)
COPY_MERGED = Kind(
    "copy-merged",
    Severity.WARNING,
    "A module or its copy was edited while both were in use. The edit is kept, and now reaches the"
    " roots that ran the other one.",
    "Read the plans of those roots before you apply them.",
    risks_plan=True,
)


class Stuck(Exception):
    """The stage cannot be made, so nothing is written."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
