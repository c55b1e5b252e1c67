"""The reviewer's table: each cluster of each environment, in a few words."""

from dataclasses import replace
from typing import Any

from ..atlas.cluster.snapshot.model import SHARDS
from ..atlas.cluster.snapshot.outline import outline
from ..hcl.syntax.nodes import Attribute, Block, ObjectItem
from ..result import ClusterOutline
from ..terraform.dumps.values import ValuePath
from ..terraform.values.exact.value import Value
from .addresses import Address
from .assumptions import Assumptions, Trial
from .atlas import Atlas
from .requests import ATLAS_ZONE, PROVIDERS_ZONE, Request
from .sides import Cluster, Side, Version

_LONGEST_EXPRESSION = 60


def unassumed(version: Version) -> dict[Address, Cluster]:
    """The clusters with no made-up value in them. An unknown `count` gives one instance."""
    assumptions = Assumptions()
    assumptions.start(Trial(), learns=False)
    side = Side(version, assumptions, Atlas(), is_old=True, guesses_instances=True)
    side.visit(side.root, version.configuration.with_clusters)
    return side.clusters


def outline_of(request: Request) -> ClusterOutline:
    """A value that is not known is given as its expression."""

    def cell(path: ValuePath, value: Any) -> Any:
        if isinstance(value, dict | list):
            is_hidden = path == (SHARDS,) and request.is_secret((SHARDS, 0, "num_shards"))
            return "(sensitive)" if is_hidden else value
        if request.is_secret(path):
            return "(sensitive)"
        if path[-1] == "zone_name" and value in (ATLAS_ZONE, PROVIDERS_ZONE):
            return "unnamed"
        return _expression(request, path) if isinstance(value, Value) else value

    found = outline(request.snapshot, cell)
    size = request.written.get("provider_instance_size_name")
    if isinstance(size, str) and not request.arguments.is_secret(("provider_instance_size_name",)):
        found = replace(found, size=size)
    return replace(found, nodes=found.nodes or "set by Atlas")


def _expression(request: Request, path: ValuePath) -> str:
    file, node = request.place_of(path)
    if isinstance(node, Block):
        node = node.body.attribute("for_each") or node
    text = file.document.source(node.value if isinstance(node, Attribute | ObjectItem) else node)
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_EXPRESSION else f"{text[:_LONGEST_EXPRESSION]}..."
