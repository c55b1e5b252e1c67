"""Runs the Atlas rules over one group of joined modules."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..findings import Finding, Severity, has_errors
from ..options import Options
from ..result import Change
from ..terraform.config.declarations import Declaration, declare
from ..terraform.config.module import Module, Outcome
from ..terraform.config.suppressions import Suppressions
from ..terraform.readers.converge import converge
from ..terraform.readers.draft import Conversion, Draft
from .catalogue import RULES, find_conversions
from .cluster.advanced.resource import AdvancedCluster
from .cluster.schema import LEGACY
from .context import Context
from .findings import ERROR_HIDDEN, HELD_BACK
from .mocks import convert_mocks
from .obstacles import frozen_constraints, json_clusters, unreadable_leftovers
from .rules.provider_version import advise_on_versions, check_terraform_version, update_constraints
from .rules.removals import find_export_changes

if TYPE_CHECKING:
    from ..terraform.dumps.state import State

_SKIPPED = ", since its rule is not selected or a comment skips it"


def migrate(
    modules: list[Module], options: Options, *, state: "State | None" = None, on_save: bool = False
) -> Outcome:
    """`on_save` leaves alone whatever a person should look at before it changes."""
    context = Context(declare(modules), options, state)
    suppressions = Suppressions(file for module in modules for file in module.files)
    outcome = _Migration(context, suppressions, on_save).run()
    # The comment that leaves a cluster alone must not hide that this holds back the others.
    findings = (
        finding
        for finding in outcome.findings
        if finding.kind is HELD_BACK or not suppressions.cover(finding.location)
    )
    outcome.findings = list(dict.fromkeys(findings))
    return outcome


class _Migration:
    def __init__(self, context: Context, suppressions: Suppressions, on_save: bool) -> None:
        self._context, self._suppressions, self._on_save = context, suppressions, on_save
        self._options = context.options

    def run(self) -> Outcome:
        context = self._context
        found = {conversion: rule for rule, conversion in find_conversions(context)}
        chosen = [conversion for conversion in found if self._is_chosen(conversion)]
        draft, refused = converge(context.modules, chosen, context.evaluator, self._review)
        refused = {key: why for key, why in refused.items() if key not in draft.withdrawn}
        findings = [each for why in (*refused.values(), *draft.withdrawn.values()) for each in why]
        findings += self._hidden_refusals(refused)
        for rule in RULES:
            if rule.reports and rule.applies(self._options) and self._options.runs(rule.name):
                findings += rule.reports(context, draft)
        in_json = list(json_clusters(context))
        findings += [finding for finding, _ in in_json]

        left = {each.declaration: _SKIPPED for each in found if not self._is_chosen(each)}
        left |= dict.fromkeys(refused, "")
        for conversion in (each for each, rule in found.items() if rule.after_migration):
            left.pop(conversion.declaration, None)
        obstacles = list(unreadable_leftovers(context, left))
        if draft.changed and (context.edits_versions or self._on_save):
            obstacles += frozen_constraints(context)
        if obstacles or any(is_unreadable for _, is_unreadable in in_json):
            return Outcome(findings=findings + (obstacles if draft.changed else []))

        converted = [each for each in chosen if each.declaration in draft.changed]
        outcome = Outcome(findings=findings)
        self._record(outcome, draft, converted)
        is_stuck = not converted and (left or has_errors(findings))
        if context.edits_versions and not is_stuck and not self._is_premature(converted):
            for note in update_constraints(context, draft):
                if isinstance(note, Change):
                    outcome.changes.append(note)
                else:
                    outcome.findings.append(note)
        if outcome.changes and self._options.target == 2 and not context.requires_2:
            outcome.findings += find_export_changes(context)
        outcome.texts = draft.texts()
        return outcome

    def _hidden_refusals(self, refused: dict[Declaration, list[Finding]]) -> Iterator[Finding]:
        for declaration, reasons in refused.items():
            if reasons and all(self._suppressions.cover(each.location) for each in reasons):
                message = f"{declaration.address} stays as it is: {reasons[0].message}"
                yield ERROR_HIDDEN.at(declaration.location, message)

    def _is_chosen(self, conversion: Conversion) -> bool:
        rules = [conversion.rule]
        if isinstance(conversion, AdvancedCluster) and conversion.is_expanded:
            rules.append("num-shards")
        definitions = conversion.declaration.definitions
        is_suppressed = any(self._suppressions.cover(each.location) for each in definitions)
        return all(map(self._options.runs, rules)) and not is_suppressed

    def _is_premature(self, converted: list[Conversion]) -> bool:
        """On save, a constraint changes only along with something that needs it to."""
        return self._on_save and not converted

    def _review(self, draft: Draft) -> None:
        for declaration, conversion in draft.conversions.items():
            if declaration not in draft.refusals and declaration not in draft.withdrawn:
                convert_mocks(draft, conversion, self._context.modules)
        if self._on_save:
            self._refuse_risks(draft)

    def _refuse_risks(self, draft: Draft) -> None:
        handovers = [each for each in draft.changed if _is_handed_over(each)]
        too_old = list(check_terraform_version(self._context, True)) if handovers else []
        for declaration in draft.changed:
            found = draft.findings.get(declaration, ())
            risks = [f for f in found if f.kind.risks_plan and f.severity is not Severity.NOTE]
            for finding in risks + (too_old if declaration in handovers else []):
                draft.refuse(declaration, finding)

    def _record(self, outcome: Outcome, draft: Draft, converted: list[Conversion]) -> None:
        first_in_module = {each.declaration.module: each.declaration for each in converted[::-1]}
        for conversion in converted:
            declaration = conversion.declaration
            outcome.changes.append(
                Change(conversion.rule, declaration.location, conversion.summary)
            )
            outcome.findings += draft.findings.get(declaration, ())
            if conversion.is_renamed:
                retired = outcome.retired.setdefault(declaration.module.source, set())
                retired.add(declaration.address)
        for module, declaration in first_in_module.items():
            outcome.findings += advise_on_versions(
                module, declaration.location, self._options.target
            )
        has_handover = any(_is_handed_over(each.declaration) for each in converted)
        outcome.findings += check_terraform_version(self._context, has_handover)


def _is_handed_over(declaration: Declaration) -> bool:
    return (declaration.keyword, declaration.type) == ("resource", LEGACY)
