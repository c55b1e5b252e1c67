"""One cause in one cluster: the differences that it makes, their fixes, and the finding."""

import shlex
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from ...atlas.cluster.snapshot.differences import Difference
from ...findings import Finding, Location, Severity
from ...terraform.config.literals import unwrapped
from ...terraform.dumps.values import Pending
from ...terraform.sources.configuration import first_line, where
from ...terraform.sources.written import origin, root_input
from .. import kinds
from ..cluster.planned import PlannedCluster
from ..cluster.wording import summarise
from ..explanation import Explanation
from ..fix.fixer import Fix

NO_SOURCE = "Its source was not found: PATH is not the planned root, or its module is remote"

Explained = tuple[Difference, Explanation]


class Discrepancy:
    def __init__(self, cluster: PlannedCluster, explained: Sequence[Explained]) -> None:
        self._cluster = cluster
        self._first, self.explanation = explained[0]
        self.is_error = self.explanation.kind.severity is Severity.ERROR
        self.is_open = self._first.new is Pending.UNKNOWN  # Only the apply will tell the value.
        self.summary = self.explanation.summary or summarise(cluster, [d for d, _ in explained])
        self.fixes = _fixes(cluster, explained) if cluster.instance else []

    def finding(self, elsewhere: Location, *, fixing: bool) -> Finding:
        """It stands `elsewhere` if the cluster's source is not at hand."""
        cluster = self._cluster
        source = cluster.source(self._first.path) if cluster.instance else None
        sentences = [
            f"{cluster.change.address}: {self.summary}",
            self.explanation.cause,
            self._edit(),
            self._origin(),
            self._outcome(fixing),
        ]
        location = first_line(source.file, source.anchor) if source else elsewhere
        return self.explanation.kind.at(location, ". ".join(filter(None, sentences)) + ".")

    @property
    def _is_own_edit(self) -> bool:
        """Nobody is told how to undo a change that they have just made."""
        return self._cluster.is_migrated and not self._cluster.has_drifted(self._first)

    def _edit(self) -> str | None:
        found = self.explanation
        if found.advice or found.repairs:
            return f"Edit: {found.advice or found.repairs[0].words}"
        if found.adoption and (self.fixes or not self._is_own_edit):
            return f"Edit, if Atlas is right: {found.adoption.words}"
        return None

    def _origin(self) -> str | None:
        """Where the value is really set, if that is somewhere else."""
        if not (instance := self._cluster.instance):
            return NO_SOURCE
        source = self._cluster.source(self._first.path)
        if source.value is None:
            return None
        found = origin(instance, source.scope, source.value)
        if name := root_input(instance, found):
            return f"The value is the input `var.{name}` of the root module"
        if found.node is not unwrapped(source.value):
            return f"The value is set at {where(found.scope.file, found.node)}"
        return None

    def _outcome(self, fixing: bool) -> str | None:
        if refusals := [fix.refusal for fix in self.fixes if fix.refusal]:
            part = "it" if len(refusals) == len(self.fixes) else "part of it"
            return f"`--fix` leaves {part}: {refusals[0]}"
        if self.fixes:
            return None if fixing else "`--fix` can do this"
        if self.explanation.adoption and self._cluster.instance and not self._is_own_edit:
            address = shlex.quote(self._cluster.change.address)
            return f"`--fix` leaves it, unless you add `--adopt {address}`"
        return None


def discrepancies(cluster: PlannedCluster, differences: Sequence[Difference]) -> list[Discrepancy]:
    written = {_gist(each) for each in differences if not cluster.omits(each.path)}
    # The provider copies sizes from one spec to those that the source omits.
    own = (
        each for each in differences if not (cluster.omits(each.path) and _gist(each) in written)
    )
    return _grouped(cluster, ((each, kinds.explain(cluster, each)) for each in own))


def unshown_discrepancies(cluster: PlannedCluster) -> list[Discrepancy]:
    """Those that Terraform does not show as a difference."""
    return _grouped(cluster, kinds.search(cluster))


def _grouped(cluster: PlannedCluster, explained: Iterable[Explained]) -> list[Discrepancy]:
    groups: dict[Hashable, list[Explained]] = defaultdict(list)
    for difference, found in explained:
        groups[found.cause, found.topic or _gist(difference)].append((difference, found))
    return [Discrepancy(cluster, group) for group in groups.values()]


def _fixes(cluster: PlannedCluster, explained: Sequence[Explained]) -> list[Fix]:
    """One for each place in the source."""
    fixes: dict[Hashable, Fix] = {}
    for difference, found in explained:
        adopted = [found.adoption] if found.adoption and cluster.is_adopted else []
        if repairs := [*found.repairs, *adopted]:
            place = cluster.source(difference.path).anchor, _gist(difference)
            fix = fixes.setdefault(place, Fix(cluster, [], found.kind, repairs))
            fix.differences.append(difference)
    return list(fixes.values())


def _gist(difference: Difference) -> str:
    return repr((difference.path[-1], difference.order or (difference.old, difference.new)))
