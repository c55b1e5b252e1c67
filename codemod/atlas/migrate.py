"""Runs the Atlas rules over one group of joined modules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from ..findings import Finding, Location, has_errors
from ..options import Options
from ..result import Change
from ..terraform.config.declarations import Declaration, Declarations, declare
from ..terraform.config.module import Converted, Module, Outcome
from ..terraform.config.refusal import FROZEN_FILE
from ..terraform.config.suppressions import Suppressions
from ..terraform.readers.rewrite.converge import converge
from ..terraform.readers.rewrite.draft import Conversion, Draft
from . import obstacles
from .catalogue import find_conversions, rules_for
from .constraints import ConstraintEdits, outdated_constraints, unreadable_constraints
from .context import Context
from .findings import ERROR_HIDDEN, HELD_BACK
from .pipelines import FindPipelines
from .rule import Rule
from .terraform_version import advise_authors, check_terraform_version

Refusals = Mapping[Location, Sequence[Finding]]  # Declarations to leave alone, and why.


def migrate(
    modules: list[Module],
    options: Options,
    refused: Refusals | None = None,
    *,
    on_save: bool = False,
    find_pipelines: FindPipelines = lambda folder: (),
) -> Outcome:
    """`on_save` leaves alone whatever a person should look at before it changes."""
    context = Context(declare(modules), options, find_pipelines=find_pipelines)
    suppressions = Suppressions(file for module in modules for file in module.files)
    outcome = _Migration(context, suppressions, refused or {}, on_save).run()
    # The comment that leaves a cluster alone must not hide that this holds back the others.
    findings = (
        finding
        for finding in outcome.findings
        if finding.kind is HELD_BACK or not suppressions.cover(finding.location)
    )
    outcome.findings = obstacles.one_for_each_cause(findings, modules)
    return outcome


class _ProviderGroup(Struct, eq=False):
    """Modules that run on one provider, and so change together or not at all."""

    context: Context
    rules: dict[Conversion, Rule]
    chosen: list[Conversion]
    findings: list[Finding] = []
    left: dict[Declaration, list[Finding]] = {}  # With the reasons.
    is_held_back: bool = False

    def converted(self, draft: Draft) -> list[Conversion]:
        return [each for each in self.chosen if each.declaration in draft.changed]

    def not_migrated(self) -> list[Declaration]:
        """What the target still needs changed, whether it was refused or skipped."""
        needed = (each for each, rule in self.rules.items() if not rule.after_migration)
        chosen = set(self.chosen)
        return [
            each.declaration
            for each in needed
            if each.declaration in self.left or (each not in chosen and each.is_needed)
        ]


class _Migration:
    def __init__(
        self, context: Context, suppressions: Suppressions, refused: Refusals, on_save: bool
    ) -> None:
        self._refused = refused
        self._context, self._suppressions, self._on_save = context, suppressions, on_save
        self._options = context.options
        self._rules = [each for each in context.once(rules_for) if self._options.runs(each.name)]

    def run(self) -> Outcome:
        groups = moving = list(self._provider_groups())
        while True:
            chosen = [conversion for group in moving for conversion in group.chosen]
            draft, refused = converge(
                self._context.modules, chosen, self._context.evaluator, self._review
            )
            for group in moving:
                self._assess(group, draft, refused)
            before, moving = moving, [group for group in moving if not group.is_held_back]
            if not moving or moving == before:
                break
        outcome = Outcome()
        for group in moving:
            self._finish(group, draft, outcome)
        if moving:
            outcome.texts, outcome.spent_comments = draft.texts(), draft.spent_comments()
        outcome.findings = [finding for group in groups for finding in group.findings]
        if self._on_save:
            from .on_save import with_one_hint

            left = {key: why for group in groups for key, why in group.left.items()}
            outcome.findings = with_one_hint(outcome.findings, left, self._context)
        return outcome

    def _provider_groups(self) -> Iterator[_ProviderGroup]:
        whole = self._context
        by_number: dict[int, list[Declarations]] = {}
        for module in whole.modules:
            if not module.source.is_bystander:
                by_number.setdefault(module.source.provider_group, []).append(module)
        for modules in by_number.values():
            context = Context(modules, whole.options, whole.evaluator, whole, whole.find_pipelines)
            rules = {conversion: rule for rule, conversion in find_conversions(context)}
            yield _ProviderGroup(context, rules, list(filter(self._is_chosen, rules)))

    def _is_chosen(self, conversion: Conversion) -> bool:
        definitions = conversion.declaration.definitions
        is_suppressed = any(self._suppressions.cover(each.location) for each in definitions)
        return all(map(self._options.runs, conversion.rules)) and not is_suppressed

    def _review(self, draft: Draft) -> None:
        for declaration, conversion in draft.conversions.items():
            for finding in self._refused.get(declaration.location, ()) if self._refused else ():
                draft.refuse(declaration, finding)
            is_dropped = declaration in draft.refusals or declaration in draft.withdrawn
            if self._context.tests and not is_dropped:
                from .mocks import update_tests

                update_tests(draft, conversion, self._context)
        if self._on_save:
            from .on_save import refuse_risks

            refuse_risks(draft, self._context)

    def _assess(
        self, group: _ProviderGroup, draft: Draft, refused: dict[Declaration, list[Finding]]
    ) -> None:
        """Gather what was found, and see whether anything keeps the group on its old provider."""
        declarations = [conversion.declaration for conversion in group.chosen]
        group.left = {each: refused[each] for each in declarations if each in refused}
        reasons = [*group.left.values(), *(draft.withdrawn.get(each, []) for each in declarations)]
        group.findings = [finding for findings in reasons for finding in findings]
        for declaration, why in group.left.items():
            if why and all(self._suppressions.cover(each.location) for each in why):
                message = f"{declaration.address} stays as it is: {why[0].message}"
                group.findings.append(ERROR_HIDDEN.at(declaration.location, message))
        for rule in self._rules:
            found = rule.reports(group.context, draft) if rule.reports else ()
            group.findings += (each for each in found if not _is_inside(each, group.left))

        context, converted = group.context, group.converted(draft)
        leftovers = obstacles.unreadable_leftovers(context, group.not_migrated())
        blocking = self._remote_obstacles(group, draft)
        if converted and (context.edits_versions or self._on_save):
            blocking += obstacles.frozen_constraints(context)
            blocking += unreadable_constraints(context)
        if converted and leftovers:
            causes = [finding for each in leftovers for finding in group.left.get(each, ())]
            skipped = [each for each in leftovers if each not in group.left]
            if self._on_save or skipped or any(each.kind is not FROZEN_FILE for each in causes):
                blocking.append(obstacles.held_back(leftovers, skipped))
        group.is_held_back = bool(blocking or leftovers)
        group.findings += blocking
        group.left |= {each.declaration: blocking for each in converted if blocking}

    def _remote_obstacles(self, group: _ProviderGroup, draft: Draft) -> list[Finding]:
        """Findings that hold nothing back go straight to the group."""
        context = group.context
        if not any(module.source.remote_calls for module in context.modules):
            return []
        from .remote_modules import NEEDS_RELEASE, check_remote_calls

        raises = context.edits_versions and outdated_constraints(context) and not self._on_save
        has_work = bool(raises or group.converted(draft))
        found = list(check_remote_calls(context, draft, has_work, self._suppressions))
        group.findings += (each for each in found if each.kind is not NEEDS_RELEASE)
        return [each for each in found if each.kind is NEEDS_RELEASE]

    def _finish(self, group: _ProviderGroup, draft: Draft, outcome: Outcome) -> None:
        context, converted = group.context, group.converted(draft)
        # On save, a constraint changes only along with something that needs it to.
        is_stuck = self._on_save or group.not_migrated() or has_errors(group.findings)
        changes = []
        migrated: dict[Declarations, Location] = {}
        for each in (each for each in group.chosen if group.rules[each].opt_in):
            # Also where it has nothing to edit, as it only keeps another conversion from doing so.
            outcome.conversions[each.declaration.location] = Converted((), is_mend=True)
        for conversion in converted:
            declaration = conversion.declaration
            changes.append(Change(conversion.rule, declaration.location, conversion.summary))
            findings = draft.findings.get(declaration, [])
            group.findings += findings
            is_mend = group.rules[conversion].after_migration
            outcome.conversions.setdefault(declaration.location, Converted(findings, is_mend))
            if not is_mend:
                migrated.setdefault(declaration.module, declaration.location)
            if conversion.is_renamed:
                retired = outcome.retired.setdefault(declaration.module.source, set())
                retired.add(declaration.address)
                prefix = "data." if declaration.keyword == "data" else ""
                new_address = f"{prefix}{conversion.new_type}.{conversion.new_name}"
                outcome.renamed[declaration.address] = new_address
        group.findings += check_terraform_version(context, converted)
        group.findings += advise_authors(context, converted)
        if context.edits_versions and (converted or not is_stuck):
            for edit in ConstraintEdits(context, draft, migrated).make():
                if isinstance(edit, Change):
                    changes.append(edit)
                else:
                    group.findings.append(edit)
        if context.edits_versions and migrated:
            outcome.provider_major = self._options.target
        outcome.changes += changes
        for rule in self._rules if changes and not context.requires_2 else ():
            group.findings += rule.advises(context) if rule.advises else ()


def _is_inside(finding: Finding, refused: Iterable[Declaration]) -> bool:
    """Whatever else is wrong with a refused resource may go once its own error is resolved."""
    where = finding.location
    blocks = (each.file.locate(each.block) for one in refused for each in one.definitions)
    return any(b.path == where.path and b.line <= where.line <= b.end_line for b in blocks)
