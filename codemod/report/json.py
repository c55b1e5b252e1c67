"""One JSON object, for scripts."""

import json

from ..findings import Location
from ..result import Result
from .framing import Framing
from .paths import local_path


def render(result: Result, framing: Framing) -> str:
    report = {
        "files": [local_path(file.path) for file in result.files],
        "written": framing.written and bool(result.files),
        "changes": [
            {"rule": change.rule, **_located(change.location), "message": change.message}
            for change in result.changes
        ],
        "findings": [
            {
                "name": finding.name,
                "severity": finding.severity,
                **_located(finding.location),
                "message": finding.message,
                "remedy": finding.kind.remedy,
            }
            for finding in result.findings
        ],
        "risks_plan": result.risks_plan,
    }
    return json.dumps(report, indent=2) + "\n"


def _located(location: Location) -> dict[str, object]:
    return {"path": local_path(location.path), "line": location.line, "column": location.column}
