"""Turns the differences of an updated cluster into located explanations."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ..atlas.cluster.schema import SPECS
from ..findings import Finding, Location
from ..terraform.config.literals import unwrapped
from ..terraform.config.scope import Scope, resolve
from ..terraform.dumps.plan import Pending, ResourceChange, value_at
from .causes import Explanation, explain_value
from .clusters import has_no_nodes
from .configuration import first_line, where
from .differences import Comparison, Difference, Reordered, Resized
from .fixes import Fix
from .instances import PlannedInstance
from .list_causes import explain_list, summarise_list
from .secrets import Secrets
from .trace import SourceTrace


@dataclass(eq=False)
class Discrepancy:
    """Equal differences that come from one place in the source."""

    address: str
    location: Location
    summary: str
    explanation: Explanation
    source: str  # Where the value is really set, if that is somewhere else.
    fix: Fix | None

    def finding(self, fixing: bool) -> Finding:
        cause, edit = self.explanation.cause, self.explanation.edit
        sentences = [f"{self.address}: {self.summary}", cause, f"Edit: {edit}", self.source]
        if self.fix and self.fix.refusal:
            sentences.append(f"`--fix` leaves it: {self.fix.refusal}")
        elif self.fix and not fixing:
            sentences.append("`--fix` can do this")
        return self.explanation.kind.at(self.location, ". ".join(filter(None, sentences)) + ".")


@dataclass(frozen=True)
class Update:
    comparison: Comparison
    instance: PlannedInstance | None  # None if its source is not at hand.
    location: Location
    secrets: Secrets
    drift: ResourceChange | None

    def discrepancies(self) -> list[Discrepancy]:
        found = [(each, self._trace(each)) for each in self.comparison.differences]
        causes = [(each, trace) for each, trace in found if not self._only_follows(each, trace)]
        written = {_gist(each) for each, trace in causes if not (trace and trace.is_omitted)}
        groups: dict[Any, list[tuple[Difference, SourceTrace | None]]] = defaultdict(list)
        for each, trace in causes or found:
            # The provider copies sizes from one spec to those that the source omits.
            if not (trace and trace.is_omitted and _gist(each) in written):
                is_secret = self.secrets.public_part(each.path) != each.path
                gist = self.secrets.public_part(each.path) if is_secret else _gist(each)
                groups[gist, trace and trace.anchor].append((each, trace))
        return [self._discrepancy([e for e, _ in group], group[0][1]) for group in groups.values()]

    def _trace(self, difference: Difference) -> SourceTrace | None:
        return self.instance.tracer.trace(difference.path) if self.instance else None

    def _only_follows(self, difference: Difference, trace: SourceTrace | None) -> bool:
        """During any update, the provider leaves open or recomputes what the source omits."""
        if trace and trace.is_written:
            return False
        path = difference.path
        if len(path) > 5 and path[4] in SPECS:
            live = value_at(self.comparison.live, difference.live_path[:5])
            if has_no_nodes(live) and has_no_nodes(
                value_at(self.comparison.change.after, path[:5])
            ):
                return True
        return difference.planned is Pending.UNKNOWN and not self.comparison.is_regrouping

    def _discrepancy(self, differences: list[Difference], trace: SourceTrace | None) -> Discrepancy:
        first = differences[0]
        if isinstance(first, Reordered | Resized) and not self.secrets.hides(first.path, None):
            explanation = explain_list(first, self.secrets)
            summary = summarise_list(first, self.secrets)
        else:
            explanation = explain_value(
                self.comparison.change, differences, self.secrets, self.drift
            )
            summary = self.secrets.show_change(first.path, first.live, first.planned)
        if len(differences) > 1 and not self.secrets.hides(first.path, None):
            summary += f" (and {len(differences) - 1} more like it)"
        return Discrepancy(
            self.comparison.change.address,
            first_line(trace.file, trace.anchor) if trace else self.location,
            summary,
            explanation,
            self._source(trace),
            Fix(self.instance, differences) if self.instance and explanation.done else None,
        )

    def _source(self, trace: SourceTrace | None) -> str:
        if not (self.instance and trace and trace.value):
            return ""
        site = self.instance.tracer.site
        origin = site.origin(trace.file, trace.value)
        if origin.node is not unwrapped(trace.value) and origin.given is None:
            return f"The value is set at {where(origin.file, origin.node)}"
        reference = resolve(unwrapped(origin.node), Scope(site.resource.module, origin.file))
        if reference and reference.kind == "var" and origin.given is not None:
            return f"The value is the input `var.{reference.names[0]}` of the root module"
        return ""


def _gist(difference: Difference) -> str:
    if isinstance(difference, Reordered):
        return repr((difference.path[-1], difference.order))
    return repr((difference.path[-1], difference.live, difference.planned))
