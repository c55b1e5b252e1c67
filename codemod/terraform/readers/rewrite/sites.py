"""A site is an expression at which a value can be rebuilt in its old shape.

Whether it has to be, and with which attributes, shows only at its readers. So each pass over the
code rebuilds what earlier passes asked for, and collects what its own readers ask for.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ....hcl.syntax.nodes import Node
from ..flow.traces import Site, Trace
from ..flow.views import EVERYTHING, Names

NamePath = tuple[str, ...]
# For each site to rebuild, the attributes that are needed of it.
Restored = Mapping[Node, frozenset[NamePath]]


class Sites:
    def __init__(self, restored: Restored) -> None:
        self._restored = restored
        self._needed: dict[Node, set[NamePath]] = defaultdict(set)
        self._chosen = set(restored)
        self._supplies: list[tuple[Site, Node]] = []  # The first gives the second its value.
        for node, paths in restored.items():
            self._needed[node] |= paths

    def open(self, node: Node, traces: Iterable[Trace]) -> Names | None:
        """Record that these traces pass a site. Returns the attributes to rebuild there, if any."""
        self._supplies += [(trace.site, node) for trace in traces if trace.site]
        return _tree(self._restored[node]) if node in self._restored else None

    def need(self, traces: Iterable[Trace], names: Names | None = None) -> None:
        """If they are rebuilt, it must be with these attributes, or with all of them."""
        paths = [(EVERYTHING,)] if names is None else _paths(names)
        for site in (trace.site for trace in traces if trace.site):
            self._needed[site.node].update(site.names + path for path in paths)

    def restore(self, traces: Iterable[Trace]) -> None:
        self._chosen.update(trace.site.node for trace in traces if trace.site)

    def wanted(self) -> Restored:
        """What the next pass must rebuild. It only ever grows, so the passes come to an end."""
        for site, node in reversed(self._supplies if self._chosen else ()):
            self._needed[site.node].update([site.names + path for path in self._needed[node]])
        return {node: frozenset(self._needed[node]) for node in self._chosen}


def _paths(names: Names) -> list[NamePath]:
    return [(name, *path) for name, inner in names.items() for path in _paths(inner)] or [()]


def _tree(paths: Iterable[NamePath]) -> Names:
    below: dict[str, list[NamePath]] = defaultdict(list)
    for path in filter(None, paths):
        below[path[0]].append(path[1:])
    return {name: _tree(rest) for name, rest in below.items()}
