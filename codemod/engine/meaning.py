"""Compares a rewrite with the original, and makes it again without what would differ."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..compare.differences import Difference
from ..compare.environments import Configuration, RootsAt
from ..compare.findings import REWRITE_DIFFERS
from ..compare.reach import Reach
from ..compare.rows import handed_over_rows, rows_of
from ..compare.run import (
    Compared,
    Wording,
    compare_environment,
    findings_of,
)
from ..findings import Finding, Location, Severity
from ..hcl.syntax.errors import HclSyntaxError
from ..result import ClusterRow
from ..terraform.config.module import Module, Outcome
from ..terraform.config.rewritten import rewritten
from ..terraform.config.suppressions import Suppressions
from .checks import documents_of

# Makes the rewrite, without the declarations at these places.
Attempt = Callable[[Mapping[Location, Sequence[Finding]]], Outcome]

_WORDING = Wording(
    old_line=lambda at: f"{at.path.name}:{at.line}",
    new_line=lambda at: f"{at.path.name}:{at.line} as rewritten",
    locate=lambda found: _old_location(found.difference),
    in_report=lambda location: location,
)


def with_same_meaning(
    modules: list[Module], attempt: Attempt, roots_at: RootsAt, target: int, *, with_rows: bool
) -> Outcome:
    refused: dict[Location, list[Finding]] = {}
    old = Configuration(modules, roots_at)
    while True:
        outcome = attempt(refused)
        try:
            check = _Check(old, outcome, roots_at, target)
        except HclSyntaxError:
            return outcome  # The checks before a write report it.
        objections = check.objections()
        if not objections:
            check.report(with_rows)
            return outcome
        if not objections.keys() <= outcome.conversions.keys() - refused.keys():
            errors = [each for each in outcome.findings if each.severity is Severity.ERROR]
            return Outcome(findings=[*errors, *(f for each in objections.values() for f in each)])
        refused |= objections


class _Check:
    def __init__(
        self, old: Configuration, outcome: Outcome, roots_at: RootsAt, target: int
    ) -> None:
        self._old, self._outcome, self._target = old, outcome, target
        self._unchanged: list[Module] = []
        self._compared: list[Compared] = []
        modules = [each.source for each in old.modules]
        starts = [each for each in modules if each.entry and not each.is_bystander]
        documents = documents_of(outcome)
        if not documents:
            self._unchanged = starts
            return
        self._reach = Reach(old.modules)
        copies = dict(zip(modules, rewritten(modules, documents), strict=True))
        new = Configuration(list(copies.values()), roots_at, old.files)
        changed = {each for each in modules if not documents.keys().isdisjoint(each.files)}
        for start in starts:
            code = start.code()
            if changed.isdisjoint([*code, *(file for m in code for file in m.terragrunt_files)]):
                self._unchanged.append(start)
                continue
            pairs = zip(old.environments(start), new.environments(copies[start]), strict=True)
            for before, after in pairs:
                if before.root in self._reach.modules:
                    name, sides = before.name(_working_folder(start)), ((old, before), (new, after))
                    compared = compare_environment(name, *sides, self._reach, target)
                    self._compared += [] if compared.is_empty else [self._excused(compared)]

    def objections(self) -> dict[Location, list[Finding]]:
        """By the declaration to blame, or by the place of the difference if none is."""
        found: dict[Location, list[Finding]] = {}
        sure = [each.keeping(lambda d: d if d.is_sure else None) for each in self._compared]
        for difference, finding in findings_of(sure, REWRITE_DIFFERS, _WORDING):
            for location in (self._causes(difference) or [finding.location]) if difference else ():
                found.setdefault(location, []).append(finding)
        return found

    def report(self, with_rows: bool) -> None:
        outcome = self._outcome
        unsaid = [each.keeping(self._unless_said) for each in self._compared]
        if notes := [
            note for about, note in findings_of(unsaid, REWRITE_DIFFERS, _WORDING) if about
        ]:
            comments = Suppressions(
                file for each in self._old.modules for file in each.source.files
            )
            outcome.findings += (note for note in notes if not comments.cover(note.location))
        outcome.comparisons = [each.summary for each in self._compared]
        outcome.clusters = list(self._rows()) if with_rows else []

    def _rows(self) -> Iterator[ClusterRow]:
        conversions = self._outcome.conversions
        for compared in self._compared:
            for row in rows_of(compared, lambda old, _: old.declaration.location):
                if row.location in conversions:
                    risks = (
                        f.message for f in conversions[row.location].findings if f.kind.risks_plan
                    )
                    yield replace(row, to_check=(*risks, *row.to_check))
        for start in self._unchanged:
            yield from handed_over_rows(self._old, start, _working_folder(start))

    def _causes(self, difference: Difference) -> list[Location]:
        """The conversions that the difference may come from."""
        about = difference.about
        places = (each.location for each in (about, *self._reach.clusters_read_by(about)))
        converted = [each for each in dict.fromkeys(places) if each in self._outcome.conversions]
        return converted if difference.is_of_reader else converted[:1]

    def _reads_only_new_types(self, difference: Difference) -> bool:
        clusters = self._reach.clusters_read_by(difference.about)
        return all(each.address not in self._outcome.renamed for each in clusters)

    def _excused(self, compared: Compared) -> Compared:
        return compared.keeping(
            lambda each: each._replace(is_sure=False) if self._is_accounted_for(each) else each
        )

    def _unless_said(self, difference: Difference) -> Difference | None:
        return None if self._is_accounted_for(difference) else difference

    def _is_accounted_for(self, difference: Difference) -> bool:
        """Whether the rules made it on purpose, or have said that it cannot be avoided."""
        conversions = [self._outcome.conversions[each] for each in self._causes(difference)]
        if any(each.is_mend for each in conversions):
            return True
        if not difference.is_of_reader:
            is_said = any(each.findings for each in conversions)
            return self._old.has_states and is_said and not difference.is_sure
        if self._old.syntax(difference.about.module).requires_2 and self._reads_only_new_types(
            difference
        ):
            return True
        if not conversions:  # The rules have found that it is written for the target already.
            return True
        spans = [file.locate(node) for file, node in self._reach.places_behind(difference.about)]
        findings = (finding for each in conversions for finding in each.findings)
        warnings = (each.location for each in findings if each.severity is Severity.WARNING)
        return any(_holds(span, at) for at in warnings for span in spans)


def _holds(span: Location, inner: Location) -> bool:
    return span.path == inner.path and span.line <= inner.line <= span.end_line


def _old_location(difference: Difference) -> Location:
    return (difference.old_place or difference.about).location


def _working_folder(start: Module) -> Path:
    """The one from which environments are named."""
    with suppress(OSError):  # It may have been deleted.
        if start.folder.is_relative_to(Path.cwd()):
            return Path.cwd()
    return start.top or start.folder
