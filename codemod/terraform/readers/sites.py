"""The places where a value is rebuilt in its old shape, because of what happens to it later."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ...hcl.nodes import Node
from .traces import Trace
from .views import Leaving

# For each site, the attributes to rebuild. None is all of them.
Restored = Mapping[Node, frozenset[str] | None]


class Sites:
    """One pass rebuilds what earlier ones decided, and notes what more its readers need."""

    def __init__(self, restored: Restored) -> None:
        self.restored = restored
        self._names: dict[Node, set[str]] = defaultdict(set)
        self._in_part: set[Node] = set()
        self._in_full: set[Node] = set()

    def read(self, site: Node, name: str) -> None:
        self._names[site].add(name)

    def restore(self, site: Node) -> None:
        """With the attributes that are read from it."""
        self._in_part.add(site)

    def restore_all(self, traces: Iterable[Trace]) -> None:
        self._in_full.update(t.site for t in traces if t.site and t.view.leaving is Leaving.RESTORE)

    def wanted(self) -> Restored:
        """Never less than was given, so that the passes come to an end."""
        in_part = {site: frozenset(self._names[site]) for site in self._in_part}
        return {**in_part, **dict.fromkeys(self._in_full), **self.restored}
