"""Turn mongodbatlas_cluster into mongodbatlas_advanced_cluster.

Moves each argument to its new place, sorts regions as Atlas does, and rewrites every reader and
ignore_changes. Target 2 adds a `moved` block, and target 1 `removed` and `import`.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/cluster-to-advanced-cluster-migration-guide.md
"""

from collections.abc import Iterator

from ...terraform.readers.rewrite.draft import Conversion
from ..cluster.legacy.resource import LegacyCluster
from ..cluster.schema import ADVANCED, LEGACY
from ..context import Context
from ..rule import Rule


def _forgotten(context: Context) -> Iterator[Conversion]:
    """Each cluster that was forgotten, by target 1 or by hand, and that no block may import."""
    if any(any(module.definitions("removed")) for module in context.modules):
        from ..reimport import RenamedType

        yield from RenamedType(LEGACY, ADVANCED, "{project_id}-{name}").unfinished(context)


RULE = Rule(order=10, targets=(1, 2), conversions={LEGACY: LegacyCluster}, finds=_forgotten)
