"""Tells from its clusters that a plan or a state is not that of the root it was taken for.

Roots that share a module have the same addresses, so only a cluster's project and name show it.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..compare.evaluation.environments import Configuration
from ..compare.evaluation.sides import Version
from ..compare.provider.forms import Form
from ..compare.rows import unassumed
from ..migration import Settings
from ..terraform.config.module import Module
from .root import Root


class _Cluster(NamedTuple):
    """None stands for what is not known."""

    project: str | None
    name: str | None

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "_Cluster":
        both = values.get("project_id"), values.get("name")
        return cls(*(each if isinstance(each, str) else None for each in both))

    def may_be(self, other: "_Cluster") -> bool:
        return all(None in pair or pair[0] == pair[1] for pair in zip(self, other, strict=True))


class Owners:
    """No answer names a cluster, since its name may be sensitive."""

    def __init__(self, roots: Sequence[Root], settings: Settings) -> None:
        self._roots, self._settings = roots, settings
        self._claimed: dict[_Cluster, str] = {}
        self._declared = cache(lambda folder: set(_declared(*self._starts[folder])))

    @cached_property
    def _starts(self) -> dict[Path, tuple[Configuration, Module]]:
        starts: dict[Path, tuple[Configuration, Module]] = {}
        for group in {id(root.loaded_with): root.loaded_with for root in self._roots}.values():
            modules = [each.source for each in group]
            configuration = Configuration(modules, self._settings.roots)
            for start in (each for each in modules if each.entry and each.entry.has_state):
                starts.setdefault(start.folder, (configuration, start))
        return starts

    def claim(self, root: Root, label: str, clusters: Iterable[Mapping[str, Any]]) -> str | None:
        """Whose clusters these are, if not the root's. `label` names them to a later claim."""
        held = {each for each in map(_Cluster.of, clusters) if each.name}
        own = self._declared(root.folder) if held else ()
        if own and not any(each.may_be(one) for each in held for one in own):
            for folder in self._starts:
                named = (one for one in self._declared(folder) if one.name)
                if any(one.may_be(each) for one in named for each in held):
                    return f"the clusters of {Path(os.path.relpath(folder)).as_posix()}"
        known = [each for each in held if each.project]
        if known and all(each in self._claimed for each in known):
            return f"the same clusters as {min(self._claimed[each] for each in known)}"
        self._claimed |= dict.fromkeys(known, label)
        return None


def _declared(configuration: Configuration, start: Module) -> Iterator[_Cluster]:
    for environment in configuration.environments(start):
        side = unassumed(Version(configuration, environment, Form.CURRENT))
        yield from (_Cluster.of(each.request.written) for each in side.clusters.values())
        if side.failures:
            yield _Cluster(None, None)
        side.release()
