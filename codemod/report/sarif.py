"""SARIF 2.1.0, for code scanning."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from ..findings import Location
from ..result import FileChange, Presence, Result
from .differences import differences, split_lines
from .framing import Framing
from .paths import repository_path
from .wording import by_kind, change_message, changes_in_every_file

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

Object = dict[str, object]


def render(result: Result, framing: Framing) -> str:
    rules: dict[str, Object] = {}
    results = []
    for kind, findings in by_kind(result).items():
        rules[kind.name] = _rule(kind.name, kind.severity, kind.summary, kind.remedy)
        for finding in findings:
            results.append(_result(kind.name, kind.severity, finding.message, finding.location))
    level = "note" if framing.written else "warning"
    for index, change in enumerate(changes_in_every_file(result)):
        summary = f"A rewrite by tf-migrate: {change.rule}."
        rules.setdefault(
            change.rule, _rule(change.rule, level, summary, "Apply the whole rewrite.")
        )
        message = change_message(change, framing.written)
        results.append(_result(change.rule, level, message, change.location))
        # One fix holds every file: a fix for each would offer half a migration.
        if index == 0 and result.files and not framing.written and _only_edits(result.files):
            results[-1]["fixes"] = [_fix(result.files)]
    driver = {"name": "tf-migrate", "version": version("tf-migrate"), "rules": [*rules.values()]}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not result.failed}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(name: str, level: str, summary: str, remedy: str) -> Object:
    return {
        "id": name,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": f"{summary} {remedy}".strip()},
        "help": {"text": remedy or summary},
        "defaultConfiguration": {"level": level},
    }


def _result(name: str, level: str, message: str, location: Location) -> Object:
    physical: Object = {"artifactLocation": _artifact(location.path)}
    if location.line:
        region = {
            "startLine": location.line,
            "startColumn": location.column,
            "endLine": location.end_line,
            "endColumn": location.end_column,
        }
        physical["region"] = {key: number for key, number in region.items() if number}
    return {
        "ruleId": name,
        "level": level,
        "message": {"text": _plain(message)},
        "locations": [{"physicalLocation": physical}],
    }


def _artifact(path: Path) -> Object:
    return {"uri": quote(os.fsencode(repository_path(path)))}


def _plain(message: str) -> str:
    """In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link."""
    return message.replace("{", "{{").replace("}", "}}").replace("](", "] (")


def _only_edits(files: list[FileChange]) -> bool:
    """A fix can neither add a file nor delete one."""
    return all(file.presence is Presence.KEPT for file in files)


def _fix(files: list[FileChange]) -> Object:
    return {
        "description": {"text": "Apply every pending rewrite."},
        "artifactChanges": [
            {"artifactLocation": _artifact(file.path), "replacements": _replacements(file)}
            for file in files
        ],
    }


def _replacements(file: FileChange) -> list[Object]:
    # A BOM is not part of the text that regions count in.
    old = split_lines(file.before.removeprefix("\ufeff"))
    new = split_lines(file.after.removeprefix("\ufeff"))
    return [
        {
            "deletedRegion": _edge("start", gone.start, old) | _edge("end", gone.stop, old),
            "insertedContent": {"text": "".join(new[come.start : come.stop])},
        }
        for gone, come in differences(old, new)
    ]


def _edge(side: str, index: int, lines: list[str]) -> dict[str, int]:
    """Where the line of this index starts, or the file ends."""
    if index and not lines[index - 1].endswith("\n"):
        return {f"{side}Line": index, f"{side}Column": len(lines[index - 1]) + 1}
    return {f"{side}Line": index + 1, f"{side}Column": 1}
