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
UNSUPPORTED_READ = Kind(
    "unsupported-read",
    Severity.ERROR,
    "Something reads the resource in a way that has no equivalent afterwards.",
    "Remove the read, or read single attributes straight from the resource, and run again.",
)
VALUE_LEAVES = Kind(
    "whole-value-leaves",
    Severity.WARNING,
    "A whole resource is handed to code that was not scanned, and its attributes have changed.",
    "Scan the callers in the same run, or update whatever reads this value.",
)
FROZEN_FILE = Kind(
    "file-not-editable",
    Severity.ERROR,
    "The change needs an edit in a file that this run may not change.",
    "Run `tf-migrate rewrite FOLDER` in a terminal, on a folder that holds both files and"
    " excludes neither.",
)
JSON_FILE = Kind(
    "json-configuration",
    Severity.ERROR,
    "A .tf.json file declares or reads something that has to change.",
    "Move that part into a .tf file and run again, or change the program that generates it.",
)


class Refusal(Exception):
    """The resource in hand must stay as it is."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding
