"""Compares a rewrite with the original, and makes it again without what would differ."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ..atlas.cluster.reads.findings import UNCLEAR_READS
from ..compare.differences import Difference
from ..compare.evaluation.environments import Configuration, Environment, RootsAt
from ..compare.evaluation.reach import Reach
from ..compare.findings import REWRITE_DIFFERS
from ..compare.run import Compared, Wording, compare_environment, findings_of, gaps_in, version_of
from ..engine.checks import documents_of
from ..findings import Finding, Location, Severity
from ..hcl.syntax.collector import collect_if_large
from ..hcl.syntax.errors import HclSyntaxError
from ..result import ClusterRow, EntryKind
from ..terraform.config.module import Module, Outcome
from ..terraform.config.rewritten import rewritten
from ..terraform.config.suppressions import Suppressions
from ..workspace.files import is_within

# Makes the rewrite, without the declarations at these places.
Attempt = Callable[[Mapping[Location, Sequence[Finding]]], Outcome]

_WORDING = Wording(
    old_line=lambda at: f"{at.path.name}:{at.line}",
    new_line=lambda at: f"{at.path.name}:{at.line} as rewritten",
    locate=lambda difference: (difference.old_place or difference.about).location,
    in_report=lambda location: location,
)


def with_same_meaning(
    modules: list[Module],
    attempt: Attempt,
    roots_at: RootsAt,
    target: int,
    *,
    with_rows: bool,
    with_bystanders: bool,
) -> Outcome:
    """`with_bystanders`: the roots outside the run will run the changed code too."""
    refused: dict[Location, list[Finding]] = {}
    old = Configuration(modules, roots_at)
    while True:
        outcome = attempt(refused)
        collect_if_large()  # The drafts and the evidence of the rules.
        check = _Check(old, outcome)
        try:
            check.compare(target, with_rows, with_bystanders)
        except HclSyntaxError:
            return outcome  # The checks before a write report it.
        objections = check.objections()
        if not objections:
            check.add_to_outcome(with_rows)
            return outcome
        if not objections.keys() <= outcome.conversions.keys() - refused.keys():
            # Leaving one resource alone would not help, so nothing changes.
            errors = [each for each in outcome.findings if each.severity is Severity.ERROR]
            return Outcome(findings=[*errors, *(f for each in objections.values() for f in each)])
        refused |= objections


class _Check:
    def __init__(self, old: Configuration, outcome: Outcome) -> None:
        self._old, self._outcome = old, outcome
        self._modules = [each.source for each in old.modules]
        self._unchanged: list[Environment] = []
        self._compared: list[Compared] = []

    def compare(self, target: int, with_rows: bool, with_bystanders: bool) -> None:
        """Each environment whose code changes, or that reads the outputs of one."""
        old, documents = self._old, documents_of(self._outcome)
        changed = {each for each in self._modules if not documents.keys().isdisjoint(each.files)}
        changed = _with_dependents(changed, self._modules)
        starts = []
        for start, entry in ((each, each.entry) for each in self._modules if each.entry):
            if start.is_bystander:
                # An example outside the run is allowed to break.
                is_following = with_bystanders and entry.kind is not EntryKind.EXAMPLE
                starts += [start] if is_following and start in changed else []
            elif start in changed:
                starts.append(start)
            elif with_rows:
                self._unchanged += old.environments(start)
        if not starts:
            return
        self._reach = reach = Reach(old.modules)
        copies = dict(zip(self._modules, rewritten(self._modules, documents), strict=True))
        new = old.with_modules(list(copies.values()))
        for start in starts:
            pairs = zip(old.environments(start), new.environments(copies[start]), strict=True)
            for before, after in (pair for pair in pairs if pair[0].root in reach.modules):
                sides = (old, before), (new, after)
                compared = compare_environment(
                    _name(before), *sides, reach, target=target, with_rows=with_rows
                )
                self._compared += [] if compared.is_empty else [compared.keeping(self._excusing)]

    def objections(self) -> dict[Location, list[Finding]]:
        """By the declaration to blame, or by the place of the difference if none is."""
        found: dict[Location, list[Finding]] = {}
        sure = [each.keeping(lambda d: d if d.is_sure else None) for each in self._compared]
        for difference, finding in findings_of(sure, REWRITE_DIFFERS, _WORDING):
            for location in self._causes(difference) or [finding.location]:
                found.setdefault(location, []).append(finding)
        return found

    def add_to_outcome(self, with_rows: bool) -> None:
        outcome = self._outcome
        unsaid = [each.keeping(self._unless_accounted_for) for each in self._compared]
        notes = [note for _, note in findings_of(unsaid, REWRITE_DIFFERS, _WORDING)]
        if notes := [*notes, *gaps_in(self._compared, _WORDING)]:
            comments = Suppressions(file for module in self._modules for file in module.files)
            outcome.findings += (note for note in notes if not comments.cover(note.location))
        outcome.comparisons = [each.summary for each in self._compared]
        outcome.clusters = list(self._rows()) if with_rows else []

    def _rows(self) -> Iterator[ClusterRow]:
        from ..compare.rows import handed_over_rows

        rows = (row for each in self._compared for row in each.rows(lambda row: row.old.location))
        for row in rows:
            if conversion := self._outcome.conversions.get(row.location):
                risks = (each.message for each in conversion.findings if each.kind.risks_plan)
                yield replace(row, to_check=(*risks, *row.to_check))
        for each in self._unchanged:
            if each.root in self._old.with_clusters:
                yield from handed_over_rows(version_of(self._old, each), _name(each))

    def _causes(self, difference: Difference) -> list[Location]:
        """The conversions that the difference may come from."""
        about = difference.about
        read = self._reach.clusters_read_by(about) if difference.is_of_reader else []
        places = dict.fromkeys(each.location for each in (about, *read))
        return [each for each in places if each in self._outcome.conversions]

    def _excusing(self, difference: Difference) -> Difference:
        is_sure = difference.is_sure and not self._is_accounted_for(difference)
        return replace(difference, is_sure=is_sure)

    def _unless_accounted_for(self, difference: Difference) -> Difference | None:
        return None if self._is_accounted_for(difference) else difference

    def _is_accounted_for(self, difference: Difference) -> bool:
        """Whether the rules made it on purpose, or have said that it cannot be avoided."""
        conversions = [self._outcome.conversions[each] for each in self._causes(difference)]
        findings = [finding for each in conversions for finding in each.findings]
        if any(each.is_mend for each in conversions) or self._was_migrated(difference):
            return True
        if not difference.is_of_reader:  # What a rule takes from a state, it reports.
            return self._old.has_states and bool(findings) and not difference.is_sure
        # The rules have found that the read is written for the target already, or mended it.
        if not conversions or self._was_stale(difference):
            return True
        spans = [file.locate(node) for file, node in self._reach.places_behind(difference.about)]
        warnings = (each.location for each in findings if each.severity is Severity.WARNING)
        return any(_holds(span, at) for at in warnings for span in spans)

    def _was_migrated(self, difference: Difference) -> bool:
        """--keep-versions leaves 2.x code under a 1.x constraint, which reads as the preview."""
        if self._outcome.conversions or any(
            f.kind is UNCLEAR_READS for f in self._outcome.findings
        ):
            return False
        syntax = self._old.syntax(difference.about.module)
        return bool(syntax.in_attributes) and not syntax.in_blocks

    def _was_stale(self, read: Difference) -> bool:
        clusters = self._reach.clusters_read_by(read.about)
        syntax = self._old.syntax(read.about.module)
        is_retyped = any(each.address in self._outcome.renamed for each in clusters)
        return syntax.requires_2 and not syntax.in_blocks and not is_retyped


def _with_dependents(changed: set[Module], modules: Sequence[Module]) -> set[Module]:
    """With each module that runs one, gets inputs from one or reads its outputs, at any depth."""
    dependents: dict[Module | None, list[Module]] = {}
    for module in modules:
        read = (each for found in module.producers.values() for each in found.modules)
        for each in (module.runs, *module.sources.values(), *module.terragrunt_files, *read):
            dependents.setdefault(each, []).append(module)
    reached, pending = set(changed), list(changed)
    while pending:
        new = set(dependents.get(pending.pop(), ())) - reached
        reached |= new
        pending += new
    return reached


def _holds(span: Location, inner: Location) -> bool:
    return span.path == inner.path and span.line <= inner.line <= span.end_line


def _name(environment: Environment) -> str:
    folder = environment.start.folder
    with suppress(OSError):  # The working directory may have been deleted.
        if is_within(str(folder), here := os.getcwd()):
            return environment.name(Path(here))
    return environment.name(environment.root.source.top or folder)
