"""Which conversion an advanced cluster needs, if any."""

from ....terraform.config.declarations import Declaration
from ...context import Context, is_in_blocks
from ..conversion import ClusterConversion
from .preview import PreviewCluster, has_old_arguments
from .resource import AdvancedCluster, needs_conversion


def convert_cluster(cluster: Declaration, context: Context) -> ClusterConversion | None:
    if needs_conversion(cluster, context):
        return AdvancedCluster(cluster, context)
    if is_in_blocks(cluster) or context.syntax.in_blocks:
        return None
    return PreviewCluster(cluster, context) if has_old_arguments(cluster, context) else None
