"""One cause in one cluster, and how it is told."""

from collections import Counter
from dataclasses import dataclass

from ..atlas.cluster.schema import SPECS
from ..findings import Finding, Location, Severity
from ..terraform.dumps.values import Pending, ValuePath, listed
from .causes import Explanation
from .clusters import REGIONS, SHARDS
from .differences import Difference
from .fixes import Fix
from .secrets import Secrets

_MOST_CHANGES = 3


@dataclass(eq=False)
class Discrepancy:
    address: str
    location: Location  # The first place that it is written in.
    summary: str
    explanation: Explanation
    source: str  # Where the value is really set, if that is somewhere else.
    fixes: list[Fix]  # One for each place.
    is_open: bool  # Only the apply will tell the planned value.

    @property
    def is_error(self) -> bool:
        return self.explanation.kind.severity is Severity.ERROR

    def finding(self, fixing: bool) -> Finding:
        cause, edit = self.explanation.cause, self.explanation.edit
        sentences = [
            f"{self.address}: {self.summary}",
            cause,
            edit and f"Edit: {edit}",
            self.source,
        ]
        if refusals := [fix.refusal for fix in self.fixes if fix.refusal]:
            part = "it" if len(refusals) == len(self.fixes) else "part of it"
            sentences.append(f"`--fix` leaves {part}: {refusals[0]}")
        elif self.fixes and not fixing:
            sentences.append("`--fix` can do this")
        return self.explanation.kind.at(self.location, ". ".join(filter(None, sentences)) + ".")


def summarise(differences: list[Difference], secrets: Secrets) -> str:
    """One change in full, or many as "`instance_size` goes from M50 to M40 on 45 specs"."""
    first = differences[0]
    shown = secrets.show_change(first.path, first.live, first.planned)
    if len(differences) == 1 or secrets.hides(first.path, None):
        return shown
    if first.planned is Pending.UNKNOWN:
        return f"{shown}, as for {len(differences) - 1} more values"
    changes = Counter(
        " to ".join(
            secrets.show(each.path, value).strip('"') or '""' for value in (each.live, each.planned)
        )
        for each in differences
    )
    counted = [
        f"from {change} on {count} {_holder(first.path)}{'s' if count > 1 else ''}"
        for change, count in changes.items()
    ]
    return f"`{first.path[-1]}` goes {listed(counted, _MOST_CHANGES)}"


def _holder(path: ValuePath) -> str:
    for names, noun in ((SPECS, "spec"), (REGIONS, "region"), ((SHARDS,), "shard")):
        if any(step in names for step in path[:-1]):
            return noun
    return "place"
