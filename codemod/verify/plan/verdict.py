"""Judges everything in a plan. Only what is recognised as harmless is not an error."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from ...atlas.cluster.schema import LEGACY
from ...findings import Finding, Kind, Severity, has_errors
from ...result import ClusterRow
from ...terraform.dumps.plan import Plan, ResourceChange, Transition
from ...terraform.dumps.values import Pending, changed_paths, leaves, listed, same, value_at
from ...terraform.sources.configuration import Configuration
from .. import findings as kinds
from ..cluster.planned import PlannedCluster
from ..cluster.regrouping import mixes_up_shards
from ..cluster.types import is_cluster, is_kept
from ..cluster.wording import outlines
from ..fix.fixer import Fix
from ..kinds.retired_tier import RETIRED_TIER
from ..secrets import Secrets
from .causes import Causes
from .clusters import Clusters, names_cluster
from .discrepancies import NO_SOURCE, Discrepancy, unshown_discrepancies
from .lifetimes import Lifetimes
from .others import VERBS, OtherChange, details, only_records
from .renamed import missing_import
from .unknowns import Unknowns

_MOST_NAMED = 3


class Verdict:
    def __init__(
        self,
        plan: Plan,
        configuration: Configuration,
        label: str,
        accept: Collection[str],
        adopt: Collection[str],
    ) -> None:
        self._plan, self._configuration, self._accept = plan, configuration, accept
        self._secrets = Secrets.of_plan(plan)
        self._lifetimes, self._unknowns = Lifetimes(plan, self._secrets), Unknowns(plan)
        found = Clusters(plan, configuration, self._secrets, self._lifetimes, label).find(adopt)
        self.clusters = {cluster.change: cluster for cluster in found}
        self._discrepancies: dict[ResourceChange, list[Discrepancy]] = {}
        self._others: list[OtherChange] = []
        changes = dict.fromkeys([*plan.resources, *self.clusters])
        self._findings = {change: list(self._resource(change)) for change in changes}
        for change, cluster in self.clusters.items():
            shown = self._discrepancies.get(change, [])
            is_sound = is_kept(change) and cluster.live.shards
            self._discrepancies[change] = shown + (
                unshown_discrepancies(cluster) if is_sound else []
            )
        self._general = [*self._coverage(), *self._outputs()]

    @property
    def fixes(self) -> list[Fix]:
        found = (each for found in self._discrepancies.values() for each in found)
        fixes = [fix for each in found for fix in each.fixes]
        # A plan that failed shows too little for any edit but the one that lets it succeed.
        return [fix for fix in fixes if not self._plan.is_errored or fix.kind is RETIRED_TIER]

    @property
    def is_complete(self) -> bool:
        found = (self._general, *self._findings.values())
        return not any(each.kind is kinds.INCOMPLETE for findings in found for each in findings)

    @property
    def is_ordinary(self) -> bool:
        """Whether the migration is behind this root, and its clusters change as any may."""
        kept = [cluster for change, cluster in self.clusters.items() if change.before]
        differences = (each for found in self._discrepancies.values() for each in found)
        findings = (each for found in (self._general, *self._findings.values()) for each in found)
        return (
            bool(kept)
            and all(cluster.is_migrated for cluster in kept)
            and all(each.explanation.is_ordinary for each in differences if each.is_error)
            and all(each.kind is kinds.CREATES for each in findings if has_errors([each]))
        )

    def holds_cluster(self, address: str) -> bool:
        return any(names_cluster(address, change) for change in self.clusters)

    def accepts(self, address: str) -> bool:
        return any(other.is_named(address) for other in self._others)

    def findings(self, *, fixing: bool) -> list[Finding]:
        found = [each for change in self._findings for each in self._of(change, fixing)]
        found.sort(key=kinds.gravity)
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
        return sorted([*found, *self._general, *others], key=kinds.gravity)

    def rows(self) -> Iterator[ClusterRow]:
        for change, cluster in self.clusters.items():
            errors = [each for each in self._discrepancies[change] if each.is_error]
            loud = [each for each in self._findings[change] if each.severity is not Severity.NOTE]
            to_check = (*(each.summary for each in errors), *(each.kind.summary for each in loud))
            if change.after or loud:
                is_settled = change.actions == ("update",) and not any(e.is_open for e in errors)
                sides = outlines(cluster, keeps_unknowns=is_settled)
                location = self._configuration.locate(change)
                yield ClusterRow(change.address, location, *sides, to_check)

    def _of(self, change: ResourceChange, fixing: bool) -> list[Finding]:
        found = self._discrepancies.get(change, ())
        locate = self._configuration.locate
        return self._findings[change] + [
            each.finding(locate(change), fixing=fixing) for each in found
        ]

    def _at(self, kind: Kind, change: ResourceChange, sentence: str) -> Finding:
        return kind.at(self._configuration.locate(change), f"{change.address} {sentence}.")

    def _coverage(self) -> Iterator[Finding]:
        plan, location = self._plan, self._configuration.elsewhere
        gaps = [f"The planning of {address} is deferred." for address in plan.deferred]
        known = {*plan.deferred, *(change.address for change in self.clusters)}
        gaps += [
            f"{stored.address} is in the state, but the plan leaves it out."
            for stored in plan.unplanned
            if is_cluster(stored) and stored.address not in known
        ]
        if not (plan.complete or plan.is_errored or gaps):
            gaps.append("Terraform marks this plan as incomplete.")
        yield from (kinds.INCOMPLETE.at(location, gap) for gap in gaps)
        for address in plan.invocations:
            yield kinds.NOT_UNDERSTOOD.at(location, f"The apply would invoke {address}.")
        if not gaps and not self.clusters:
            yield kinds.NO_CLUSTER.at(location, "There is no cluster in this plan.")

    def _resource(self, change: ResourceChange) -> Iterator[Finding]:
        location = self._configuration.locate(change)
        if is_cluster(change) and change.type == LEGACY and change.after:
            yield self._at(kinds.OLD_TYPE, change, "still has the old type")
        if is_cluster(change) and (judged := self._lifetimes.judge(change)):
            if not change.after and location.line == 0:
                location = self._configuration.locate(self._lifetimes.successor(change) or change)
            # A failed plan lacks the import that takes a forgotten cluster over.
            if not (self._lifetimes.is_explained(change) or self._plan.is_errored):
                yield judged[0].at(location, judged[1])
        elif _is_idle(change):
            yield from self._arrival(change)
        elif _only_remarks(change):
            yield self._at(kinds.SENSITIVITY, change, "keeps all its values")
            yield from self._arrival(change)
        elif change.actions == ("read",) and change.mode == "data":
            yield self._at(kinds.READ, change, "is read during the apply")
        elif change.actions == ("open",) and change.mode == "ephemeral":  # Only OpenTofu lists it.
            yield self._at(kinds.READ, change, "is opened during the apply")
        elif change.actions == ("forget",):
            yield self._at(kinds.FORGET, change, "is forgotten")
        elif change.actions not in VERBS:
            sentence = f"has the actions {list(change.actions)}, with unknown effect"
            yield self._at(kinds.NOT_UNDERSTOOD, change, sentence)
        elif is_cluster(change):
            yield from self._update(self.clusters[change])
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

    def _update(self, cluster: PlannedCluster) -> Iterator[Finding]:
        change = cluster.change
        if not isinstance(change.before, dict) or not isinstance(change.after, dict):
            yield self._at(kinds.NOT_UNDERSTOOD, change, "is updated, but has no values")
            return
        if cluster.planned.regions and not cluster.live.regions:
            sentence = "was not refreshed, so its differences are not real"
            yield self._at(kinds.INCOMPLETE, change, sentence)
            return
        found = self._discrepancies[change] = Causes(cluster, self._unknowns).find()
        is_regrouped = cluster.is_regrouping and not mixes_up_shards(cluster.live, cluster.planned)
        if any(each.is_error for each in found):
            return
        if not (is_regrouped if cluster.is_regrouping else found):
            sentence = f"is updated for no reason that is known{details(change, self._secrets)}"
            yield self._at(kinds.NOT_UNDERSTOOD, change, sentence)
        elif cluster.live.is_paused:
            found.clear()
            yield self._at(kinds.PAUSED, change, "is paused, so the apply of its update would fail")
        elif is_regrouped:
            sentence = "keeps its shards and their hardware"
            sentence += "" if cluster.instance else f". {NO_SOURCE}"
            yield self._at(kinds.REGROUPING, change, sentence)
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
            for change in self.clusters
            if change.actions == ("update",)
            for path in changed_paths(change.before, change.after)
        }

    def _only_rereads(self, other: OtherChange) -> bool:
        """Whether an output held what a harmless update leaves open, such as a host name."""
        if isinstance(other.change, ResourceChange) or not self._unknowns.are_all_in_clusters:
            return False
        return bool(other.values) and all(
            after is Pending.UNKNOWN and all(leaf in self._reread for _, leaf in leaves(before))
            for before, after in other.values
        )

    @cached_property
    def _reread(self) -> set[Any]:
        return {
            leaf
            for change, found in self._discrepancies.items()
            if found and not any(each.is_error for each in found)
            for path in changed_paths(change.before, change.after)
            if value_at(change.after, path) is Pending.UNKNOWN
            for _, leaf in leaves(value_at(change.before, path))
        }


def _is_idle(change: Transition) -> bool:
    return change.actions == ("no-op",)


def _only_remarks(change: Transition) -> bool:
    return (
        change.actions == ("update",)
        and same(change.before, change.after)
        and change.sensitive_before != change.sensitive_after
    )
