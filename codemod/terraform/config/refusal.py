"""How a rule declines: by saying where and why."""

from ...findings import Finding, Kind, Severity

UNKNOWN_ARGUMENT = Kind(
    "unknown-argument",
    Severity.ERROR,
    "The resource has an argument or block that the rules do not know.",
    "Correct or remove it, check that `terraform validate` passes, and run again.",
)
INVALID_INPUT = Kind(
    "invalid-input",
    Severity.ERROR,
    "The configuration was not valid before the rewrite.",
    "Make `terraform validate` pass on the current provider, and run again.",
)
VALUE_TOO_LARGE = Kind(
    "value-too-large",
    Severity.ERROR,
    "A value that the resource needs, such as a decoded file, is too large to work out.",
    "Split the file or shorten the loop, so that the resource reads less, and run again.",
)
UNSUPPORTED_READ = Kind(
    "unsupported-read",
    Severity.ERROR,
    "Something reads the resource in a way that has no equivalent afterwards.",
    "Remove the read, or read single attributes straight from the resource, and run again.",
)
FROZEN_FILE = Kind(
    "file-not-editable",
    Severity.ERROR,
    "The change needs an edit in a file that this run may not change.",
    "Run `tf-migrate rewrite FOLDER` in a terminal, on a folder that holds both files and"
    " excludes neither. To migrate only some of the roots there, add `--only ROOT`.",
)
JSON_FILE = Kind(
    "json-configuration",
    Severity.ERROR,
    "A JSON file has to change, but a program generates it, or the change cannot be written as"
    " JSON.",
    "Make the change in the program that generates the file, or move that part into a .tf file,"
    " and run again.",
)


class Refusal(Exception):
    """The resource in hand must stay as it is."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
