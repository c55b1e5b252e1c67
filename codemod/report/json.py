"""One JSON object, for scripts."""

import json

from msgspec.structs import asdict

from ..findings import Location
from ..result import Result
from .framing import Framing
from .paths import local_path


def render(result: Result, framing: Framing) -> str:
    report: dict[str, object] = {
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
        "clusters": [
            {
                "address": cluster.address,
                "environment": cluster.environment or None,
                **_located(cluster.location),
                "before": cluster.before and asdict(cluster.before),
                "after": cluster.after and asdict(cluster.after),
                "to_check": cluster.to_check,
            }
            for cluster in result.clusters
        ],
        "environments": [
            {"name": each.environment, "status": each.sameness} for each in result.comparisons
        ],
        "next": framing.commands,
    }
    if framing.roots:
        report["roots"] = [
            {
                "path": local_path(row.path),
                "workspace": row.workspace,
                "status": row.status,
                "clusters": row.clusters,
                "command": row.command or None,
            }
            for row in framing.roots.rows
        ]
    return json.dumps(report, indent=2) + "\n"


def _located(location: Location) -> dict[str, object]:
    return {"path": local_path(location.path), "line": location.line, "column": location.column}
