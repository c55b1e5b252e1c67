"""Turns the differences of an updated cluster into causes, without what only follows from them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from ..atlas.cluster.schema import SCALINGS, SPECS
from ..findings import Location
from ..terraform.config.literals import unwrapped
from ..terraform.dumps.plan import ResourceChange
from ..terraform.dumps.values import Pending, value_at
from .causes import Explanation, explain_value
from .clusters import DEFAULT_ZONE, DISKS, SIZES, has_no_nodes
from .configuration import first_line, where
from .differences import Comparison, Difference, Reordered, Resized
from .discrepancies import Discrepancy, summarise
from .fixes import Fix
from .instances import PlannedInstance
from .list_causes import explain_list, summarise_list
from .origins import origin, root_input
from .scaling import has_scaling, is_only_recorded, is_scaled, turns_on
from .secrets import Secrets
from .segments import unguarded
from .trace import SourceTrace
from .unknowns import Unknowns

NO_SOURCE = "Its source was not found: PATH is not the planned root, or its module is remote"


@dataclass(frozen=True)
class Update:
    comparison: Comparison
    instance: PlannedInstance | None  # None if its source is not at hand.
    location: Location
    secrets: Secrets
    drift: ResourceChange | None
    unknowns: Unknowns

    def discrepancies(self) -> list[Discrepancy]:
        found = self.comparison.differences + [
            each for each in self.comparison.left_open if not self._is_left_out(each)
        ]
        if turns_on(self.comparison.change):
            found = [sent for each in found if (sent := self._with_effective_fields(each))]
        causes = [each for each in found if not self._only_follows(each)]
        # Without the source nobody can tell whose they are, so only an error can stand for them.
        unclear = [each for each in causes if not self.instance and self._is_open(each)]
        clear = self._grouped([each for each in causes if each not in unclear])
        if errors := [each for each in clear if each.is_error]:
            return errors
        return self._grouped(unclear) or clear or self._grouped(found)

    def _trace(self, difference: Difference) -> SourceTrace | None:
        return self.instance.tracer.trace(difference.path) if self.instance else None

    def _is_open(self, difference: Difference) -> bool:
        return difference.planned is Pending.UNKNOWN and not self.comparison.is_regrouping

    def _is_providers(self, difference: Difference) -> bool:
        if not self.instance:
            return False
        tracer, change = self.instance.tracer, self.comparison.change
        return self.unknowns.is_providers(tracer.trace(difference.path), tracer.site, change)

    def _is_left_out(self, difference: Difference) -> bool:
        """For what an added shard leaves open. A whole block is unknown only by its `for_each`."""
        if self.instance:
            return self._is_providers(difference)
        return difference.path[-1] in SPECS + SCALINGS and self.unknowns.are_all_in_clusters

    def _with_effective_fields(self, difference: Difference) -> Difference | None:
        """While the flag changes, the provider does not fill in what is omitted from the state."""
        path, live, planned = difference.path, difference.live, difference.planned
        if planned is not Pending.UNKNOWN:
            return None if is_only_recorded(self.comparison.change, path) else difference
        if not self._is_providers(difference):
            return difference
        if path[-1] == "zone_name":
            return None if live == DEFAULT_ZONE else replace(difference, planned=DEFAULT_ZONE)
        is_lost = has_scaling(live) or (path[-1] in SPECS and not has_no_nodes(live))
        return replace(difference, planned=None) if is_lost else None

    def _only_follows(self, difference: Difference) -> bool:
        """During any update, the provider leaves open or recomputes what the source omits."""
        if self._is_open(difference):
            return self._is_providers(difference) or self._is_idle(difference)
        trace = self._trace(difference)
        value = trace.value if trace and trace.is_written else None
        return self._is_idle(difference) and (value is None or unguarded(value) is not value)

    def _is_idle(self, difference: Difference) -> bool:
        """Whether it is about the hardware of a spec that has no nodes, before or after."""
        path = difference.path
        return (
            len(path) > 5
            and path[4] in SPECS
            and has_no_nodes(value_at(self.comparison.live, difference.live_path[:5]))
            and has_no_nodes(value_at(self.comparison.change.after, path[:5]))
        )

    def _is_omitted(self, difference: Difference) -> bool:
        trace = self._trace(difference)
        return trace is not None and trace.is_omitted

    def _grouped(self, differences: list[Difference]) -> list[Discrepancy]:
        written = {_gist(each) for each in differences if not self._is_omitted(each)}
        groups: dict[Any, list[Difference]] = defaultdict(list)
        for each in differences:
            # The provider copies sizes from one spec to those that the source omits.
            if not (self._is_omitted(each) and _gist(each) in written):
                groups[self._cause(each)].append(each)
        return [self._discrepancy(group) for group in groups.values()]

    def _cause(self, difference: Difference) -> object:
        """What is equal for differences that are told as one."""
        path = difference.path
        if self.secrets.public_part(path) != path:
            return self.secrets.public_part(path)
        if difference.planned is Pending.UNKNOWN:
            return Pending.UNKNOWN
        is_hardware = path[-1] in SIZES + DISKS and difference.live and difference.planned
        is_secret = self.secrets.hides_any(path, [difference.live, difference.planned])
        if is_hardware and not is_secret and is_scaled(self.comparison.change.before):
            return path[-1]  # Each shard is scaled by itself.
        return _gist(difference)

    def _discrepancy(self, differences: list[Difference]) -> Discrepancy:
        by_source: dict[Any, list[Difference]] = defaultdict(list)
        for each in differences:
            trace = self._trace(each)
            by_source[trace and trace.anchor, _gist(each)].append(each)
        first, trace = differences[0], self._trace(differences[0])
        explanation = self._explain(differences)
        if isinstance(first, Reordered | Resized) and not self.secrets.hides(first.path, None):
            more = f" (and {len(differences) - 1} more like it)" if differences[1:] else ""
            summary = summarise_list(first, self.secrets) + more
        else:
            summary = summarise(differences, self.secrets)
        fixes = [
            Fix(self.instance, group, explanation, self._locate(group[0]), done)
            for group in by_source.values()
            if self.instance and (done := self._explain(group).done)
        ]
        address, source = self.comparison.change.address, self._source(trace)
        location, is_open = self._locate(first), first.planned is Pending.UNKNOWN
        return Discrepancy(address, location, summary, explanation, source, fixes, is_open)

    def _explain(self, differences: list[Difference]) -> Explanation:
        first = differences[0]
        if isinstance(first, Reordered | Resized) and not self.secrets.hides(first.path, None):
            return explain_list(first, self.secrets)
        return explain_value(self.comparison.change, differences, self.secrets, self.drift)

    def _locate(self, difference: Difference) -> Location:
        trace = self._trace(difference)
        return first_line(trace.file, trace.anchor) if trace else self.location

    def _source(self, trace: SourceTrace | None) -> str:
        if not self.instance:
            return NO_SOURCE
        if not (trace and trace.value):
            return ""
        site = self.instance.tracer.site
        found = origin(site, trace.scope, trace.value)
        if name := root_input(site, found):
            return f"The value is the input `var.{name}` of the root module"
        if found.node is not unwrapped(trace.value):
            return f"The value is set at {where(found.scope.file, found.node)}"
        return ""


def _gist(difference: Difference) -> str:
    if isinstance(difference, Reordered):
        return repr((difference.path[-1], difference.order))
    return repr((difference.path[-1], difference.live, difference.planned))
