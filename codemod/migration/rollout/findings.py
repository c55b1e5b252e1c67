"""The findings about a migration in stages."""

from ...findings import Finding, Kind, Severity

CANNOT_SEPARATE = Kind(
    "cannot-separate",
    Severity.ERROR,
    "The named roots share code with others in a way that `--only` cannot take apart, so no file"
    " was changed.",
    "Name the other roots with `--only` too, or first remove the cause.",
)
COPY_DIFFERS = Kind(
    "copy-differs",
    Severity.ERROR,
    "The copy that `--only` made of a module cannot be merged with the migrated original, so no"
    " file was changed.",
    "Resolve what is named here, and run again. For an edit that collides, make it in the original"
    " and take it out of the copy.",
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
    "A module and the copy that `--only` made of it were merged. That changes the code of roots"
    " which ran only one of them.",
    "Read the plans of those roots before you apply them.",
    risks_plan=True,
)


class Stuck(Exception):
    """The stage cannot be made, so nothing is written."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
