"""Which conversion an advanced cluster needs, if any."""

from collections.abc import Iterator

from ....terraform.config.declarations import Declaration, Definition
from ...context import Context, is_in_blocks
from ...left_to_atlas import listing_of
from ..conversion import ClusterConversion
from ..schema import ADVANCED
from .preview import PreviewCluster, has_old_arguments
from .resource import AdvancedCluster, needs_conversion


def convert_cluster(cluster: Declaration, context: Context) -> ClusterConversion | None:
    if needs_conversion(cluster, context):
        return AdvancedCluster(cluster, context)
    return PreviewCluster(cluster, context) if _is_preview(cluster, context) else None


def migrated_lists(context: Context) -> Iterator[tuple[Declaration, Definition]]:
    """Each migrated cluster that has ignore_changes, and the block whose list is in force."""
    for cluster in (each for module in context.modules for each in module.all("resource")):
        listing = listing_of(cluster) if cluster.type == ADVANCED else None
        if not listing or listing.file.frozen:
            continue
        if not (needs_conversion(cluster, context) or _is_preview(cluster, context)):
            yield cluster, listing


def _is_preview(cluster: Declaration, context: Context) -> bool:
    in_attributes = not (is_in_blocks(cluster) or context.syntax.in_blocks)
    return in_attributes and has_old_arguments(cluster, context)
