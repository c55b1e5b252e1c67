"""Judges everything in a plan. Only what is recognised as harmless is not an error."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from ..atlas.cluster.schema import LEGACY
from ..findings import Finding, Kind, Severity, has_errors
from ..result import ClusterRow
from ..terraform.dumps.plan import Plan, ResourceChange, Transition
from ..terraform.dumps.values import Pending, changed_paths, leaves, listed, same, value_at
from . import findings as kinds
from .clusters import SHARDS, TYPES, field, is_cluster, items
from .configuration import Configuration
from .differences import Comparison
from .discrepancies import Discrepancy
from .fixes import Fix
from .instances import PlannedInstance
from .lifetimes import Lifetimes
from .others import VERBS, OtherChange, details, only_records
from .outlines import as_kept, outline
from .regrouping import mixes_up_shards
from .renamed import missing_import
from .secrets import Secrets
from .trace import Tracer
from .unknowns import Unknowns
from .updates import NO_SOURCE, Update

_MOST_NAMED = 3


class Verdict:
    def __init__(
        self, plan: Plan, configuration: Configuration, accept: Collection[str], label: str
    ) -> None:
        self._plan, self._configuration, self._accept = plan, configuration, accept
        self._secrets = Secrets.of_plan(plan)
        self._lifetimes, self._unknowns = Lifetimes(plan, self._secrets), Unknowns(plan)
        self._drift = {change.address: change for change in plan.drift}
        self._clusters = list(filter(is_cluster, plan.resources))
        self.instances = {
            change: PlannedInstance(change, Tracer(site, change), self._secrets, label)
            for change in self._clusters
            if change.after and (site := configuration.site(change))
        }
        self._discrepancies: dict[ResourceChange, list[Discrepancy]] = defaultdict(list)
        self._others: list[OtherChange] = []
        self._findings = {change: list(self._resource(change)) for change in plan.resources}
        self._general = [*self._coverage(), *self._outputs()]

    @property
    def fixes(self) -> list[Fix]:
        return [
            fix for found in self._discrepancies.values() for each in found for fix in each.fixes
        ]

    @property
    def is_complete(self) -> bool:
        found = (self._general, *self._findings.values())
        return not any(each.kind is kinds.INCOMPLETE for findings in found for each in findings)

    def accepts(self, address: str) -> bool:
        return any(other.is_named(address) for other in self._others)

    def findings(self, *, fixing: bool) -> list[Finding]:
        found = [each for change in self._plan.resources for each in self._of(change, fixing)]
        found.sort(key=_loudness)
        others, followers = [], []
        is_caused, causes = has_errors(found), self._changed_values()
        for other in self._others:
            is_accepted = any(map(other.is_named, self._accept))
            if is_caused and not is_accepted and other.follows(causes):
                followers.append(other.address)
            elif self._only_rereads(other):
                message = f"{other.address} is read again from a cluster that stays as it is."
                others.append(kinds.READ.at(other.location, message))
            else:
                cause = missing_import(other.change)
                others.append(other.finding(self._secrets, is_accepted=is_accepted, cause=cause))
        if followers:
            sentence = f"While a cluster changes, so may {listed(followers, _MOST_NAMED)}."
            found[0] = replace(found[0], message=f"{found[0].message} {sentence}")
        return sorted([*found, *self._general, *others], key=_loudness)

    def rows(self) -> Iterator[ClusterRow]:
        for change in self._clusters:
            errors = [each for each in self._discrepancies[change] if each.is_error]
            loud = [each for each in self._findings[change] if each.severity is not Severity.NOTE]
            to_check = (*(each.summary for each in errors), *(each.kind.summary for each in loud))
            if change.after or loud:
                secrets, after = self._secrets.within(change), change.after
                if change.actions == ("update",) and not any(each.is_open for each in errors):
                    after = as_kept(change.after, change.before)
                sides = outline(change.before, secrets), outline(after, secrets)
                yield ClusterRow(
                    change.address, self._configuration.locate(change), *sides, to_check
                )

    def _of(self, change: ResourceChange, fixing: bool) -> list[Finding]:
        return self._findings[change] + [d.finding(fixing) for d in self._discrepancies[change]]

    def _at(self, kind: Kind, change: ResourceChange, sentence: str) -> Finding:
        return kind.at(self._configuration.locate(change), f"{change.address} {sentence}.")

    def _coverage(self) -> Iterator[Finding]:
        plan, location = self._plan, self._configuration.elsewhere
        gaps = [f"The planning of {address} is deferred." for address in plan.deferred]
        gaps += [
            f"{address} is in the state, but the plan leaves it out."
            for address, type in plan.unplanned.items()
            if type in TYPES and address not in plan.deferred
        ]
        if not plan.complete and not gaps:
            gaps.append("Terraform marks this plan as incomplete.")
        yield from (kinds.INCOMPLETE.at(location, gap) for gap in gaps)
        for address in plan.invocations:
            yield kinds.NOT_UNDERSTOOD.at(location, f"The apply would invoke {address}.")
        if not gaps and not self._clusters:
            yield kinds.NO_CLUSTER.at(location, "There is no cluster in this plan.")

    def _resource(self, change: ResourceChange) -> Iterator[Finding]:
        location = self._configuration.locate(change)
        if is_cluster(change) and change.type == LEGACY and change.after:
            yield self._at(kinds.OLD_TYPE, change, "still has the old type")
        if is_cluster(change) and (judged := self._lifetimes.judge(change)):
            if not change.after and location.line == 0:
                location = self._configuration.locate(self._lifetimes.successor(change) or change)
            if not self._lifetimes.is_explained(change):
                yield judged[0].at(location, judged[1])
        elif _is_idle(change):
            yield from self._arrival(change)
        elif _only_remarks(change):
            yield self._at(kinds.SENSITIVITY, change, "keeps all its values")
            yield from self._arrival(change)
        elif change.actions == ("read",) and change.mode == "data":
            yield self._at(kinds.READ, change, "is read during the apply")
        elif change.actions == ("forget",):
            yield self._at(kinds.FORGET, change, "is forgotten")
        elif change.actions not in VERBS:
            sentence = f"has the actions {list(change.actions)}, with unknown effect"
            yield self._at(kinds.NOT_UNDERSTOOD, change, sentence)
        elif is_cluster(change):
            yield from self._update(change)
        elif only_records(change):
            yield self._at(kinds.STATE_ONLY, change, f"is imported{details(change, self._secrets)}")
        else:
            self._others.append(OtherChange(change.address, change, location))

    def _arrival(self, change: ResourceChange) -> Iterator[Finding]:
        if change.previous_address:
            message = f"{change.previous_address} moves to {change.address}."
            yield kinds.MOVE.at(self._configuration.locate(change), message)
        if change.importing:
            yield self._at(kinds.IMPORT, change, "is imported")

    def _update(self, change: ResourceChange) -> Iterator[Finding]:
        location = self._configuration.locate(change)
        if not isinstance(change.before, dict) or not isinstance(change.after, dict):
            yield self._at(kinds.NOT_UNDERSTOOD, change, "is updated, but has no values")
            return
        if items(change.after, SHARDS) and not items(change.before, SHARDS):
            sentence = "was not refreshed, so its differences are not real"
            yield self._at(kinds.INCOMPLETE, change, sentence)
            return
        instance = self.instances.get(change)
        comparison = instance.comparison if instance else Comparison(change)
        secrets, drift = self._secrets.within(change), self._drift.get(change.address)
        update = Update(comparison, instance, location, secrets, drift, self._unknowns)
        found = self._discrepancies[change] = update.discrepancies()
        is_regrouped = comparison.is_regrouping and not mixes_up_shards(change)
        if any(each.is_error for each in found):
            return
        if not (is_regrouped if comparison.is_regrouping else found):
            sentence = f"is updated for no reason that is known{details(change, self._secrets)}"
            yield self._at(kinds.NOT_UNDERSTOOD, change, sentence)
        elif field(change.before, "paused") is True:
            found.clear()
            yield self._at(kinds.PAUSED, change, "is paused, so the apply of its update would fail")
        elif is_regrouped:
            sentence = "keeps its shards and their hardware"
            yield self._at(
                kinds.REGROUPING, change, sentence if instance else f"{sentence}. {NO_SOURCE}"
            )
            yield from self._arrival(change)

    def _outputs(self) -> Iterator[Finding]:
        for name, change in self._plan.outputs.items():
            location = self._configuration.locate_output(name)
            if change.actions == ("create",):
                yield kinds.NEW_OUTPUT.at(location, f"Output `{name}` is new.")
            elif change.actions == ("update",) and same(change.before, change.after):
                yield kinds.SENSITIVITY.at(location, f"Output `{name}` keeps its value.")
            elif not _is_idle(change):
                self._others.append(OtherChange(f"output.{name}", change, location))

    def _changed_values(self) -> set[str]:
        return {
            repr((value_at(change.before, path), value_at(change.after, path)))
            for change in self._clusters
            if change.actions == ("update",)
            for path in changed_paths(change.before, change.after)
        }

    def _only_rereads(self, other: OtherChange) -> bool:
        """Whether an output held what a harmless update leaves open, such as a host name."""
        if isinstance(other.change, ResourceChange) or not self._unknowns.are_all_in_clusters:
            return False
        reread = {
            leaf
            for change, found in self._discrepancies.items()
            if found and not any(each.is_error for each in found)
            for path in changed_paths(change.before, change.after)
            if value_at(change.after, path) is Pending.UNKNOWN
            for _, leaf in leaves(value_at(change.before, path))
        }
        return bool(other.values) and all(
            after is Pending.UNKNOWN and all(leaf in reread for _, leaf in leaves(before))
            for before, after in other.values
        )


def _loudness(finding: Finding) -> int:
    return kinds.KINDS.index(finding.kind)


def _is_idle(change: Transition) -> bool:
    return change.actions == ("no-op",)


def _only_remarks(change: Transition) -> bool:
    return (
        change.actions == ("update",)
        and same(change.before, change.after)
        and change.sensitive_before != change.sensitive_after
    )
