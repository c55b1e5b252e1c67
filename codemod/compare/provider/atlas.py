"""What both sides of one trial must agree on: which cluster is which, and what Atlas named."""

from typing import Any

from .requests import ATLAS_ZONE, PROVIDERS_ZONE, Plain

Identity = tuple[Any, Any]  # The project and the name.


def identity_of(cluster: Plain) -> Identity:
    return cluster.get("project_id"), cluster.get("name")


class Atlas:
    def __init__(self) -> None:
        self.undeclared: set[str] = set()  # Names that the old side reads, and does not declare.
        self.needs_short_circuits = False  # The old side works only since Terraform 1.12.
        self._labels: dict[Identity, str] = {}
        self._taken: set[str] = set()
        self._named_by_atlas: set[Identity] = set()

    def label(self, identity: Identity, wanted: str) -> str:
        """What to call a cluster in a stand-in. Its own name may be sensitive."""
        if identity not in self._labels:
            label = f"{wanted} {len(self._labels) + 1}" if wanted in self._taken else wanted
            self._labels[identity] = label
            self._taken.add(label)
        return self._labels[identity]

    def name_zone(self, identity: Identity) -> None:
        self._named_by_atlas.add(identity)

    def unnamed_zone(self, identity: Identity) -> str:
        return ATLAS_ZONE if identity in self._named_by_atlas else PROVIDERS_ZONE
