"""A save in an editor converts only what fits in its buffer and needs no second look."""

import os
import shlex
from collections.abc import Iterable, Mapping

from ..findings import Finding, Severity
from ..terraform.config.declarations import Declaration
from ..terraform.config.refusal import FROZEN_FILE
from ..terraform.readers.rewrite.draft import Draft
from .context import Context
from .findings import HELD_BACK, RUN_IN_TERMINAL
from .terraform_version import TERRAFORM_VERSION, check_terraform_version, is_handed_over


def refuse_risks(draft: Draft, context: Context) -> None:
    for declaration in list(draft.changed):
        conversion = draft.conversions[declaration]
        risks = [each for each in draft.findings.get(declaration, ()) if _is_risk(each)]
        if is_handed_over(conversion):
            risks += check_terraform_version(context, [conversion])
        for finding in risks:
            draft.refuse(declaration, finding)


def with_one_hint(
    findings: Iterable[Finding], left: Mapping[Declaration, list[Finding]], context: Context
) -> list[Finding]:
    """In place of all that a run in a terminal would deal with. `left` says why each one stays."""
    deferred = {each for reasons in left.values() for each in reasons if _is_deferred(each)}
    kept = [each for each in findings if each not in deferred]
    open_files = {f.path for m in context.modules for f in m.source.files if not f.frozen}
    waiting = [
        (declaration, reasons[0])
        for declaration, reasons in left.items()
        if declaration.location.path in open_files and reasons and all(map(_is_deferred, reasons))
    ]
    if not waiting:
        return kept
    (first, reason), *others = waiting
    folders = [module.source.folder for module in context.modules if not module.source.is_remote]
    command = f"tf-migrate rewrite {shlex.quote(os.path.commonpath(folders))}"
    subject = f"{first.address} and {len(others)} more" if others else first.address
    message = f"saving leaves {subject} alone ({reason.message}): run `{command}`"
    return [*kept, RUN_IN_TERMINAL.at(first.location, message)]


def _is_risk(finding: Finding) -> bool:
    return finding.kind.risks_plan and finding.severity is not Severity.NOTE


def _is_deferred(finding: Finding) -> bool:
    return _is_risk(finding) or finding.kind in (FROZEN_FILE, HELD_BACK, TERRAFORM_VERSION)
