"""One file for each kind of difference between a plan and Atlas: its cause, message and fix.

Each declares a `KIND`, and nothing else lists it.
"""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ...atlas.cluster.snapshot.differences import Difference
from ..cluster.planned import PlannedCluster
from ..explanation import DifferenceKind, Explanation


def explain(cluster: PlannedCluster, difference: Difference) -> Explanation:
    """By the first kind that knows it. The last knows every difference."""
    found = (kind.explain(cluster, difference) for kind in _all() if kind.explain)
    return next(filter(None, found))


def search(cluster: PlannedCluster) -> Iterator[tuple[Difference, Explanation]]:
    for kind in _all():
        yield from kind.search(cluster) if kind.search else ()


@cache
def _all() -> list[DifferenceKind]:
    modules = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    return sorted((module.KIND for module in modules), key=lambda kind: kind.order)
