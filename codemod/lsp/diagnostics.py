"""What the editor underlines in one file."""

import os
from collections.abc import Iterator
from pathlib import Path

from lsprotocol.types import Diagnostic, DiagnosticSeverity

from ..atlas.findings import RUN_IN_TERMINAL
from ..errors import UsageError
from ..findings import Location, Severity
from ..report.wording import change_message, changes_in_every_file, place
from ..terraform.config.refusal import FROZEN_FILE
from ..workspace.findings import OUTSIDE_PATHS
from .analysis import Analyses, Buffers
from .positions import EditorText

SOURCE = "tf-migrate"

_SEVERITIES = {
    Severity.ERROR: DiagnosticSeverity.Error,
    Severity.WARNING: DiagnosticSeverity.Warning,
    Severity.NOTE: DiagnosticSeverity.Information,
}


def diagnose(
    path: Path, text: EditorText, analyses: Analyses, buffers: Buffers
) -> Iterator[Diagnostic]:
    def diagnostic(location: Location, severity: Severity, name: str, message: str) -> Diagnostic:
        where = text.first_line_of(location)
        return Diagnostic(where, message, _SEVERITIES[severity], code=name, source=SOURCE)

    top = Location(path)
    try:
        result = analyses.of_module(path, buffers)
        findings = list(result.findings)
        if any(file.path == path.resolve() for file in result.files):
            # This adds why a save would leave something, and readies the save's answer.
            findings += analyses.on_save(path, buffers).findings
    except UsageError as error:
        yield diagnostic(top, Severity.ERROR, "invalid-settings", str(error))
        return

    for finding in dict.fromkeys(findings):
        message = f"{finding.message}\n{finding.kind.remedy}"
        if finding.kind is RUN_IN_TERMINAL:
            if finding.location.path == path:
                message = f'{finding.message}, or use the action "migrate this module"'
                line = text.first_line_of(finding.location)
                yield Diagnostic(
                    line, message, DiagnosticSeverity.Hint, finding.name, source=SOURCE
                )
        elif finding.location.path == path:
            # Calling a module elsewhere matters only to a migration that is under way.
            if finding.kind != OUTSIDE_PATHS or result.files:
                yield diagnostic(finding.location, finding.severity, finding.name, message)
        elif finding.kind == FROZEN_FILE or (
            finding.kind.fatal and finding.location.path not in buffers
        ):
            # It stops this file too, and no other buffer shows it.
            where = place(finding.location, os.path.relpath(finding.location.path, path.parent))
            yield diagnostic(top, finding.severity, finding.name, f"{where}: {message}")
    for change in changes_in_every_file(result):
        if change.location.path == path:
            message = change_message(change, written=False)
            yield diagnostic(change.location, Severity.WARNING, change.rule, message)
