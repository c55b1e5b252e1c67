"""Judges everything in a plan. Only what is recognised as harmless is not an error."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ..findings import Finding
from ..result import Change
from ..terraform.config.declarations import Declaration
from ..terraform.config.module import Outcome
from ..terraform.dumps.plan import Plan, ResourceChange, Transition, value_at
from . import fixes
from .clusters import SHARDS, TYPES, is_cluster, items
from .configuration import Configuration
from .differences import Comparison
from .findings import (
    FORGET,
    IMPORT,
    INCOMPLETE,
    KINDS,
    MOVE,
    NEW_OUTPUT,
    NO_CLUSTER,
    NOT_UNDERSTOOD,
    OTHER_CHANGED,
    OUTPUT_CHANGED,
    READ,
    REGROUPING,
    SENSITIVITY,
)
from .instances import PlannedInstance
from .lifetimes import Lifetimes
from .regrouping import mixes_up_shards
from .secrets import Secrets
from .trace import Tracer
from .updates import Discrepancy, Update
from .values import changed_paths, same

_MOST_SHOWN = 5
_VERBS = {
    ("create",): "created",
    ("update",): "updated",
    ("delete",): "destroyed",
    ("delete", "create"): "replaced",
    ("create", "delete"): "replaced",
    ("forget", "create"): "replaced",
    ("create", "forget"): "replaced",
}


class Verdict:
    def __init__(self, plan: Plan, configuration: Configuration) -> None:
        self._plan = plan
        self._configuration = configuration
        self._secrets = Secrets.of_plan(plan)
        self._lifetimes = Lifetimes(plan, self._secrets)
        self._drift = {change.address: change for change in plan.drift}
        self._instances = {
            change: PlannedInstance(change, Tracer(site, change))
            for change in plan.resources
            if is_cluster(change) and change.after and (site := configuration.site(change))
        }
        self._discrepancies: list[Discrepancy] = []
        self._findings = list(self._coverage())
        for change in plan.resources:
            self._findings += self._resource(change)
        for name, output in plan.outputs.items():
            self._findings += self._output(name, output)
        self._decide_fixes()

    @property
    def is_fixable(self) -> bool:
        return any(each.fix and each.fix.edits for each in self._discrepancies)

    def outcome(self, *, fix: bool) -> Outcome:
        findings = self._findings + [each.finding(fix) for each in self._discrepancies]
        findings.sort(key=lambda finding: KINDS.index(finding.kind))
        if not fix:
            return Outcome(findings=findings)
        made = [(each, each.fix) for each in self._discrepancies if each.fix and each.fix.edits]
        changes = (
            Change(each.explanation.kind.name, each.location, each.explanation.done)
            for each, _ in made
        )
        return Outcome(fixes.texts(fix for _, fix in made), list(dict.fromkeys(changes)), findings)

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
        yield from (INCOMPLETE.at(location, gap) for gap in gaps)
        for address in plan.invocations:
            yield NOT_UNDERSTOOD.at(location, f"The apply would invoke {address}.")
        if not gaps and not any(map(is_cluster, plan.resources)):
            yield NO_CLUSTER.at(location, "There is no cluster in this plan.")

    def _resource(self, change: ResourceChange) -> Iterator[Finding]:
        address, location = change.address, self._configuration.locate(change)
        if is_cluster(change) and (judged := self._lifetimes.judge(change)):
            if not change.after and location.line == 0:
                location = self._configuration.locate(self._lifetimes.successor(change) or change)
            yield judged[0].at(location, judged[1])
        elif _is_idle(change):
            yield from self._arrival(change)
        elif _only_remarks(change):
            yield SENSITIVITY.at(location, f"{address} keeps all its values.")
            yield from self._arrival(change)
        elif change.actions == ("read",) and change.mode == "data":
            yield READ.at(location, f"{address} is read during the apply.")
        elif change.actions == ("forget",):
            yield FORGET.at(location, f"{address} is forgotten.")
        elif change.actions not in _VERBS:
            message = f"{address} has the actions {list(change.actions)}, with unknown effect."
            yield NOT_UNDERSTOOD.at(location, message)
        elif is_cluster(change):
            yield from self._update(change)
        else:
            verb = _VERBS[change.actions]
            yield OTHER_CHANGED.at(location, f"{address} is {verb}{self._details(change)}.")

    def _arrival(self, change: ResourceChange) -> Iterator[Finding]:
        location = self._configuration.locate(change)
        if change.previous_address:
            yield MOVE.at(location, f"{change.previous_address} moves to {change.address}.")
        if change.importing:
            yield IMPORT.at(location, f"{change.address} is imported.")

    def _update(self, change: ResourceChange) -> Iterator[Finding]:
        address, location = change.address, self._configuration.locate(change)
        if not isinstance(change.before, dict) or not isinstance(change.after, dict):
            yield NOT_UNDERSTOOD.at(location, f"{address} is updated, but has no values.")
            return
        if items(change.after, SHARDS) and not items(change.before, SHARDS):
            message = f"The state of {address} was not refreshed, so its differences are not real."
            yield INCOMPLETE.at(location, message)
            return
        instance = self._instances.get(change)
        comparison = instance.comparison if instance else Comparison(change)
        if comparison.differences:
            secrets, drift = self._secrets.within(change), self._drift.get(address)
            update = Update(comparison, instance, location, secrets, drift)
            self._discrepancies += update.discrepancies()
        elif comparison.is_regrouping and not mixes_up_shards(change):
            yield REGROUPING.at(location, f"{address} keeps its shards and their hardware.")
            yield from self._arrival(change)
        else:
            message = f"{address} is updated for no reason that is known{self._details(change)}."
            yield NOT_UNDERSTOOD.at(location, message)

    def _output(self, name: str, change: Transition) -> Iterator[Finding]:
        location = self._configuration.locate_output(name)
        if _is_idle(change):
            return
        if change.actions == ("create",):
            yield NEW_OUTPUT.at(location, f"Output `{name}` is new.")
        elif change.actions == ("update",) and same(change.before, change.after):
            yield SENSITIVITY.at(location, f"Output `{name}` keeps its value.")
        else:
            verb = "is removed" if change.actions == ("delete",) else "changes"
            message = f"Output `{name}` {verb}{self._details(change)}."
            yield OUTPUT_CHANGED.at(location, message)

    def _details(self, change: Transition) -> str:
        if change.actions in (("create",), ("delete",)):
            return ""
        secrets = self._secrets.within(change)
        paths = dict.fromkeys(map(secrets.public_part, changed_paths(change.before, change.after)))
        shown = [
            secrets.show_change(path, value_at(change.before, path), value_at(change.after, path))
            for path in islice(paths, _MOST_SHOWN)
        ]
        if len(paths) > _MOST_SHOWN:
            shown.append(f"and {len(paths) - _MOST_SHOWN} more")
        return f": {'; '.join(shown)}" if shown else ""

    def _decide_fixes(self) -> None:
        wanted: dict[Declaration, list[fixes.Fix]] = defaultdict(list)
        for fix in (each.fix for each in self._discrepancies if each.fix):
            if any(finding.kind == INCOMPLETE for finding in self._findings):
                fix.refusal = "the plan may leave out other instances of this code"
            else:
                wanted[fix.instance.tracer.site.resource].append(fix)
        instances: dict[Declaration, list[PlannedInstance]] = defaultdict(list)
        for instance in self._instances.values():
            instances[instance.tracer.site.resource].append(instance)
        for resource, its_fixes in wanted.items():
            fixes.decide(resource, instances[resource], its_fixes, self._configuration.modules)


def _is_idle(change: Transition) -> bool:
    return change.actions == ("no-op",)


def _only_remarks(change: Transition) -> bool:
    return (
        change.actions == ("update",)
        and same(change.before, change.after)
        and change.sensitive_before != change.sensitive_after
    )
